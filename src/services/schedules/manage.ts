import {
  countSchedules,
  findSchedule,
  insertSchedule,
  removeSchedule,
  type ScheduleRow,
  selectSchedules,
  updateSchedule,
} from '../../db/schedules.js';
import type { Caller } from '../../domain/caller.js';
import { nextCronTime } from '../../domain/cron.js';
import { invalidRequest, notFound } from '../../domain/errors.js';
import { newId } from '../../domain/ids.js';
import { LIMITS } from '../../domain/limits.js';
import type { Page } from '../../domain/resources/common.js';
import type {
  DreamSchedule,
  ScheduleCreate,
  ScheduleDeleted,
  ScheduleListQuery,
} from '../../domain/resources/schedules.js';
import { requireScope } from '../access/scopes.js';
import type { Context } from '../context.js';
import { chooseModel } from '../dreams/model.js';
import { readCursor, timePosition, timePositionOf, toPage } from '../paging.js';
import { assertUnarchived, assertUnsealed, lockStore, requireStore } from '../stores/find.js';
import { syncTimetables } from './sync.js';

export async function createSchedule(ctx: Context, caller: Caller, body: ScheduleCreate): Promise<DreamSchedule> {
  const { workspaceId } = caller;
  const timeZone = body.time_zone ?? 'UTC';
  const sessionFilter = body.session_filter ?? { memory_store_id: body.memory_store_id };
  if (body.auto_promote) requireScope(caller, 'review');
  // Refused now, and not at three in the morning.
  chooseModel(ctx.config, body.model ?? ctx.config.model.default);
  const row = await ctx.db.transaction(async (tx) => {
    const store = await lockStore(tx, workspaceId, body.memory_store_id);
    assertUnarchived(store);
    if (body.auto_promote) assertUnsealed(store);
    if (sessionFilter.memory_store_id) await requireStore(tx, workspaceId, sessionFilter.memory_store_id);
    if ((await countSchedules(tx, workspaceId)) >= LIMITS.schedulesPerWorkspace) {
      throw invalidRequest(`A workspace holds at most ${LIMITS.schedulesPerWorkspace} schedules. Delete one first.`);
    }
    return insertSchedule(tx, {
      id: newId('schedule'),
      workspaceId,
      storeId: store.id,
      cron: body.cron,
      timeZone,
      sessionFilter,
      minSessions: body.min_sessions ?? 1,
      model: body.model,
      instructions: body.instructions,
      autoPromote: body.auto_promote ?? false,
      nextRunAt: nextCronTime(body.cron, timeZone, new Date()),
      runsAs: caller.actor,
    });
  });
  await syncTimetables(ctx);
  return toSchedule(row);
}

export async function listSchedules(
  ctx: Context,
  { workspaceId }: Caller,
  query: ScheduleListQuery,
): Promise<Page<DreamSchedule>> {
  const list = ['schedules', workspaceId];
  const rows = await selectSchedules(ctx.db, workspaceId, query, readCursor(list, query.page, timePosition));
  return toPage(list, rows, query.limit, timePositionOf, toSchedule);
}

export async function getSchedule(ctx: Context, { workspaceId }: Caller, id: string): Promise<DreamSchedule> {
  return toSchedule(found(id, await findSchedule(ctx.db, workspaceId, id)));
}

export async function pauseSchedule(ctx: Context, { workspaceId }: Caller, id: string): Promise<DreamSchedule> {
  const row = found(id, await updateSchedule(ctx.db, workspaceId, id, { nextRunAt: null }));
  await syncTimetables(ctx);
  return toSchedule(row);
}

export async function resumeSchedule(ctx: Context, caller: Caller, id: string): Promise<DreamSchedule> {
  const schedule = found(id, await findSchedule(ctx.db, caller.workspaceId, id));
  if (schedule.autoPromote) requireScope(caller, 'review');
  const nextRunAt = schedule.nextRunAt ? undefined : nextCronTime(schedule.cron, schedule.timeZone, new Date());
  const row = found(id, await updateSchedule(ctx.db, caller.workspaceId, id, { nextRunAt, runsAs: caller.actor }));
  await syncTimetables(ctx);
  return toSchedule(row);
}

export async function deleteSchedule(ctx: Context, { workspaceId }: Caller, id: string): Promise<ScheduleDeleted> {
  if (!(await removeSchedule(ctx.db, workspaceId, id))) throw notFound('Dream schedule', id);
  await syncTimetables(ctx);
  return { id, type: 'dream_schedule_deleted' };
}

function found(id: string, row: ScheduleRow | undefined): ScheduleRow {
  if (!row) throw notFound('Dream schedule', id);
  return row;
}

const toSchedule = (row: ScheduleRow): DreamSchedule => ({
  id: row.id,
  type: 'dream_schedule',
  status: row.nextRunAt ? 'active' : 'paused',
  memory_store_id: row.storeId,
  cron: row.cron,
  time_zone: row.timeZone,
  session_filter: row.sessionFilter,
  min_sessions: row.minSessions,
  model: row.model,
  instructions: row.instructions,
  auto_promote: row.autoPromote,
  next_run_at: row.nextRunAt?.toISOString() ?? null,
  last_run: row.lastRun,
  last_dream_id: row.lastDreamId,
  created_at: row.createdAt.toISOString(),
});
