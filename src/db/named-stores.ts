import { and, eq, isNull } from 'drizzle-orm';
import type { Db } from './database.js';
import { stores } from './schema/index.js';
import type { StoreRow } from './stores.js';

/** The first few stores in use that have a name. */
export const selectStoresNamed = (db: Db, workspaceId: string, name: string): Promise<StoreRow[]> =>
  db
    .select()
    .from(stores)
    .where(
      and(
        eq(stores.workspaceId, workspaceId),
        eq(stores.name, name),
        isNull(stores.archivedAt),
        isNull(stores.sealedAt),
      ),
    )
    .orderBy(stores.id)
    .limit(5);
