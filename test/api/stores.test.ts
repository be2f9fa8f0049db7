import { eq } from 'drizzle-orm';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { contents } from '../../src/db/schema/index.js';
import { updateStore } from '../../src/db/stores.js';
import * as wire from '../../src/domain/resources/memories.js';
import { sha256 } from '../../src/domain/text.js';
import { type MemoryWrite, writeMemories } from '../../src/services/memories/write.js';
import { loadFiles } from '../../src/services/stores/files.js';
import { startServer, type TestServer } from '../support/server.js';
import { all, expectRefusal, post } from './support.js';

let server: TestServer;
let stores: TestServer['client']['beta']['memoryStores'];
beforeAll(async () => {
  server = await startServer({}, { worker: false });
  stores = server.client.beta.memoryStores;
});
afterAll(() => server.close());

const newStore = async () => (await stores.create({ name: 'Notes' })).id;
const add = (store: string, path: string, content = 'A note.') => stores.memories.create(store, { path, content });
const isStored = async (text: string) => (await server.ctx.db.$count(contents, eq(contents.text, text))) > 0;
const pathsOf = async (store: string, query = {}) =>
  (await all(stores.memories.list(store, query))).map((item) => item.path);
const write = (id: string, writes: MemoryWrite[]) =>
  server.ctx.db.transaction((tx) =>
    writeMemories(
      tx,
      server.ctx,
      { id, workspaceId: 'wrkspc_default' },
      { type: 'session_actor', session_id: 'sesn_1' },
      writes,
    ),
  );

describe('a store', () => {
  test('patches its metadata and keeps the fields that are left out', async () => {
    const { id } = await stores.create({ name: 'A', description: 'About A', metadata: { a: '1', b: '2' } });
    const updated = await stores.update(id, { name: null, metadata: { a: null, c: '3' } });
    expect(updated).toMatchObject({ name: 'A', description: 'About A', archived_at: null, sealed_at: null });
    expect(updated.metadata).toEqual({ b: '2', c: '3' });
    const many = Object.fromEntries(Array.from({ length: 15 }, (_, index) => [`k${index}`, '']));
    await expect(stores.update(id, { metadata: many })).rejects.toThrow(/400.*metadata/);
    await add(id, '/a.md');
    expect(await stores.retrieve(id)).toEqual(updated);
  });

  test('counts characters, not UTF-16 units, against its limits', async () => {
    expect((await stores.create({ name: '😀'.repeat(255) })).name).toHaveLength(510);
    await expect(stores.create({ name: '😀'.repeat(256) })).rejects.toThrow(/name: must be at most 255/);
  });

  test('is listed newest first, once, and within times given to the microsecond', async () => {
    const made = [];
    for (let count = 0; count < 5; count++) made.unshift(await stores.create({ name: 'Paged' }));
    const listed = await all(stores.list({ limit: 2 }));
    expect(listed.slice(0, 5)).toEqual(made);
    expect(new Set(listed.map((store) => store.id)).size).toBe(listed.length);
    const time = made[0].created_at.slice(0, -1);
    expect((await stores.list({ 'created_at[gte]': time })).data[0]).toEqual(made[0]);
    expect((await stores.list({ 'created_at[gte]': `${time}001` })).data).toEqual([]);
  });

  test('once archived, takes deletes and redactions but no writes', async () => {
    const id = await newStore();
    const memory = await add(id, '/a.md');
    const archived = await stores.archive(id);
    expect(await stores.archive(id)).toEqual(archived);
    expect(await all(stores.list())).not.toContainEqual(archived);
    expect(await all(stores.list({ include_archived: true }))).toContainEqual(archived);
    await expect(add(id, '/b.md')).rejects.toThrow(/400.*archived/);
    await expect(stores.update(id, { name: 'B' })).rejects.toThrow(/400.*archived/);
    await expect(stores.memories.update(memory.id, { memory_store_id: id, content: '' })).rejects.toThrow(
      /400.*archived/,
    );
    await stores.memories.delete(memory.id, { memory_store_id: id });
    const redacted = await stores.memoryVersions.redact(memory.memory_version_id, { memory_store_id: id });
    expect(redacted.path).toBeNull();
  });

  test('once sealed, refuses writes, and can be renamed, forked and deleted', async () => {
    const id = await newStore();
    const fields = { written_at: '2024-02-03T04:05:06+09:00', metadata: { run_id: '7' } };
    const memory = await post(server.api, `/v1/memory_stores/${id}/memories`, {
      path: '/a.md',
      content: 'Sealed text.',
      ...fields,
    });
    await updateStore(server.ctx.db, id, { sealedAt: new Date() });
    await expect(add(id, '/b.md')).rejects.toThrow(/400.*fork.*promote/);
    await expect(stores.memories.delete(memory.id, { memory_store_id: id })).rejects.toThrow(/400.*fork.*promote/);
    await stores.update(id, { name: 'Renamed' });
    const [original] = await loadFiles(server.ctx.db, id);

    const fork = await post(server.api, `/v1/memory_stores/${id}/fork`);
    await stores.delete(id);
    await add(fork.id, '/b.md');
    expect(fork).toMatchObject({ name: 'Renamed', sealed_at: null });
    expect((await stores.memories.list(fork.id, { view: 'full' })).data[0]).toMatchObject({
      content: 'Sealed text.',
      ...fields,
    });
    expect((await loadFiles(server.ctx.db, fork.id))[0].provenance).toEqual(original.provenance);
    await stores.delete(fork.id);
    expect(await isStored('Sealed text.')).toBe(false);
    await expect(stores.retrieve(id)).rejects.toMatchObject({ status: 404 });
  });
});

