import OpenAI from 'openai';
import { Agent, fetch, type RequestInit as UndiciInit } from 'undici';
import type { Endpoint } from './types.js';

/** Node's own fetch gives up after five minutes without headers, which a local model can need for one answer. */
const dispatcher = new Agent({ headersTimeout: 0, bodyTimeout: 0 });

/** A client that takes nothing from the environment, never retries, and puts a refusal's whole body in `error`. */
export function createClient({ baseUrl, apiKey }: Endpoint, timeoutMs: number): OpenAI {
  // These replace the package's headers, to which it adds OPENAI_CUSTOM_HEADERS whatever it is told.
  const headers = {
    accept: 'application/json',
    'content-type': 'application/json',
    ...(apiKey ? { authorization: `Bearer ${apiKey}` } : {}),
  };
  return new OpenAI({
    baseURL: baseUrl,
    apiKey: 'set-below',
    adminAPIKey: null,
    organization: null,
    project: null,
    webhookSecret: null,
    logLevel: 'off',
    maxRetries: 0,
    timeout: timeoutMs,
    fetch: async (url, init) => {
      const response = await fetch(String(url), { ...(init as UndiciInit), headers, dispatcher });
      const text = await response.text();
      // Servers disagree on where the message of an error stands, and the package reads only OpenAI's place.
      return new Response(response.ok ? text : JSON.stringify({ error: text }), {
        status: response.ok ? 200 : response.status,
        headers: { ...Object.fromEntries(response.headers), 'content-type': 'application/json' },
      });
    },
  });
}
