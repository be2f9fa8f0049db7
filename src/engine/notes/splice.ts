import { type Note, splitLines } from './parse.js';

export interface Addition {
  text: string;
  heading?: string | undefined;
}

export interface Splice {
  /** New text for a note, or null to remove it. */
  rewrites: Map<Note, string | null>;
  additions: Addition[];
}

const isBlank = (line: string | undefined): boolean => line !== undefined && line.trim() === '';

function rewrite(lines: string[], content: string, note: Note, text: string | null): void {
  const [first, after] = note.lines;
  const source = lines.slice(first, after).join('');
  const margin = note.start - content.lastIndexOf(source, note.start);
  lines.fill('', first, after);
  if (text !== null) lines[first] = source.slice(0, margin) + text + source.slice(margin + note.text.length);
  else if (source.startsWith('\uFEFF')) lines[first] = '\uFEFF';
}

/** A removed paragraph would leave the blank lines on both of its sides. */
function closeGaps(lines: string[], removed: Note[]): void {
  for (const { lines: span } of removed) {
    let above = span[0] - 1;
    while (lines[above] === '') above -= 1;
    const below = lines[span[1]];
    if (below && isBlank(below) && (above < 0 || isBlank(lines[above]))) lines[span[1]] = '';
    else if (below === undefined && isBlank(lines[above])) lines[above] = '';
  }
}

/** Edits the notes of one file. All other text keeps its bytes, and additions follow the file's bullets and line ends. */
export function splice(content: string, notes: Note[], { rewrites, additions }: Splice): string {
  const lines = splitLines(content);
  const eol = /\r\n|\n/.exec(content)?.[0] ?? '\n';
  const bullet = /^([-*+]) \S/m.exec(content)?.[1] ?? '-';
  for (const [note, text] of rewrites) rewrite(lines, content, note, text);
  const removed = notes.filter((note) => rewrites.get(note) === null);
  closeGaps(lines, removed);

  const sections = new Map<string | undefined, string>();
  for (const { text, heading } of additions) {
    const item = `${bullet} ${text.split(/\s*[\r\n]\s*/).join(`${eol}  `)}${eol}`;
    sections.set(heading, (sections.get(heading) ?? '') + item);
  }

  const kept = notes.filter((note) => rewrites.get(note) !== null);
  const ended = (text: string): string => (text === '' || /[\r\n]$/.test(text) ? text : text + eol);
  let tail = '';
  for (const [heading, items] of sections) {
    const last = kept.findLast((note) => heading === undefined || note.headings.at(-1) === heading);
    if (!last) {
      tail = heading === undefined ? items + tail : `${tail}${eol}## ${heading}${eol}${eol}${items}`;
      continue;
    }
    const continuesList = last.type !== 'opaque' && /^\s*[-*+] /.test(lines[last.lines[0]] ?? '');
    const at = lines.findLastIndex((line, index) => index < last.lines[1] && line !== '');
    const next = lines.find((line, index) => index > at && line !== '');
    lines[at] = ended(lines[at] ?? '') + (continuesList ? '' : eol) + items + (next && !isBlank(next) ? eol : '');
  }
  const body = lines.join('');
  if (tail === '') return body;
  return body.trim() === '' ? body + tail.trimStart() : ended(body) + tail;
}
