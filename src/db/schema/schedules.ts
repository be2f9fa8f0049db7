import { boolean, index, integer, jsonb, pgTable, primaryKey, text } from 'drizzle-orm/pg-core';
import type { Actor } from '../../domain/caller.js';
import type { DreamSchedule } from '../../domain/resources/schedules.js';
import { workspaceId } from './access.js';
import { bytewise, time } from './columns.js';
import { dreams } from './dreams.js';
import { storeId } from './stores.js';

export const schedules = pgTable(
  'dream_schedules',
  {
    id: bytewise().primaryKey(),
    workspaceId: workspaceId(),
    storeId: storeId(),
    cron: text().notNull(),
    timeZone: text().notNull(),
    sessionFilter: jsonb().$type<DreamSchedule['session_filter']>().notNull(),
    minSessions: integer().notNull(),
    /** Null follows the server's default, also when that changes. */
    model: text(),
    instructions: text(),
    autoPromote: boolean().notNull(),
    /** Null while paused. A run takes its turn by moving this on, so a second delivery finds nothing due. */
    nextRunAt: time(),
    lastRun: jsonb().$type<DreamSchedule['last_run']>(),
    lastDreamId: bytewise(),
    /** In whose name it dreams: whoever created or last resumed it. */
    runsAs: jsonb().$type<Actor>().notNull(),
    createdAt: time().notNull().defaultNow(),
  },
  (table) => [index().on(table.workspaceId, table.createdAt, table.id), index().on(table.storeId)],
);

/** The dreams that a schedule started. */
export const scheduledDreams = pgTable(
  'scheduled_dreams',
  {
    workspaceId: workspaceId(),
    scheduleId: bytewise()
      .notNull()
      .references(() => schedules.id, { onDelete: 'cascade' }),
    dreamId: bytewise()
      .notNull()
      .references(() => dreams.id, { onDelete: 'cascade' }),
  },
  (table) => [primaryKey({ columns: [table.scheduleId, table.dreamId] })],
);
