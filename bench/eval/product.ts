import { setTimeout as sleep } from 'node:timers/promises';
import type { DreamChange } from '../../src/domain/resources/change.js';
import { apiAt } from '../../test/support/api.js';
import { eventsOf } from '../../test/support/scenario.js';

export interface File {
  path: string;
  content: string;
  written_at?: string;
}

export interface Session {
  at: string;
  time_zone?: string;
  trust?: string;
  turns: { user?: string; agent?: string }[];
}

export interface Case {
  memories: File[];
  sessions: Session[];
  instructions?: string;
}

export interface Outcome {
  files: File[];
  changes: DreamChange[];
}

export interface Product {
  createStore(files: File[]): Promise<string>;
  /** Dreams a case on a new store, or on the output of an earlier dream. A dream that fails leaves its input. */
  dream(input: Case, onto?: string): Promise<Outcome & { store: string }>;
  /** The paths of the best notes. */
  search(store: string, query: string, count: number): Promise<string[]>;
  /** Why dreams failed. */
  failures: string[];
  /** Deletes the stores and sessions that were made, and archives the dreams. */
  tidy(): Promise<void>;
}

const POLL_MS = 50;

export function productAt(url: string, model: string, key?: string): Product {
  const api = apiAt(url.replace(/\/$/, ''), key);
  const failures: string[] = [];
  const undo: [method: string, path: string][] = [];

  async function call(method: string, path: string, body?: unknown): Promise<Awaited<ReturnType<typeof api>>['body']> {
    const answer = await api(method, path, body).catch((error) => {
      throw new Error(`No Reverie answers at ${url}: ${error.cause?.message ?? error.message}`);
    });
    if (answer.status === 200) return answer.body;
    throw new Error(`${method} ${path} answered ${answer.status}: ${answer.body.error?.message ?? answer.body}`);
  }

  async function createStore(files: File[]): Promise<string> {
    const { id } = await call('POST', '/v1/memory_stores', { name: 'eval' });
    undo.push(['DELETE', `/v1/memory_stores/${id}`]);
    if (files.length > 0) await call('POST', `/v1/memory_stores/${id}/import`, { files });
    return id;
  }

  async function createSession(session: Session): Promise<string> {
    const { id } = await call('POST', '/v1/sessions', { time_zone: session.time_zone, trust: session.trust });
    undo.push(['DELETE', `/v1/sessions/${id}`]);
    await call('POST', `/v1/sessions/${id}/events`, { events: eventsOf(session) });
    return id;
  }

  async function changesOf(dreamId: string, page = ''): Promise<DreamChange[]> {
    const { data, next_page } = await call('GET', `/v1/dreams/${dreamId}/changes?limit=1000&page=${page}`);
    return next_page ? [...data, ...(await changesOf(dreamId, encodeURIComponent(next_page)))] : data;
  }

  async function dream(
    { memories, sessions, instructions }: Case,
    onto?: string,
  ): Promise<Outcome & { store: string }> {
    const input = onto ?? (await createStore(memories));
    const inputs = [
      { type: 'memory_store', memory_store_id: input },
      { type: 'sessions', session_ids: await Promise.all(sessions.map(createSession)) },
    ];
    let state = await call('POST', '/v1/dreams', { inputs, model, instructions });
    undo.push(['POST', `/v1/dreams/${state.id}/archive`]);
    while (state.status === 'pending' || state.status === 'running') {
      await sleep(POLL_MS);
      state = await call('GET', `/v1/dreams/${state.id}`);
    }
    const completed = state.status === 'completed';
    const store = completed ? state.outputs[0].memory_store_id : input;
    if (completed) undo.push(['DELETE', `/v1/memory_stores/${store}`]);
    else failures.push(state.error?.message ?? state.status);
    const { files } = await call('GET', `/v1/memory_stores/${store}/export`);
    return { store, files, changes: completed ? await changesOf(state.id) : [] };
  }

  async function search(store: string, query: string, count: number): Promise<string[]> {
    const { data, warnings } = await call('POST', `/v1/memory_stores/${store}/search`, { query, top_k: count });
    if (warnings.length > 0) throw new Error(`The search would not be scored as it is labelled: ${warnings[0]}`);
    return data.map((result: { path: string }) => result.path);
  }

  async function tidy(): Promise<void> {
    for (const [method, path] of undo.splice(0).reverse()) await api(method, path);
  }

  return { createStore, dream, search, failures, tidy };
}
