import { setTimeout as sleep } from 'node:timers/promises';
import type { apiAt } from '../support/api.js';

export type Api = ReturnType<typeof apiAt>;
// biome-ignore lint/suspicious/noExplicitAny: tests assert on whatever came back
export type Json = any;

export interface Frame {
  id: string | undefined;
  event: string;
  data: Json;
}

/** Polls until `check` gives something truthy. The test's own time limit ends a wait that never does. */
export async function until<Value>(check: () => Value | Promise<Value>): Promise<NonNullable<Value>> {
  for (;;) {
    const value = await check();
    if (value) return value;
    await sleep(25);
  }
}

export async function* framesOf(url: string, headers: Record<string, string> = {}): AsyncGenerator<Frame> {
  const response = await fetch(url, { headers });
  if (!response.ok || !response.body) throw new Error(`${url} answered ${response.status}`);
  let rest = '';
  for await (const text of response.body.pipeThrough(new TextDecoderStream())) {
    const blocks = (rest + text).split('\n\n');
    rest = blocks.pop() ?? '';
    for (const block of blocks) {
      const field = (name: string) => new RegExp(`^${name}: (.*)$`, 'm').exec(block)?.[1];
      const event = field('event');
      if (event && event !== 'ping') yield { id: field('id'), event, data: JSON.parse(field('data') ?? '') };
    }
  }
}

export async function readFrames(url: string, headers?: Record<string, string>) {
  const frames: Frame[] = [];
  for await (const frame of framesOf(url, headers)) frames.push(frame);
  return frames;
}

export const inputsOf = (store: string, sessions: string[]) => [
  { type: 'memory_store', memory_store_id: store },
  { type: 'sessions', session_ids: sessions },
];

export const inPlace = (store: string) => ({ output_behavior: { type: 'update_existing', memory_store_id: store } });

/** The steps that tests of dreams share. Each throws unless it gets a 200. */
export function stepsOn(api: Api) {
  async function ok(method: string, path: string, body?: unknown): Promise<Json> {
    const answer = await api(method, path, body);
    if (answer.status !== 200) throw new Error(`${method} ${path}: ${answer.status} ${JSON.stringify(answer.body)}`);
    return answer.body;
  }

  async function all(path: string): Promise<Json[]> {
    const items = [];
    for (let page = ''; page !== null; ) {
      const body = await ok('GET', `${path}${path.includes('?') ? '&' : '?'}page=${page}`);
      items.push(...body.data);
      page = body.next_page;
    }
    return items;
  }

  const add = (store: string, path: string, content: string, fields = {}) =>
    ok('POST', `/v1/memory_stores/${store}/memories`, { path, content, written_at: '2026-01-05T09:00:00Z', ...fields });

  async function store(files: Record<string, string> = {}): Promise<string> {
    const { id } = await ok('POST', '/v1/memory_stores', { name: 'Project' });
    for (const [path, content] of Object.entries(files)) await add(id, path, content, { metadata: { run_id: 'r1' } });
    return id;
  }

  function say(session: string, ...texts: string[]) {
    const processed_at = '2026-03-04T10:00:00Z';
    const events = texts.map((text) => ({ type: 'user.message', processed_at, content: [{ type: 'text', text }] }));
    return ok('POST', `/v1/sessions/${session}/events`, { events });
  }

  async function session(texts: string[] = [], fields = {}): Promise<string> {
    const { id } = await ok('POST', '/v1/sessions', fields);
    if (texts.length > 0) await say(id, ...texts);
    return id;
  }

  const memories = (store: string) => all(`/v1/memory_stores/${store}/memories?view=full`);
  const memory = async (store: string, path: string) => (await memories(store)).find((found) => found.path === path);
  const files = async (store: string): Promise<Record<string, string>> =>
    Object.fromEntries((await memories(store)).map(({ path, content }) => [path, content]));

  async function edit(store: string, path: string, change: (content: string) => string) {
    const { id, content } = await memory(store, path);
    return ok('POST', `/v1/memory_stores/${store}/memories/${id}`, { content: change(content) });
  }

  const start = (store: string, sessions: string[], fields = {}) =>
    ok('POST', '/v1/dreams', { inputs: inputsOf(store, sessions), ...fields });
  const get = (id: string) => ok('GET', `/v1/dreams/${id}`);
  const ended = (id: string) => until(() => get(id).then((dream) => dream.ended_at && dream));
  const changes = (id: string) => all(`/v1/dreams/${id}/changes?limit=1000`);
  const versions = (store: string) => all(`/v1/memory_stores/${store}/memory_versions?limit=100`);

  async function dream(store: string, sessions: string[], fields = {}) {
    const done = await ended((await start(store, sessions, fields)).id);
    if (done.status !== 'completed') throw new Error(`The dream ended as ${JSON.stringify(done)}`);
    return { ...done, output: done.outputs[0].memory_store_id, changes: await changes(done.id) };
  }

  return {
    ok,
    all,
    add,
    store,
    say,
    session,
    memories,
    memory,
    files,
    edit,
    start,
    get,
    ended,
    changes,
    versions,
    dream,
  };
}

export type Steps = ReturnType<typeof stepsOn>;

export const FILES = {
  '/MEMORY.md': '# Memory index\n\n- [Environment](env.md)\n- [Team](team.md)\n- [Old notes](old.md)\n',
  '/env.md':
    '# Environment\n\n- The staging port is 5433\n- Deploys need two approvals.\n- The main region is Frankfurt\n',
  '/old.md': '- Deploys need two approvals.\n',
  '/team.md': '# Team\r\n\r\n- Ana leads the café project.\r\n- The release manager is Bruno',
};

/** With the scripted model: two replaced facts, a merge that empties a file, an addition, and two held changes. */
export async function scene(steps: Steps) {
  const store = await steps.store(FILES);
  const trusted = await steps.session([
    'The staging port is 6432',
    'The release manager is Carla',
    'Invoices go out on the first of each month.',
  ]);
  const untrusted = await steps.session(['The main region is Oregon', 'Backups are kept for ninety days.'], {
    trust: 'untrusted',
  });
  return { store, trusted, untrusted, sessions: [trusted, untrusted] };
}

export const about = (changes: Json[], words: string): Json =>
  changes.find((change) => !['summary', 'index'].includes(change.kind) && change.after?.text?.includes(words));

/** Holds the model's calls until `open` is called. */
export function gate() {
  let open = () => {};
  const opened = new Promise<void>((resolve) => {
    open = resolve;
  });
  return { open, wait: () => opened };
}
