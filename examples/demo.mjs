// `npm run demo`: dreams examples/bookshop over the HTTP API of a scratch server, and prints what the dream proposes.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { paintFor } from '../dist/cli/terminal.js';
import { loadConfig } from '../dist/config.js';
import { serve } from '../dist/runtime/serve.js';
import { createClient } from '../dist/web/api/client.js';
import { followDream } from '../dist/web/api/dreams.js';
import { dreamExample } from '../dist/web/api/example.js';

const paint = paintFor(process.stdout);

/** One heading and its lines: shorter than `reverie diff`, which adds ids and quotes. */
function printChange({ kind, status, before, after, reason }) {
  const heading = `${(after ?? before[0]).path} ${kind}${status === 'held' ? ', held for review' : ''}:`;
  console.log(paint(status === 'held' ? 'yellow' : 'bold', heading), paint('dim', reason.split(/(?<=\.) /)[0]));
  const isKept = (note) => note.text === after?.text;
  for (const note of before.filter((note) => !isKept(note))) console.log(paint('red', `- ${note.text}`));
  if (after) console.log(before.some(isKept) ? paint(null, `  ${after.text}`) : paint('green', `+ ${after.text}`));
}

async function demonstrate(client) {
  const { id } = await dreamExample(client);
  const dream = await followDream(client, id, {
    onEvent(event) {
      if (event.type === 'agent.message') console.log(paint('dim', `  ${event.content[0].text}`));
    },
  });
  if (dream.status !== 'completed') throw new Error(dream.error?.message ?? `The dream was ${dream.status}.`);

  const changes = await client.all(`v1/dreams/${id}/changes`);
  const edits = changes.filter((change) => change.kind !== 'summary' && change.kind !== 'index');
  const having = (status) => edits.filter((change) => change.status === status);
  console.log();
  for (const change of [...having('applied'), ...having('held')]) printChange(change);
  console.log();
  console.log(paint('dim', `Not shown: ${changes.length - edits.length} session summaries and index lines.`));
  console.log('To review and promote this dream, run `npm start`, open its address and load the example.');
}

const dataDir = mkdtempSync(join(tmpdir(), 'reverie-demo-'));
process.once('exit', () => rmSync(dataDir, { recursive: true, force: true }));
process.once('SIGINT', () => process.exit(130));

console.log(paint('bold', 'Dreaming examples/bookshop with the builtin curator, which needs no model'));
// None of the caller's settings apply, so the demo cannot touch a real database or model.
const config = loadConfig({ HOST: '127.0.0.1', PORT: '0', REVERIE_DATA_DIR: dataDir, REVERIE_LOG_LEVEL: 'error' });
const server = await serve(config, { worker: true });
try {
  await demonstrate(createClient({ baseUrl: server.url }));
} finally {
  await server.close();
}
