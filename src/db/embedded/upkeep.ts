import type { PGlite } from '@electric-sql/pglite';

/** Does the work of autovacuum and the checkpointer, which PGlite lacks. It writes nothing while nothing changes. */
export async function keepUp(pglite: PGlite): Promise<void> {
  // Nobody reads the queue's event log, and this backend never trims it.
  const { rows: logs } = await pglite.query("select 1 where to_regclass('bullmq.event') is not null");
  if (logs.length > 0) await pglite.exec('delete from bullmq.event');

  await pglite.exec('select pg_stat_force_next_flush()');
  const { rows: tables } = await pglite.query<{ name: string }>(
    `select relid::regclass::text as name from pg_stat_all_tables
     where schemaname <> 'pg_toast'
       and greatest(n_dead_tup, n_ins_since_vacuum) > 200 + n_live_tup / 5
     order by relid desc`,
  );
  // One table a statement lets requests in between.
  for (const { name } of tables) await pglite.exec(`vacuum (analyze) ${name}`);

  const { rows: unsaved } = await pglite.query(
    'select 1 from pg_control_checkpoint() where pg_current_wal_lsn() - redo_lsn > 1000000',
  );
  if (unsaved.length > 0) await pglite.exec('checkpoint');
}
