import { homedir } from 'node:os';
import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { launch } from '../launch.js';

const CAPTURE = fileURLToPath(new URL('../capture.js', import.meta.url));
/** Claude Code kills a SessionEnd hook after 1.5 s. */
const INPUT_WAIT_MS = 700;

/** Hands the transcript to a background process. Whatever goes wrong, it prints nothing and succeeds. */
export async function hook({ store }: { store?: string }): Promise<void> {
  try {
    const { transcript_path: transcript, cwd } = await readInput();
    if (typeof transcript !== 'string') return;
    // The agent's working directory moves with every `cd`, but its project does not.
    const project = process.env.CLAUDE_PROJECT_DIR || (typeof cwd === 'string' ? cwd : '.');
    const args = [
      resolve(transcript.replace(/^~(?=[/\\])/, () => homedir())),
      resolve(project),
      ...(store ? [store] : []),
    ];
    const configDir = process.env.CLAUDE_CONFIG_DIR && resolve(process.env.CLAUDE_CONFIG_DIR);
    launch(CAPTURE, args, { ...process.env, CLAUDE_CONFIG_DIR: configDir }, 'hook.log').on('error', () => undefined);
  } catch {
    // An error here would show up in the agent's session, and `reverie dream` finds the transcript anyway.
  }
}

/** Returns as soon as the object is whole, without waiting for the input to be closed. */
function readInput(): Promise<Record<string, unknown>> {
  return new Promise((settle) => {
    let text = '';
    const finish = (input: Record<string, unknown> = {}): void => {
      clearTimeout(timer);
      process.stdin.destroy();
      settle(input);
    };
    // On a stalled machine the timer can be due before waiting input has been seen.
    const timer = setTimeout(() => setImmediate(finish), INPUT_WAIT_MS);
    process.stdin.setEncoding('utf8').on('data', (chunk: string) => {
      text += chunk;
      try {
        if (text.trimEnd().endsWith('}')) finish(JSON.parse(text.trim()));
      } catch {
        // More is to come.
      }
    });
    process.stdin.once('end', () => finish()).once('error', () => finish());
  });
}
