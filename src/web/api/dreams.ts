import { type Client, pause, RequestError, route } from './client.js';
import type { Dream, SessionEvent, Usage } from './types.js';

const RECONNECT_MS = 1500;

export const isActive = (dream: Dream): boolean => dream.status === 'pending' || dream.status === 'running';

export const storeIdOf = (dream: Dream): string =>
  dream.inputs.find((input) => input.type === 'memory_store')?.memory_store_id ?? '';

export const sessionIdsOf = (dream: Dream): string[] =>
  dream.inputs.find((input) => input.type === 'sessions')?.session_ids ?? [];

export const inputsOf = (storeId: string, sessionIds: string[]): Dream['inputs'] => [
  { type: 'memory_store', memory_store_id: storeId },
  { type: 'sessions', session_ids: sessionIds },
];

export const tokensOf = (usage: Usage): number =>
  usage.input_tokens + usage.output_tokens + usage.cache_creation_input_tokens + usage.cache_read_input_tokens;

/** EventSource cannot send a key in a header, so the frames are read from a fetch. */
async function* framesOf(response: Response): AsyncGenerator<{ id?: string; data: string }> {
  const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
  let rest = '';
  for (let chunk = await reader?.read(); chunk && !chunk.done; chunk = await reader?.read()) {
    const frames = (rest + chunk.value).split('\n\n');
    rest = frames.pop() ?? '';
    for (const frame of frames) {
      const field = (name: string): string | undefined =>
        frame
          .split('\n')
          .find((line) => line.startsWith(`${name}:`))
          ?.slice(name.length + 1)
          .trim();
      const data = field('data');
      if (data) yield { id: field('id'), data };
    }
  }
}

export interface Follower {
  onEvent(event: SessionEvent): void;
  onConnection?(connected: boolean): void;
}

function isPassing(error: unknown): boolean {
  // A connection that breaks in the middle of a body rejects with a TypeError.
  if (!(error instanceof RequestError)) return error instanceof TypeError;
  return error.status === 0 || error.status === 429 || error.status >= 500;
}

/** Reports a dream's events from the first, resuming after a lost connection, and returns the dream as it ended. */
export async function followDream(client: Client, id: string, follower: Follower): Promise<Dream> {
  let lastId: string | undefined;
  for (;;) {
    try {
      const response = await client.open(route`v1/dreams/${id}/stream`, lastId ? { 'last-event-id': lastId } : {});
      follower.onConnection?.(true);
      for await (const frame of framesOf(response)) {
        lastId = frame.id ?? lastId;
        const event: SessionEvent = JSON.parse(frame.data);
        if (event.type === 'dream.ended') return event.dream as Dream;
        if (event.type !== 'ping') follower.onEvent(event);
      }
    } catch (error) {
      if (!isPassing(error)) throw error;
    }
    follower.onConnection?.(false);
    await pause(RECONNECT_MS);
  }
}
