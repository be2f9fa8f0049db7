import { setTimeout as sleep } from 'node:timers/promises';
import type { Context } from '../services/context.js';

/** Does a chore now and after every pause, whatever came of the last time, until the signal aborts. */
export async function repeat(
  ctx: Context,
  chore: (ctx: Context) => Promise<void>,
  pauseMs: number,
  signal: AbortSignal,
): Promise<void> {
  while (!signal.aborted) {
    await chore(ctx).catch((err) => ctx.log.warn({ err, chore: chore.name }, 'a chore failed and will be tried again'));
    await sleep(pauseMs, undefined, { signal }).catch(() => {});
  }
}
