import { z } from 'zod';
import type { TimePosition } from '../db/paging.js';
import { invalidRequest } from '../domain/errors.js';
import type { Page } from '../domain/resources/common.js';
import { fingerprintOf, isStorable } from '../domain/text.js';

// `list` is any value that tells one list from another, such as ['versions', storeId].

export const textPosition = z.string().refine(isStorable);

export const timePosition = z.tuple([z.int().min(0).max(Date.UTC(9999, 0)), textPosition]);

export const timePositionOf = (row: { createdAt: Date; id: string }): TimePosition => [row.createdAt.getTime(), row.id];

export const writeCursor = (list: unknown, position: unknown): string =>
  `page_${Buffer.from(JSON.stringify([fingerprintOf(list), position])).toString('base64url')}`;

export function readCursor<Position>(
  list: unknown,
  page: string | null | undefined,
  shape: z.ZodType<Position>,
): Position | undefined {
  if (!page) return undefined;
  try {
    const cursor = JSON.parse(Buffer.from(page.slice('page_'.length), 'base64url').toString());
    return z.tuple([z.literal(fingerprintOf(list)), shape]).parse(cursor)[1];
  } catch {
    throw invalidRequest('page: is not a cursor of this list. Send one that this list gave, or leave it out.');
  }
}

/** `rows` holds up to one row more than `limit`, which shows whether a further page exists. */
export function toPage<Row, Item>(
  list: unknown,
  rows: readonly Row[],
  limit: number,
  positionOf: (row: Row) => unknown,
  toWire: (row: Row) => Item,
): Page<Item> {
  const last = rows.length > limit ? rows[limit - 1] : undefined;
  return {
    data: rows.slice(0, limit).map((row) => toWire(row)),
    next_page: last === undefined ? null : writeCursor(list, positionOf(last)),
  };
}
