import { findSeqBefore, selectNextEvents } from '../../db/events.js';
import { findSession } from '../../db/sessions.js';
import type { Caller } from '../../domain/caller.js';
import { newId } from '../../domain/ids.js';
import type { RecordedEvent } from '../../domain/recorded-event.js';
import type { Context } from '../context.js';
import { requireSession } from './find.js';
import { toEvent } from './wire.js';

export interface Reading {
  /** `seq` is null for a last word that is not stored, such as `session.deleted`. */
  entries: { seq: number | null; event: RecordedEvent }[];
  /** Where the next read starts. */
  after: number;
  state: 'behind' | 'current' | 'ended';
}

export interface Feed {
  read(after: number): Promise<Reading>;
  leave(): void;
}

/** Joins a session's feed. `wake` is called whenever there may be more to read. */
export type JoinFeed = (workspaceId: string, sessionId: string, wake: () => void) => Feed;

interface Audience {
  wakes: Set<() => void>;
  /** The reads under way that began after the last signal, by where they start. */
  reads: Map<number, Promise<Reading>>;
  unsubscribe(): void;
}

/** Streams that stand at the same place in a session share one read, so a thousand cost the database as much as one. */
export function createFeeds(ctx: Context): JoinFeed {
  const audiences = new Map<string, Audience>();

  function gather(sessionId: string): Audience {
    const audience: Audience = {
      wakes: new Set(),
      reads: new Map(),
      unsubscribe: ctx.signals.subscribe(sessionId, () => {
        audience.reads = new Map();
        for (const wake of audience.wakes) wake();
      }),
    };
    return audience;
  }

  return (workspaceId, sessionId, wake) => {
    const name = `${workspaceId} ${sessionId}`;
    const audience = audiences.get(name) ?? gather(sessionId);
    audiences.set(name, audience);
    audience.wakes.add(wake);
    return {
      read(after) {
        const { reads } = audience;
        const reading =
          reads.get(after) ?? readSession(ctx, workspaceId, sessionId, after).finally(() => reads.delete(after));
        reads.set(after, reading);
        return reading;
      },
      leave() {
        if (!audience.wakes.delete(wake) || audience.wakes.size > 0) return;
        audience.unsubscribe();
        audiences.delete(name);
      },
    };
  };
}

const lastWord = (type: string, at: Date): Reading['entries'][number] => ({
  seq: null,
  event: { id: newId('event'), type, processed_at: at.toISOString() },
});

async function readSession(ctx: Context, workspaceId: string, sessionId: string, start: number): Promise<Reading> {
  const session = await findSession(ctx.db, workspaceId, sessionId);
  if (!session) return { entries: [lastWord('session.deleted', new Date())], after: start, state: 'ended' };
  const rows = start < session.lastSeq ? await selectNextEvents(ctx.db, sessionId, start, session.lastSeq) : [];
  const entries: Reading['entries'] = rows.map((row) => ({ seq: row.seq, event: toEvent(row) }));
  const after = rows.at(-1)?.seq ?? session.lastSeq;
  if (after < session.lastSeq) return { entries, after, state: 'behind' };
  if (session.status !== 'terminated') return { entries, after, state: 'current' };
  // A dream stores its own ending. Archiving adds nothing to a recorded transcript.
  if (!session.dreamId) entries.push(lastWord('session.status_terminated', session.updatedAt));
  return { entries, after, state: 'ended' };
}

/** Where a session's stream starts: at the end, or just before the last events of a session that has ended. */
export async function findTail(ctx: Context, caller: Caller, sessionId: string): Promise<number> {
  const session = await requireSession(ctx.db, caller.workspaceId, sessionId);
  if (session.status !== 'terminated') return session.lastSeq;
  return findSeqBefore(ctx.db, sessionId, ['session.error', 'session.status_idle', 'session.status_terminated']);
}
