export interface Answer {
  status: number;
  // biome-ignore lint/suspicious/noExplicitAny: tests assert on whatever came back
  body: any;
  headers: Headers;
}

/**
 * Plain HTTP, for what the official client cannot say. A string or bytes are sent as they are, anything else as JSON.
 * `key` is sent unless the call brings a key of its own.
 */
export function apiAt(url: string, key?: string) {
  return async (method: string, path: string, body?: unknown, given: Record<string, string> = {}): Promise<Answer> => {
    const headers = new Headers(given);
    if (key && !headers.has('authorization') && !headers.has('x-api-key')) headers.set('x-api-key', key);
    if (body !== undefined && !headers.has('content-type')) headers.set('content-type', 'application/json');
    const isRaw = typeof body === 'string' || body instanceof Uint8Array;
    const response = await fetch(url + path, { method, headers, body: isRaw ? body : JSON.stringify(body) });
    const text = await response.text();
    const isJson = text !== '' && response.headers.get('content-type')?.includes('json');
    return { status: response.status, body: isJson ? JSON.parse(text) : text, headers: response.headers };
  };
}
