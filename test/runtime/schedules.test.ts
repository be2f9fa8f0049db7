import { afterAll, beforeAll, describe, expect, it, vi } from 'vitest';
import { updateSchedule } from '../../src/db/schedules.js';
import { hasWorkAhead } from '../../src/db/work-ahead.js';
import { DEFAULT_WORKSPACE_ID } from '../../src/domain/ids.js';
import { closeContext, openContext } from '../../src/runtime/open.js';
import type { Context } from '../../src/services/context.js';
import { runSchedule, syncSchedules } from '../../src/services/schedules/index.js';
import { startWorker } from '../../src/worker/index.js';
import { startServer, type TestServer } from '../support/server.js';
import { clearQueue } from '../support/storage.js';

const PATH = '/v1/dream_schedules';
const YEARLY = '0 3 1 1 *';
const EVERY_SECOND = '* * * * * *';

let server: TestServer;
/** On Postgres, the second worker has connections of its own. */
let second: Context;
let stopWorkers: (() => Promise<void>)[];

const startWorkers = () => {
  stopWorkers = [server.ctx, second].map((ctx) => startWorker(ctx));
};

beforeAll(async () => {
  server = await startServer({ REVERIE_ADMIN_KEY: 'admin-key' }, { worker: false });
  second = server.ctx.config.databaseUrl ? await openContext(server.ctx.config) : server.ctx;
  startWorkers();
});

afterAll(async () => {
  await Promise.all(stopWorkers.map((stop) => stop()));
  if (second !== server.ctx) await closeContext(second);
  await server.close();
});

async function ok(method: string, path: string, body?: unknown, headers?: Record<string, string>) {
  const answer = await server.api(method, path, body, headers);
  expect(answer, JSON.stringify(answer.body)).toMatchObject({ status: 200 });
  return answer.body;
}

const eventually = <Result>(check: () => Promise<Result>) => vi.waitFor(check, { timeout: 60_000, interval: 100 });
const newStore = async (): Promise<string> => (await ok('POST', '/v1/memory_stores', { name: 'scheduled' })).id;
const read = (id: string) => ok('GET', `${PATH}/${id}`);
const say = (session: string, text: string) =>
  ok('POST', `/v1/sessions/${session}/events`, {
    events: [{ type: 'user.message', content: [{ type: 'text', text }] }],
  });

async function newSession(store: string | null, text: string, fields = {}): Promise<string> {
  const resources = store ? [{ type: 'memory_store', memory_store_id: store }] : [];
  const { id } = await ok('POST', '/v1/sessions', { resources, ...fields });
  await say(id, text);
  return id;
}

async function newSchedule(fields = {}, headers?: Record<string, string>) {
  const store = await newStore();
  const { id } = await ok('POST', PATH, { memory_store_id: store, cron: YEARLY, ...fields }, headers);
  return { id: id as string, store };
}

async function newKey(scopes: string[]) {
  const { id, secret } = await ok('POST', '/v1/api_keys', { name: 'scheduler', scopes });
  return { id, headers: { 'x-api-key': secret } };
}

/** Delivers the next firing now, to both workers at once. */
async function fire(id: string) {
  const due = new Date((await read(id)).next_run_at);
  await Promise.all([server.ctx, second].map((ctx) => runSchedule(ctx, id, due)));
  return read(id);
}

const completed = (dreamId: string) =>
  eventually(async () => {
    const dream = await ok('GET', `/v1/dreams/${dreamId}`);
    expect(dream.status).toBe('completed');
    return { ...dream, sessions: dream.inputs.find(({ type }) => type === 'sessions').session_ids.toSorted() };
  });

async function dreamOnce(id: string) {
  const schedule = await fire(id);
  expect(schedule.last_run).toMatchObject({ outcome: 'dreamed', reason: null });
  return completed(schedule.last_dream_id);
}

async function dreamsOver(store: string) {
  const { data } = await ok('GET', '/v1/dreams?limit=100');
  return data.filter(({ inputs }) => inputs.some(({ memory_store_id }) => memory_store_id === store));
}

const textOf = async (store: string) =>
  JSON.stringify(await ok('GET', `/v1/memory_stores/${store}/memories?view=full`));

