import { type Config, ConfigError } from '../config.js';
import { startWorker } from '../worker/index.js';
import { closeContext, openContext } from './open.js';

/** A worker with no API. */
export async function work(config: Config): Promise<{ close(): Promise<void> }> {
  if (!config.databaseUrl) {
    throw new ConfigError(
      'A separate worker needs DATABASE_URL and REDIS_URL. On the embedded database, `reverie serve` runs the worker.',
    );
  }
  const ctx = await openContext(config);
  const stop = startWorker(ctx);
  return { close: () => stop().finally(() => closeContext(ctx)) };
}
