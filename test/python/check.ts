// Runs examples/dream.py against a scratch server, with an older and a current official Python client.
import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { startProcess } from '../support/process.js';
import { scratchFolder } from '../support/storage.js';

const CLIENTS = ['anthropic~=1.13.0', 'anthropic~=2.25.0'];
const KEY = 'python-example-admin-key';

const run = promisify(execFile);
const example = fileURLToPath(new URL('../../examples/dream.py', import.meta.url));
const home = await scratchFolder();
const python = join(home, 'venv/bin/python');
const server = await startProcess(['serve'], { REVERIE_ADMIN_KEY: KEY });

try {
  await run('python3', ['-m', 'venv', join(home, 'venv')]).catch((cause) => {
    throw new Error('This needs python3 with its venv module (on Debian: python3-venv).', { cause });
  });
  for (const client of CLIENTS) {
    await run(python, ['-m', 'pip', 'install', '--quiet', '--disable-pip-version-check', client]);
    const env = { HOME: home, ANTHROPIC_BASE_URL: server.url, ANTHROPIC_API_KEY: KEY };
    const { stdout } = await run(python, [example], { env, timeout: 120_000 });
    const current = /^== \/env\.md\n(.*?)(?=^== |$(?!\n))/ms.exec(stdout)?.[1] ?? '';
    assert.match(current, /port 6432/, stdout);
    assert.match(current, /Deploys go through GitHub Actions\./, stdout);
    assert.doesNotMatch(current, /5433/, stdout);
    assert.match(stdout, /^== \/history\/.*5433/ms);
    console.log(`${client}: the dream replaced the port and kept the old one in /history/.`);
  }
} finally {
  await server.stop();
  await rm(home, { recursive: true, force: true });
}