describe('managing schedules', () => {
  it('creates, lists, pauses, resumes and deletes one, which keeps an idle server only while active', async () => {
    const { id, store } = await newSchedule({ time_zone: 'Asia/Tokyo' });
    const schedule = await read(id);
    expect(schedule).toMatchObject({
      status: 'active',
      session_filter: { memory_store_id: store },
      min_sessions: 1,
      auto_promote: false,
      next_run_at: expect.stringContaining('-12-31T18:00:00'),
      last_run: null,
    });
    expect(await ok('GET', `${PATH}?memory_store_id=${store}`)).toEqual({ data: [schedule], next_page: null });
    expect(await hasWorkAhead(server.ctx.db)).toBe(true);
    expect(await ok('POST', `${PATH}/${id}/pause`)).toMatchObject({ status: 'paused', next_run_at: null });
    expect(await hasWorkAhead(server.ctx.db)).toBe(false);
    await runSchedule(server.ctx, id, new Date(schedule.next_run_at));
    expect(await ok('POST', `${PATH}/${id}/resume`)).toEqual(schedule);
    expect(await ok('DELETE', `${PATH}/${id}`)).toEqual({ id, type: 'dream_schedule_deleted' });
    expect((await server.api('GET', `${PATH}/${id}`)).status).toBe(404);
  });

  it.each([
    [{ cron: '3' }, 'cron'],
    [{ cron: '0 0 30 2 *' }, 'cron'],
    [{ cron: 'H * * * *' }, 'cron'],
    [{ time_zone: 'Mars/Olympus' }, 'time_zone'],
    [{ min_sessions: 101 }, 'min_sessions'],
    [{ model: 'one-with-no-endpoint' }, 'OPENAI_BASE_URL'],
    [{ session_filter: { memory_store_id: 'memstore_none' } }, 'memstore_none'],
    [{ session_filter: { title: 'x' } }, 'title'],
  ])('refuses %j and stores nothing', async (fields, named) => {
    const store = await newStore();
    const { body } = await server.api('POST', PATH, { memory_store_id: store, cron: YEARLY, ...fields });
    expect(body.error.message).toContain(named);
    expect((await ok('GET', `${PATH}?memory_store_id=${store}`)).data).toEqual([]);
  });

  it('needs the review scope to create or resume one that promotes', async () => {
    const { headers } = await newKey(['read', 'write']);
    const { id, store } = await newSchedule({ auto_promote: true });
    const body = { memory_store_id: store, cron: YEARLY, auto_promote: true };
    expect((await server.api('POST', PATH, body, headers)).status).toBe(403);
    expect((await server.api('POST', `${PATH}/${id}/resume`, {}, headers)).status).toBe(403);
  });

  it('goes with its store', async () => {
    const { id, store } = await newSchedule();
    await ok('DELETE', `/v1/memory_stores/${store}`);
    expect((await server.api('GET', `${PATH}/${id}`)).status).toBe(404);
  });
});

