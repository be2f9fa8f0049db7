import type { Edit, Statement } from '../curator.js';
import { WORDS } from './lexicon.js';
import type { Reader } from './reading.js';
import { bucketed, partition, shareScope, shareSubject } from './scope.js';
import { isIn, termsOf } from './terms.js';

interface Entry {
  statement: Statement;
  key: string;
}

/** "Lives in Porto", "Owner: Ana" and "It is slow" are about whatever their file is about. */
function leansOnItsFile(text: string): boolean {
  const terms = termsOf(text.slice(0, 80));
  const [first] = terms;
  const describes = isIn(WORDS.verbs, first) && first?.text.endsWith('s') && !isIn(WORDS.verbs, terms[1]);
  return describes || isIn(WORDS.pronouns, first) || terms.slice(1, 4).some((term) => term.text === ':');
}

function areOneFact({ statement: one }: Entry, { statement: other }: Entry): boolean {
  return leansOnItsFile(one.text) ? shareSubject(one, other) : shareScope(one, other);
}

/** A note before a claim, a settled one before a new one, and one that holds everywhere before one in a section. */
const rankOf = ({ place, settled }: Statement): number =>
  place ? Number(!settled) + 2 * Number(place.headings.length > Number(place.title !== null)) : 4;

/** Sets of statements that say the same, each led by the one whose words stay. Every statement is in one. */
export function findDuplicates(statements: Statement[], read: Reader): Statement[][] {
  const entries = statements.map(
    (statement): Entry => ({ statement, key: read(statement.text).key ?? `\n${statement.id}` }),
  );
  const sets = [...bucketed(entries, (entry) => [entry.key]).values()]
    .flatMap((same) => (same.length > 1 ? partition(same, areOneFact) : [same]))
    .map((same) => same.toSorted((a, b) => rankOf(a.statement) - rankOf(b.statement)));

  const textOf = (set: Entry[]): string => set[0]?.statement.text ?? '';
  const fullerOf = bucketed(sets, (set) => read(textOf(set)).implies);
  const namesakes = bucketed(sets, (set) => [set[0]?.key ?? '']);
  // Shortest first, so that a chain of ever fuller statements ends in the fullest.
  for (const set of sets.toSorted((a, b) => textOf(a).length - textOf(b).length)) {
    const [lead] = set;
    if (!lead || namesakes.get(lead.key)?.length !== 1) continue;
    const fuller = fullerOf.get(lead.key)?.find((other) => other !== set && other[0] && areOneFact(lead, other[0]));
    fuller?.push(...set.splice(0));
  }
  return sets.filter((set) => set.length > 0).map((set) => set.map((entry) => entry.statement));
}

export const mergesOf = (sets: Statement[][]): Edit[] =>
  sets.filter((set) => set.length > 1).map((set) => ({ op: 'merge', ids: set.map(({ id }) => id) }));
