import { setImmediate } from 'node:timers/promises';

/** Awaited inside every long loop: it lets the server answer, and stops the dream once that is aborted. */
export type Pace = () => Promise<void> | undefined;

const SLICE_MS = 5;

export function createPace(signal?: AbortSignal): Pace {
  let since = performance.now();
  return () => {
    signal?.throwIfAborted();
    if (performance.now() - since < SLICE_MS) return undefined;
    return setImmediate().then(() => {
      since = performance.now();
    });
  };
}
