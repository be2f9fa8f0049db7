import { selectActiveSchedules } from '../../db/schedules.js';
import type { Context } from '../context.js';
import { runSchedule } from './run.js';

/** How long the queue may take to deliver a run before the sweeper makes up for it. */
const GRACE_MS = 15_000;

/** Makes the queue's job schedulers match the active schedules. After a failure the next sweep does. */
export async function syncTimetables(ctx: Context): Promise<void> {
  const active = await selectActiveSchedules(ctx.db);
  await ctx.queue
    .syncSchedules(active.map(({ id, cron, timeZone }) => ({ scheduleId: id, cron, timeZone })))
    .catch((err) => ctx.log.warn({ err }, 'could not give the queue its schedules; the sweeper will'));
}

/** For the sweeper: restores what a wiped Redis lost, also a run that fell due meanwhile. */
export async function syncSchedules(ctx: Context): Promise<void> {
  await syncTimetables(ctx);
  for (const { id, nextRunAt } of await selectActiveSchedules(ctx.db)) {
    if (!nextRunAt || nextRunAt.getTime() > Date.now() - GRACE_MS) continue;
    await runSchedule(ctx, id, nextRunAt).catch((err) => ctx.log.error({ err, scheduleId: id }, 'schedule failed'));
  }
}
