import { describe, expect, test } from 'vitest';
import { jsonText, paintFor, printable } from '../../src/cli/terminal.js';

const HOSTILE = 'a\u001b[2J\u001b]0;title\u0007\u009b31m\rb\u0008\u202e\u007f\u{E0041}';

describe('printing', () => {
  test('spells out what a terminal would obey, and keeps all other text', () => {
    expect(printable(HOSTILE)).toMatch(/^[ -~]+$/);
    expect(printable('café\t中文 👩‍💻\r\nnext')).toBe('café\t中文 👩‍💻\nnext');
  });

  test('JSON is printable and keeps its value', () => {
    const text = jsonText({ text: `${HOSTILE}\r\n` });
    expect(text).toMatch(/^[ -~\n]+$/);
    expect(JSON.parse(text)).toEqual({ text: `${HOSTILE}\r\n` });
  });

  test.each([
    [true, {}, true],
    [true, { NO_COLOR: '1' }, false],
    [true, { TERM: 'dumb' }, false],
    [false, {}, false],
    [false, { FORCE_COLOR: '1' }, true],
  ])('on a terminal: %s, with %o, colour: %s', (isTTY, env, coloured) => {
    expect(paintFor({ isTTY }, env)('red', 'text')).toBe(coloured ? '\u001b[31mtext\u001b[39m' : 'text');
  });
});
