import type { Db } from '../../db/database.js';
import { insertStore, type StoreRow } from '../../db/stores.js';
import { newId } from '../../domain/ids.js';
import type { StoreCreate } from '../../domain/resources/stores.js';

export function openStore(
  tx: Db,
  workspaceId: string,
  { name, description, metadata }: StoreCreate,
): Promise<StoreRow> {
  const now = new Date();
  return insertStore(tx, {
    id: newId('store'),
    workspaceId,
    name,
    description,
    metadata,
    createdAt: now,
    updatedAt: now,
  });
}
