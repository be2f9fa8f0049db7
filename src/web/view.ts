import type { Client } from './api/client.js';

/** What a view is given. It lasts until the person goes elsewhere. */
export interface View {
  client: Client;
  /** Aborted on leaving, which also ends the client's requests. */
  signal: AbortSignal;
  /** Loads the same address afresh. */
  reload(): void;
}

const address = (...segments: string[]): string => `#/${segments.map(encodeURIComponent).join('/')}`;

export const addresses = {
  home: address(),
  newDream: (storeId?: string): string => (storeId ? address('new', storeId) : address('new')),
  dream: (id: string): string => address('dreams', id),
  store: (id: string, memoryId?: string): string =>
    memoryId ? address('stores', id, memoryId) : address('stores', id),
};
