// Stores what the latest schema writes, and what the API says of it, for the upgrade tests of later releases.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { loadConfig } from '../../src/config.js';
import { latestSchemaVersion } from '../../src/db/migrate.js';
import { backup } from '../../src/runtime/backup.js';
import { readEverything, writeHistory } from './history.js';
import { startServer } from './server.js';
import { createEmbeddedStorage } from './storage.js';

const folder = fileURLToPath(new URL(`../fixtures/upgrade/schema-${latestSchemaVersion()}`, import.meta.url));
const storage = await createEmbeddedStorage();
const server = await startServer({ ...storage.env, REVERIE_ADMIN_KEY: 'admin-key' });
const written = await writeHistory(server.api);
const answers = await readEverything(server.api);
await server.close();

mkdirSync(folder, { recursive: true });
const rows = await backup(loadConfig(storage.env), join(folder, 'backup.gz'));
writeFileSync(join(folder, 'answers.json'), `${JSON.stringify({ written, answers })}\n`);
await storage.remove();
console.log(`Wrote ${rows} rows to ${folder}.`);
