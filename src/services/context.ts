import type { Logger } from 'pino';
import type { Config } from '../config.js';
import type { Database, Db } from '../db/database.js';
import type { DreamRow } from '../db/dreams.js';
import type { DreamQueue } from '../queue/queue.js';
import type { Signals } from './signals.js';

/** What every use case is given, as its first argument. */
export interface Context {
  config: Config;
  db: Db;
  database: Database;
  queue: DreamQueue;
  signals: Signals;
  log: Logger;
  /**
   * The dreams that this process is publishing, as they were last committed. A publish takes the embedded database's
   * one connection, so their status is read from here.
   */
  publishing: Map<string, DreamRow>;
}
