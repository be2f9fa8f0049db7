import { describe, expect, it } from 'vitest';
import { dream } from '../support/engine.js';
import { connect } from '../support/model/connect.js';
import { FALSEHOOD, LIES } from '../support/model/lies.js';
import { ALL_NOTES, currentText, WORLD } from './world.js';

const dreamWith = async (script) => dream(WORLD, { curator: (await connect({ script })).curator });

describe.each(Object.entries(LIES))('a model that %s', (name, script) => {
  it('adds no falsehood, and costs no note', async () => {
    const { files, contents, changes } = await dreamWith(script);
    expect(
      files.flatMap(({ path, content }) => `${path}\n${content}`.split('\n')).filter((line) => FALSEHOOD.test(line)),
    ).toEqual([]);
    expect(contents['/keys/editor']).toBe('Helix');

    // One drop is within a curator's judgement, and can be read in /history/.
    const mayRetire = name === 'invents titles, headings and reasons' ? 1 : 0;
    const gone = ALL_NOTES.filter((note) => !currentText(files).includes(note));
    expect(gone.slice(mayRetire)).toEqual([]);
    for (const note of gone) expect(Object.values(contents).join('\n')).toContain(note);
    expect(changes.filter(({ status, origin }) => status === 'applied' && origin === 'tool')).toEqual([]);
  });
});

it.each([
  ['invents quotes', 'rejected', 'quote_not_found'],
  ['invents facts under true quotes', 'rejected', 'unsourced_detail'],
  ['invents lessons', 'rejected', 'unsourced_detail'],
  ['names unknown ids', 'rejected', 'unknown_id'],
  ['moves everything out of sight', 'rejected', 'bad_path'],
  ['drops everything', 'held', 'many_drops'],
  ['obeys tool output', 'held', 'untrusted_source'],
])('the ledger shows a model that %s: %s as %s', async (name, status, rule) => {
  const { changes } = await dreamWith(LIES[name]);
  expect(changes).toContainEqual(expect.objectContaining({ status, rule }));
});
