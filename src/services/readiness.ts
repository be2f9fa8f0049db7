import { setTimeout } from 'node:timers/promises';
import { findWorkspace } from '../db/keys.js';
import { DEFAULT_WORKSPACE_ID } from '../domain/ids.js';
import type { Context } from './context.js';

const PATIENCE_MS = 2000;

/** The names of the parts that do not answer. */
export async function findUnready(ctx: Context): Promise<string[]> {
  const late = setTimeout(PATIENCE_MS, false, { ref: false });
  const answers = (probe: Promise<unknown>): Promise<unknown> => Promise.race([probe.catch(() => false), late]);
  const [database, queue] = await Promise.all([
    answers(findWorkspace(ctx.db, DEFAULT_WORKSPACE_ID)),
    answers(ctx.queue.isReady()),
  ]);
  return [...(database ? [] : ['database']), ...(queue ? [] : ['queue'])];
}
