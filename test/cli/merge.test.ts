import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { mergeLines } from '../../src/cli/folder/merge.js';

describe('merging two edits of a file', () => {
  test.each([
    ['edits to neighbouring lines', 'a\nb\n', 'A\nb\n', 'a\nB\n', 'A\nB\n'],
    ['additions at the same place', 'a\n', 'a\nours\n', 'a\ntheirs\n', 'a\nours\ntheirs\n'],
    ['an addition that the other side has too', 'a\n', 'a\nx\n', 'a\nx\ny\n', 'a\nx\ny\n'],
    ['the same edit on both sides', 'a\nb\nc\n', 'A\nb\nc\n', 'A\nb\nC\n', 'A\nb\nC\n'],
    ['an addition after a deleted line', 'a\nb\n', 'a\nb\nc\n', 'a\n', 'a\nc\n'],
    ['CRLF, and no last line break', 'a\r\nb\r\nc', 'A\r\nb\r\nc', 'a\r\nb\r\nC', 'A\r\nb\r\nC'],
  ])('takes %s', (_name, base, ours, theirs, text) => {
    expect(mergeLines(base, ours, theirs)).toEqual({ text, clashed: false });
  });

  test.each([
    ['two edits of one line', 'a\nours\nc\nd\n', 'a\ntheirs\nc\nD\n', 'a\nours\nc\nD\n'],
    ['an edit of a line that the other side deleted', 'a\nours\nc\nd\n', 'a\nc\nd\n', 'a\nours\nc\nd\n'],
    ['an addition among lines that the other side deleted', 'a\nb\nx\nc\nd\n', 'a\nd\n', 'a\nb\nx\nc\nd\n'],
  ])('reports %s, and keeps ours', (_name, ours, theirs, text) => {
    expect(mergeLines('a\nb\nc\nd\n', ours, theirs)).toEqual({ text, clashed: true });
  });

  test('loses no new line and revives no deleted one', () => {
    const edits = fc.array(fc.constantFrom('keep', 'keep', 'drop', 'edit', 'add'), { minLength: 8, maxLength: 8 });
    const base = Array.from({ length: 8 }, (_, number) => `line ${number}`);
    const edited = (steps: string[], side: string) =>
      base.flatMap((line, at) => ({ drop: [], edit: [side + at], add: [line, side + at] })[steps[at]] ?? [line]);
    const text = (lines: string[]) => [...lines, ''].join('\n');
    fc.assert(
      fc.property(edits, edits, (first, second) => {
        const [ours, theirs] = [edited(first, 'ours'), edited(second, 'theirs')];
        const merged = mergeLines(text(base), text(ours), text(theirs));
        const lines = merged.text.split('\n').filter(Boolean);
        expect(lines.filter((line) => line.startsWith('ours'))).toEqual(ours.filter((line) => line.startsWith('ours')));
        if (merged.clashed) return;
        const wanted = [...ours, ...theirs].filter((line) => !base.includes(line));
        const kept = base.filter((line) => ours.includes(line) && theirs.includes(line));
        expect(lines.toSorted()).toEqual([...wanted, ...kept].sort());
      }),
      { seed: 5, numRuns: 500 },
    );
  });
});
