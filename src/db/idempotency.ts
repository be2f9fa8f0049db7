import { and, eq, isNotNull, lt, or, type SQL, sql } from 'drizzle-orm';
import type { Db } from './database.js';
import { idempotencyKeys as keys } from './schema/index.js';

export type IdempotencyRow = typeof keys.$inferSelect;

/** One request's hold on an idempotency key. */
export interface Attempt {
  workspaceId: string;
  key: string;
  requestSha256: string;
  requestId: string;
}

const named = ({ workspaceId, key }: Attempt): SQL | undefined =>
  and(eq(keys.workspaceId, workspaceId), eq(keys.key, key));
const heldBy = (attempt: Attempt): SQL | undefined => and(named(attempt), eq(keys.requestId, attempt.requestId));

const expired = lt(keys.createdAt, sql`now() - interval '24 hours'`);
/** A living server renews its attempts far more often than this. */
const abandoned = and(isNotNull(keys.requestId), lt(keys.createdAt, sql`now() - interval '60 seconds'`));

/** True when the key was free, and is now this attempt's. */
export async function takeKey(db: Db, attempt: Attempt): Promise<boolean> {
  const taken = await db
    .insert(keys)
    .values(attempt)
    .onConflictDoUpdate({
      target: [keys.workspaceId, keys.key],
      set: { ...attempt, subjectId: null, response: null, createdAt: sql`now()` },
      setWhere: or(expired, abandoned),
    })
    .returning({ key: keys.key });
  return taken.length > 0;
}

export const findHolder = async (db: Db, attempt: Attempt): Promise<IdempotencyRow | undefined> =>
  (await db.select().from(keys).where(named(attempt)))[0];

export async function renewAttempt(db: Db, attempt: Attempt): Promise<void> {
  await db.update(keys).set({ createdAt: sql`now()` }).where(heldBy(attempt));
}

export async function saveResponse(
  db: Db,
  attempt: Attempt,
  subjectId: string,
  response: Record<string, unknown>,
): Promise<void> {
  await db.update(keys).set({ requestId: null, subjectId, response }).where(heldBy(attempt));
}

export async function releaseKey(db: Db, attempt: Attempt): Promise<void> {
  await db.delete(keys).where(heldBy(attempt));
}

/** Erases the kept responses about a store or session, or only those that show one version. */
export async function eraseResponses(tx: Db, subjectId: string, versionId?: string): Promise<void> {
  const showsVersion = versionId ? sql`${keys.response} ->> 'memory_version_id' = ${versionId}` : undefined;
  await tx
    .update(keys)
    .set({ response: null })
    .where(and(eq(keys.subjectId, subjectId), showsVersion));
}

export async function removeExpiredKeys(db: Db): Promise<void> {
  await db.delete(keys).where(expired);
}
