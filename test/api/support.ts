import { expect } from 'vitest';
import type { Answer } from '../support/api.js';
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
