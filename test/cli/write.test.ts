import { chmodSync, linkSync, mkdirSync, readFileSync, renameSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { readFolder } from '../../src/cli/folder/read.js';
import { placeEdits, writeEdits } from '../../src/cli/folder/write.js';
import { scratchFolder, snapshot, writeFiles } from './scratch.js';

function crowdedFolder() {
  const parent = scratchFolder();
  const [root, outside] = [join(parent, 'memory'), join(parent, 'outside')];
  writeFiles(outside, { 'target.md': 'outside\n' });
  writeFiles(root, {
    'Notes.md': '- a note\n',
    'Topics/one.md': '- one\n',
    'latin1.md': Buffer.from('caf\xe9\n', 'latin1'),
    'utf16.md': Buffer.from('text\n', 'utf16le'),
    'huge.md': 'x'.repeat(102_401),
    'cafe\u0301.md': '- decomposed\n',
    '.git/config': '[core]\n',
  });
  symlinkSync(outside, join(root, 'linked'));
  symlinkSync(join(outside, 'target.md'), join(root, 'link.md'));
  symlinkSync(join(outside, 'missing.md'), join(root, 'dangling.md'));
  return { parent, root, outside };
}

async function plan(root: string, contents: Record<string, string | null>) {
  const folder = await readFolder(root);
  const edits = Object.entries(contents).map(([path, content]) => ({ path, content }));
  return { folder, ...(await placeEdits(folder, edits)) };
}

describe('reading a memory folder', () => {
  test('takes the text files, and says why it leaves each other one alone', async () => {
    const folder = await readFolder(crowdedFolder().root);
    expect([...folder.files.keys()]).toEqual(['/Notes.md', '/Topics/one.md', '/café.md']);
    expect(Object.fromEntries(folder.leftAlone)).toEqual({
      '/dangling.md': 'is a link',
      '/huge.md': 'is larger than 102400 bytes',
      '/latin1.md': 'is not UTF-8 text',
      '/link.md': 'is a link',
      '/linked': 'is a link',
      '/utf16.md': 'is not UTF-8 text',
    });
  });
});

describe('writing to a memory folder', () => {
  test.each([
    ['/../outside/target.md', '".."'],
    ['/Topics/../../escape.md', '".."'],
    ['relative.md', 'must start'],
    ['/..\\outside\\target.md', 'hidden'],
    ['/Topics\\..\\..\\escape.md', 'backslash'],
    ['/linked/new.md', 'linked is a link'],
    ['/link.md', 'is a link'],
    ['/dangling.md', 'is a link'],
    ['/notes.md', 'only in case from Notes.md'],
    ['/topics/two.md', 'only in case from Topics'],
    ['/CAFÉ.md', 'only in case'],
    ['/cafe\u0301.md', 'Normalization'],
    ['/latin1.md', 'not UTF-8'],
    ['/huge.md', 'larger'],
    ['/.git/hooks/pre-commit', 'hidden'],
    ['/Topics', 'not a plain file'],
    ['/Notes.md/below.md', 'not a plain folder'],
    [`/${'n'.repeat(256)}`, '255 bytes'],
  ])('refuses %s', async (path, reason) => {
    const { placed, obstacles } = await plan(crowdedFolder().root, { [path]: 'new\n' });
    expect(placed).toEqual([]);
    expect(obstacles).toEqual([{ path, reason: expect.stringContaining(reason) }]);
  });

  test('refuses the second of two new names that differ only in case', async () => {
    const { obstacles } = await plan(scratchFolder(), { '/new/A.md': 'one', '/new/a.md': 'two', '/NEW/b.md': 'three' });
    expect(obstacles.map(({ path }) => path)).toEqual(['/new/a.md', '/NEW/b.md']);
  });

  test('keeps a byte order mark, a mode and a decomposed name, and keeps new files as private', async () => {
    const root = scratchFolder();
    writeFiles(root, { 'cafe\u0301.md': '\uFEFFold\r\n' });
    chmodSync(join(root, 'cafe\u0301.md'), 0o440);
    const { folder, placed } = await plan(root, { '/café.md': 'new\r\n', '/more.md': 'more\n' });
    await writeEdits(folder, placed);
    expect(snapshot(root)).toEqual({
      'cafe\u0301.md': ['100440', '\xef\xbb\xbfnew\r\n'],
      'more.md': ['100640', 'more\n'],
    });
  });

  test('does not write through a hard link', async () => {
    const { root, outside } = crowdedFolder();
    linkSync(join(outside, 'target.md'), join(root, 'hard.md'));
    const { folder, placed } = await plan(root, { '/hard.md': 'new\n' });
    await writeEdits(folder, placed);
    expect(readFileSync(join(root, 'hard.md'), 'utf8')).toBe('new\n');
    expect(readFileSync(join(outside, 'target.md'), 'utf8')).toBe('outside\n');
  });

  test.each([
    ['a file is edited', (root) => writeFiles(root, { 'Topics/one.md': '- edited\n' })],
    ['a new file appears', (root) => writeFiles(root, { 'new.md': '- theirs\n' })],
    [
      'a folder becomes a link',
      (root, outside) => {
        renameSync(join(root, 'Topics'), join(outside, 'Topics'));
        symlinkSync(join(outside, 'Topics'), join(root, 'Topics'));
      },
    ],
  ])('changes nothing when %s at the last moment', async (_name, interfere) => {
    const { parent, root, outside } = crowdedFolder();
    const { folder, placed } = await plan(root, { '/Notes.md': 'a\n', '/new.md': 'b\n', '/Topics/one.md': 'c\n' });
    interfere(root, outside);
    const before = snapshot(parent);
    await expect(writeEdits(folder, placed)).rejects.toThrow('changed a moment ago');
    expect(snapshot(parent)).toEqual(before);
  });

  test('removes the folder that it emptied, and no other', async () => {
    const { root } = crowdedFolder();
    mkdirSync(join(root, 'empty'));
    const { folder, placed } = await plan(root, { '/Topics/one.md': null });
    await writeEdits(folder, placed);
    expect(statSync(join(root, 'Topics'), { throwIfNoEntry: false })).toBeUndefined();
    expect(statSync(join(root, 'empty')).isDirectory()).toBe(true);
  });
});
