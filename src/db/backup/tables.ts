import { type SQL, sql } from 'drizzle-orm';
import type { Db } from '../database.js';
import { rowsOf } from '../rows.js';

export interface Table {
  name: string;
  /** Less the generated ones, which Postgres computes again. */
  columns: { name: string; type: string }[];
  key: string[];
}

/**
 * The tables that hang from `workspaces` by foreign keys, which is all of ours. They come from the catalogue and not
 * from the code, so that this also holds for the schema of an earlier release. A table of vectors is a cache that
 * refills itself, and is left out because the other side may have no pgvector.
 */
export function listTables(db: Db): Promise<Table[]> {
  return rowsOf<Table>(
    db,
    sql`with recursive ours (id) as (
        select 'workspaces'::regclass::oid
        union select conrelid from pg_constraint join ours on confrelid = ours.id
      )
      select relname::text as name,
        (select json_agg(json_build_object('name', attname, 'type', format_type(atttypid, atttypmod)) order by attnum)
          from pg_attribute where attrelid = id and attnum > 0 and not attisdropped and attgenerated = '') as columns,
        (select coalesce(json_agg(attname order by array_position(conkey, attnum)), '[]')
          from pg_constraint join pg_attribute on attrelid = conrelid and attnum = any (conkey)
          where conrelid = id and contype = 'p') as key
      from ours join pg_class on pg_class.oid = id
      where not exists (select from pg_attribute where attrelid = id and atttypid = to_regtype('vector'))
      order by relname`,
  );
}

export const identifiers = (names: readonly string[]): SQL =>
  sql.join(
    names.map((name) => sql.identifier(name)),
    sql`, `,
  );
