import { findSession } from '../../db/sessions.js';
import type { Caller } from '../../domain/caller.js';
import type { RecordedEvent } from '../../domain/recorded-event.js';
import type { Context } from '../context.js';
import { dreamEvent } from './events.js';
import { requireDream } from './find.js';
import { toDream } from './wire.js';

interface DreamStream {
  sessionId: string;
  expand(event: RecordedEvent): Promise<RecordedEvent>;
}

/** The session that holds a dream's events, or just the last event once that session has been deleted. */
export async function findDreamStream(
  ctx: Context,
  { workspaceId }: Caller,
  id: string,
): Promise<DreamStream | { ended: RecordedEvent }> {
  const dream = await requireDream(ctx.db, workspaceId, id);
  // `dream.ended` is stored bare, since a dream holds its caller's instructions.
  const expand: DreamStream['expand'] = async (event) =>
    event.type === 'dream.ended' ? { ...event, dream: toDream(await requireDream(ctx.db, workspaceId, id)) } : event;
  if (await findSession(ctx.db, workspaceId, dream.sessionId)) return { sessionId: dream.sessionId, expand };
  return { ended: await expand(dreamEvent('dream.ended', { processed_at: dream.endedAt?.toISOString() })) };
}
