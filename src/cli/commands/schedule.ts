import type { DreamSchedule } from '../../domain/resources/schedules.js';
import { type Outcome, said } from '../outcome.js';
import { listing, localTime } from '../render/table.js';
import { connect, connectForModel, route } from '../server/client.js';
import { listStores, requireStore } from '../server/stores.js';
import { storeInUse } from '../store-in-use.js';
import { machineTimeZone } from '../transcripts/upload.js';

export interface ScheduleOptions {
  store?: string;
  cron: string;
  timeZone?: string;
  attached?: string;
  metadata?: Record<string, string>;
  allSessions?: boolean;
  minSessions?: number;
  model?: string;
  instructions?: string;
  autoPromote?: boolean;
}

export async function createSchedule(options: ScheduleOptions): Promise<Outcome> {
  const client = await connectForModel();
  const store = await storeInUse(client, options.store);
  const attached = options.attached === undefined ? undefined : await requireStore(client, options.attached);
  const hasFilter = attached || options.metadata || options.allSessions;
  const schedule = await client.create<DreamSchedule>('/v1/dream_schedules', {
    memory_store_id: store.id,
    cron: options.cron,
    time_zone: options.timeZone ?? machineTimeZone(),
    session_filter: hasFilter ? { memory_store_id: attached?.id, metadata: options.metadata } : undefined,
    min_sessions: options.minSessions,
    model: options.model ?? (process.env.REVERIE_MODEL?.trim() || undefined),
    instructions: options.instructions,
    auto_promote: options.autoPromote,
  });
  return said(schedule, `Schedule ${schedule.id} dreams ${store.name}, first at ${localTime(schedule.next_run_at)}.`);
}

export async function listSchedules(): Promise<Outcome> {
  const client = connect();
  const names = new Map((await listStores(client)).map(({ id, name }) => [id, name]));
  return listing(await client.all<DreamSchedule>('/v1/dream_schedules'), 'No schedules.', {
    SCHEDULE: (schedule) => schedule.id,
    STORE: (schedule) => names.get(schedule.memory_store_id) ?? schedule.memory_store_id,
    CRON: (schedule) => `${schedule.cron} (${schedule.time_zone})`,
    NEXT: (schedule) => localTime(schedule.next_run_at) || schedule.status,
    LAST: ({ last_run: run, last_dream_id: dreamId }) =>
      run ? `${localTime(run.at)} ${run.outcome}: ${run.reason ?? dreamId}` : '',
  });
}

export async function switchSchedule(id: string, action: 'pause' | 'resume'): Promise<Outcome> {
  const schedule = await connect().post<DreamSchedule>(route`/v1/dream_schedules/${id}/${action}`);
  return said(schedule, `Schedule ${id} is ${schedule.status}.`);
}

export const deleteSchedule = async (id: string): Promise<Outcome> =>
  said(await connect().delete(route`/v1/dream_schedules/${id}`), `Deleted schedule ${id}.`);
