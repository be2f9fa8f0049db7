// Fails when a file in src/ imports from a layer that is not below its own.
import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join, relative, sep } from 'node:path';
import { fileURLToPath } from 'node:url';

const core = ['services', 'engine', 'formats', 'llm', 'domain'];
const allowed = {
  domain: [],
  llm: ['domain'],
  engine: ['llm', 'domain'],
  formats: ['domain'],
  db: ['domain'],
  queue: ['domain'],
  config: ['domain'],
  services: ['engine', 'formats', 'db', 'queue', 'llm', 'config', 'domain'],
  http: [...core, 'mcp', 'config'],
  mcp: [...core, 'config'],
  worker: [...core, 'queue', 'config'],
  runtime: [...core, 'http', 'mcp', 'worker', 'db', 'queue', 'config'],
  cli: ['engine', 'formats', 'config', 'domain'],
  web: [],
  main: ['runtime', 'cli', 'config', 'domain'],
};

const src = fileURLToPath(new URL('../src', import.meta.url));
const layerOf = (path) =>
  relative(src, path)
    .split(sep)[0]
    .replace(/\.[jt]s$/, '');
const faults = [];

for (const name of readdirSync(src, { recursive: true }).filter((file) => file.endsWith('.ts'))) {
  const file = join(src, name);
  const from = layerOf(file);
  if (!allowed[from]) faults.push(`src/${name} is in no known layer`);
  for (const [, target] of readFileSync(file, 'utf8').matchAll(/(?:from |import\(?\s*)'(\.[^']+)'/g)) {
    const to = layerOf(join(dirname(file), target));
    if (to !== from && !allowed[from]?.includes(to)) faults.push(`src/${name}: ${from} may not import ${to}`);
  }
}

for (const fault of faults) console.error(fault);
process.exitCode = faults.length > 0 ? 1 : 0;
