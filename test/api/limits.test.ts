import { once } from 'node:events';
import { get, type IncomingMessage, type ServerResponse } from 'node:http';
import { text } from 'node:stream/consumers';
import { eq } from 'drizzle-orm';
import fc from 'fast-check';
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { idempotencyKeys, sessions } from '../../src/db/schema/index.js';
import { ApiError } from '../../src/domain/errors.js';
import { LIMITS } from '../../src/domain/limits.js';
import { parseJson } from '../../src/http/input.js';
import { readCursor, timePosition, writeCursor } from '../../src/services/paging.js';
import { startServer, type TestServer } from '../support/server.js';
import { dreamOf, expectRefusal, post, said, startSibling } from './support.js';

let server: TestServer;
beforeAll(async () => {
  server = await startServer({}, { worker: false });
});
afterAll(() => server.close());

const newStore = async (): Promise<string> => (await post(server.api, '/v1/memory_stores', { name: 'Notes' })).id;
const newSession = async (): Promise<string> => (await post(server.api, '/v1/sessions')).id;
const open = async (url: string, headers = {}): Promise<IncomingMessage> =>
  (await once(get(url, { headers }), 'response'))[0];

describe('a server without keys', () => {
  test.each([
    [{ host: 'localhost:8787', origin: 'http://localhost:8787' }, 200],
    [{ host: '[::1]:8787' }, 200],
    [{ host: 'attacker.example' }, 403],
    [{ host: '127.0.0.1.attacker.example' }, 403],
    [{ host: 'attacker.example@localhost' }, 403],
    [{ origin: 'https://attacker.example' }, 403],
    [{ origin: 'null' }, 403],
    [{ host: 'localhost:8787', origin: 'http://localhost:3000' }, 403],
  ])('answers the headers %j with %i', async (headers, status) => {
    for (const path of ['/v1/memory_stores', '/healthz']) {
      expect((await open(server.url + path, headers)).resume().statusCode).toBe(status);
    }
  });

  test('makes no keys', async () => {
    expectRefusal(await server.api('POST', '/v1/api_keys', { name: 'Key' }), 403, 'REVERIE_ADMIN_KEY');
  });
});

test('/readyz names the part that does not answer, while /healthz stays up', async () => {
  const queue = { ...server.ctx.queue, isReady: async () => false };
  const { api } = await startSibling({ ...server, ctx: { ...server.ctx, queue } });
  expectRefusal(await api('GET', '/readyz'), 503, 'queue');
  expect((await api('GET', '/healthz')).status).toBe(200);
  expect((await server.api('GET', '/readyz')).status).toBe(200);
});

