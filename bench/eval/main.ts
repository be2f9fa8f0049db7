// Scores a running Reverie on public data: npm run eval -- <data folder> [--model NAME]. See docs/scores.md.
import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { startProcess } from '../../test/support/process.js';
import { scoreFacts } from './facts.js';
import { scoreFolders } from './folders.js';
import { scoreRetention, scoreSearch, scoreUpdates } from './longmemeval.js';
import { scorePaws } from './paws.js';
import { type Product, productAt } from './product.js';
import { fallsShort, type Row, tableOf } from './report.js';
import { scoreScenarios } from './scenarios.js';

const USAGE = 'Usage: npm run eval -- <data folder> [--model NAME]';
const SETS: [title: string, needs: string, score: (product: Product, folder: string) => Promise<Row[]>][] = [
  ['Scenarios', 'scenarios.json', scoreScenarios],
  ['FactConsolidation', 'factconsolidation/facts.json', scoreFacts],
  ['PAWS', 'paws/dev-1000.tsv', scorePaws],
  ['LongMemEval', 'longmemeval/oracle-sample.json', scoreRetention],
  ['LongMemEval updates', 'longmemeval/updates.json', scoreUpdates],
  ['Memory folders', 'memory-folders', scoreFolders],
];
const { REVERIE_URL, REVERIE_API_KEY, REVERIE_EMBEDDING_MODEL } = process.env;

/** Runs `work` on the server at REVERIE_URL, or else on a scratch one that gets the settings whose names match. */
async function withProduct(
  model: string,
  settings: RegExp | null,
  work: (product: Product) => Promise<void>,
): Promise<void> {
  const env = Object.entries(process.env).filter(([name]) => settings?.test(name));
  const server = REVERIE_URL
    ? null
    : await startProcess(['serve'], { ...Object.fromEntries(env), REVERIE_LOG_LEVEL: 'warn' });
  const product = productAt(server?.url ?? REVERIE_URL ?? '', model, REVERIE_API_KEY);
  try {
    await work(product);
  } finally {
    await (server ? server.stop() : product.tidy());
  }
}

async function evaluate(folder: string, model: string): Promise<string[]> {
  const missing = SETS.map(([, needs]) => needs).filter((needs) => !existsSync(join(folder, needs)));
  if (missing.length > 0)
    throw new Error(`${folder} lacks ${missing.join(', ')}. docs/scores.md describes the folder.`);
  const faults: string[] = [];
  const report = (title: string, rows: Row[]): void => {
    console.log(`${tableOf(title, rows, model)}\n`);
    if (model === 'builtin') faults.push(...rows.filter(fallsShort).map(({ name }) => `${title} falls short: ${name}`));
  };

  await withProduct(model, model === 'builtin' ? null : /^(OPENAI_|REVERIE_MODEL_)/, async (product) => {
    for (const [title, , score] of SETS) report(title, await score(product, folder));
    report('Search', await scoreSearch(product, folder, REVERIE_URL ? 'as the server is set' : 'full-text'));
    faults.push(...product.failures.map((reason) => `A dream failed, and was scored as changing nothing: ${reason}`));
  });
  if (REVERIE_EMBEDDING_MODEL && !REVERIE_URL) {
    await withProduct(model, /^(OPENAI_|REVERIE_MODEL_|REVERIE_EMBEDDING_)/, async (product) => {
      report('Search', await scoreSearch(product, folder, `hybrid with ${REVERIE_EMBEDDING_MODEL}`));
    });
  }
  return faults;
}

try {
  const { positionals, values } = parseArgs({
    allowPositionals: true,
    options: { model: { type: 'string', default: 'builtin' } },
  });
  if (positionals.length !== 1) throw new Error(USAGE);
  // npm runs a script in the package's folder, and says in INIT_CWD where it was called.
  const faults = await evaluate(resolve(process.env.INIT_CWD ?? '.', positionals[0] ?? ''), values.model);
  for (const fault of new Set(faults)) console.error(fault);
  process.exitCode = faults.length > 0 ? 1 : 0;
} catch (error) {
  console.error((error as Error).message);
  process.exitCode = 2;
}
