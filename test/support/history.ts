import assert from 'node:assert/strict';
import { setTimeout } from 'node:timers/promises';
import type { apiAt } from './api.js';

type Api = ReturnType<typeof apiAt>;

export const AWKWARD_TEXT = '\uFEFF# Odd\r\n\r\n- tab\t"quote" \\N \u2028 \u2029 部署 ação 🌙\r\n';

const succeeding =
  (api: Api) =>
  async (...call: Parameters<Api>) => {
    const { status, body } = await api(...call);
    assert.equal(status, 200, `${call[0]} ${call[1]}: ${JSON.stringify(body)}`);
    return body;
  };

export const dreamOver = (store: string, sessions: string[]) => ({
  inputs: [
    { type: 'memory_store', memory_store_id: store },
    { type: 'sessions', session_ids: sessions },
  ],
});

/** Waits for a dream's end, and requires that it completed. */
export async function completion(api: Api, id: string) {
  for (;;) {
    const dream = await succeeding(api)('GET', `/v1/dreams/${id}`);
    if (dream.status === 'completed') return dream;
    assert.equal(dream.ended_at, null, JSON.stringify(dream.error));
    await setTimeout(50);
  }
}

/** Uses a server as a team would, so that its tables have rows of every sort. */
export async function writeHistory(api: Api) {
  const ok = succeeding(api);
  await ok('POST', '/v1/api_keys', { name: 'ci', workspace: 'other' });
  const store = await ok('POST', '/v1/memory_stores', { name: 'project' }, { 'idempotency-key': 'first-store' });
  const memories = `/v1/memory_stores/${store.id}/memories`;
  await ok('POST', memories, { path: '/odd.md', content: AWKWARD_TEXT, metadata: { run_id: 'null' } });
  const content = '# Environment\n\n- Staging listens on port 5433.\n- We moved to pnpm yesterday.\n';
  await ok('POST', memories, { path: '/env.md', content, written_at: '2026-03-02T09:00:00+01:00' });
  const draft = await ok('POST', memories, { path: '/draft.md', content: 'A first draft.\n' });
  await ok('POST', `${memories}/${draft.id}`, { content: 'The release is planned for May.\n' });
  await ok('POST', `/v1/memory_stores/${store.id}/memory_versions/${draft.memory_version_id}/redact`);

  async function session(text: string) {
    const resources = [{ type: 'memory_store', memory_store_id: store.id }];
    const { id } = await ok('POST', '/v1/sessions', { resources, time_zone: 'Europe/Lisbon' });
    const said = { type: 'user.message', content: [{ type: 'text', text }], processed_at: '2026-03-04T10:00:00Z' };
    await ok('POST', `/v1/sessions/${id}/events`, { events: [said] });
    return id;
  }

  const first = await ok(
    'POST',
    '/v1/dreams',
    dreamOver(store.id, [await session('Staging now listens on port 6432.')]),
  );
  await completion(api, first.id);
  await ok('POST', `/v1/dreams/${first.id}/promote`);
  const later = await session('Remember that the deploy branch is called harbour.');
  const unreviewed = await completion(api, (await ok('POST', '/v1/dreams', dreamOver(store.id, [later]))).id);
  const schedule = await ok('POST', '/v1/dream_schedules', { memory_store_id: store.id, cron: '0 3 * * *' });
  await ok('POST', `/v1/dream_schedules/${schedule.id}/pause`);
  return {
    storeId: store.id,
    sessionId: later,
    dreamId: unreviewed.id,
    sealedId: unreviewed.outputs[0].memory_store_id,
  };
}

/** What the API says of everything in the workspace, by path. */
export async function readEverything(api: Api) {
  const answers: Record<string, unknown> = {};
  async function read(path: string): Promise<{ id: string }[]> {
    const body = await succeeding(api)('GET', path);
    answers[path] = body;
    return body.data;
  }
  await read('/v1/api_keys');
  await read('/v1/dream_schedules');
  for (const { id } of await read('/v1/memory_stores')) {
    await read(`/v1/memory_stores/${id}/memory_versions?view=full`);
    for (const memory of await read(`/v1/memory_stores/${id}/memories?view=full`)) {
      await read(`/v1/memory_stores/${id}/memories/${memory.id}/notes`);
    }
  }
  for (const { id } of await read('/v1/sessions?include_archived=true'))
    await read(`/v1/sessions/${id}/events?limit=1000`);
  for (const { id } of await read('/v1/dreams')) {
    await read(`/v1/dreams/${id}/changes?limit=100`);
    await read(`/v1/dreams/${id}/diff`);
  }
  return answers;
}