describe('limits', () => {
  test('a body that is too large is a 413', async () => {
    const answer = await server.api('POST', '/v1/sessions', ' '.repeat(LIMITS.bodyBytes + 1));
    expectRefusal(answer, 413, String(LIMITS.bodyBytes));
    expect(answer.body.error.type).toBe('request_too_large');
  });

  test('lowered memory limits bind new writes, and leave what is there editable', async () => {
    const path = `/v1/memory_stores/${await newStore()}/memories`;
    const large = await post(server.api, path, { path: '/a.md', content: 'Longer than ten bytes.' });
    await post(server.api, path, { path: '/b.md', content: '' });
    const { api } = await startSibling(server, {}, { memoryBytes: 10, memories: 1 });
    expectRefusal(await api('POST', path, { path: '/c.md', content: '' }), 400, 'the limit is 1');
    expectRefusal(await api('POST', `${path}/${large.id}`, { content: 'Eleven byte' }), 400, 'at most 10');
    await post(api, `${path}/${large.id}`, { path: '/renamed.md' });
    await post(api, `${path}/${large.id}`, { content: 'Ten bytes.' });
  });

  test('events that would overfill a session are all refused', async () => {
    const id = await newSession();
    await server.ctx.db
      .update(sessions)
      .set({ lastSeq: LIMITS.eventsPerSession - 1 })
      .where(eq(sessions.id, id));
    const path = `/v1/sessions/${id}/events`;
    expectRefusal(await server.api('POST', path, { events: [said('One'), said('Two')] }), 400, 'new session');
    expect((await server.api('GET', path)).body.data).toEqual([]);
    await post(server.api, path, { events: [said('One')] });
  });

  test('a stream past the limit waits for another to close, and shutting down ends the rest', async () => {
    const sibling = await startSibling(server, {}, { streams: 1 });
    const path = `/v1/sessions/${await newSession()}/events/stream`;
    const first = await open(sibling.url + path);
    const refused = await sibling.api('GET', path);
    expectRefusal(refused, 429, 'REVERIE_MAX_STREAMS');
    expect(refused.headers.get('retry-after')).toBe('1');
    first.destroy();
    await vi.waitFor(() => expect(sibling.logged.join()).toContain('"status":200'), 10_000);
    const second = await open(sibling.url + path);
    expect(second.statusCode).toBe(200);
    const [rest] = await Promise.all([text(second), sibling.app.close()]);
    expect(rest).toBe('');
  });

  test('a reader that stalls holds one read in the server, and then misses nothing', async () => {
    const [sibling, id] = [await startSibling(server), await newSession()];
    const url = `${sibling.url}/v1/sessions/${id}/events/stream`;
    const arrival = once(sibling.app.server, 'request');
    const stalled = await open(url);
    const response: ServerResponse = (await arrival)[1];
    const prompt = text(await open(url));
    const events = Array.from({ length: 30 }, (_, n) => said('a'.repeat(500_000), { id: `e${n}` }));
    await post(server.api, `/v1/sessions/${id}/events`, { events });
    await post(server.api, `/v1/sessions/${id}/archive`);
    const idsIn = (frames: string) => frames.match(/(?<="id":")e\d+/g);
    expect(idsIn(await prompt)).toEqual(events.map((_, n) => `e${n}`));
    expect(response.writableLength).toBeLessThan(2_000_000);
    expect(idsIn(await text(stalled))).toEqual(idsIn(await prompt));
  });
});

describe('Idempotency-Key', () => {
  const keyed = (key: string) => ({ 'idempotency-key': key });

  test('makes each create happen once, under concurrent repeats on two servers', async () => {
    const [sibling, store, session] = [await startSibling(server), await newStore(), await newSession()];
    const creates = {
      '/v1/memory_stores': { name: 'Once' },
      [`/v1/memory_stores/${store}/memories`]: { path: '/a.md', content: 'Once.' },
      [`/v1/memory_stores/${store}/fork`]: {},
      '/v1/sessions': {},
      [`/v1/sessions/${session}/events`]: { events: [said('Once')] },
      '/v1/dreams': dreamOf(store, session),
      '/v1/dream_schedules': { memory_store_id: store, cron: '0 3 1 1 *' },
    };
    for (const [path, body] of Object.entries(creates)) {
      const answers = await Promise.all(
        [server, sibling, server].map(({ api }) => api('POST', path, body, keyed(path))),
      );
      expect(
        answers.filter(({ headers }) => !headers.has('idempotent-replayed')),
        path,
      ).toHaveLength(1);
      for (const answer of answers) expect([answer.status, answer.body], path).toEqual([200, answers[0].body]);
    }
    expect((await server.api('GET', '/v1/dreams')).body.data).toHaveLength(1);
  });

  test('is bound to one request, and is freed by a refusal or by age', async () => {
    const path = `/v1/memory_stores/${await newStore()}/memories`;
    const create = (body: object) => server.api('POST', path, body, keyed('bound'));
    expectRefusal(await create({ path: '/a.md', content: 'a'.repeat(200_000) }), 400, 'content');
    const first = await create({ path: '/a.md', content: '', metadata: { a: '', b: '' } });
    expect((await create({ metadata: { b: '', a: '' }, content: '', path: '/a.md' })).body).toEqual(first.body);
    expectRefusal(await create({ path: '/b.md', content: '' }), 409, 'different request');
    await server.ctx.db
      .update(idempotencyKeys)
      .set({ createdAt: new Date(0) })
      .where(eq(idempotencyKeys.key, 'bound'));
    expect((await create({ path: '/b.md', content: '' })).status).toBe(200);
  });

  test('is taken over from a server that died holding it', async () => {
    const createdAt = new Date(Date.now() - 120_000);
    const abandoned = { workspaceId: 'wrkspc_default', key: 'dead', requestSha256: '', requestId: 'req_1', createdAt };
    await server.ctx.db.insert(idempotencyKeys).values(abandoned);
    expect(await post(server.api, '/v1/sessions', {}, keyed('dead'))).toMatchObject({ type: 'session' });
  });

  test('keeps no text that was redacted or deleted', async () => {
    const [store, session] = [`/v1/memory_stores/${await newStore()}`, `/v1/sessions/${await newSession()}`];
    const create = () =>
      server.api('POST', `${store}/memories?view=full`, { path: '/a.md', content: 'Zebulon' }, keyed('m'));
    const memory = (await create()).body;
    await post(server.api, `${session}/events`, { events: [said('Zebulon')] }, keyed('e'));
    await server.api('DELETE', `${store}/memories/${memory.id}`);
    await post(server.api, `${store}/memory_versions/${memory.memory_version_id}/redact`);
    await server.api('DELETE', session);
    expect(JSON.stringify(await server.ctx.db.select().from(idempotencyKeys))).not.toContain('Zebulon');
    expectRefusal(await create(), 409, 'redacted');
  });
});

describe('any input', () => {
  const isReadOrRefused = (read: () => unknown) => {
    try {
      read();
      return true;
    } catch (error) {
      return error instanceof ApiError && error.status === 400 && error.message.isWellFormed();
    }
  };

  test('to the JSON parser is read or refused with a 400', () => {
    const bodies = fc.oneof(
      fc.json({ stringUnit: 'binary' }),
      fc.string({ unit: fc.constantFrom(...'[]{}"\\:,u0d8😀') }),
      fc.uint8Array(),
    );
    fc.assert(
      fc.property(bodies, (body) => isReadOrRefused(() => parseJson(Buffer.from(body)))),
      { seed: 1, numRuns: 1000 },
    );
  });

  test('as a cursor is read or refused with a 400', () => {
    const pages = fc.oneof(
      fc.string(),
      fc.jsonValue().map((position) => writeCursor('list', position)),
    );
    fc.assert(
      fc.property(pages, (page) => isReadOrRefused(() => readCursor('list', page, timePosition))),
      { seed: 1, numRuns: 500 },
    );
  });
});
