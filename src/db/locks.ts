import { sql } from 'drizzle-orm';
import type { Db } from './database.js';

/** Makes transactions take turns over something that may have no row to lock yet. */
export async function lockName(tx: Db, workspaceId: string, name: string): Promise<void> {
  await tx.execute(sql`select pg_advisory_xact_lock(hashtextextended(${`${workspaceId} ${name}`}, 0))`);
}
