import type { Db } from '../../db/database.js';
import { findSession, findSessionForUpdate, type SessionRow } from '../../db/sessions.js';
import { notFound } from '../../domain/errors.js';

export async function requireSession(db: Db, workspaceId: string, id: string): Promise<SessionRow> {
  const session = await findSession(db, workspaceId, id);
  if (!session) throw notFound('Session', id);
  return session;
}

/** Keeps every other writer out of the session until the transaction ends. */
export async function lockSession(tx: Db, workspaceId: string, id: string): Promise<SessionRow> {
  const session = await findSessionForUpdate(tx, id, workspaceId);
  if (!session) throw notFound('Session', id);
  return session;
}
