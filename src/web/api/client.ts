import type { Page } from './types.js';

export type Query = Record<string, string | number | boolean | null | undefined>;

/** The server's refusal, or with status 0 the failure to reach it. */
export class RequestError extends Error {
  constructor(
    readonly status: number,
    message: string,
    readonly details: Record<string, unknown> = {},
  ) {
    super(message);
  }
}

export interface Client {
  open(path: string, headers?: Record<string, string>): Promise<Response>;
  get<T>(path: string, query?: Query): Promise<T>;
  post<T>(path: string, body?: unknown): Promise<T>;
  /** Every item of a paged list. */
  all<T>(path: string, query?: Query): Promise<T[]>;
}

export interface ClientOptions {
  baseUrl: string;
  key?: string | null;
  signal?: AbortSignal;
  onUnauthenticated?(): void;
}

const RATE_LIMIT_RETRIES = 3;
const LONGEST_RETRY_SECONDS = 10;

export const pause = (ms: number): Promise<void> => new Promise((resolve) => setTimeout(resolve, ms));

/** A template tag for paths: ids come from the address bar, and must not reach another route. */
export const route = (parts: TemplateStringsArray, ...ids: string[]): string =>
  String.raw(parts, ...ids.map(encodeURIComponent));

function withQuery(path: string, query: Query): string {
  const given = Object.entries(query).filter(([, value]) => value !== undefined && value !== null);
  return given.length === 0 ? path : `${path}?${new URLSearchParams(given.map(([name, value]) => [name, `${value}`]))}`;
}

async function refusalOf(response: Response): Promise<RequestError> {
  const error = (await response.json().catch(() => null))?.error;
  return new RequestError(response.status, error?.message ?? `The server answered ${response.status}.`, error);
}

/** Uses nothing of the DOM, so that the demo drives the API with the same code as the page. */
export function createClient({ baseUrl, key, signal, onUnauthenticated }: ClientOptions): Client {
  async function send(path: string, init: RequestInit, retries = RATE_LIMIT_RETRIES): Promise<Response> {
    const headers = { ...init.headers, ...(key ? { 'x-api-key': key } : {}) };
    const response = await fetch(new URL(path, baseUrl), { ...init, headers, signal, cache: 'no-store' }).catch(() => {
      signal?.throwIfAborted();
      throw new RequestError(0, 'The server did not answer. Check that Reverie is running.');
    });
    if (response.ok) return response;
    const wait = Number(response.headers.get('retry-after') ?? 1);
    if (response.status === 429 && !init.method && retries > 0 && wait <= LONGEST_RETRY_SECONDS) {
      await pause(wait * 1000);
      return send(path, init, retries - 1);
    }
    const refusal = await refusalOf(response);
    if (response.status === 401) onUnauthenticated?.();
    throw refusal;
  }

  const get = async <T>(path: string, query: Query = {}): Promise<T> => (await send(withQuery(path, query), {})).json();

  return {
    get,
    open: (path, headers) => send(path, { headers }),
    async post(path, body) {
      const json = { headers: { 'content-type': 'application/json' }, body: JSON.stringify(body) };
      return (await send(path, { method: 'POST', ...(body === undefined ? {} : json) })).json();
    },
    async all<T>(path: string, query: Query = {}): Promise<T[]> {
      const items: T[] = [];
      let page: string | null = null;
      do {
        const next: Page<T> = await get(path, { limit: 100, ...query, page });
        items.push(...next.data);
        page = next.next_page;
      } while (page);
      return items;
    },
  };
}
