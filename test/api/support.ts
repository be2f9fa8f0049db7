import { expect, onTestFinished } from 'vitest';
import type { Config } from '../../src/config.js';
import { buildApp } from '../../src/http/app.js';
import { createLog } from '../../src/runtime/log.js';
import { type Answer, apiAt } from '../support/api.js';
import type { TestServer } from '../support/server.js';

export const said = (text: string, fields = {}) => ({
  type: 'user.message' as const,
  content: [{ type: 'text' as const, text }],
  ...fields,
});

export async function all<Item>(items: AsyncIterable<Item>) {
  const found: Item[] = [];
  for await (const item of items) found.push(item);
  return found;
}

/** The body of a POST that must succeed. */
export async function post(api: TestServer['api'], path: string, body?: unknown, headers?: Record<string, string>) {
  const answer = await api('POST', path, body, headers);
  expect(answer.status, JSON.stringify(answer.body)).toBe(200);
  return answer.body;
}

export function expectRefusal(answer: Answer, status: number, words: string) {
  expect(answer.body).toMatchObject({
    type: 'error',
    error: { message: expect.stringContaining(words) },
    request_id: answer.headers.get('request-id'),
  });
  expect(answer.status).toBe(status);
}

/** A further server on the same database, with settings and a log of its own. */
export async function startSibling(server: TestServer, settings: Partial<Config> = {}, limits = {}) {
  const config = {
    ...server.ctx.config,
    logLevel: 'trace' as const,
    ...settings,
    limits: { ...server.ctx.config.limits, ...limits },
  };
  const logged: string[] = [];
  const app = await buildApp({ ...server.ctx, config, log: createLog(config, { write: (line) => logged.push(line) }) });
  const url = await app.listen({ host: '127.0.0.1', port: 0 });
  onTestFinished(() => app.close());
  return { app, url, logged, api: apiAt(url, config.adminKey) };
}

export const dreamOf = (store: string, session: string) => ({
  inputs: [
    { type: 'memory_store' as const, memory_store_id: store },
    { type: 'sessions' as const, session_ids: [session] },
  ],
  model: 'builtin',
});
