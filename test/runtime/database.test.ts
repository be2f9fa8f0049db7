import { sql } from 'drizzle-orm';
import { afterAll, beforeAll, describe, expect, it, vi } from 'vitest';
import { loadConfig } from '../../src/config.js';
import { latestSchemaVersion, migrate, schemaVersion } from '../../src/db/migrate.js';
import { rowsOf } from '../../src/db/rows.js';
import { createLog } from '../../src/runtime/log.js';
import { closeContext, openContext } from '../../src/runtime/open.js';
import type { Context } from '../../src/services/context.js';
import { notify } from '../../src/services/signals.js';
import { createStorage, type Storage } from '../support/storage.js';

let storage: Storage;
let ctx: Context;
let others: Context[];

beforeAll(async () => {
  storage = await createStorage();
  const config = loadConfig({ ...storage.env, REVERIE_LOG_LEVEL: 'silent' });
  // On Postgres, four processes' worth of connections meet an empty database at once.
  const opened = Array.from({ length: config.databaseUrl ? 4 : 1 }, () => openContext(config));
  [ctx, ...others] = (await Promise.all(opened)) as [Context, ...Context[]];
});

afterAll(async () => {
  await Promise.all([ctx, ...others].map(closeContext));
  await storage.remove();
});

const run = (statement: string) =>
  rowsOf(ctx.db, sql.raw(statement)).catch((error) => Promise.reject(error.cause ?? error));
const eventually = (check: () => unknown) => vi.waitFor(check, { timeout: 60_000 });

describe('migrations', () => {
  it('run once when several starts race', async () => {
    await Promise.all([migrate(ctx.db), migrate(ctx.db)]);
    expect(await schemaVersion(ctx.db)).toBe(latestSchemaVersion());
    expect(await run('select id from workspaces')).toEqual([{ id: 'wrkspc_default' }]);
  });

  it('refuse a database from a newer release', async () => {
    await run(`insert into drizzle.reverie_migrations (hash, created_at) values ('future', 9999999999999)`);
    await expect(migrate(ctx.db)).rejects.toThrow('from a newer release');
    await run(`delete from drizzle.reverie_migrations where hash = 'future'`);
  });
});

describe('a sealed store', () => {
  const version = (id: string, store: string) => `
    insert into memory_versions (id, workspace_id, store_id, memory_id, operation, path, content_sha256, created_by)
    values ('${id}', 'wrkspc_default', '${store}', '${store}_memory', 'created', '/a.md', 'hash', '{}')`;
  const memory = (id: string, store: string) => `
    insert into memories (id, workspace_id, store_id, path, version_id, content_sha256, content_bytes)
    values ('${id}', 'wrkspc_default', '${store}', '/${id}.md', '${store}_current', 'hash', 4)`;
  const redact = (id: string) =>
    `update memory_versions set path = null, content_sha256 = null, redacted_at = now() where id = '${id}' returning id`;

  beforeAll(async () => {
    await run(`insert into contents (workspace_id, sha256, text) values ('wrkspc_default', 'hash', 'text')`);
    for (const store of ['sealed', 'open']) {
      await run(`insert into stores (id, workspace_id, name) values ('${store}', 'wrkspc_default', '${store}')`);
      await run(version(`${store}_old`, store));
      await run(version(`${store}_current`, store));
      await run(memory(`${store}_memory`, store));
    }
    await run(`update stores set sealed_at = now() where id = 'sealed'`);
  });

  it.each([
    ['a new memory', memory('new', 'sealed')],
    ['a new version', version('new', 'sealed')],
    ['an edit of a memory', `update memories set path = '/b.md' where store_id = 'sealed'`],
    ['a memory moved in', `update memories set store_id = 'sealed' where store_id = 'open'`],
    ['a memory moved out', `update memories set store_id = 'open' where store_id = 'sealed'`],
    ['an edit of a version', `update memory_versions set content_sha256 = 'other' where id = 'sealed_old'`],
    ['the redaction of a current version', redact('sealed_current')],
    ['the deletion of a memory', `delete from memories where store_id = 'sealed'`],
    ['the deletion of a version', `delete from memory_versions where id = 'sealed_old'`],
    ['a truncation', 'truncate memories cascade'],
    ['unsealing', `update stores set sealed_at = null where id = 'sealed'`],
    ['an edit of its text', `update contents set text = 'other'`],
    ['the deletion of its text', 'delete from contents'],
  ])('refuses %s', async (_, statement) => {
    await expect(run(statement)).rejects.toThrow('sealed');
  });

  it('can be renamed, archived, cleared of an old version and deleted whole', async () => {
    await run(`update stores set name = 'renamed', archived_at = now() where id = 'sealed'`);
    expect(await run(redact('sealed_old'))).toHaveLength(1);
    await run(`delete from stores where id = 'sealed'`);
    expect(await run('select id from memories')).toEqual([{ id: 'open_memory' }]);
  });
});

