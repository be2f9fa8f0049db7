import type { SQL } from 'drizzle-orm';
import type { Db } from './database.js';

/** Runs raw SQL. One driver answers with an array of rows, the other with an object that holds it. */
export async function rowsOf<Row>(db: Db, query: SQL): Promise<Row[]> {
  const result = (await db.execute(query)) as Row[] | { rows: Row[] };
  return Array.isArray(result) ? result : result.rows;
}
