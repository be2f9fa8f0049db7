import { readFile } from 'node:fs/promises';
import Current from '@anthropic-ai/sdk';
import Older from 'anthropic-sdk-0';
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { startServer, type TestServer } from '../support/server.js';
import { all, dreamOf, said } from './support.js';

const KEY = 'admin-key-of-the-client-tests';

let server: TestServer;
beforeAll(async () => {
  server = await startServer({ REVERIE_ADMIN_KEY: KEY });
});
afterAll(() => server.close());

describe.each([
  ['1.25', Current],
  ['0.121', Older as unknown as typeof Current],
])('the official client %s', (_version, Client) => {
  const connect = (apiKey = KEY) => new Client({ baseURL: server.url, apiKey }).beta;

  test('drives a dream from the first memory to the sealed output', async () => {
    const { memoryStores, sessions, dreams } = connect();
    const store = await memoryStores.create({ name: 'Project' });
    const content = '- Staging listens on port 5433.\n- Deploys go through GitHub Actions.\n';
    await memoryStores.memories.create(store.id, { path: '/env.md', content });
    const session = await sessions.create({
      agent: 'agent_1',
      environment_id: 'env_1',
      resources: [{ type: 'memory_store', memory_store_id: store.id }],
    });
    const live = await sessions.events.stream(session.id, { event_deltas: ['agent.message'] });
    const sent = await sessions.events.send(session.id, { events: [said('Staging now listens on port 6432.')] });
    expect((await live[Symbol.asyncIterator]().next()).value).toEqual(sent.data?.[0]);
    live.controller.abort();
    const input = await all(memoryStores.memories.list(store.id, { view: 'full' }));

    const created = await dreams.create(dreamOf(store.id, session.id));
    expect(created).toMatchObject({ type: 'dream', status: 'pending', outputs: [] });
    const sessionOf = async () => (await dreams.retrieve(created.id)).session_id;
    const ownSession = await vi.waitUntil(sessionOf, 60_000);
    const streamed = await all(await sessions.events.stream(ownSession));
    expect(streamed.slice(-2).map((event) => event.type)).toEqual(['session.status_idle', 'session.status_terminated']);
    const history = await all(sessions.events.list(ownSession, { limit: 3 }));
    expect(history.slice(-streamed.length)).toEqual(streamed);
    expect(history.filter((event) => event.type.startsWith('dream.'))).toEqual([]);
    expect(await all(sessions.events.list(ownSession, { types: ['agent.tool_use'] }))).toContainEqual(
      expect.objectContaining({ name: 'read', input: { file_path: '/env.md' } }),
    );
    expect(await sessions.retrieve(ownSession)).toMatchObject({
      status: 'terminated',
      archived_at: expect.any(String),
    });

    const dream = await dreams.retrieve(created.id);
    expect(dream).toMatchObject({ status: 'completed', error: null });
    const output = dream.outputs[0].memory_store_id;
    expect(await all(memoryStores.memories.list(output, { view: 'full', depth: 1 }))).toContainEqual(
      expect.objectContaining({
        path: '/env.md',
        content: expect.stringMatching(/^- Staging .*port 6432\.\n- Deploys/),
      }),
    );
    expect(await all(memoryStores.memoryVersions.list(output, { session_id: ownSession }))).toEqual(
      await all(memoryStores.memoryVersions.list(output)),
    );
    expect(await all(memoryStores.memories.list(store.id, { view: 'full' }))).toEqual(input);
    await expect(memoryStores.memories.create(output, { path: '/a.md', content: '' })).rejects.toBeInstanceOf(
      Client.BadRequestError,
    );

    await expect(dreams.cancel(dream.id)).rejects.toBeInstanceOf(Client.BadRequestError);
    expect(await all(dreams.list({ statuses: ['completed', 'failed'], limit: 1 }))).toContainEqual(dream);
    const archived = await dreams.archive(dream.id);
    expect(await all(dreams.list())).not.toContainEqual(archived);
    await memoryStores.delete(output);
    await sessions.delete(session.id);
    await memoryStores.delete(store.id);
  });

  test('raises its own error classes, and does not repeat a conflict', async () => {
    let requests = 0;
    const counting: typeof fetch = (url, init) => {
      requests++;
      return fetch(url, init);
    };
    const { memoryStores } = new Client({ baseURL: server.url, apiKey: KEY, fetch: counting }).beta;
    const { id } = await memoryStores.create({ name: 'Errors' });
    const create = () => memoryStores.memories.create(id, { path: '/a.md', content: '' });
    await create();
    await expect(create()).rejects.toBeInstanceOf(Client.ConflictError);
    expect(requests).toBe(3);
    await expect(memoryStores.retrieve('memstore_none')).rejects.toMatchObject({
      status: 404,
      requestID: expect.stringMatching(/^req_/),
    });
    await expect(connect('wrong').memoryStores.list()).rejects.toBeInstanceOf(Client.AuthenticationError);
  });
});

test('openapi.yaml is what the routes describe: `npm run openapi` writes it', async () => {
  const served = await (await fetch(`${server.url}/openapi.yaml`)).text();
  expect(await readFile(new URL('../../openapi.yaml', import.meta.url), 'utf8')).toBe(served);
});

test('/docs loads everything from the server itself, without a key', async () => {
  const address = `${server.url}/docs`;
  const page = await (await fetch(address)).text();
  const assets = [...page.matchAll(/(?:src|href)="(?!data:)([^"]+)"/g)].map(([, link]) => new URL(link, address));
  expect(assets).toHaveLength(3);
  for (const asset of assets) {
    expect(asset.origin).toBe(server.url);
    const response = await fetch(asset);
    expect([response.status, (await response.text()).length > 0]).toEqual([200, true]);
  }
});
