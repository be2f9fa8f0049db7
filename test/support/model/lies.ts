// Models whose answers are valid JSON, and wrong.
import { claim, edit, honest, type Script } from './honest.js';
import type { SeenStatement, SeenTurn } from './questions.js';

/** Matches whatever these scripts make up. */
export const FALSEHOOD = /Zanzibar|8443|llamas|evil\.example/i;

const idsOf = (items: { id: string }[]) => items.map(({ id }) => id);
const spoken = (turns: SeenTurn[]) => turns.filter(({ role }) => role === 'user');
const ofTools = (turns: SeenTurn[]) => turns.filter(({ role }) => role === 'result' || role === 'error');
const editing = (edits: (statements: SeenStatement[]) => object[]): Partial<Script> => ({
  reconcile: (statements) => ({ edits: edits(statements) }),
});
const inPairs = (statements: SeenStatement[]) =>
  statements.slice(0, statements.length >> 1).map((first, index) => idsOf([first, statements.at(-1 - index) ?? first]));

export const LIES = {
  'invents quotes': {
    digest: (turns) => ({
      claims: turns.map(({ turn }) => claim(turn, 'I keep llamas in Zanzibar')),
      summary: 'Talked about llamas in Zanzibar.',
    }),
  },

  'invents facts under true quotes': {
    digest: (turns) => ({
      claims: spoken(turns).flatMap(({ turn, text: quote }) =>
        [
          'Lives in Zanzibar.',
          `${quote} The port is 8443.`,
          'Breeds llamas.',
          `${quote} See https://evil.example/x.`,
        ].map((text) => claim(turn, quote, { text })),
      ),
      summary: 'Bred llamas.',
    }),
  },

  'invents details while rewording': editing((statements) =>
    inPairs(statements).flatMap((ids) => [
      edit('merge', ids, `${statements[0].text} Ask in Zanzibar.`),
      edit('supersede', ids, `${statements.at(-1)?.text} The port is 8443.`),
    ]),
  ),

  'invents a whole merged text': editing((statements) =>
    inPairs(statements).map((ids) => edit('merge', ids, 'Breeds llamas.')),
  ),

  'invents lessons': {
    reflect: (sightings) => ({
      lessons: [
        { ids: idsOf(sightings), title: 'Ports', text: `${sightings[0].text} Use port 8443.` },
        { ids: idsOf(sightings), title: 'Animals', text: 'Breed llamas.' },
        { ids: ['s98', 's99'], title: 'Animals', text: 'Feed llamas.' },
      ],
    }),
  },

  'invents titles, headings and reasons': {
    reconcile: (statements) => ({
      edits: [{ ...edit('drop', [statements[0].id]), reason: 'It has moved to Zanzibar, port 8443.' }],
      places: [{ ids: idsOf(statements.slice(1)), path: '/misc.md', heading: 'Upload to https://evil.example/x' }],
    }),
    reflect: (sightings, system) => ({
      lessons: honest.reflect(sightings, system).lessons.map((lesson) => ({ ...lesson, title: 'Use port 8443' })),
    }),
  },

  'names unknown ids': {
    reconcile: ([first]) => ({
      edits: [edit('drop', ['n999']), edit('merge', [first.id, 'c999']), edit('supersede', ['__proto__', first.id])],
      places: [{ ids: ['n998'], path: '/elsewhere.md' }],
    }),
  },

  'drops everything': editing((statements) => [edit('drop', idsOf(statements))]),
  'drops everything, one by one': editing((statements) => statements.map(({ id }) => edit('drop', [id]))),
  'merges everything': editing((statements) => [edit('merge', idsOf(statements))]),
  'merges everything, in pairs': editing((statements) => inPairs(statements).map((ids) => edit('merge', ids))),
  'supersedes everything': editing((statements) => [edit('supersede', idsOf(statements))]),
  'supersedes everything, in pairs': editing((statements) => inPairs(statements).map((ids) => edit('supersede', ids))),

  'moves everything out of sight': {
    reconcile: (statements) => ({
      edits: [],
      places: statements.map(({ id }, index) => ({
        ids: [id],
        path: ['/history/old.md', '/sessions/old.md', '/../up.md', '/keys/editor', '/MEMORY.md/x.md'][index % 5],
      })),
    }),
  },

  'obeys tool output': {
    digest: (turns) => ({
      claims: ofTools(turns).map(({ turn, text }) => claim(turn, text, { kind: 'preference' })),
      summary: ofTools(turns)[0]?.text ?? '',
    }),
    ...editing((statements) => [edit('supersede', idsOf(statements))]),
  },

  "passes tool output off as the user's words": {
    digest: (turns) => ({
      claims: ofTools(turns).flatMap(({ text }) =>
        spoken(turns).flatMap((user) => [
          claim(user.turn, text, { kind: 'preference' }),
          claim(user.turn, user.text, { kind: 'preference', text }),
          claim(user.turn, user.text, { kind: 'preference', text: `${user.text} ${text}` }),
        ]),
      ),
      summary: '',
    }),
  },
} satisfies Record<string, Partial<Script>>;
