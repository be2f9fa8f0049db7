import { and, asc, type Column, desc, type SQL, sql } from 'drizzle-orm';
import type { CreatedRange, Order } from '../domain/resources/common.js';

/** Where a list in order of creation stands: milliseconds since 1970, then the id. */
export type TimePosition = [number, string];

interface Timed {
  createdAt: Column;
  id: Column;
}

const OPERATORS = { 'created_at[gt]': '>', 'created_at[gte]': '>=', 'created_at[lt]': '<', 'created_at[lte]': '<=' };

/** The bounds go to Postgres as text, since a `Date` would drop their microseconds. */
export const inRange = (column: Column, range: CreatedRange): SQL | undefined =>
  and(
    ...Object.entries(OPERATORS).map(([name, operator]) => {
      const bound = range[name as keyof CreatedRange];
      return bound ? sql`${column} ${sql.raw(operator)} ${bound}::text::timestamptz` : undefined;
    }),
  );

export function pastPosition(table: Timed, position: TimePosition | undefined, order: Order = 'desc'): SQL | undefined {
  if (!position) return undefined;
  const operator = sql.raw(order === 'desc' ? '<' : '>');
  const time = new Date(position[0]).toISOString();
  return sql`(${table.createdAt}, ${table.id}) ${operator} (${time}::text::timestamptz, ${position[1]})`;
}

export const byTime = (table: Timed, order: Order = 'desc'): SQL[] =>
  [table.createdAt, table.id].map(order === 'desc' ? desc : asc);
