import { createReadStream, createWriteStream, existsSync } from 'node:fs';
import { rename, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import type { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { createGunzip, createGzip } from 'node:zlib';
import { DrizzleQueryError } from 'drizzle-orm/errors';
import type { Config } from '../config.js';
import { dumpDatabase } from '../db/backup/dump.js';
import { loadDatabase } from '../db/backup/load.js';
import type { Db } from '../db/database.js';
import { createLog } from './log.js';
import { connect } from './open.js';

/** Writes a gzipped backup to a file, or to standard output for `-`. Returns the number of rows. */
export async function backup(config: Config, file: string): Promise<number> {
  if (!config.databaseUrl && !existsSync(join(config.dataDir, 'pgdata'))) {
    throw new Error(`There is no database in ${config.dataDir}. Set REVERIE_DATA_DIR, or DATABASE_URL and REDIS_URL.`);
  }
  if (file === '-') {
    if (process.stdout.isTTY) throw new Error('A backup is not text. Name a file, or redirect the output.');
    return withDb(config, (db) => dumpDatabase(db, (text) => pipeline(text, createGzip(), process.stdout)));
  }
  const existing = await stat(file).catch(() => undefined);
  if (existing && !existing.isFile()) throw new Error(`${file} is not a file. Name one, or - for standard output.`);
  // An earlier backup of this name stays until the new one is whole.
  const aside = `${file}.${process.pid}.partial`;
  const write = (text: AsyncIterable<string>): Promise<void> =>
    pipeline(text, createGzip(), createWriteStream(aside, { mode: 0o600, flush: true }));
  try {
    const rows = await withDb(config, (db) => dumpDatabase(db, write));
    await rename(aside, file);
    return rows;
  } finally {
    await rm(aside, { force: true });
  }
}

/** Fills an empty database from a file, or from standard input for `-`. Returns the number of rows. */
export async function restore(config: Config, file: string): Promise<number> {
  if (file !== '-' && !existsSync(file)) throw new Error(`There is no file ${file}.`);
  return withDb(config, (db) => loadDatabase(db, linesOf(file === '-' ? process.stdin : createReadStream(file))));
}

async function withDb(config: Config, use: (db: Db) => Promise<number>): Promise<number> {
  const connection = await connect(config, createLog(config));
  try {
    return await use(connection.db);
  } catch (error) {
    // drizzle's own message lists the parameters, which are megabytes of memory text.
    throw error instanceof DrizzleQueryError ? new Error(`The database refused: ${error.cause?.message}.`) : error;
  } finally {
    await connection.close();
  }
}

/** readline would also split at U+2028, which JSON leaves unescaped. */
async function* linesOf(source: Readable): AsyncGenerator<string> {
  const text = createGunzip().setEncoding('utf8');
  // A failure reaches the loop below through `text`.
  pipeline(source, text).catch(() => {});
  let start = '';
  try {
    for await (const chunk of text) {
      const lines = (chunk as string).split('\n');
      lines[0] = start + lines[0];
      start = lines.pop() ?? '';
      yield* lines;
    }
  } catch (error) {
    const reason = (error as Error).message;
    throw new Error(`This is not a whole file from \`reverie backup\` (${reason}). Nothing was restored.`);
  }
  if (start) yield start;
}