describe('signals', () => {
  it('wake the followers of an id when a transaction commits, and not when it rolls back', async () => {
    const woken: string[] = [];
    const listener = others[0] ?? ctx;
    for (const id of ['undone', 'done']) listener.signals.subscribe(id, () => woken.push(id));
    listener.signals.subscribe('done', () => woken.push('unsubscribed'))();
    const undone = ctx.db.transaction(async (tx) => {
      await notify(tx, 'undone');
      tx.rollback();
    });
    await expect(undone).rejects.toThrow('Rollback');
    await ctx.db.transaction((tx) => notify(tx, 'done'));
    await eventually(() => expect(woken).toEqual(['done']));
  });
});

describe('the queue', () => {
  it('runs a waiting dream once, and again when it is enqueued after it finished or failed', async () => {
    const runs: string[] = [];
    for (const id of ['finishes', 'finishes', 'fails', 'last']) await ctx.queue.enqueue(id);
    const dream = async (id: string) => {
      runs.push(id);
      if (id === 'fails') throw new Error('failed');
    };
    const stop = ctx.queue.work({ dream, schedule: async () => {} }, 1);
    await eventually(() => expect(runs).toEqual(['finishes', 'fails', 'last']));
    for (const id of ['finishes', 'fails']) await ctx.queue.enqueue(id);
    await eventually(() => expect(runs.slice(3)).toEqual(['finishes', 'fails']));
    await stop();
    expect(await ctx.queue.isReady()).toBe(true);
  });

  it('delivers each firing of a schedule to one of two workers, with the time it was due', async () => {
    const firings: { id: string; at: number }[] = [];
    const schedule = async (id: string, at: Date) => void firings.push({ id, at: at.getTime() });
    const stops = [ctx, others[0] ?? ctx].map(({ queue }) => queue.work({ dream: async () => {}, schedule }, 1));
    const kept = { scheduleId: 'kept', cron: '* * * * * *', timeZone: 'Asia/Tokyo' };
    await ctx.queue.syncSchedules([kept]);
    await ctx.queue.syncSchedules([kept]);
    await eventually(() => expect(firings.length).toBeGreaterThan(1));
    await ctx.queue.syncSchedules([]);
    await Promise.all(stops.map((stop) => stop()));
    expect(new Set(firings.map(({ at }) => at)).size).toBe(firings.length);
    expect(firings.filter(({ id, at }) => id !== 'kept' || at % 1000 !== 0)).toEqual([]);
  });
});

describe('the log', () => {
  it.each([
    ['a refused row', (text: string) => sql`insert into contents (workspace_id, text) values ('none', ${text})`],
    ['a bad value', (text: string) => sql`select ${text}::text::integer`],
  ])('shows the query of %s, and neither its text nor a key', async (_, query) => {
    let lines = '';
    const log = createLog(loadConfig({ REVERIE_ADMIN_KEY: 'the-admin-key' }), {
      write(line) {
        lines += line;
      },
    });
    const err = await ctx.db.execute(query('private words\n    at private place')).catch((error) => error);
    log.error(err);
    log.error({ err });
    log.child({ dreamId: 'drm_1' }).error({ err }, err.message);
    log.error({ err: new Error('sent the-admin-key', { cause: err }) }, 'wrapped');
    expect(lines.match(/"level":"error".*Failed query/g)).toHaveLength(4);
    expect(lines).not.toMatch(/private|the-admin-key/);
  });
});
