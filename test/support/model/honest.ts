// A deterministic stand-in for a good model. It understands nothing, but all it says is true to its prompt.
import { createHash } from 'node:crypto';
import type { SeenSighting, SeenStatement, SeenTurn } from './questions.js';

/** What a model answers to each kind of question. `system` holds the dream's instructions. */
export interface Script {
  /** Called once for each session of a packed question. */
  digest(turns: SeenTurn[], system: string): { claims: object[]; summary: string };
  reconcile(statements: SeenStatement[], system: string): { edits: object[]; places?: object[] };
  reflect(sightings: SeenSighting[], system: string): { lessons: object[] };
  /** Any other question, by the name of its schema. */
  other(name: string, prompt: string): unknown;
}

const CLAIMS_PER_SESSION = 10;
const TOPICS = ['home', 'work', 'travel', 'food', 'health', 'money', 'people', 'tools', 'plans', 'hobbies'];
const DIMENSIONS = 64;

const hashOf = (text: string) => createHash('md5').update(text).digest().readUInt32LE();
const wordsOf = (text: string) => text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
const longestWords = (text: string, count: number) =>
  [...new Set(wordsOf(text))]
    .sort((a, b) => b.length - a.length)
    .slice(0, count)
    .sort()
    .join(' ');

const sentencesOf = (text: string) =>
  text
    .split(/(?<=[.!?])\s+|(?<=[。！？])|\n/)
    .map((sentence) => sentence.replace(/^[\s*#>-]+|^\d+\.\s*/, '').trim())
    .filter((sentence) => sentence.length >= 15 && sentence.length <= 200 && !/[?？:]$/.test(sentence));

/** A claim in the shape of the model's answer. It repeats its quote unless `rest` gives a text. */
export const claim = (turn: number, quote: string, rest: object = {}) => ({
  turn,
  quote,
  text: quote,
  kind: /\b(prefer|always|never|love|like to)\b/i.test(quote) ? 'preference' : 'fact',
  topic: TOPICS[hashOf(longestWords(quote, 1)) % TOPICS.length],
  also: null,
  ...rest,
});

export const edit = (op: string, ids: string[], text: string | null = null) => ({ ids, reason: `a ${op}`, op, text });

function mistakesOf(turns: SeenTurn[]) {
  return turns.flatMap((error, index) => {
    const fix = turns.slice(index + 1).find(({ role }) => role === 'call');
    if (error.role !== 'error' || !fix || fix.text === turns[index - 1]?.text) return [];
    const command = fix.text.replace(/^\S+: /, '').split('\n')[0];
    const failure = error.text.split('\n')[0];
    const text = `After "${failure}", \`${command}\` worked.`;
    if (text.length > 240) return [];
    return claim(fix.turn, command, { kind: 'mistake', text, also: { turn: error.turn, quote: failure } });
  });
}

/** The sets of two or more items with one key. */
function alike<Item>(items: Item[], keyOf: (item: Item) => string | null): Item[][] {
  const sets = new Map<string, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (key) sets.set(key, [...(sets.get(key) ?? []), item]);
  }
  return [...sets.values()].filter((set) => set.length > 1);
}

const idsOf = (items: { id: string }[]) => items.map(({ id }) => id);

export const honest: Script = {
  digest(turns) {
    const said = (role: string) =>
      turns
        .filter((turn) => turn.role === role)
        .flatMap(({ turn, text }) => sentencesOf(text).map((sentence) => claim(turn, sentence)));
    const claims = [...mistakesOf(turns), ...said('user'), ...said('agent')].slice(0, CLAIMS_PER_SESSION);
    return { claims, summary: said('user')[0]?.quote ?? '' };
  },

  /** The same words merge. Words that differ only in the last one, after "is" or "in", supersede. */
  reconcile(statements) {
    const repeats = alike(statements, ({ text, section }) => `${section}|${wordsOf(text).join(' ')}`);
    const single = statements.filter((statement) => !repeats.flat().includes(statement));
    const rivals = alike(single, ({ text, section }) => {
      const subject = /^(.{5,} (?:is|in)) \S+$/.exec(text.toLowerCase())?.[1];
      return subject ? `${section}|${subject}` : null;
    });
    const hasNews = (set: SeenStatement[]) => set.some(({ isKept }) => !isKept);
    return {
      edits: [
        ...repeats.filter(hasNews).map((set) => edit('merge', idsOf(set))),
        ...rivals.filter(hasNews).map((set) => edit('supersede', idsOf(set))),
      ],
      places: [],
    };
  },

  reflect: (sightings) => ({
    lessons: alike(sightings, ({ text }) => longestWords(text, 3))
      .filter((set) => new Set(set.map(({ session }) => session)).size > 1)
      .map((set) => {
        const { text } = set.find(({ session }) => session !== null) ?? set[0];
        return { ids: idsOf(set), text, title: longestWords(text, 3) };
      }),
  }),

  other(name) {
    throw new Error(`The script has no answer to "${name}".`);
  },
};

/** A bag of words: texts that share words are close. */
export function vectorOf(text: string): number[] {
  const vector = Array.from({ length: DIMENSIONS }, (_, index) => (index === 0 ? 0.01 : 0));
  for (const word of wordsOf(text)) vector[hashOf(word) % DIMENSIONS] += 1;
  const length = Math.hypot(...vector);
  return vector.map((value) => value / length);
}
