import { sql } from 'drizzle-orm';
import type { Db } from '../database.js';
import { schemaVersion } from '../migrate.js';
import { rowsOf } from '../rows.js';
import { FORMAT, FORMAT_VERSION } from './format.js';
import { identifiers, listTables, type Table } from './tables.js';

const BATCH_ROWS = 200;

/** Hands `write` the lines of a backup, all from one snapshot, and returns the number of rows. It migrates nothing. */
export function dumpDatabase(db: Db, write: (text: AsyncIterable<string>) => Promise<void>): Promise<number> {
  return db.transaction(
    async (tx) => {
      const schema = await schemaVersion(tx);
      if (schema === 0) throw new Error('This database holds no Reverie data, so there is nothing to back up.');
      // The reader sets the pace, and may be a slow pipe.
      await tx.execute(sql`set local idle_in_transaction_session_timeout = 0`);
      await tx.execute(sql`set local datestyle = 'ISO'`);
      let rows = 0;

      async function* text(): AsyncGenerator<string> {
        yield lineOf({ format: FORMAT, version: FORMAT_VERSION, schema, created_at: new Date() });
        for (const table of await listTables(tx)) {
          yield lineOf({ table: table.name, columns: table.columns.map(({ name }) => name) });
          for await (const line of rowsOfTable(tx, table)) {
            rows++;
            yield `${line}\n`;
          }
        }
        yield lineOf({ rows });
      }

      await write(text());
      return rows;
    },
    { isolationLevel: 'repeatable read', accessMode: 'read only' },
  );
}

const lineOf = (value: unknown): string => `${JSON.stringify(value)}\n`;

async function* rowsOfTable(tx: Db, { name, columns, key }: Table): AsyncGenerator<string> {
  const values = columns.map((column) => sql`${sql.identifier(column.name)}::text`);
  await tx.execute(sql`declare backup no scroll cursor for
    select to_json(array[${sql.join(values, sql`, `)}])::text as line from ${sql.identifier(name)}
    ${key.length > 0 ? sql`order by ${identifiers(key)}` : sql``}`);
  for (;;) {
    const batch = await rowsOf<{ line: string }>(tx, sql.raw(`fetch ${BATCH_ROWS} from backup`));
    if (batch.length === 0) break;
    for (const { line } of batch) yield line;
  }
  await tx.execute(sql`close backup`);
}
