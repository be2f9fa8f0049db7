import { index, jsonb, pgTable, primaryKey, text } from 'drizzle-orm/pg-core';
import type { Mark } from '../../domain/ledger.js';
import { workspaceId } from './access.js';
import { bytewise, time } from './columns.js';
import { owningSession } from './sessions.js';
import { storeId } from './stores.js';

export const marks = pgTable(
  'marks',
  {
    workspaceId: workspaceId(),
    storeId: storeId(),
    kind: text().$type<Mark['kind']>().notNull(),
    key: bytewise().notNull(),
    sessionId: owningSession(),
    /** The dream that made the mark, whose revert removes it. */
    dreamId: bytewise().notNull(),
    data: jsonb(),
    /** A dream reads only the marks that its store had when the dream was created. */
    createdAt: time().notNull().defaultNow(),
  },
  (table) => [primaryKey({ columns: [table.storeId, table.kind, table.key] }), index().on(table.sessionId)],
);