describe('a memory', () => {
  test('keeps its bytes, and shows them in the full view only', async () => {
    const id = await newStore();
    const content = '\uFEFFe\u0301 "quoted" \\u0000\r\n😀\t';
    const memory = await add(id, '/é/Notes 1.md', content);
    expect(wire.memory.strict().parse(memory)).toMatchObject({
      content: null,
      content_sha256: sha256(content),
      content_size_bytes: Buffer.byteLength(content),
    });
    expect(await stores.memories.retrieve(memory.id, { memory_store_id: id })).toEqual({ ...memory, content });
    await expect(stores.memories.retrieve(memory.id, { memory_store_id: await newStore() })).rejects.toThrow(/404/);
    expect((await add(id, '/full.md', 'é'.repeat(51_200))).content_size_bytes).toBe(102_400);
    await expect(add(id, '/over.md', `${'é'.repeat(51_200)}.`)).rejects.toThrow(/400.*content.*102400/);
  });

  test.each(['a.md', '/', '/a/', '/a//b', '/a/../b', '/e\u0301', '/a\u200Bb', '/a'.repeat(21), `/${'é'.repeat(512)}`])(
    'cannot have the path %j',
    async (path) => {
      await expect(add(await newStore(), path)).rejects.toThrow(/400.*path: must/);
    },
  );

  test('cannot stand at, above or below another', async () => {
    const id = await newStore();
    const holder = await add(id, '/notes/todo.md');
    for (const path of ['/notes/todo.md', '/notes', '/notes/todo.md/more']) {
      const answer = await server.api('POST', `/v1/memory_stores/${id}/memories`, { path, content: '' });
      expectRefusal(answer, 409, holder.id);
      expect(answer.headers.get('x-should-retry')).toBe('false');
      expect(answer.body.error).toMatchObject({
        type: 'memory_path_conflict_error',
        conflicting_memory_id: holder.id,
        conflicting_path: holder.path,
      });
    }
    const other = await add(id, '/Notes');
    await expect(stores.memories.update(other.id, { memory_store_id: id, path: '/notes' })).rejects.toThrow(/409/);
    await stores.memories.update(other.id, { memory_store_id: id, path: '/Notes/moved.md' });
    expect(await pathsOf(id)).toEqual(['/Notes/moved.md', '/notes/todo.md']);
  });

  test('goes to one of several writers who race for it', async () => {
    const id = await newStore();
    const winners = async (attempts: Promise<unknown>[]) =>
      (await Promise.allSettled(attempts))
        .map((result) => (result.status === 'fulfilled' ? 200 : result.reason.status))
        .sort();
    expect(await winners(['/a', '/a/b', '/a/b/c', '/a'].map((path) => add(id, path)))).toEqual([200, 409, 409, 409]);
    const memory = await add(id, '/z.md');
    const precondition = { type: 'content_sha256' as const, content_sha256: memory.content_sha256 };
    const updates = ['1', '2', '3'].map((content) =>
      stores.memories.update(memory.id, { memory_store_id: id, content, precondition }),
    );
    expect(await winners(updates)).toEqual([200, 409, 409]);
  });

  test('passes a stale precondition only when the update is already in place', async () => {
    const memory_store_id = await newStore();
    const { id, content_sha256 } = await add(memory_store_id, '/a.md');
    const update = {
      memory_store_id,
      content: 'New.',
      precondition: { type: 'content_sha256' as const, content_sha256 },
    };
    const updated = await stores.memories.update(id, update);
    expect(await stores.memories.update(id, update)).toEqual(updated);
    await expect(stores.memories.update(id, { ...update, path: '/b.md' })).rejects.toThrow(/precondition_failed/);
    await expect(
      stores.memories.delete(id, { memory_store_id, expected_content_sha256: content_sha256 }),
    ).rejects.toThrow(/precondition_failed/);
    const deleted = await stores.memories.delete(id, {
      memory_store_id,
      expected_content_sha256: updated.content_sha256,
    });
    expect(deleted).toEqual({ id, type: 'memory_deleted' });
  });

  test('is listed by whole segments, with folders rolled up across pages', async () => {
    const id = await newStore();
    const paths = ['/a-b/x', '/a.md', '/a/1', '/a/2', '/a/3', '/a/c/d', '/a0', '/b%/x', '/b_/x', '/中/文'];
    await write(
      id,
      paths.toReversed().map((path) => ({ op: 'create', path, content: '' })),
    );
    for (const limit of [1, 2, 100]) {
      expect(await pathsOf(id, { limit })).toEqual(paths);
      expect(await pathsOf(id, { limit, depth: 1 })).toEqual(['/a-b/', '/a.md', '/a/', '/a0', '/b%/', '/b_/', '/中/']);
      expect(await pathsOf(id, { limit, depth: 1, path_prefix: '/a/' })).toEqual(['/a/1', '/a/2', '/a/3', '/a/c/']);
    }
    expect(await pathsOf(id, { path_prefix: '/b%/' })).toEqual(['/b%/x']);
    expect((await stores.memories.list(id, { limit: 7, depth: 1 })).next_page).toBeNull();
    const page = (await stores.memories.list(id, { limit: 1 })).next_page;
    await expect(stores.memories.list(await newStore(), { page })).rejects.toThrow(/400.*page/);
    await expect(stores.memoryVersions.list(id, { page })).rejects.toThrow(/400.*page/);
    await expect(stores.memories.list(id, { path_prefix: '/a' })).rejects.toThrow(/400.*path_prefix/);
  });
});

