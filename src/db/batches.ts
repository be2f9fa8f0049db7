import { setImmediate } from 'node:timers/promises';
import { getTableColumns, type SQL, sql } from 'drizzle-orm';
import type { PgTable } from 'drizzle-orm/pg-core';

const BATCH_ITEMS = 500;
const BATCH_SIZE = 1_000_000;

/** Cuts a list into batches, and lets other work run between them: an embedded query blocks the event loop. */
export async function* batchesOf<Item>(
  items: Iterable<Item>,
  sizeOf: (item: Item) => number = () => 0,
): AsyncGenerator<Item[]> {
  let batch: Item[] = [];
  let size = 0;
  for (const item of items) {
    if (batch.length >= BATCH_ITEMS || size >= BATCH_SIZE) {
      yield batch;
      await setImmediate();
      batch = [];
      size = 0;
    }
    batch.push(item);
    size += sizeOf(item);
  }
  if (batch.length > 0) yield batch;
}

/** Whole rows for `insert(table).select(...)`, as one parameter. Binding each value apart is several times slower. */
export function rowsOf<Table extends PgTable>(table: Table, rows: readonly Table['$inferSelect'][]): SQL {
  const columns = Object.entries(getTableColumns(table)).map(([key, column]) => `"${key}" ${column.getSQLType()}`);
  return sql`select * from jsonb_to_recordset(${JSON.stringify(rows)}::text::jsonb) as given(${sql.raw(columns.join())})`;
}
