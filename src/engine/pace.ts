import { setImmediate } from 'node:timers/promises';

/** Awaited inside every long loop: it lets the server answer, and stops the dream once that is aborted. */
export type Pace = () => Promise<void> | undefined;

const SLICE_MS = 10;
/** A turn of the event loop that is shorter than this had nothing else to do. */
const IDLE_TURN_MS = 0.1;
const MOST_TURNS = 12;

/** A transaction takes a turn for each query, so one turn would leave it, and all that waits for it, unfinished. */
async function giveWay(): Promise<void> {
  for (let turn = 0; turn < MOST_TURNS; turn++) {
    const start = performance.now();
    await setImmediate();
    if (turn > 0 && performance.now() - start < IDLE_TURN_MS) return;
  }
}

export function createPace(signal?: AbortSignal): Pace {
  let since = performance.now();
  return () => {
    signal?.throwIfAborted();
    if (performance.now() - since < SLICE_MS) return undefined;
    return giveWay().then(() => {
      since = performance.now();
    });
  };
}
