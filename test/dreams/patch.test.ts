import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { filePatch } from '../../src/services/dreams/patch.js';

type Pair = [before: string | null, after: string | null];

function expectGitToApply(pairs: Record<string, Pair>) {
  const folder = mkdtempSync(join(tmpdir(), 'reverie-patch-'));
  const entries = Object.entries(pairs);
  try {
    for (const [path, [before]] of entries) {
      mkdirSync(dirname(folder + path), { recursive: true });
      if (before !== null) writeFileSync(folder + path, before);
    }
    const side = (path: string, content: string | null) => (content === null ? null : { path, content });
    const input = entries.map(([path, [before, after]]) => filePatch(side(path, before), side(path, after))).join('');
    const env = { PATH: process.env.PATH, HOME: folder, GIT_CONFIG_NOSYSTEM: '1', GIT_CEILING_DIRECTORIES: tmpdir() };
    execFileSync('git', ['apply'], { cwd: folder, input, env, stdio: 'pipe' });
    const found = readdirSync(folder, { recursive: true, encoding: 'utf8' })
      .filter((name) => statSync(join(folder, name)).isFile())
      .map((name) => [`/${name}`, readFileSync(join(folder, name), 'utf8')]);
    const expected = entries.flatMap(([path, [, after]]) => (after === null ? [] : [[path, after]]));
    expect(Object.fromEntries(found)).toEqual(Object.fromEntries(expected));
  } finally {
    rmSync(folder, { recursive: true });
  }
}

test('git applies the diff of new, deleted and empty files, and of any line ending', () => {
  expectGitToApply({
    '/new.md': [null, 'one\n'],
    '/new-empty.md': [null, ''],
    '/deleted.md': ['one\ntwo', null],
    '/deleted-empty.md': ['', null],
    '/emptied.md': ['one\n', ''],
    '/filled.md': ['', 'one'],
    '/gains-newline.md': ['one', 'one\n'],
    '/loses-newline.md': ['one\ntwo\n', 'one\ntwo'],
    '/crlf.md': ['one\r\ntwo\r\n', 'one\r\nthree\r\nfour'],
    '/looks-like-a-diff.md': ['-- a/x\n++ b/x\n', '@@ -1 +1 @@\n\\ No newline\n'],
  });
});

test.each(['my notes.md', 'a b/c d.md', 'café/笔记 😀.md', 'say "hi".md', 'back\\slash.md', 'ends in space ', 'x b/y'])(
  'git applies the diff of a file named %s',
  (name) => {
    expectGitToApply({
      [`/1/${name}`]: ['one\n', 'two\n'],
      [`/2/${name}`]: [null, 'two\n'],
      [`/3/${name}`]: ['one\n', null],
      [`/4/${name}`]: [null, ''],
      [`/5/${name}`]: ['', null],
    });
  },
);

test('git applies the diff of a file in which thousands of lines differ', () => {
  const lines = (word: string) => Array.from({ length: 3000 }, (_, index) => `${word} ${index}`).join('\n');
  expectGitToApply({ '/long.md': [lines('old'), `${lines('new')}\n`] });
});

test('git applies the diff of any two texts', () => {
  const text = fc.option(
    fc.string({ unit: fc.constantFrom('a', 'b', '-', ' ', '\n', '\n', '\r\n', '\r'), maxLength: 30 }),
  );
  const pairs = fc.sample(fc.tuple(text, text), { seed: 4, numRuns: 300 });
  expectGitToApply(Object.fromEntries(pairs.map((pair, index) => [`/${index}.md`, pair])));
});
