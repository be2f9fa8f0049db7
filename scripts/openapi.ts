// Writes openapi.yaml from the route schemas, by asking a scratch server for it.
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { loadConfig } from '../src/config.js';
import { serve } from '../src/runtime/serve.js';

const folder = await mkdtemp(join(tmpdir(), 'reverie-openapi-'));
const server = await serve(loadConfig({ PORT: '0', REVERIE_DATA_DIR: folder, REVERIE_LOG_LEVEL: 'error' }), {
  worker: false,
});
try {
  const response = await fetch(`${server.url}/openapi.yaml`);
  if (!response.ok) throw new Error(`The server answered ${response.status} for /openapi.yaml.`);
  await writeFile(new URL('../openapi.yaml', import.meta.url), await response.text());
} finally {
  await server.close();
  await rm(folder, { recursive: true, force: true });
}
