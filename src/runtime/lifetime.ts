import { setFlagsFromString } from 'node:v8';

/** Orchestrators commonly kill a process 10 s after asking it to stop. */
const EXIT_WITHIN_MS = 9000;

interface Service {
  idle?: Promise<void>;
  close(): Promise<void>;
}

/** Runs a service until it is idle or the process is told to stop, closes it and exits. */
export async function runUntilStopped(start: () => Promise<Service>): Promise<never> {
  // By default, V8 lets the heap grow to four times what is in use before it collects. A large dream would pay in gigabytes.
  setFlagsFromString('--heap-growing-percent=30');
  // The handlers come first, so that a signal during the start also closes the database properly.
  const signalled = new Promise<void>((resolve) => {
    for (const signal of ['SIGTERM', 'SIGINT']) {
      process.on(signal, () => {
        resolve();
        setTimeout(() => process.exit(1), EXIT_WITHIN_MS);
      });
    }
  });
  const service = await start();
  await Promise.race(service.idle ? [signalled, service.idle] : [signalled]);
  setTimeout(() => process.exit(1), EXIT_WITHIN_MS);
  await service.close();
  process.exit(0);
}
