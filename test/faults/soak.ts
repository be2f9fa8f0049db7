// 200 dreams on two servers and two workers, under faults drawn from SEED. Fails if one is stuck, lost or published twice.
import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { inputsOf, stepsOn } from '../dreams/support.js';
import { freshInputs, SEED, seeded, startCluster } from './cluster.js';

const DREAMS = 200;
const CREATE_EVERY_MS = 900;
/** How long dreams may take to end once the faults have stopped. */
const PATIENCE_MS = 300_000;

const cluster = await startCluster();
cluster.script.delayMs = 400;
const { sql } = cluster;

const restartOf =
  <Started extends { stop(signal: NodeJS.Signals): Promise<unknown> }>(all: Started[], start: () => Promise<Started>) =>
  (signal: NodeJS.Signals) =>
  async (which: number) => {
    await all[which].stop(signal);
    all[which] = await start();
  };

const outage = (service: { stop(): Promise<void>; start(): Promise<void> }) => async () => {
  await service.stop();
  await sleep(2000);
  await service.start();
};

async function soak() {
  const servers = await Promise.all([cluster.server(), cluster.server()]);
  const workers = await Promise.all([cluster.worker(), cluster.worker()]);
  const faults: Record<string, (which: number) => Promise<void>> = {
    'worker killed': restartOf(workers, cluster.worker)('SIGKILL'),
    'worker stopped': restartOf(workers, cluster.worker)('SIGTERM'),
    'server killed': restartOf(servers, cluster.server)('SIGKILL'),
    'Postgres down': outage(cluster.database),
    'Redis down': outage(cluster.redis),
    'Redis wiped': cluster.redis.wipe,
    'worker frozen': async (which) => {
      workers[which].child.kill('SIGSTOP');
      await sleep(13_000);
      workers[which].child.kill('SIGCONT');
    },
  };

  const inputs = [];
  for (let count = 0; count < DREAMS; count++) inputs.push(await freshInputs(servers[0].steps));

  /** As a careful client does it: the same key again, on either server, until it has an answer. */
  async function create({ store, sessions }: { store: string; sessions: string[] }, first: number): Promise<string> {
    for (let tries = first; tries < first + 600; tries++) {
      const body = { inputs: inputsOf(store, sessions) };
      const answer = await servers[tries % 2]
        .api('POST', '/v1/dreams', body, { 'idempotency-key': store })
        .catch(() => null);
      if (answer?.status === 200) return answer.body.id;
      await sleep(500);
    }
    throw new Error(`No server accepted a dream on ${store}.`);
  }

  let isCreating = true;
  const creating = Promise.all(
    inputs.map((input, index) => sleep(index * CREATE_EVERY_MS).then(() => create(input, index))),
  ).finally(() => {
    isCreating = false;
  });
  const plan = fc.tuple(fc.constantFrom(...Object.keys(faults)), fc.nat(1), fc.integer({ min: 500, max: 4000 }));
  const dealt: Record<string, number> = {};
  for (const [name, which, pauseMs] of seeded(plan, 1000)) {
    await sleep(pauseMs);
    if (!isCreating) break;
    console.log(name);
    await faults[name](which);
    dealt[name] = (dealt[name] ?? 0) + 1;
  }
  const accepted = await creating;

  const deadline = Date.now() + PATIENCE_MS;
  while (Date.now() < deadline && (await sql`select from dreams where ended_at is null`).length > 0) await sleep(500);
  const dreams = await sql`
    select id, status, tries, store_id, output_store_id,
      (select count(*)::int from stores where name like '%' || dreams.id || '%') as stores,
      (select count(*)::int from events where session_id = dreams.session_id and type = 'dream.ended') as endings
    from dreams`;
  const steps = stepsOn(servers[0].api);
  let wrong = 0;
  for (const dream of dreams.filter(({ status }) => status === 'completed')) {
    await steps.ok('POST', `/v1/dreams/${dream.id}/promote`);
    const [input, output] = [await steps.files(dream.store_id), await steps.files(dream.output_store_id)];
    if (JSON.stringify(input) !== JSON.stringify(output) || !output['/env.md'].includes('6432')) wrong++;
  }

  const problems = {
    stuck: dreams.filter(({ status }) => status === 'pending' || status === 'running').length,
    failed: dreams.filter(({ status }) => status === 'failed').length,
    lost: accepted.filter((id) => !dreams.some((dream) => dream.id === id)).length,
    'created twice': dreams.filter(({ id }) => !accepted.includes(id)).length,
    'published twice': dreams.filter(({ stores, endings }) => stores > 1 || endings > 1).length,
    'wrong output': wrong,
  };
  const resumed = dreams.filter(({ tries }) => tries > 1).length;
  console.log({ seed: SEED, faults: dealt, dreams: dreams.length, resumed, ...problems });
  assert.ok(
    Object.values(problems).every((count) => count === 0),
    'The soak found problems.',
  );
}

await soak().finally(cluster.close);
