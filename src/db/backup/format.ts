import { z } from 'zod';

/**
 * A backup is JSON, one value a line: a header, then for each table a heading and its rows, then a trailer. A row is
 * an array of its columns in Postgres's own text form, or null, so nothing is rounded on the way.
 */
export const FORMAT = 'reverie-backup';
export const FORMAT_VERSION = 1;

export const header = z.object({ format: z.literal(FORMAT), version: z.int(), schema: z.int().positive() });
export const heading = z.object({ table: z.string(), columns: z.array(z.string()).min(1) });
export const row = z.array(z.string().nullable());
export const trailer = z.object({ rows: z.int() });
