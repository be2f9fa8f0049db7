import type { PgDatabase, PgQueryResultHKT } from 'drizzle-orm/pg-core';

/** A database or a transaction, on either driver. */
export type Db = PgDatabase<PgQueryResultHKT>;

export interface Database {
  db: Db;
  kind: 'embedded' | 'postgres';
  /** Whether pgvector is installed. */
  hasVectors: boolean;
  /**
   * Hears NOTIFY on a channel until the returned function is called. After a lost connection, when notifications may
   * have been missed, the listener is called with null.
   */
  listen(channel: string, listener: (payload: string | null) => void): Promise<() => Promise<void>>;
  close(): Promise<void>;
}

/** A database that has not been migrated yet. */
export type Connection = Omit<Database, 'hasVectors'>;
