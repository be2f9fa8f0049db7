import { sql } from 'drizzle-orm';
import type { Database, Db } from '../db/database.js';

const CHANNEL = 'reverie_signals';

/** Wakes whoever follows an id, in any process. A signal carries nothing: the follower reads the rows. */
export interface Signals {
  subscribe(id: string, wake: () => void): () => void;
}

/** Call it inside the writer's transaction, so that the signal goes out exactly when the rows can be read. */
export async function notify(db: Db, id: string): Promise<void> {
  await db.execute(sql`select pg_notify(${CHANNEL}, ${id})`);
}

/** Listens until the database is closed. */
export async function openSignals(database: Database): Promise<Signals> {
  const followers = new Map<string, Set<() => void>>();
  await database.listen(CHANNEL, (id) => {
    const groups = id === null ? [...followers.values()] : [followers.get(id) ?? []];
    for (const wake of groups.flatMap((group) => [...group])) wake();
  });
  return {
    subscribe(id, wake) {
      const group = followers.get(id) ?? new Set();
      followers.set(id, group.add(wake));
      return () => {
        if (group.delete(wake) && group.size === 0) followers.delete(id);
      };
    },
  };
}
