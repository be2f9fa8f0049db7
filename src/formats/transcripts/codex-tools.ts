import { type Fields, fieldsOf, jsonOf, stringOf } from '../fields.js';
import { outputOf } from './blocks.js';
import type { Recorder } from './recorder.js';

export interface CodexTools {
  /** Records a response item that is a call or its output, and says whether it was one. */
  readItem(item: Fields): boolean;
  /** Takes note of how a call ended. Its output, which follows, does not always tell. */
  readEnding(ending: Fields): void;
  /** Records a finished command, edit or MCP call that no response item has told of. */
  readCompleted(item: Fields): void;
}

const HEADER = /^(?:Command: |Chunk ID: |Exit code: |Wall time)[\s\S]*?\nOutput:(?:\n|$)/;
const EXIT_CODE = /^(?:Process exited with code|Exit code:) (-?\d+)$/m;
const REFUSAL =
  /^(?:[\w-]+ ){0,3}(?:failed|rejected|aborted)(?::| by user| for | in sandbox| to parse|\n|$)|^(?:execution error|unsupported call|tool call error):/i;

/** Takes the exit code out of the wrapping that Codex puts around a command's output. */
function unwrap(output: unknown): { text: string; exitCode: number | null } {
  const raw = outputOf(fieldsOf(output).content ?? output);
  const wrapper = raw.startsWith('{') ? fieldsOf(jsonOf(raw)) : {};
  const { exit_code } = fieldsOf(wrapper.metadata);
  if (typeof exit_code === 'number') return { text: stringOf(wrapper.output), exitCode: exit_code };
  const header = HEADER.exec(raw);
  if (!header) return { text: raw, exitCode: null };
  const code = EXIT_CODE.exec(header[0])?.[1];
  return { text: raw.slice(header[0].length), exitCode: Number(code ?? 0) };
}

function hasFailed(ending: Fields): boolean {
  const result = fieldsOf(ending.result);
  return (
    (typeof ending.exit_code === 'number' && ending.exit_code !== 0) ||
    ending.success === false ||
    ['failed', 'declined'].includes(stringOf(ending.status)) ||
    'Err' in result ||
    fieldsOf(result.Ok ?? result).isError === true
  );
}

export function createCodexTools(recorder: Recorder): CodexTools {
  const called = new Set<string>();
  const failed = new Set<string>();

  function call(callId: string, name: string, input: unknown): void {
    called.add(callId);
    recorder.toolUse(callId, name, input);
  }

  function answer(callId: string, output: unknown): void {
    const { text, exitCode } = unwrap(output);
    const isRefused = exitCode === null && REFUSAL.test(text.slice(0, 200));
    const isError = failed.delete(callId) || Boolean(exitCode) || isRefused || hasFailed(fieldsOf(output));
    recorder.toolResult(callId, exitCode ? `Exit code ${exitCode}\n${text}` : text, isError);
  }

  function readEnding(ending: Fields): void {
    if (hasFailed(ending)) failed.add(stringOf(ending.call_id ?? ending.id));
  }

  return {
    readItem(item) {
      const type = stringOf(item.type);
      const callId = stringOf(item.call_id ?? item.id);
      if (type.endsWith('_output')) answer(callId, item.output ?? item.tools);
      else if (type.endsWith('_call')) {
        call(callId, stringOf(item.name) || type.replace(/_call$/, ''), item.arguments ?? item.input ?? item.action);
      } else return false;
      return true;
    },
    readEnding,
    readCompleted(item) {
      const callId = stringOf(item.id);
      readEnding(item);
      if (called.has(callId)) return;
      if (item.type === 'CommandExecution') call(callId, 'shell', { command: item.command });
      else if (item.type === 'FileChange') call(callId, 'apply_patch', { changes: item.changes });
      else if (item.type === 'McpToolCall') call(callId, stringOf(item.tool), item.arguments);
      else return;
      answer(callId, item.aggregated_output ?? item.result ?? [item.stdout, item.stderr]);
    },
  };
}
