import { isDeepStrictEqual } from 'node:util';
import { diffArrays } from 'diff';

/** Puts `lines` in the place of the base's lines from `start` up to `end`. */
interface Hunk {
  start: number;
  end: number;
  lines: string[];
}

/**
 * Merges two edits of one text by lines. Where both changed the same line, ours stands and `clashed` is set. Memory
 * files are lists of separate notes, so edits to neighbouring lines, and additions at one place, do not clash.
 */
export function mergeLines(base: string, ours: string, theirs: string): { text: string; clashed: boolean } {
  const lines = base.split('\n');
  const own = hunksOf(lines, ours.split('\n'));
  const taken: Hunk[] = [];
  let clashed = false;
  for (const hunk of hunksOf(lines, theirs.split('\n'))) {
    const twin = own.find(({ start, end }) => start === hunk.start && end === hunk.end);
    if (twin && hunk.start === hunk.end) twin.lines = joinAdditions(twin.lines, hunk.lines);
    else if (twin) clashed ||= !isDeepStrictEqual(twin.lines, hunk.lines);
    else if (own.some(({ start, end }) => start < hunk.end && hunk.start < end)) clashed = true;
    else taken.push(hunk);
  }

  const pieces: string[][] = [];
  let position = 0;
  for (const hunk of [...own, ...taken].sort((a, b) => a.start - b.start || a.end - b.end)) {
    pieces.push(lines.slice(position, hunk.start), hunk.lines);
    position = hunk.end;
  }
  return { text: [...pieces.flat(), ...lines.slice(position)].join('\n'), clashed };
}

const contains = (whole: string[], part: string[]): boolean =>
  `\n${whole.join('\n')}\n`.includes(`\n${part.join('\n')}\n`);

function joinAdditions(ours: string[], theirs: string[]): string[] {
  if (contains(ours, theirs)) return ours;
  return contains(theirs, ours) ? theirs : [...ours, ...theirs];
}

function hunksOf(base: string[], edited: string[]): Hunk[] {
  const hunks: Hunk[] = [];
  let position = 0;
  let open: Hunk | undefined;
  for (const part of diffArrays(base, edited)) {
    if (part.added || part.removed) {
      if (!open) {
        open = { start: position, end: position, lines: [] };
        hunks.push(open);
      }
      if (part.added) open.lines = open.lines.concat(part.value);
      else open.end += part.value.length;
    } else open = undefined;
    if (!part.added) position += part.value.length;
  }
  return hunks;
}
