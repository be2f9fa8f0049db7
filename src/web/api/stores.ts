import { type Client, RequestError, route } from './client.js';
import type { Store } from './types.js';

/** A dream outlives its store, so a missing store is no error. */
export async function findStore(client: Client, id: string): Promise<Store | null> {
  try {
    return await client.get<Store>(route`v1/memory_stores/${id}`);
  } catch (error) {
    if (error instanceof RequestError && error.status === 404) return null;
    throw error;
  }
}
