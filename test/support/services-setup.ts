import { GenericContainer, getContainerRuntimeClient, Wait } from 'testcontainers';
import { startPostgres, startRedis } from './services.js';

interface Running {
  url: string;
  close(): Promise<unknown>;
}

/** Vitest's global setup for `npm run test:services`. `createStorage` finds the servers in the environment. */
export default async function setup() {
  const { TEST_DATABASE_URL, TEST_REDIS_URL } = process.env;
  const isGiven = Boolean(TEST_DATABASE_URL && TEST_REDIS_URL);
  const docker = !isGiven && (await hasDocker());
  const running: Running[] = [];
  const teardown = async () => void (await Promise.all(running.map((service) => service.close())));
  const start = async (starter: () => Promise<Running>) => {
    const service = await starter();
    running.push(service);
    return service.url;
  };
  try {
    process.env.REVERIE_TEST_POSTGRES =
      TEST_DATABASE_URL || (await start(docker ? postgresContainer : () => startPostgres({ durable: false })));
    process.env.REVERIE_TEST_REDIS = TEST_REDIS_URL || (await start(docker ? redisContainer : startRedis));
  } catch (error) {
    await teardown();
    throw new Error(
      'These tests need Postgres and Redis: run Docker, set TEST_DATABASE_URL and TEST_REDIS_URL, ' +
        `or install both servers. ${(error as Error).message}`,
    );
  }
  console.log(`Postgres and Redis come from ${isGiven ? 'the TEST_ URLs' : docker ? 'Docker' : 'local binaries'}.`);
  return teardown;
}

const hasDocker = () =>
  getContainerRuntimeClient().then(
    () => true,
    () => false,
  );

async function postgresContainer(): Promise<Running> {
  const password = crypto.randomUUID();
  const container = await new GenericContainer('pgvector/pgvector:pg17')
    .withEnvironment({ POSTGRES_PASSWORD: password })
    .withCommand(['postgres', '-c', 'fsync=off', '-c', 'max_connections=300'])
    .withExposedPorts(5432)
    // The image starts a first server only to initialise the database.
    .withWaitStrategy(Wait.forLogMessage(/ready to accept connections/, 2))
    .start();
  const url = `postgres://postgres:${password}@${container.getHost()}:${container.getMappedPort(5432)}/postgres`;
  return { url, close: () => container.stop() };
}

async function redisContainer(): Promise<Running> {
  const container = await new GenericContainer('redis:7-alpine').withExposedPorts(6379).start();
  return { url: `redis://${container.getHost()}:${container.getMappedPort(6379)}`, close: () => container.stop() };
}
