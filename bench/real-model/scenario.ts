import { setTimeout as sleep } from 'node:timers/promises';
import type { DreamChange } from '../../src/domain/resources/change.js';
import type { Dream } from '../../src/domain/resources/dream.js';
import type { apiAt } from '../../test/support/api.js';
import { eventsOf, missedExpectations } from '../../test/support/scenario.js';

export type Api = ReturnType<typeof apiAt>;
export type Outcome = Awaited<ReturnType<typeof runScenario>>;

export async function call(api: Api, method: string, path: string, body?: object) {
  const answer = await api(method, `/v1/${path}`, body);
  if (answer.status >= 300) throw new Error(`${method} /v1/${path}: ${answer.status} ${JSON.stringify(answer.body)}`);
  return answer.body;
}

export async function createStore(api: Api, name: string, memories: object[]): Promise<string> {
  const { id } = await call(api, 'POST', 'memory_stores', { name });
  for (const memory of memories) await call(api, 'POST', `memory_stores/${id}/memories`, memory);
  return id;
}

async function filesOf(api: Api, storeId: string | undefined): Promise<{ path: string; content: string }[]> {
  if (!storeId) return [];
  const { files } = await call(api, 'GET', `memory_stores/${storeId}/export`);
  return files.map(({ path, content }) => ({ path, content }));
}

async function runDream(api: Api, storeId: string, sessionIds: string[], instructions?: string): Promise<Dream> {
  const inputs = [
    { type: 'memory_store', memory_store_id: storeId },
    { type: 'sessions', session_ids: sessionIds },
  ];
  let dream = await call(api, 'POST', 'dreams', { inputs, instructions });
  while (!dream.ended_at) {
    await sleep(500);
    dream = await call(api, 'GET', `dreams/${dream.id}`);
  }
  return dream;
}

/** Dreams a scenario through the API, promotes the result, and dreams it again. `prompts` grows meanwhile. */
export async function runScenario(api: Api, scenario, prompts: string[]) {
  const storeId = await createStore(api, scenario.id, scenario.memories);
  const events = new Map<string, { id: string }[]>();
  for (const session of scenario.sessions) {
    const { id } = await call(api, 'POST', 'sessions', { time_zone: session.time_zone, trust: session.trust });
    const { data } = await call(api, 'POST', `sessions/${id}/events`, { events: eventsOf(session) });
    events.set(id, data);
  }
  const dreamOnce = () => runDream(api, storeId, [...events.keys()], scenario.instructions);

  const input = await filesOf(api, storeId);
  const dream = await dreamOnce();
  const isCompleted = dream.status === 'completed';
  const inputAfter = await filesOf(api, storeId);
  const output = await filesOf(api, dream.outputs[0]?.memory_store_id);
  const changes: DreamChange[] = isCompleted
    ? (await call(api, 'GET', `dreams/${dream.id}/changes?limit=1000`)).data
    : [];
  if (isCompleted) await call(api, 'POST', `dreams/${dream.id}/promote`, {});
  const promoted = await filesOf(api, storeId);
  const dreamedAgain = isCompleted ? await filesOf(api, (await dreamOnce()).outputs[0]?.memory_store_id) : [];
  const missed = isCompleted ? missedExpectations(scenario, output) : [`the dream failed: ${dream.error?.message}`];
  return { scenario, events, prompts, dream, changes, input, inputAfter, output, promoted, dreamedAgain, missed };
}