describe('versions', () => {
  test('record each change and its writer, and outlive the memory', async () => {
    const memory_store_id = await newStore();
    const { id } = await add(memory_store_id, '/a.md', 'One.');
    await write(memory_store_id, [{ op: 'modify', memoryId: id, content: 'Two.' }]);
    await stores.memories.update(id, { memory_store_id, content: 'Two.' });
    await stores.memories.delete(id, { memory_store_id });
    await add(memory_store_id, '/other.md');
    const list = (query = {}) =>
      all(stores.memoryVersions.list(memory_store_id, { memory_id: id, limit: 1, view: 'full', ...query }));
    expect((await list()).map((version) => wire.version.strict().parse(version))).toMatchObject([
      { operation: 'deleted', content: null, content_sha256: null, path: '/a.md' },
      { operation: 'modified', content: 'Two.', created_by: { type: 'session_actor' } },
      { operation: 'created', content: 'One.', created_by: { type: 'api_actor' } },
    ]);
    expect(await list({ session_id: 'sesn_1' })).toMatchObject([{ operation: 'modified' }]);
    expect(await list({ api_key_id: 'apikey_local', operation: 'created' })).toMatchObject([{ content: 'One.' }]);
    expect(await list({ service_account_id: 'svac_1' })).toEqual([]);
  });

  test('lose their text on redaction, which is erased with its last user', async () => {
    const memory_store_id = await newStore();
    const text = 'A private matter.';
    const redact = (id: string) => stores.memoryVersions.redact(id, { memory_store_id });
    const [first, second] = [await add(memory_store_id, '/a.md', text), await add(memory_store_id, '/b.md', text)];
    await expect(redact(first.memory_version_id)).rejects.toThrow(/400.*current/);
    await stores.memories.update(first.id, { memory_store_id, content: 'Public.' });
    const redacted = await redact(first.memory_version_id);
    expect(redacted).toMatchObject({ path: null, content: null, content_sha256: null, content_size_bytes: null });
    expect(await redact(first.memory_version_id)).toEqual(redacted);
    expect(await stores.memoryVersions.retrieve(redacted.id, { memory_store_id })).toEqual(redacted);
    expect((await stores.memories.retrieve(second.id, { memory_store_id })).content).toBe(text);
    await stores.memories.delete(second.id, { memory_store_id });
    await redact(second.memory_version_id);
    expect(await isStored(text)).toBe(false);
  });

  test('keep a text that one store writes while another that has it is deleted', async () => {
    const memory_store_id = await newStore();
    for (let round = 0; round < 10; round++) {
      const [doomed, text] = [await newStore(), `Shared ${round}.`];
      await add(doomed, '/a.md', text);
      const [, memory] = await Promise.all([stores.delete(doomed), add(memory_store_id, `/${round}.md`, text)]);
      expect((await stores.memories.retrieve(memory.id, { memory_store_id })).content).toBe(text);
    }
  });
});

