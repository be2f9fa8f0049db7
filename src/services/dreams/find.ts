import type { Db } from '../../db/database.js';
import { findDream } from '../../db/dream-polls.js';
import { type DreamRow, findDreamForUpdate } from '../../db/dreams.js';
import { invalidRequest, notFound } from '../../domain/errors.js';

export async function requireDream(db: Db, workspaceId: string, id: string): Promise<DreamRow> {
  const dream = await findDream(db, workspaceId, id);
  if (!dream) throw notFound('Dream', id);
  return dream;
}

/** Cancel, publish, promote and revert all take this lock first, so each of them sees the others' outcome. */
export async function lockDream(tx: Db, workspaceId: string, id: string): Promise<DreamRow> {
  const dream = await findDreamForUpdate(tx, workspaceId, id);
  if (!dream) throw notFound('Dream', id);
  return dream;
}

export function assertCompleted(dream: DreamRow, only: string): void {
  if (dream.status === 'completed') return;
  throw invalidRequest(`Dream ${dream.id} has the status ${dream.status}. Only a completed dream ${only}.`);
}