describe('a run', () => {
  it('fires once across two workers, and then costs nothing', async () => {
    const { id, store } = await newSchedule({ cron: EVERY_SECOND });
    await newSession(store, 'Remember that staging listens on port 6432.');
    await eventually(async () =>
      expect(await read(id)).toMatchObject({
        last_dream_id: expect.any(String),
        last_run: { outcome: 'skipped', reason: expect.stringContaining('0 new sessions') },
      }),
    );
    await ok('DELETE', `${PATH}/${id}`);
    expect(await dreamsOver(store)).toMatchObject([{ status: 'completed', review: null }]);
    expect(await textOf(store)).not.toContain('6432');
  });

  it('takes only sessions that pass the filter, once there are enough', async () => {
    const { id, store } = await newSchedule({ session_filter: { metadata: { team: 'red' } }, min_sessions: 2 });
    const red = { metadata: { team: 'red', floor: '2' } };
    const first = await newSession(null, 'Hello.', red);
    await newSession(store, 'Hello.', { metadata: { team: 'blue' } });
    await ok('POST', '/v1/sessions', red);
    expect((await fire(id)).last_run).toMatchObject({ outcome: 'skipped', reason: expect.stringContaining('1 new') });
    const next = await newSession(null, 'Hello.', red);
    expect((await dreamOnce(id)).sessions).toEqual([first, next]);
  });

  it('carries the findings of an unreviewed run along, and drops its sessions after a review', async () => {
    const { id, store } = await newSchedule();
    const monday = await newSession(store, 'Remember that staging listens on port 6432.');
    await dreamOnce(id);
    const tuesday = await newSession(store, 'Remember that the deploy branch is called harbour.');
    const both = await dreamOnce(id);
    expect(both.sessions).toEqual([monday, tuesday]);
    await ok('POST', `/v1/dreams/${both.id}/promote`);
    expect(await textOf(store)).toContain('6432');
    expect((await fire(id)).last_run.outcome).toBe('skipped');
    await say(monday, 'Remember that backups run at noon.');
    expect((await dreamOnce(id)).sessions).toEqual([monday]);
  });

  it('never overlaps the last, and reads the sessions of a canceled one again', async () => {
    const { id, store } = await newSchedule();
    await Promise.all(stopWorkers.map((stop) => stop()));
    const first = await newSession(store, 'Hello.');
    const { last_dream_id } = await fire(id);
    const next = await newSession(store, 'Hello again.');
    const overlapping = await fire(id);
    await ok('POST', `/v1/dreams/${last_dream_id}/cancel`);
    startWorkers();
    expect(overlapping).toMatchObject({ last_dream_id, last_run: { outcome: 'skipped' } });
    expect((await dreamOnce(id)).sessions).toEqual([first, next]);
  });

  it('promotes when asked to, but not a held change, nor one that was reverted', async () => {
    const { id, store } = await newSchedule({ auto_promote: true });
    await newSession(store, 'Remember that staging listens on port 6432.');
    await newSession(store, 'Remember that the deploy branch is called harbour.', { trust: 'untrusted' });
    const dream = await dreamOnce(id);
    expect(JSON.stringify(await ok('GET', `/v1/dreams/${dream.id}/changes?status=held`))).toContain('harbour');
    expect(await textOf(store)).toContain('6432');
    expect(await textOf(store)).not.toContain('harbour');
    await ok('POST', `/v1/dreams/${dream.id}/revert`);
    const later = await newSession(store, 'Remember that backups run at noon.');
    expect((await dreamOnce(id)).sessions).toEqual([later]);
  });

  it('says why it could not dream', async () => {
    const { id, store } = await newSchedule();
    await newSession(store, 'Hello.');
    await ok('POST', `/v1/memory_stores/${store}/archive`);
    expect((await fire(id)).last_run).toMatchObject({ outcome: 'failed', reason: expect.stringContaining('archived') });
  });

  it('pauses when its key is revoked, until another key resumes it', async () => {
    const key = await newKey(['read', 'write']);
    const { id, store } = await newSchedule({}, key.headers);
    const session = await newSession(store, 'Hello.');
    await ok('POST', `/v1/api_keys/${key.id}/revoke`);
    expect(await fire(id)).toMatchObject({ status: 'paused', last_dream_id: null, last_run: { outcome: 'failed' } });
    await ok('POST', `${PATH}/${id}/resume`);
    expect((await dreamOnce(id)).sessions).toEqual([session]);
  });

  it('goes on after the queue has lost its schedulers', async () => {
    const { id, store } = await newSchedule({ cron: EVERY_SECOND });
    const { redisUrl } = server.ctx.config;
    await (redisUrl ? clearQueue(redisUrl) : server.ctx.queue.syncSchedules([]));
    const upsert = vi.spyOn(server.ctx.queue, 'syncSchedules');
    await syncSchedules(server.ctx);
    expect(upsert.mock.lastCall?.[0]).toContainEqual({ scheduleId: id, cron: EVERY_SECOND, timeZone: 'UTC' });
    await newSession(store, 'Hello.');
    await eventually(async () => expect(await dreamsOver(store)).toHaveLength(1));
    await ok('DELETE', `${PATH}/${id}`);
  });

  it('is made up for once when the queue never delivered it', async () => {
    const { id, store } = await newSchedule();
    await newSession(store, 'Hello.');
    await updateSchedule(server.ctx.db, DEFAULT_WORKSPACE_ID, id, { nextRunAt: new Date('2020-01-01T03:00:00Z') });
    await Promise.all([server.ctx, second].map(syncSchedules));
    expect(await dreamsOver(store)).toHaveLength(1);
    expect(Date.parse((await read(id)).next_run_at)).toBeGreaterThan(Date.now());
  });
});
