import { diffArrays } from 'diff';

/** Lines `start` to `end` of one text, and what another text has in their place. */
interface Hunk {
  start: number;
  end: number;
  lines: string[];
}

/** Past this many differing lines, a comparison would hold up the server. */
const MAX_EDITS = 2000;

const linesOf = (text: string): string[] => text.match(/[^\n]*\n|[^\n]+/g) ?? [];
const bare = (line: string): string => line.replace(/\r?\n$/, '');
const isBlank = (line: string): boolean => line.trim() === '';

/** Only lines that both texts have are compared, which keeps thousands of added or removed lines cheap. */
function sharedIndexes(lines: string[], other: string[]): number[] {
  const known = new Set(other);
  return lines.flatMap((line, index) => (known.has(line) ? [index] : []));
}

/** For each line of `from`, its index in `to`, if it is still there. Line endings do not count. */
function align(fromLines: string[], toLines: string[]): (number | undefined)[] {
  const [from, to] = [fromLines.map(bare), toLines.map(bare)];
  const [left, right] = [sharedIndexes(from, to), sharedIndexes(to, from)];
  const comparator = (a: number, b: number): boolean => from[a] === to[b];
  const places: (number | undefined)[] = from.map(() => undefined);
  let [i, j] = [0, 0];
  for (const part of diffArrays(left, right, { comparator, maxEditLength: MAX_EDITS }) ?? []) {
    for (let step = 0; step < part.count; step++) {
      if (!part.added && !part.removed) places[left[i] as number] = right[j];
      if (!part.added) i++;
      if (!part.removed) j++;
    }
  }
  return places;
}

function hunksOf(places: (number | undefined)[], to: string[]): Hunk[] {
  const hunks: Hunk[] = [];
  let [start, next] = [0, 0];
  for (const [end, place] of [...places, to.length].entries()) {
    if (place === undefined) continue;
    if (end > start || place > next) hunks.push({ start, end, lines: to.slice(next, place) });
    [start, next] = [end + 1, place + 1];
  }
  return hunks;
}

/**
 * Takes the edit that made `after` out of `before` back from `current`, which has been edited since. Unlike diff3, it
 * lets the two edits touch neighbouring lines. Null when a line that the edit wrote has been rewritten, or when a line
 * that it replaced has nowhere to go back to.
 */
export function undoLines(before: string, after: string, current: string): string | null {
  if (current === after) return before;
  const [old, written, now] = [linesOf(before), linesOf(after), linesOf(current)];
  const places = align(written, now);
  const rewritten = new Set<number>();
  for (const { start, end, lines } of hunksOf(places, now)) {
    if (!lines.every(isBlank)) for (let index = start; index < end; index++) rewritten.add(index);
  }

  const removed = new Set<number>();
  const restored = new Map<number, string[]>();
  for (const { start, end, lines } of hunksOf(align(written, old), old)) {
    const standing = places.slice(start, end);
    const wrote = written.slice(start, end);
    // Somebody has already put this part back by hand.
    if (isUndone(lines, wrote, now)) continue;
    const lost = wrote.flatMap((line, offset) => (standing[offset] === undefined && !isBlank(line) ? [offset] : []));
    if (lost.some((offset) => rewritten.has(start + offset) || !lines.every(isBlank))) return null;
    for (const place of standing) if (place !== undefined) removed.add(place);
    const at = standing.find((place) => place !== undefined) ?? placeBetween(places, start, end, now.length);
    restored.set(at, [...(restored.get(at) ?? []), ...lines]);
  }

  const result = [...now, ''].flatMap((line, index) => [
    ...(restored.get(index) ?? []),
    ...(line === '' || removed.has(index) ? [] : [line]),
  ]);
  return joinLines(result, current, bare(result.at(-1) ?? '') === bare(old.at(-1) ?? '') ? before : current);
}

function isUndone(old: string[], wrote: string[], now: string[]): boolean {
  const stands = (line: string): boolean => now.some((other) => bare(other) === bare(line));
  const [oldText, newText] = [old.filter((line) => !isBlank(line)), wrote.filter((line) => !isBlank(line))];
  return oldText.length > 0 && newText.length > 0 && !newText.some(stands) && oldText.every(stands);
}

/** Where lines go back that left nothing in their place: after the line above them, else before the one below. */
function placeBetween(places: (number | undefined)[], start: number, end: number, length: number): number {
  const above = start === 0 ? -1 : places[start - 1];
  return above === undefined ? (places.slice(end).find((place) => place !== undefined) ?? length) : above + 1;
}

/** A last line without an ending may have moved up, and another may have become the last. */
function joinLines(lines: string[], current: string, endingLike: string): string {
  const ending = current.includes('\r\n') ? '\r\n' : '\n';
  const text = lines.map((line) => (line.endsWith('\n') ? line : line + ending)).join('');
  return endingLike === '' || endingLike.endsWith('\n') ? text : bare(text);
}