describe('a batch of writes', () => {
  test('may trade and reuse paths, and stores nothing when its end state conflicts', async () => {
    const id = await newStore();
    const [a, b, c] = [await add(id, '/a', 'A'), await add(id, '/b', 'B'), await add(id, '/c', 'C')];
    await write(id, [
      { op: 'create', path: '/c/d', content: 'D' },
      { op: 'modify', memoryId: a.id, path: '/b' },
      { op: 'modify', memoryId: b.id, path: '/a' },
      { op: 'delete', memoryId: c.id },
    ]);
    const clashing = write(id, [
      { op: 'delete', memoryId: a.id },
      { op: 'create', path: '/e/f', content: '' },
      { op: 'create', path: '/e', content: '' },
    ]);
    await expect(clashing).rejects.toThrow('overlaps /e/f');
    expect((await loadFiles(server.ctx.db, id)).map((file) => file.path + file.content)).toEqual([
      '/aB',
      '/bA',
      '/c/dD',
    ]);
  });

  test('fills a store to its limit of 10,000', async () => {
    const id = await newStore();
    const written = await write(
      id,
      Array.from({ length: 10_000 }, (_, n) => ({ op: 'create', path: `/${n % 7}/${n}.md`, content: `Fact ${n}.` })),
    );
    await expect(add(id, '/more.md')).rejects.toThrow(/400.*limit is 10000/);
    await stores.memories.delete(written[0].memoryId, { memory_store_id: id });
    await add(id, '/more.md');
    expect(await loadFiles(server.ctx.db, id)).toHaveLength(10_000);
    expect((await stores.memories.list(id, { limit: 100, view: 'full' })).data).toHaveLength(20);
    expect(await pathsOf(id, { depth: 1 })).toHaveLength(8);
  });
});
