import { EventEmitter } from 'node:events';
import { type PGlite, types } from '@electric-sql/pglite';
import {
  createPostgresBackend,
  type PgPool,
  type PgPoolClient,
  type PgQueryable,
  Queue,
  runMigrations,
  Worker,
} from 'bullmq';
import type { Backend } from './backend.js';

/** Call it before anything else uses the database: BullMQ's migrations hold a transaction open on the one connection. */
export async function embeddedBackend(pglite: PGlite): Promise<Backend> {
  const connection = poolOf(pglite);
  await runMigrations(connection);
  return {
    jobs: (name) => new Queue(name, { connection }, createPostgresBackend),
    consumer: (name, processor, options) =>
      new Worker(name, processor, { ...options, connection }, createPostgresBackend),
    isConnected: () => pglite.ready,
    ping: () => pglite.query('select 1'),
    close: () => {},
  };
}

/** Gives PGlite the shape of a node-postgres pool, which is what BullMQ's Postgres backend takes. */
function poolOf(pglite: PGlite): PgPool {
  const options = { parsers: { [types.INT8]: (value: string) => value } };
  const query: PgQueryable['query'] = async <Row>(text: string, params?: readonly unknown[]) => {
    // Only `exec` takes several statements at once, and only `query` takes parameters.
    const result = params?.length
      ? await pglite.query(text, [...params], options)
      : (await pglite.exec(text, options)).at(-1);
    const rows = (result?.rows ?? []) as Row[];
    return { rows, rowCount: rows.length || result?.affectedRows };
  };
  const connect = async (): Promise<PgPoolClient> => {
    const client = new EventEmitter();
    const release = pglite.onNotification((channel, payload) => client.emit('notification', { channel, payload }));
    return Object.assign(client, { query, release });
  };
  // Every queue and worker adds an error listener.
  return Object.assign(new EventEmitter().setMaxListeners(0), { query, connect, end: async () => {} });
}
