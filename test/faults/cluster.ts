import fc from 'fast-check';
import postgres from 'postgres';
import { type Steps, stepsOn, until } from '../dreams/support.js';
import { apiAt } from '../support/api.js';
import { type ModelServerOptions, startModelServer } from '../support/model-server.js';
import { type ReverieProcess, startProcess } from '../support/process.js';
import { startPostgres, startRedis } from '../support/services.js';

export const SEED = Number(process.env.SEED ?? 6);
export const CALLS_AT_ONCE = 2;

export const seeded = <Value>(arbitrary: fc.Arbitrary<Value>, count: number) =>
  fc.sample(arbitrary, { seed: SEED, numRuns: count, unbiased: true });

export type Cluster = Awaited<ReturnType<typeof startCluster>>;

/** Postgres, Redis and a slow model of its own, and Reverie processes on them as they are asked for. */
export async function startCluster(settings: Record<string, string> = {}) {
  const script: ModelServerOptions = { delayMs: 100 };
  const [database, redis, model] = await Promise.all([startPostgres(), startRedis(), startModelServer(script)]);
  const sql = postgres(database.url, { onnotice: () => {} });
  const env = {
    DATABASE_URL: database.url,
    REDIS_URL: redis.url,
    OPENAI_BASE_URL: model.url,
    REVERIE_MODEL: 'scripted',
    REVERIE_MODEL_CONTEXT: '4096',
    REVERIE_MODEL_CONCURRENCY: String(CALLS_AT_ONCE),
    ...settings,
  };
  const processes: ReverieProcess[] = [];

  async function start(...args: string[]) {
    const started = await startProcess(args, env);
    processes.push(started);
    return started;
  }

  async function server({ worker = false } = {}) {
    const started = await (worker ? start('serve') : start('serve', '--no-worker'));
    const api = apiAt(started.url);
    return { ...started, api, steps: stepsOn(api) };
  }

  /** Stops whoever inserts a row like this, inside their transaction, until `release` is called. */
  async function trap(table: string, when = 'true', { atCommit = false } = {}) {
    const holder = await sql.reserve();
    await holder`select pg_advisory_lock(6)`;
    await sql.unsafe(`
      create or replace function trap() returns trigger language plpgsql
        as 'begin perform pg_advisory_xact_lock_shared(6); return null; end';
      create constraint trigger trap after insert on ${table} ${atCommit ? 'initially deferred' : ''}
        for each row when (${when}) execute function trap()`);
    return {
      sprung: () =>
        until(
          async () =>
            (await sql`select from pg_locks where locktype = 'advisory' and objid = 6 and not granted`).length,
        ),
      async release() {
        await holder`select pg_advisory_unlock(6)`;
        holder.release();
        await sql.unsafe(`drop trigger trap on ${table}`);
      },
    };
  }

  const count = async (table: string): Promise<number> => (await sql`select count(*)::int from ${sql(table)}`)[0].count;
  const triesOf = async (id: string): Promise<number> =>
    (await sql`select tries from dreams where id = ${id}`)[0].tries;

  async function close() {
    await Promise.all(processes.map((started) => started.stop('SIGKILL')));
    await sql.end({ timeout: 0 });
    await Promise.all([database.close(), redis.close(), model.close()]);
  }

  const worker = () => start('worker');
  return { database, redis, model, script, sql, processes, server, worker, trap, count, triesOf, close };
}

let made = 0;

/** Inputs that give every stage work to do, in words that no earlier dream has cached an answer for. */
export async function freshInputs(steps: Steps, size = 1) {
  const site = `site ${++made}`;
  const shelves = Array.from(
    { length: 12 * size },
    (_, at) => `- Shelf ${at} at ${site} holds the parts for line ${at}.\n`,
  );
  const store = await steps.store({
    '/env.md': `# Environment\n\n- The staging port of ${site} is 5433\n`,
    '/shelves.md': `# Shelves\n\n${shelves.join('')}`,
  });
  const sessions: string[] = [];
  for (let at = 0; at < 2 * size; at++) {
    const rounds = Array.from(
      { length: 8 },
      (_, round) => `Truck ${at} left dock ${round} of ${site} with crate ${at}${round}.`,
    );
    const habit = `I always countersign warehouse manifests at ${site}, also on trip ${at}.`;
    const news = at === 0 ? [`The staging port of ${site} is 6432`] : [];
    sessions.push(await steps.session([...news, habit, ...rounds]));
  }
  return { store, sessions };
}

export async function startFresh(steps: Steps, fields = {}) {
  const inputs = await freshInputs(steps);
  return { ...inputs, id: (await steps.start(inputs.store, inputs.sessions, fields)).id as string };
}

/** From now on the model leaves these calls unanswered, until `release`. */
export function holdCalls({ script, model }: Cluster, name: string, { after = 0 } = {}) {
  const first = model.requests.length;
  const waiting: (() => void)[] = [];
  script.onRequest = (request) => {
    const alike = model.requests.slice(first, request.index + 1).filter((other) => other.name === name);
    if (request.name === name && alike.length > after) return new Promise<void>((answer) => waiting.push(answer));
  };
  return {
    sprung: () => until(() => waiting.length),
    async release() {
      script.onRequest = undefined;
      for (const answer of waiting) answer();
    },
  };
}

export async function timed(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}
