import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { sql } from 'drizzle-orm';
import { type MigrationMeta, readMigrationFiles } from 'drizzle-orm/migrator';
import type { Db } from './database.js';
import { rowsOf } from './rows.js';

const FOLDER = fileURLToPath(new URL('../../drizzle', import.meta.url));
const OLDEST_POSTGRES = 15;

const migrations = (): MigrationMeta[] => readMigrationFiles({ migrationsFolder: FOLDER });

/** A schema's version is the number of migrations that made it. */
export const latestSchemaVersion = (): number => migrations().length;

/** Brings the database up to this release, in one transaction. */
export function migrate(db: Db): Promise<{ hasVectors: boolean }> {
  return db.transaction(async (tx) => {
    await migrateTo(tx, latestSchemaVersion());
    return { hasVectors: await addVectors(tx) };
  });
}

/**
 * Applies what is missing of the first `version` migrations, and keeps other migrators out until the transaction ends.
 * It writes drizzle's own ledger. drizzle's runner is not used because it takes no lock and accepts a newer database.
 */
export async function migrateTo(tx: Db, version: number): Promise<void> {
  await tx.execute(sql`select pg_advisory_xact_lock(hashtext('reverie.migrate'))`);
  await refuseOldPostgres(tx);
  const applied = await schemaVersion(tx);
  if (applied === 0) {
    await tx.execute(sql`create schema if not exists drizzle`);
    await tx.execute(sql`create table if not exists drizzle.reverie_migrations
      (id serial primary key, hash text not null, created_at bigint)`);
  }
  for (const migration of migrations().slice(applied, version)) {
    for (const statement of migration.sql) await tx.execute(sql.raw(statement));
    await tx.execute(sql`insert into drizzle.reverie_migrations (hash, created_at)
      values (${migration.hash}, ${migration.folderMillis})`);
  }
}

/** Zero for an empty database. Throws when a migration was applied that this release does not have. */
export async function schemaVersion(db: Db): Promise<number> {
  const ledger = await rowsOf(
    db,
    sql`select 1 from pg_tables where schemaname = 'drizzle' and tablename = 'reverie_migrations'`,
  );
  if (ledger.length === 0) return 0;
  const applied = await rowsOf<{ made: string }>(
    db,
    sql`select created_at::text as made from drizzle.reverie_migrations order by id`,
  );
  const known = migrations();
  if (applied.length > known.length) {
    throw new Error(
      `The database is from a newer release of Reverie: its schema is version ${applied.length}, and this release ` +
        `knows up to ${known.length}. Upgrade Reverie, or restore a backup that this release made.`,
    );
  }
  if (applied.some(({ made }, index) => Number(made) !== known[index]?.folderMillis)) {
    throw new Error('The database was made by a build of Reverie with other migrations. Run that build on it.');
  }
  return applied.length;
}

async function refuseOldPostgres(db: Db): Promise<void> {
  const [server] = await rowsOf<{ major: number; encoding: string }>(
    db,
    sql`select current_setting('server_version_num')::int / 10000 as major,
      current_setting('server_encoding') as encoding`,
  );
  if (server && server.major >= OLDEST_POSTGRES && server.encoding === 'UTF8') return;
  throw new Error(
    `DATABASE_URL must name a UTF8 database on Postgres ${OLDEST_POSTGRES} or later, ` +
      `not a ${server?.encoding} one on Postgres ${server?.major}.`,
  );
}

/** pgvector is optional and may be installed at any time, so what needs it is set up at every start. */
async function addVectors(tx: Db): Promise<boolean> {
  const available = await rowsOf(tx, sql`select 1 from pg_available_extensions where name = 'vector'`);
  if (available.length === 0) return false;
  // A role that may not create extensions gets full-text search, as if there were no pgvector.
  await tx.transaction((attempt) => attempt.execute(sql`create extension if not exists vector`)).catch(() => {});
  if ((await rowsOf(tx, sql`select 1 where to_regtype('vector') is not null`)).length === 0) return false;
  const setup = join(FOLDER, 'vectors.sql');
  if (!existsSync(setup)) return true;
  for (const statement of readFileSync(setup, 'utf8').split('--> statement-breakpoint')) {
    await tx.execute(sql.raw(statement));
  }
  return true;
}
