import { z } from 'zod';
import { selectChangeRows } from '../../db/changes.js';
import { CLOCK, selectDreams, updateDream } from '../../db/dreams.js';
import type { Caller } from '../../domain/caller.js';
import { invalidRequest } from '../../domain/errors.js';
import type { ChangeListQuery, DreamChange } from '../../domain/resources/change.js';
import type { Page } from '../../domain/resources/common.js';
import type { Dream, DreamListQuery } from '../../domain/resources/dream.js';
import type { Context } from '../context.js';
import { readCursor, timePosition, timePositionOf, toPage } from '../paging.js';
import { notify } from '../signals.js';
import { endDream } from './end.js';
import { lockDream, requireDream } from './find.js';
import { toChange, toDream } from './wire.js';

export async function getDream(ctx: Context, caller: Caller, id: string): Promise<Dream> {
  const locked = ctx.publishing.get(id);
  return toDream(
    locked?.workspaceId === caller.workspaceId ? locked : await requireDream(ctx.db, caller.workspaceId, id),
  );
}

export async function listDreams(ctx: Context, caller: Caller, query: DreamListQuery): Promise<Page<Dream>> {
  const rows = await selectDreams(ctx.db, caller.workspaceId, query, readCursor('dreams', query.page, timePosition));
  return toPage('dreams', rows, query.limit, timePositionOf, toDream);
}

export async function listChanges(
  ctx: Context,
  caller: Caller,
  id: string,
  query: ChangeListQuery,
): Promise<Page<DreamChange>> {
  await requireDream(ctx.db, caller.workspaceId, id);
  const list = `changes ${id}`;
  const afterSeq = readCursor(list, query.page, z.int32()) ?? -1;
  const rows = await selectChangeRows(ctx.db, id, query, afterSeq, query.limit + 1);
  return toPage(list, rows, query.limit, (row) => row.seq, toChange);
}

export function cancelDream(ctx: Context, caller: Caller, id: string): Promise<Dream> {
  return ctx.db.transaction(async (tx) => {
    const dream = await lockDream(tx, caller.workspaceId, id);
    if (dream.status === 'canceled') return toDream(dream);
    if (dream.endedAt) throw invalidRequest(`Dream ${id} has already ${dream.status}, so it cannot be canceled.`);
    // Its worker hears this and aborts the model calls under way.
    await notify(tx, id);
    ctx.log.info({ dreamId: id }, 'dream canceled');
    return toDream(await endDream(tx, dream, { status: 'canceled' }));
  });
}

export function archiveDream(ctx: Context, caller: Caller, id: string): Promise<Dream> {
  return ctx.db.transaction(async (tx) => {
    const dream = await lockDream(tx, caller.workspaceId, id);
    if (!dream.endedAt) throw invalidRequest(`Dream ${id} is ${dream.status}. Cancel it before archiving it.`);
    return toDream(dream.archivedAt ? dream : await updateDream(tx, id, { archivedAt: CLOCK }));
  });
}
