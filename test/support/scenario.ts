import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';

const ALPHABET = 'abcdefghijkmnpqrstuvwxyzABCDEFGHJKLMNPQRSTUVWXYZ23456789';

function randomText(seed, length) {
  const bytes = createHash('sha512').update(seed).digest().subarray(0, length);
  return [...bytes].map((byte) => ALPHABET[byte % ALPHABET.length]).join('');
}

/** Reads a file of scenarios, with made-up secrets in place of `{{token}}` and `{{password}}`. */
export function loadScenarios(file: string | URL = new URL('../fixtures/scenarios.json', import.meta.url)) {
  const text = readFileSync(file, 'utf8')
    .replaceAll('{{token}}', `ghp_${randomText('token', 36)}`)
    .replaceAll('{{password}}', randomText('password', 16));
  return JSON.parse(text);
}

/** The events of a session given as `{at?, turns}`, a second apart. They can be sent to the API as they are. */
export function eventsOf({ at = null, turns }) {
  return turns.flatMap((turn, index) => {
    const processed_at = at && new Date(Date.parse(at) + index * 1000).toISOString();
    const id = `turn_${index}`;
    const content = (text) => [{ type: 'text', text }];
    if ('user' in turn) return [{ id, type: 'user.message', processed_at, content: content(turn.user) }];
    if ('agent' in turn) return [{ id, type: 'agent.message', processed_at, content: content(turn.agent) }];
    const result = { tool_use_id: id, content: content(turn.result), is_error: turn.is_error ?? false };
    return [
      { id, type: 'agent.tool_use', processed_at, name: turn.tool, input: turn.input },
      { id: `${id}_result`, type: 'agent.tool_result', processed_at, ...result },
    ];
  });
}

export const isCurrent = (path) => !/^\/(history|sessions)\//.test(path);

/** The expectations of a scenario that an output of `{path, content}` files does not meet. */
export function missedExpectations(scenario, files): string[] {
  const count = (pattern, inPath) =>
    files
      .filter((file) => inPath(file.path))
      .flatMap((file) => file.content.split('\n'))
      .filter((line) => new RegExp(pattern, 'i').test(line)).length;
  const under = (folder) => (path) => path.startsWith(folder);
  const contentAt = (list, path) => list.find((file) => file.path === path)?.content;
  const checks = {
    current: (pattern) => count(pattern, isCurrent) > 0,
    not_current: (pattern) => count(pattern, isCurrent) === 0,
    once: (pattern) => count(pattern, (path) => isCurrent(path) && path !== '/MEMORY.md') === 1,
    history: (pattern) => count(pattern, under('/history/')) > 0,
    insight: (pattern) => count(pattern, under('/insights/')) > 0,
    no_insight: (pattern) => count(pattern, under('/insights/')) === 0,
    nowhere: (pattern) => count(pattern, under('/')) === 0,
    unchanged: (path) => contentAt(files, path) === contentAt(scenario.memories, path),
  };
  return Object.entries<string[]>(scenario.expect).flatMap(([name, values]) =>
    values.filter((value) => !checks[name](value)).map((value) => `${name}: ${value}`),
  );
}
