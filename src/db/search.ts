import { eq } from 'drizzle-orm';
import type { Db } from './database.js';
import type { MemoryRow } from './memories.js';
import { memories } from './schema/index.js';

/** The least that tells which memories of a store have changed, in order of path. */
export const selectCurrentVersions = (
  db: Db,
  storeId: string,
): Promise<Pick<MemoryRow, 'id' | 'versionId' | 'contentBytes'>[]> =>
  db
    .select({ id: memories.id, versionId: memories.versionId, contentBytes: memories.contentBytes })
    .from(memories)
    .where(eq(memories.storeId, storeId))
    .orderBy(memories.path);
