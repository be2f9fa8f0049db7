import { stat } from 'node:fs/promises';
import { basename } from 'node:path';
import type { DreamChange } from '../../domain/resources/change.js';
import type { Dream } from '../../domain/resources/dream.js';
import type { Store } from '../../domain/resources/stores.js';
import { counted } from '../../domain/text.js';
import { CommandFailure, misuse } from '../failure.js';
import { folderOfStore, pairFolder, storeOfFolder, withPairing } from '../folder/pairing.js';
import { pushFolder } from '../folder/push.js';
import type { Obstacle } from '../folder/write.js';
import type { Outcome } from '../outcome.js';
import { findProject, memoryFolderOf, type Project } from '../project.js';
import { renderDream } from '../render/dream.js';
import { type Client, connectForModel } from '../server/client.js';
import { assertCompleted, followDream, listChanges } from '../server/dreams.js';
import { requireStore } from '../server/stores.js';
import { type Paint, paintFor, shortPath, tell, warn } from '../terminal.js';
import { chooseSessions, describeChoice, emptySessionFor } from '../transcripts/choose.js';
import { discoverTranscripts, namedTranscripts, type TranscriptFile } from '../transcripts/discover.js';
import { applyDream } from './apply.js';

export interface DreamOptions {
  memory?: string;
  transcripts?: string[];
  store?: string;
  model?: string;
  instructions?: string;
  apply?: boolean;
  json?: boolean;
}

export async function dream(options: DreamOptions): Promise<Outcome> {
  if (options.memory !== undefined && !(await isFolder(options.memory))) {
    throw misuse(`--memory must be a folder, and ${options.memory} is not one.`);
  }
  const project = await findProject(process.cwd());
  const files = await (options.transcripts ? namedTranscripts(options.transcripts) : discoverTranscripts(project));
  const client = await connectForModel();
  const store = await chooseStore(client, project, options, files.length > 0);
  const root = await folderOfStore(store.id);
  // Whoever names the store does not mean to empty it because its folder has gone.
  const hasFolder = root !== null && (options.store === undefined || (await isFolder(root)));
  const leftAlone = hasFolder ? await sendFolder(client, store, root) : [];
  if (!hasFolder) tell(`Memory       the store ${store.name}`);

  tell(`Transcripts  ${describeFiles(files)}`);
  const choice = await chooseSessions(client, store.id, files, { attached: !options.transcripts });
  tell(`Sessions     ${describeChoice(choice)}\n`);
  const sessionIds = choice.sessionIds.length > 0 ? choice.sessionIds : [await emptySessionFor(client, store.id)];
  const started = await client.create<Dream>('/v1/dreams', {
    inputs: [
      { type: 'memory_store', memory_store_id: store.id },
      { type: 'sessions', session_ids: sessionIds },
    ],
    model: options.model ?? (process.env.REVERIE_MODEL?.trim() || undefined),
    instructions: options.instructions,
  });
  const ended = await followDream(client, started);
  assertCompleted(ended);
  const changes = await listChanges(client, ended.id);

  const json = {
    dream: ended,
    changes,
    memory: { store_id: store.id, folder: root, left_alone: leftAlone },
    transcripts: {
      found: files.length,
      session_ids: choice.sessionIds,
      already_dreamed: choice.alreadyDreamed,
      waiting: choice.waiting,
      skipped: choice.skipped,
    },
  };
  if (!options.apply) {
    const url = await client.url();
    const hasNews = choice.sessionIds.length > 0;
    return {
      json,
      text: (paint) => renderDream(ended, changes, paint) + nextSteps(ended, changes, hasNews, url, paint),
    };
  }
  // Shown first, so that the diff and the dream's id are there even if applying it is refused.
  if (options.json) tell(`Applying ${ended.id}.`);
  else process.stdout.write(`${renderDream(ended, changes, paintFor(process.stdout))}\n\n`);
  const applied = await applyDream(client, ended, {});
  return { json: { ...json, ...applied.json }, text: applied.text };
}

const isFolder = async (path: string): Promise<boolean> => (await stat(path).catch(() => null))?.isDirectory() ?? false;

async function chooseStore(
  client: Client,
  project: Project,
  options: DreamOptions,
  hasTranscripts: boolean,
): Promise<Store> {
  if (options.store !== undefined) return requireStore(client, options.store);
  if (options.memory !== undefined) return pairFolder(client, options.memory);
  const folder = await memoryFolderOf(project);
  if (!hasTranscripts && !(await isFolder(folder)) && !(await storeOfFolder(client, folder))) {
    throw new CommandFailure(
      `Found no memory and no Claude Code, Codex or Cursor transcripts for ${shortPath(project.root)}.\n` +
        'Run this in a project folder, or give --memory, --transcripts or --store.',
    );
  }
  return pairFolder(client, folder, basename(project.root));
}

/** Brings the store up to date with its folder, says how that went, and returns the files left out. */
async function sendFolder(client: Client, store: Store, root: string): Promise<Obstacle[]> {
  const { folder, behind, clashes } = await withPairing(store.id, root, (pairing) => pushFolder(client, pairing));
  tell(`Memory       ${counted(folder.files.size, 'file')} in ${shortPath(root)} (store ${store.name})`);
  const leftAlone = [...folder.leftAlone].map(([path, reason]) => ({ path, reason }));
  for (const { path, reason } of leftAlone) warn(`Left ${path.slice(1)} alone: it ${reason}.`);
  for (const { path, reason } of clashes) warn(`${path.slice(1)}: ${reason}. This dream reads the store's text.`);
  if (behind.length > 0) {
    warn(`The store has changes to ${counted(behind.length, 'file')} that reach the folder with the next apply.`);
  }
  return leftAlone;
}

function describeFiles(files: TranscriptFile[]): string {
  const agents = [...new Set(files.flatMap((file) => file.agent ?? []))].sort();
  const counts = agents.map((agent) => `${files.filter((file) => file.agent === agent).length} from ${agent}`);
  return counts.join(', ') || (files.length > 0 ? counted(files.length, 'file') : 'none found');
}

function nextSteps({ id }: Dream, changes: DreamChange[], hasNews: boolean, url: string, paint: Paint): string {
  const has = (status: DreamChange['status']): boolean => changes.some((change) => change.status === status);
  if (!has('applied') && !has('held')) {
    return hasNews ? paint(null, `\nTo count these sessions as dreamed: reverie apply ${id}`) : '';
  }
  const choices = `${has('held') ? ' [--accept ID...]' : ''}${has('applied') ? ' [--reject ID...]' : ''}`;
  return paint(
    null,
    `\n\nNothing has been written yet.\n  Apply    reverie apply ${id}${choices}\n` +
      `  Discard  reverie discard ${id}\n  Review   ${url}/#/dreams/${id}`,
  );
}
