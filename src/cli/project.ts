import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, isAbsolute, join, resolve } from 'node:path';
import { misuse } from './failure.js';
import { entriesOf } from './folder/read.js';
import { readJson } from './local-state.js';

/** A git repository with all of its worktrees and subfolders, or else one folder. This is how Claude Code sees it. */
export interface Project {
  root: string;
  /** Where agents are likely to have been started: the root, the worktrees and the current folder. */
  folders: string[];
}

/** Claude Code cuts a longer folder name here and adds a hash. */
const CLAUDE_NAME_LENGTH = 200;

export const claudeHome = (): string => resolve(process.env.CLAUDE_CONFIG_DIR || join(homedir(), '.claude'));

export const claudeName = (folder: string): string =>
  folder
    .normalize('NFC')
    .replace(/[^a-zA-Z0-9]/g, '-')
    .slice(0, CLAUDE_NAME_LENGTH);

export async function findProject(cwd: string): Promise<Project> {
  const root = projectRootOf(cwd);
  const registry = join(root, '.git', 'worktrees');
  const worktrees = (await entriesOf(registry).catch(() => [])).flatMap(({ name }) => {
    const dotGit = firstLineOf(join(registry, name, 'gitdir'));
    return dotGit ? [dirname(resolve(registry, name, dotGit))] : [];
  });
  return { root, folders: [...new Set([root, realPathOf(cwd), ...worktrees])] };
}

export function projectRootOf(cwd: string): string {
  const start = realPathOf(cwd);
  for (let folder = start; ; folder = dirname(folder)) {
    if (existsSync(join(folder, '.git'))) return mainWorktreeOf(folder);
    if (folder === dirname(folder)) return start;
  }
}

/** Where Claude Code keeps the project's memory, or will once it has some. */
export async function memoryFolderOf(project: Project): Promise<string> {
  const chosen = await chosenMemoryFolder();
  if (chosen) return chosen;
  const projects = join(claudeHome(), 'projects');
  const name = claudeName(project.root);
  const usual = join(projects, name, 'memory');
  // Older versions kept one memory for each working directory.
  const existing = project.folders.map((folder) => join(projects, claudeName(folder), 'memory')).find(existsSync);
  if (existing || project.root.length <= CLAUDE_NAME_LENGTH) return existing ?? usual;

  const [only, ...others] = (await entriesOf(projects))
    .filter((entry) => entry.name.startsWith(name))
    .map((entry) => join(projects, entry.name, 'memory'))
    .filter(existsSync);
  if (only && others.length === 0) return only;
  throw misuse(`Claude Code shortens a path as long as ${project.root}. Name its memory folder with --memory.`);
}

/** Resolves links in the part of `path` that exists. */
export function realPathOf(path: string): string {
  const absolute = resolve(path);
  try {
    return realpathSync.native(absolute);
  } catch {
    return absolute === dirname(absolute) ? absolute : join(realPathOf(dirname(absolute)), basename(absolute));
  }
}

/** Only the user's own settings count. Any file in the project could have come with a clone. */
async function chosenMemoryFolder(): Promise<string | null> {
  const settings = await readJson<{ autoMemoryDirectory?: unknown }>(join(claudeHome(), 'settings.json'));
  if (typeof settings?.autoMemoryDirectory !== 'string') return null;
  const folder = settings.autoMemoryDirectory.replace(/^~(?=[/\\])/, () => homedir());
  return isAbsolute(folder) ? folder : null;
}

function mainWorktreeOf(folder: string): string {
  const gitDir = firstLineOf(join(folder, '.git'))?.replace(/^gitdir:\s*/, '');
  const common = gitDir && firstLineOf(resolve(folder, gitDir, 'commondir'));
  if (!gitDir || !common) return folder;
  const shared = realPathOf(resolve(folder, gitDir, common));
  return basename(shared) === '.git' ? dirname(shared) : shared;
}

function firstLineOf(file: string): string | undefined {
  try {
    return readFileSync(file, 'utf8').split('\n')[0]?.trim();
  } catch {
    return undefined;
  }
}
