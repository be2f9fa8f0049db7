import { drizzle } from 'drizzle-orm/postgres-js';
import postgres from 'postgres';
import type { Connection } from './database.js';

export async function connectPostgres(url: string): Promise<Connection> {
  const client = postgres(url, {
    connect_timeout: 5,
    // The default waits up to 20 s between tries, which would outlast a restart of Postgres.
    backoff: (retries) => Math.min(0.1 * retries, 1),
    onnotice: () => {},
    connection: {
      application_name: 'reverie',
      TimeZone: 'UTC',
      // Compiling takes longer than any of our queries runs.
      jit: 'off',
      // A frozen process must not hold its locks for ever.
      idle_in_transaction_session_timeout: 60_000,
    },
  });
  try {
    await client`select 1`;
  } catch (error) {
    await client.end({ timeout: 0 });
    const { message, code } = error as NodeJS.ErrnoException;
    throw new Error(`Could not open the database that DATABASE_URL names: ${message || code}.`);
  }
  return {
    db: drizzle(client, { casing: 'snake_case' }),
    kind: 'postgres',
    async listen(channel, listener) {
      let connections = 0;
      const { unlisten } = await client.listen(channel, listener, () => {
        if (connections++ > 0) listener(null);
      });
      return unlisten;
    },
    close: () => client.end({ timeout: 2 }),
  };
}
