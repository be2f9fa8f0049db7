import { findSession } from '../../db/sessions.js';
import type { Caller } from '../../domain/caller.js';
import type { RecordedEvent } from '../../domain/recorded-event.js';
import type { Context } from '../context.js';
import { dreamEvent } from './events.js';
import { requireDream } from './find.js';
import { toDream } from './wire.js';

/** `dream.ended` is stored bare, since a dream holds its caller's instructions. */
export async function withDream(
  ctx: Context,
  workspaceId: string,
  dreamId: string,
  ended: RecordedEvent,
): Promise<RecordedEvent> {
  return { ...ended, dream: toDream(await requireDream(ctx.db, workspaceId, dreamId)) };
}

/** The session that holds a dream's events, or just the last event once that session has been deleted. */
export async function findDreamStream(
  ctx: Context,
  { workspaceId }: Caller,
  id: string,
): Promise<{ sessionId: string } | { ended: RecordedEvent }> {
  const dream = await requireDream(ctx.db, workspaceId, id);
  if (await findSession(ctx.db, workspaceId, dream.sessionId)) return { sessionId: dream.sessionId };
  return { ended: dreamEvent('dream.ended', { processed_at: dream.endedAt?.toISOString(), dream: toDream(dream) }) };
}
