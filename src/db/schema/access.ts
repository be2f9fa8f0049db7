import { index, jsonb, pgTable, primaryKey, text } from 'drizzle-orm/pg-core';
import type { Scope } from '../../domain/caller.js';
import { bytewise, time } from './columns.js';

export const workspaces = pgTable('workspaces', {
  id: bytewise().primaryKey(),
  name: text().notNull().unique(),
  createdAt: time().notNull().defaultNow(),
});

export const workspaceId = () =>
  bytewise()
    .notNull()
    .references(() => workspaces.id);

export const apiKeys = pgTable('api_keys', {
  id: bytewise().primaryKey(),
  workspaceId: workspaceId(),
  name: text().notNull(),
  secretSha256: text().notNull().unique(),
  scopes: jsonb().$type<Scope[]>().notNull(),
  createdAt: time().notNull().defaultNow(),
  revokedAt: time(),
});

export const idempotencyKeys = pgTable(
  'idempotency_keys',
  {
    workspaceId: workspaceId(),
    key: text().notNull(),
    requestSha256: text().notNull(),
    /** Names the attempt that is under way. Null once it has been answered. */
    requestId: text(),
    /** The store or session whose deletion erases `response`. */
    subjectId: bytewise(),
    response: jsonb().$type<Record<string, unknown>>(),
    createdAt: time().notNull().defaultNow(),
  },
  (table) => [primaryKey({ columns: [table.workspaceId, table.key] }), index().on(table.subjectId)],
);
