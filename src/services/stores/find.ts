import type { Db } from '../../db/database.js';
import { findStore, findStoreForUpdate, type StoreRow } from '../../db/stores.js';
import { invalidRequest, notFound } from '../../domain/errors.js';

export async function requireStore(db: Db, workspaceId: string, id: string): Promise<StoreRow> {
  const store = await findStore(db, workspaceId, id);
  if (!store) throw notFound('Memory store', id);
  return store;
}

/** Keeps every other writer out of the store until the transaction ends. */
export async function lockStore(tx: Db, workspaceId: string, id: string): Promise<StoreRow> {
  const store = await findStoreForUpdate(tx, workspaceId, id);
  if (!store) throw notFound('Memory store', id);
  return store;
}

export function assertUnsealed({ id, sealedAt }: StoreRow): void {
  if (sealedAt) {
    throw invalidRequest(
      `Memory store ${id} is the sealed output of a dream. For a writable copy, fork it (POST /v1/memory_stores/${id}/fork), or promote the dream into its input store.`,
    );
  }
}

export function assertUnarchived({ id, archivedAt }: StoreRow): void {
  if (archivedAt) throw invalidRequest(`Memory store ${id} is archived. Fork it for a copy that can be used.`);
}

export function assertWritable(store: StoreRow): void {
  assertUnsealed(store);
  assertUnarchived(store);
}
