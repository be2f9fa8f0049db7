import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { apiAt } from '../support/api.js';
import { completion, dreamOver } from '../support/history.js';
import { runCommand, startProcess } from '../support/process.js';
import { createEmbeddedStorage, createStorage, type Storage } from '../support/storage.js';

async function start(args: string[], env: Record<string, string>) {
  const started = await startProcess(args, env);
  onTestFinished(async () => void (await started.stop('SIGKILL')));
  return { ...started, api: apiAt(started.url) };
}

describe('a start that cannot work', () => {
  it.each([
    [['serve'], { PORT: 'eighty' }, 'PORT'],
    [['serve', '--no-worker'], {}, 'DATABASE_URL'],
    [['worker'], {}, 'DATABASE_URL'],
  ])('stops %j with one line that names the setting', async (args, env, name) => {
    const { code, stderr } = await runCommand(args, env);
    expect(code).toBe(1);
    expect(stderr.trimEnd().split('\n')).toEqual([expect.stringContaining(name)]);
  });
});

describe('the embedded server', () => {
  let storage: Storage;
  beforeAll(async () => {
    storage = await createEmbeddedStorage();
  });
  afterAll(() => storage.remove());

  it('has its folder to itself, keeps its data when killed, and leaves when idle', async () => {
    const addressFile = join(storage.env.REVERIE_DATA_DIR ?? '', 'server.json');
    const first = await start(['serve'], storage.env);
    const store = (await first.api('POST', '/v1/memory_stores', { name: 'kept' })).body;
    const rival = await runCommand(['serve'], storage.env);
    expect(rival).toMatchObject({ code: 1, stderr: expect.stringContaining('in use by another Reverie process') });
    expect(JSON.parse(readFileSync(addressFile, 'utf8'))).toEqual({ url: first.url, pid: first.child.pid });
    await first.stop('SIGKILL');

    const second = await start(['serve'], { ...storage.env, REVERIE_IDLE_EXIT_SECONDS: '3' });
    expect((await second.api('GET', '/v1/memory_stores')).body.data).toEqual([store]);
    expect((await second.exited).code).toBe(0);
    expect(existsSync(addressFile)).toBe(false);
  });
});

describe('a deployment', () => {
  it('starts all at once on an empty database, dreams, logs JSON and stops on SIGTERM', async () => {
    const storage = await createStorage();
    onTestFinished(storage.remove);
    const commands = storage.env.DATABASE_URL ? [['serve', '--no-worker'], ['worker'], ['worker']] : [['serve']];
    const processes = await Promise.all(commands.map((args) => start(args, storage.env)));
    const api = apiAt(processes[0]?.url ?? '');
    const store = (await api('POST', '/v1/memory_stores', { name: 'project' })).body;
    await api('POST', `/v1/memory_stores/${store.id}/memories`, { path: '/a.md', content: 'Private words.' });
    const session = (await api('POST', '/v1/sessions', {})).body;
    const dream = await completion(api, (await api('POST', '/v1/dreams', dreamOver(store.id, [session.id]))).body.id);

    const outcomes = await Promise.all(processes.map(({ stop }) => stop()));
    expect(outcomes.map(({ code }) => code)).toEqual(commands.map(() => 0));
    const log = outcomes.map(({ stderr }) => stderr).join('');
    const lines = log.trimEnd().split('\n');
    expect(lines.filter((line) => JSON.parse(line).level !== 'info')).toEqual([]);
    expect(log).toContain(dream.id);
    expect(log).not.toContain('Private words');
  });
});
