import fc from 'fast-check';
import { expect, test } from 'vitest';
import { undoLines } from '../../src/services/review/undo-lines.js';

test.each([
  ['an edit of the line above', 'a\nb\nc\n', 'a\nB\nc\n', 'a2\nB\nc\n', 'a2\nb\nc\n'],
  ['an edit of the line below', 'a\nb\nc\n', 'a\nB\nc\n', 'a\nB\nc2\n', 'a\nb\nc2\n'],
  ['a line between two that the dream added', 'a\n', 'a\nx\ny\n', 'a\nx\nmine\ny\n', 'a\nmine\n'],
  ['an edit next to a line that the dream removed', 'a\nb\nc\n', 'a\nc\n', 'a2\nc\n', 'a2\nb\nc\n'],
  ['a line after an unfinished last line', 'a', 'a\nx', 'a\nx\nmine', 'a\nmine'],
  ['a line above an unfinished last line', 'a', 'a\nx\n', 'mine\na\nx\n', 'mine\na'],
  ['Windows line endings', 'a\r\nb', 'a\r\nB', 'a\r\nB\r\nmine\r\n', 'a\r\nb\r\nmine\r\n'],
  ['the removal of a line that the dream added', 'a\n', 'a\nx\ny\n', 'a\ny\n', 'a\n'],
  ['a part that was put back by hand', 'a\nb\nc\n', 'a\nB\nc\nx\n', 'a\nb\nc\nx\n', 'a\nb\nc\n'],
])('undoing keeps %s', (_name, before, after, current, expected) => {
  expect(undoLines(before, after, current)).toBe(expected);
});

test.each([
  ['rewritten a line that the dream changed', 'a\nb\n', 'a\nB\n', 'a\nB2\n'],
  ['rewritten a line that the dream added', 'a\n', 'a\nx\n', 'a\nx2\n'],
  ['removed a line that the dream changed', 'a\nb\n', 'a\nB\n', 'a\n'],
])('undoing is refused when somebody has %s', (_name, before, after, current) => {
  expect(undoLines(before, after, current)).toBeNull();
});

test("undoing keeps any edits of the lines that the dream left alone, and takes back all of the dream's", () => {
  const fate = fc.constantFrom('kept', 'dream edits', 'dream adds', 'dream drops', 'we edit', 'we add', 'we drop');
  const property = fc.property(fc.array(fate, { maxLength: 12 }), (fates) => {
    const text = (...done: string[]) =>
      fates
        .map((fate, index) => {
          if (!done.some((who) => fate.startsWith(who))) return `line ${index}\n`;
          return fate.includes('drop') ? '' : `${fate.includes('add') ? `line ${index}\n` : ''}${fate} ${index}\n`;
        })
        .join('');
    const undone = undoLines(text(), text('dream'), text('dream', 'we'))?.split('\n');
    const expected = text('we').split('\n');
    expect(undone?.toSorted()).toEqual(expected.toSorted());
    // Where a line of ours stands among lines that come back is open; the order of the old lines is not.
    const old = (lines?: string[]) => lines?.filter((line) => line.startsWith('line'));
    expect(old(undone)).toEqual(old(expected));
  });
  fc.assert(property, { seed: 4, numRuns: 2000 });
});
