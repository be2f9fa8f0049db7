import type { After } from '../../domain/ledger.js';
import { ancestorsOf, isKeyPath, layerOf, pathFault } from '../../domain/paths.js';
import type { ClaimKind } from '../../domain/provenance.js';
import { givesOrder, labelOf, topicOf } from '../guards/labels.js';
import { isIndex, stemOf } from '../notes/links.js';
import { isProse, parseNotes } from '../notes/parse.js';
import { createRoomFinder } from '../notes/room.js';
import type { StoredFile, StoredNote } from '../statements.js';

export type Place = Pick<After, 'path' | 'heading' | 'header' | 'inPlace'>;

export interface Target {
  path: string;
  heading?: string | undefined;
}

export interface Wish extends Partial<Target> {
  /** A note on the same matter. */
  near?: StoredNote | undefined;
  topic?: string | undefined;
  kind?: ClaimKind | undefined;
}

export interface Placer {
  /** Where a curator asks for these notes to go, or null when they cannot be filed there. `allows` vets new names. */
  grant(wish: Target, notes: readonly string[], allows: (name: string) => boolean): Target | null;
  /** Where a new note goes: where the curator says, else beside its neighbour, else in a file for its topic. */
  place(text: string, wish: Wish): Place;
  /** A place in a file that code names, such as an insight's. */
  at(path: string, text: string, title: string, type?: string): Place;
}

const DEFAULTS: Record<ClaimKind, { topic: string; type: string }> = {
  fact: { topic: 'facts', type: 'project' },
  preference: { topic: 'preferences', type: 'feedback' },
  decision: { topic: 'decisions', type: 'project' },
  workflow: { topic: 'workflows', type: 'project' },
  mistake: { topic: 'mistakes', type: 'feedback' },
};

/** Agents load files of these names as instructions. */
const INSTRUCTION_FILES = /^(claude|agents|gemini|skill|memory)(\.local)?$/i;

export const slugOf = (text: string, separator = '-'): string =>
  [
    ...(
      text
        .normalize('NFC')
        .toLowerCase()
        .match(/[\p{L}\p{M}\p{N}]+/gu) ?? []
    )
      .slice(0, 6)
      .join(separator),
  ]
    .slice(0, 50)
    .join('');

/** The words of each folder in a path, then those of the file. */
const namesIn = (path: string): string[] =>
  path
    .replace(/^\/|\.[^./]*$/g, '')
    .split('/')
    .map((name) => name.replace(/^(user|feedback|project|reference)_/, '').replace(/[-_]/g, ' '));

function takesNotes({ memory: { path, content }, notes }: StoredFile): boolean {
  if (!isProse(path, content)) return false;
  // Text after a code fence that was never closed would be code.
  return notes.at(-1)?.type !== 'opaque' || parseNotes(path, `${content}\n\n- x`).at(-1)?.type === 'prose';
}

export function createPlacer(files: readonly StoredFile[], memoryBytes: number): Placer {
  const byPath = new Map(files.map((file) => [file.memory.path, file]));
  // Folders on macOS and Windows ignore case.
  const spelling = new Map(files.map(({ memory }) => [memory.path.toLowerCase(), memory.path]));
  const folders = new Set(files.flatMap(({ memory }) => ancestorsOf(memory.path)));
  const topics = files.filter(
    ({ memory }) => layerOf(memory.path) === 'memory' && !isIndex(memory.path) && memory.path.endsWith('.md'),
  );
  const typed = topics.filter(({ outline }) => outline.type);
  const convention = typed.length * 2 >= topics.length ? typed[0]?.outline.type : undefined;
  const namesByType = typed.filter(({ memory, outline }) => stemOf(memory.path).startsWith(`${outline.type?.value}_`));
  const isPrefixed = convention && namesByType.length * 2 >= typed.length;
  const roomFor = createRoomFinder(memoryBytes, (path) => {
    const file = byPath.get(spelling.get(path.toLowerCase()) ?? path);
    if (!file) return folders.has(path) ? Infinity : 0;
    return file.memory.path === path && takesNotes(file) ? Buffer.byteLength(file.memory.content) : Infinity;
  });

  const headers = new Map<string, string>();
  const headerFor = (title: string, type: string | undefined): string => {
    if (!convention || !type) return `# ${title}\n`;
    const typeLines = convention.nested ? `metadata:\n  type: ${type}` : `type: ${type}`;
    return `---\nname: ${JSON.stringify(title)}\ndescription: ${JSON.stringify(title)}\n${typeLines}\n---\n`;
  };
  const at: Placer['at'] = (wanted, text, title, type) => {
    const path = roomFor(wanted, text);
    if (!headers.has(path)) headers.set(path, headerFor(title, type));
    return { path, header: headers.get(path), inPlace: false };
  };

  const isTopicPath = (path: string): boolean => layerOf(path) === 'memory' && !isKeyPath(path) && !isIndex(path);
  const resolve = (wish: string): string | null => {
    const wanted = `/${wish.trim().replace(/^\.?\//, '')}`.normalize('NFC');
    const existing = spelling.get(wanted.toLowerCase()) ?? spelling.get(`${wanted.toLowerCase()}.md`);
    if (existing)
      return isTopicPath(existing) && isProse(existing, byPath.get(existing)?.memory.content ?? '') ? existing : null;
    const segments = wanted.slice(1).replace(/\.md$/i, '').split('/');
    const isPlain =
      segments.length <= 3 && segments.every((segment) => /^[\p{L}\p{N}][\p{L}\p{M}\p{N} _-]{0,60}$/u.test(segment));
    const path = `/${segments.join('/').toLowerCase().replaceAll(' ', '-')}.md`;
    const isFree = !INSTRUCTION_FILES.test(stemOf(path)) && !ancestorsOf(path).some((folder) => byPath.has(folder));
    return isPlain && isFree && isTopicPath(path) && !pathFault(path) ? (spelling.get(path) ?? path) : null;
  };

  const grant: Placer['grant'] = ({ path: wish, heading }, notes, allows) => {
    const path = resolve(wish);
    if (!path) return null;
    const file = byPath.get(path);
    if (!file && namesIn(path).some((name) => givesOrder(name, notes) || !allows(name))) return null;
    const section = file?.outline.sections.find((known) => known === heading);
    return { path, heading: section ?? (heading && allows(heading) ? labelOf(heading, notes) : undefined) };
  };

  const place: Placer['place'] = (text, { path, heading, near, topic, kind = 'fact' }) => {
    const { type, topic: general } = DEFAULTS[kind];
    const named = (name: string): string | null => resolve(isPrefixed ? `${type}_${slugOf(name, '_')}` : slugOf(name));
    const chosen = path === undefined ? null : resolve(path);
    const beside = near && resolve(near.memory.path);
    const wanted =
      chosen ??
      beside ??
      (topicOf(topic, text) ? named(topic ?? '') : null) ??
      named(general) ??
      `/${general}-notes.md`;
    const words = namesIn(wanted).at(-1) ?? '';
    const result = at(wanted, text, words.charAt(0).toUpperCase() + words.slice(1), type);

    const sections = byPath.get(result.path)?.outline.sections ?? [];
    const asked = chosen ? heading : undefined;
    const neighbours = near?.memory.path === result.path ? near.headings.at(-1) : undefined;
    // Headings are scope, so a note must not fall under whichever section happens to be last.
    const section = asked ?? (sections.length > 0 ? (neighbours ?? 'Notes') : undefined);
    return section === undefined ? result : { ...result, heading: section };
  };
  return { grant, place, at };
}
