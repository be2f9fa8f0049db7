import { once } from 'node:events';
import { type ClientRequest, get, type IncomingMessage } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Deployment, withDeployment } from './deployment.js';
import { ceiling, type Figure, percentile, ratio } from './figure.js';

const EVENTS = 300;
const PAUSE_MS = 50;
const PATIENCE_MS = 2000;
const SENT_AT = /sent at ([\d.]+);/g;

interface Delivery {
  p99: number;
  missed: number;
}

/** An event's time runs from just before its POST until a stream's reader has it. */
async function deliver({ url, key, steps }: Deployment, sessionCount: number, streamsEach: number): Promise<Delivery> {
  const waits: number[] = [];
  const requests: ClientRequest[] = [];
  const sessions: string[] = [];
  while (sessions.length < sessionCount) sessions.push(await steps.session());
  for (const session of sessions) {
    for (let count = 0; count < streamsEach; count++) {
      const request = get(`${url}/v1/sessions/${session}/events/stream`, {
        headers: { 'x-api-key': key },
        agent: false,
      });
      const [response] = (await once(request, 'response')) as [IncomingMessage];
      requests.push(request);
      response.setEncoding('utf8').on('error', () => {});
      response.on('data', (text: string) => {
        for (const [, sentAt] of text.matchAll(SENT_AT)) waits.push(performance.now() - Number(sentAt));
      });
    }
  }
  for (let count = 0; count < EVENTS; count++) {
    await steps.say(sessions[count % sessionCount] ?? '', `sent at ${performance.now()};`);
    await sleep(PAUSE_MS);
  }
  await sleep(PATIENCE_MS);
  for (const request of requests) request.destroy();
  return { p99: percentile(waits, 0.99), missed: Math.abs(EVENTS * streamsEach - waits.length) };
}

export function measureStreams(): Promise<Figure[]> {
  return withDeployment('postgres', {}, async (deployment) => {
    // The first round only warms the server up.
    await deliver(deployment, 1, 10);
    const few = await deliver(deployment, 1, 10);
    const spread = await deliver(deployment, 100, 10);
    const crowded = await deliver(deployment, 1, 1000);
    return [
      ratio('Event to client, p99: 1,000 streams on 100 sessions, against 10 streams', spread.p99, few.p99, 'ms', {
        most: 5,
      }),
      ratio('The same, all 1,000 on one session', crowded.p99, few.p99, 'ms', { most: 5 }),
      ceiling('Events missed', few.missed + spread.missed + crowded.missed, 'events', 0),
    ];
  });
}
