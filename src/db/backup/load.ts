import { sql } from 'drizzle-orm';
import { DEFAULT_WORKSPACE_ID } from '../../domain/ids.js';
import type { Db } from '../database.js';
import { latestSchemaVersion, migrateTo, schemaVersion } from '../migrate.js';
import { rowsOf } from '../rows.js';
import { FORMAT_VERSION, header, heading, row, trailer } from './format.js';
import { identifiers, listTables, type Table } from './tables.js';

const BATCH_CHARS = 2_000_000;

/**
 * Fills an empty database from the lines of a backup, in one transaction, and returns the number of rows. The rows go
 * into the schema that they were written by, and the later migrations then run over them, as in any upgrade.
 */
export async function loadDatabase(db: Db, lines: AsyncGenerator<string>): Promise<number> {
  const schema = schemaOf((await lines.next()).value);
  return db.transaction(async (tx) => {
    await tx.execute(sql`set local idle_in_transaction_session_timeout = 0`);
    await migrateTo(tx, schema);
    const tables = await listTables(tx);
    await requireEmpty(tx, tables, schema);
    const rows = await withoutChecks(tx, tables, async () => {
      await tx.execute(sql`delete from workspaces`);
      return insertAll(tx, tables, lines);
    });
    await migrateTo(tx, latestSchemaVersion());
    for (const { name } of await listTables(tx)) await tx.execute(sql`analyze ${sql.identifier(name)}`);
    return rows;
  });
}

function schemaOf(firstLine: string | undefined): number {
  const { data } = header.safeParse(parse(firstLine ?? ''));
  if (!data) throw new Error('This is not a file that `reverie backup` wrote.');
  if (data.version > FORMAT_VERSION || data.schema > latestSchemaVersion()) {
    throw new Error('This backup is from a newer release of Reverie. Upgrade Reverie to restore it.');
  }
  return data.schema;
}

async function requireEmpty(tx: Db, tables: Table[], schema: number): Promise<void> {
  await tx.execute(sql`lock table ${identifiers(tables.map(({ name }) => name))}`);
  for (const { name } of tables) {
    const added = name === 'workspaces' ? sql`id <> ${DEFAULT_WORKSPACE_ID}` : sql`true`;
    const rows = await rowsOf(tx, sql`select 1 from ${sql.identifier(name)} where ${added} limit 1`);
    if (rows.length > 0) {
      throw new Error(`The database already holds data (in ${name}). Restore into a new database or data folder.`);
    }
  }
  if ((await schemaVersion(tx)) > schema) {
    throw new Error(
      'This backup is from an earlier release. Restore it into a database that Reverie has never opened.',
    );
  }
}

/** Lets rows arrive in any order, and into sealed stores. Adding the foreign keys again checks every row. */
async function withoutChecks(tx: Db, tables: Table[], load: () => Promise<number>): Promise<number> {
  const names = tables.map(({ name }) => name);
  const keys = await rowsOf<{ table: string; name: string; definition: string }>(
    tx,
    sql`select conrelid::regclass::text as table, quote_ident(conname) as name, pg_get_constraintdef(oid) as definition
      from pg_constraint where contype = 'f' and conrelid::regclass::text in ${names}`,
  );
  for (const key of keys) await tx.execute(sql.raw(`alter table ${key.table} drop constraint ${key.name}`));
  for (const name of names) await tx.execute(sql`alter table ${sql.identifier(name)} disable trigger user`);
  const rows = await load();
  for (const name of names) await tx.execute(sql`alter table ${sql.identifier(name)} enable trigger user`);
  for (const key of keys) {
    await tx.execute(sql.raw(`alter table ${key.table} add constraint ${key.name} ${key.definition}`));
  }
  return rows;
}

async function insertAll(tx: Db, tables: Table[], lines: AsyncIterable<string>): Promise<number> {
  let target: Table | undefined;
  let batch: string[] = [];
  let batchChars = 0;
  let lineNumber = 1;
  let rows = 0;
  let announced: number | undefined;

  for await (const line of lines) {
    lineNumber++;
    const value = parse(line);
    const cells = row.safeParse(value).data;
    if (target && batch.length > 0 && (!cells || batchChars > BATCH_CHARS)) {
      await insert(tx, target, batch);
      batch = [];
      batchChars = 0;
    }
    if (cells && cells.length === target?.columns.length) {
      batch.push(line);
      batchChars += line.length;
      rows++;
      continue;
    }
    target = targetOf(value, tables);
    announced = trailer.safeParse(value).data?.rows;
    if (!target && announced === undefined) {
      throw new Error(`The backup is damaged at line ${lineNumber}. Nothing was restored.`);
    }
  }
  if (announced !== rows)
    throw new Error(`The backup is incomplete: it ends after ${rows} rows. Nothing was restored.`);
  return rows;
}

/** The table that a heading opens, with its columns in the heading's order. */
function targetOf(value: unknown, tables: Table[]): Table | undefined {
  const { data } = heading.safeParse(value);
  const table = tables.find(({ name }) => name === data?.table);
  if (!data || !table) return undefined;
  const columns = data.columns.flatMap((name) => table.columns.filter((column) => column.name === name));
  return columns.length === data.columns.length ? { ...table, columns } : undefined;
}

async function insert(tx: Db, { name, columns }: Table, lines: string[]): Promise<void> {
  const values = columns.map(({ type }, index) => `(cells ->> ${index})::${type}`);
  await tx.execute(sql`insert into ${sql.identifier(name)} (${identifiers(columns.map((column) => column.name))})
    select ${sql.raw(values.join(', '))} from jsonb_array_elements(${`[${lines.join(',')}]`}::text::jsonb) as cells`);
}

function parse(line: string): unknown {
  try {
    return JSON.parse(line);
  } catch {
    return undefined;
  }
}
