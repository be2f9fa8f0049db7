import { type Client, route } from './client.js';
import { inputsOf } from './dreams.js';
import type { Dream, Session, Store } from './types.js';

/** examples/bookshop, as the server bundles it. */
interface Example {
  name: string;
  description: string;
  written_at: string;
  files: { path: string; content: string }[];
  sessions: { title: string; trust: Session['trust']; events: unknown[] }[];
}

/** Stores the example and starts a dream on it, with the curator that needs no model. */
export async function dreamExample(client: Client): Promise<Dream> {
  const { name, description, written_at, files, sessions } = await client.get<Example>('assets/example.json');
  const store = await client.post<Store>('v1/memory_stores', { name, description });
  for (const file of files) await client.post(route`v1/memory_stores/${store.id}/memories`, { ...file, written_at });

  const sessionIds: string[] = [];
  for (const { events, ...fields } of sessions) {
    const resources = [{ type: 'memory_store', memory_store_id: store.id }];
    const session = await client.post<Session>('v1/sessions', { ...fields, resources });
    await client.post(route`v1/sessions/${session.id}/events`, { events });
    sessionIds.push(session.id);
  }
  return client.post('v1/dreams', { inputs: inputsOf(store.id, sessionIds), model: 'builtin' });
}
