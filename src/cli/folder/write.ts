import { chmod, chown, lstat, mkdir, readFile, rename, rm, rmdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { ancestorsOf } from '../../domain/paths.js';
import { fingerprintOf } from '../../domain/text.js';
import { refusal } from '../failure.js';
import { makePrivateFolder } from '../local-state.js';
import { createGuard } from './guard.js';
import { bytesOf, type Folder, type Traits } from './read.js';

export interface Edit {
  path: string;
  /** Null deletes the file. */
  content: string | null;
  /** Those of an earlier file at this path, when it is being brought back. */
  traits?: Traits;
}

export interface PlacedEdit extends Edit {
  name: string;
}

export interface Obstacle {
  path: string;
  reason: string;
}

/** Sorts edits into those that are safe to make, with their names on disk, and those that are not. */
export async function placeEdits(
  folder: Folder,
  edits: Edit[],
): Promise<{ placed: PlacedEdit[]; obstacles: Obstacle[] }> {
  const place = createGuard(folder);
  const placed: PlacedEdit[] = [];
  const obstacles: Obstacle[] = [];
  for (const edit of edits) {
    const placement = await place(edit.path);
    if (placement.fault === undefined) placed.push({ ...edit, name: respelled(placement.name, folder, edit) });
    else obstacles.push({ path: edit.path, reason: placement.fault });
  }
  return { placed, obstacles };
}

export const listObstacles = (obstacles: Obstacle[]): string =>
  obstacles.map(({ path, reason }) => `  ${path.replace(/^\//, '')}: ${reason}`).join('\n');

/** Copies the files that `edits` would replace or delete into `backup`, and says whether there were any. */
export async function backUp(folder: Folder, edits: PlacedEdit[], backup: string): Promise<boolean> {
  const files = edits.flatMap(({ path }) => folder.files.get(path) ?? []);
  for (const { name, content, bom, mode } of files) {
    await makePrivateFolder(dirname(join(backup, name)));
    await writeFile(join(backup, name), bytesOf(content, bom), { mode, flush: true });
  }
  return files.length > 0;
}

/**
 * Writes every new text beside its file and only then renames them into place, so that a full disk changes nothing
 * and no reader sees half a file. `onDone` hears of each edit as it takes effect.
 */
export async function writeEdits(folder: Folder, edits: PlacedEdit[], onDone?: (edit: Edit) => void): Promise<void> {
  const staged = new Map<PlacedEdit, string>();
  try {
    for (const edit of edits) {
      if (edit.content === null) continue;
      await makeParents(folder.root, edit.name);
      // The name is fixed, so that the next run clears away what a killed one left.
      const file = join(folder.root, dirname(edit.name), `.reverie-${fingerprintOf(edit.path)}.tmp`);
      staged.set(edit, file);
      await stage(folder, edit, edit.content, file);
    }
    for (const edit of edits) await assertUnchanged(folder, edit);

    // New files first and deletions last: a note that moves is never in neither place.
    const rank = (edit: Edit): number => (edit.content === null ? 2 : folder.files.has(edit.path) ? 1 : 0);
    for (const edit of edits.toSorted((a, b) => rank(a) - rank(b))) {
      await assertUnchanged(folder, edit);
      const [file, target] = [staged.get(edit), join(folder.root, edit.name)];
      await (file ? rename(file, target) : rm(target));
      staged.delete(edit);
      onDone?.(edit);
    }
  } finally {
    for (const file of staged.values()) await rm(file, { force: true });
  }
  for (const { name } of edits.filter((edit) => edit.content === null)) await removeEmptyParents(folder.root, name);
}

/** A file that is brought back takes the spelling that its name had. */
function respelled(name: string, folder: Folder, { path, traits }: Edit): string {
  if (!traits || folder.files.has(path)) return name;
  return name.slice(0, name.lastIndexOf('/')) + traits.name.slice(traits.name.lastIndexOf('/'));
}

async function makeParents(root: string, name: string): Promise<void> {
  await mkdir(root, { recursive: true });
  for (const parent of ancestorsOf(name)) {
    const stats = await lstat(join(root, parent)).catch(() => null);
    if (!stats) await mkdir(join(root, parent));
    else if (!stats.isDirectory()) throw changedMeanwhile(root, parent);
  }
}

async function stage(folder: Folder, edit: PlacedEdit, content: string, file: string): Promise<void> {
  const traits = folder.files.get(edit.path) ?? edit.traits;
  const mode = traits?.mode ?? newFileMode(folder);
  await rm(file, { force: true });
  await writeFile(file, bytesOf(content, traits?.bom ?? false), { flag: 'wx', mode, flush: true });
  if (process.getuid?.() === 0) {
    const owner = await lstat(join(folder.root, edit.name)).catch(() => lstat(dirname(file)));
    await chown(file, owner.uid, owner.gid);
  }
  if (traits) await chmod(file, traits.mode);
}

/** A new file may hold text that came out of any other, so it is as private as the most private of them. */
const newFileMode = (folder: Folder): number =>
  0o600 | [...folder.files.values()].reduce((shared, file) => shared & file.mode, 0o666);

async function assertUnchanged(folder: Folder, { path, name }: PlacedEdit): Promise<void> {
  for (const parent of ancestorsOf(name)) {
    const stats = await lstat(join(folder.root, parent)).catch(() => null);
    if (!stats?.isDirectory()) throw changedMeanwhile(folder.root, parent);
  }
  const file = join(folder.root, name);
  const known = folder.files.get(path);
  const stats = await lstat(file).catch(() => null);
  const isSame = known ? stats?.isFile() && bytesOf(known.content, known.bom).equals(await readFile(file)) : !stats;
  if (!isSame) throw changedMeanwhile(folder.root, name);
}

async function removeEmptyParents(root: string, name: string): Promise<void> {
  // Only an empty folder can be removed this way.
  for (const parent of ancestorsOf(name).reverse()) await rmdir(join(root, parent)).catch(() => undefined);
}

const changedMeanwhile = (root: string, name: string): Error =>
  refusal(`${join(root, name)} changed a moment ago and was not overwritten. Run the command again to merge it.`);
