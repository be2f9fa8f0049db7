import { and, eq, inArray, isNull, lt, sql } from 'drizzle-orm';
import { compareText } from '../domain/text.js';
import { batchesOf } from './batches.js';
import type { Db } from './database.js';
import { holdSessions } from './dream-inputs.js';
import { modelResults } from './schema/index.js';

export interface ModelResult {
  key: string;
  value: unknown;
  sessionId: string | null;
}

export async function findResults(db: Db, workspaceId: string, keys: readonly string[]): Promise<Map<string, unknown>> {
  const found = new Map<string, unknown>();
  for await (const batch of batchesOf([...keys])) {
    const rows = await db
      .select({ key: modelResults.key, value: modelResults.value })
      .from(modelResults)
      .where(and(eq(modelResults.workspaceId, workspaceId), inArray(modelResults.key, batch)));
    for (const row of rows) found.set(row.key, JSON.parse(row.value));
  }
  return found;
}

/** The first writer of a key wins. A result from a session that has been deleted meanwhile is not kept. */
export async function insertResults(tx: Db, workspaceId: string, results: readonly ModelResult[]): Promise<void> {
  const sessionIds = results.flatMap((result) => result.sessionId ?? []);
  const existing = sessionIds.length > 0 ? await holdSessions(tx, sessionIds) : new Set();
  const rows = results
    .filter(({ sessionId }) => sessionId === null || existing.has(sessionId))
    .map((result) => ({ ...result, workspaceId, value: JSON.stringify(result.value) }))
    // Two dreams that insert the same keys in one order cannot deadlock.
    .sort((a, b) => compareText(a.key, b.key));
  for await (const batch of batchesOf(rows, (row) => row.value.length)) {
    await tx.insert(modelResults).values(batch).onConflictDoNothing();
  }
}

/** These cannot be traced to one source, so they go whenever any source does. */
export async function deleteMixedResults(db: Db, workspaceId: string): Promise<void> {
  await db.delete(modelResults).where(and(eq(modelResults.workspaceId, workspaceId), isNull(modelResults.sessionId)));
}

export async function deleteResultsOlderThan(db: Db, days: number): Promise<void> {
  await db.delete(modelResults).where(lt(modelResults.createdAt, sql`now() - ${days}::int * interval '1 day'`));
}
