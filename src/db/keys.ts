import { and, eq, getTableColumns, isNull, or, type SQL } from 'drizzle-orm';
import type { KeyQuery } from '../domain/resources/keys.js';
import type { Db } from './database.js';
import { byTime, pastPosition, type TimePosition } from './paging.js';
import { apiKeys, workspaces } from './schema/index.js';

export type WorkspaceRow = typeof workspaces.$inferSelect;
export type KeyRow = typeof apiKeys.$inferSelect & { workspace: string };

export async function findWorkspace(db: Db, nameOrId: string): Promise<WorkspaceRow | undefined> {
  const [row] = await db
    .select()
    .from(workspaces)
    .where(or(eq(workspaces.id, nameOrId), eq(workspaces.name, nameOrId)));
  return row;
}

export async function insertWorkspace(db: Db, id: string, name: string): Promise<void> {
  await db.insert(workspaces).values({ id, name }).onConflictDoNothing();
}

function selectWhere(db: Db, where: SQL | undefined, limit: number): Promise<KeyRow[]> {
  return db
    .select({ ...getTableColumns(apiKeys), workspace: workspaces.name })
    .from(apiKeys)
    .innerJoin(workspaces, eq(workspaces.id, apiKeys.workspaceId))
    .where(where)
    .orderBy(...byTime(apiKeys))
    .limit(limit);
}

export const findKey = async (db: Db, id: string): Promise<KeyRow | undefined> =>
  (await selectWhere(db, eq(apiKeys.id, id), 1))[0];

export const findKeyByHash = async (db: Db, secretSha256: string): Promise<KeyRow | undefined> =>
  (await selectWhere(db, eq(apiKeys.secretSha256, secretSha256), 1))[0];

export const selectKeys = (db: Db, query: KeyQuery, after?: TimePosition): Promise<KeyRow[]> =>
  selectWhere(
    db,
    and(query.include_revoked ? undefined : isNull(apiKeys.revokedAt), pastPosition(apiKeys, after)),
    query.limit + 1,
  );

export async function insertKey(db: Db, values: typeof apiKeys.$inferInsert): Promise<void> {
  await db.insert(apiKeys).values(values);
}

export async function markKeyRevoked(tx: Db, id: string): Promise<void> {
  await tx
    .update(apiKeys)
    .set({ revokedAt: new Date() })
    .where(and(eq(apiKeys.id, id), isNull(apiKeys.revokedAt)));
}
