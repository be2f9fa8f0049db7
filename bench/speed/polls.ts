import { fork } from 'node:child_process';
import { once } from 'node:events';
import autocannon from 'autocannon';
import { withDeployment } from './deployment.js';
import { type Figure, percentile, ratio } from './figure.js';
import { createWriter } from './made-up.js';

const ROUNDS = 5;
const ROUND_SECONDS = 3;
const CONNECTIONS = 32;

async function rateOf(url: string, key: string, ids: string[]): Promise<number> {
  const polls = ids.map((id) => ({ path: `/v1/dreams/${id}` }));
  const options = { url, headers: { 'x-api-key': key }, connections: CONNECTIONS, duration: ROUND_SECONDS };
  // Each connection starts at another dream.
  let connection = 0;
  const setupClient = (client: autocannon.Client): void => {
    const from = connection++ % polls.length;
    client.setRequests([...polls.slice(from), ...polls.slice(0, from)]);
  };
  const { errors, non2xx, requests, duration } = await autocannon({ ...options, setupClient });
  if (errors + non2xx > 0) throw new Error(`${errors + non2xx} requests to ${url} failed.`);
  return requests.total / duration;
}

/** The two servers take turns, so that they meet the same noise. */
export function measurePolls(): Promise<Figure[]> {
  return withDeployment('postgres', {}, async (deployment) => {
    const { url, key, steps, createStore, createSessions } = deployment;
    const writer = createWriter();
    const worker = await deployment.addWorker();
    const [store, sessions] = [await createStore(writer.memories(3)), await createSessions(writer.sessions(10, 4000))];
    const ids: string[] = [];
    while (ids.length < CONNECTIONS) ids.push((await steps.dream(store, sessions)).id);
    await worker.stop();
    const bare = fork(new URL('bare-route.ts', import.meta.url), [deployment.databaseUrl ?? '']);
    try {
      const [bareUrl] = await once(bare, 'message');
      const [ours, theirs]: [number[], number[]] = [[], []];
      for (let round = 0; round < ROUNDS; round++) {
        ours.push(await rateOf(url, key, ids));
        theirs.push(await rateOf(bareUrl, key, ids));
      }
      const work = 'Status polls on Postgres with keys, against a bare route';
      return [ratio(work, percentile(ours, 0.5), percentile(theirs, 0.5), 'requests/s', { least: 0.6 })];
    } finally {
      bare.disconnect();
    }
  });
}
