import { and, eq, exists, like, sql } from 'drizzle-orm';
import type { Db } from './database.js';
import { events, sessions } from './schema/index.js';

export interface EarlierImport {
  id: string;
  importKey: string | null;
  hasEvent: boolean;
}

/** The sessions whose import key starts with `prefix`, and whether each has an event. */
export function selectImports(db: Db, workspaceId: string, prefix: string, eventId: string): Promise<EarlierImport[]> {
  const event = db
    .select({ id: events.id })
    .from(events)
    .where(and(eq(events.sessionId, sessions.id), eq(events.id, eventId)));
  return db
    .select({ id: sessions.id, importKey: sessions.importKey, hasEvent: sql<boolean>`${exists(event)}` })
    .from(sessions)
    .where(and(eq(sessions.workspaceId, workspaceId), like(sessions.importKey, `${prefix}%`)))
    .orderBy(sessions.id);
}
