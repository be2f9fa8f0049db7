import type { Citation } from '../curators/curator.js';
import { sentencesOf } from '../language/sentences.js';
import { contentWordsOf } from '../language/words.js';
import type { SourceTurn } from '../transcript/condense.js';
import { findQuote } from './quotes.js';
import { unsourcedSpecific } from './specifics.js';

/** Words that code has found in a turn. */
export interface Source {
  turn: SourceTurn;
  quote: string;
}

const TURNS_BACK = 6;
const SENTENCES_A_TURN = 60;

const turnWords = new WeakMap<SourceTurn, Set<string>>();

/** Many claims are checked against one turn, which is stemmed once. */
export function wordsIn(turn: SourceTurn): Set<string> {
  const words = turnWords.get(turn) ?? new Set(contentWordsOf(turn.text));
  turnWords.set(turn, words);
  return words;
}

/** A model that miscounts turns has still quoted truly, so the other turns are searched too. */
export function locate({ turn: index, quote }: Citation, turns: readonly SourceTurn[]): Source | null {
  const cited = turns[index];
  for (const turn of cited ? [cited, ...turns] : turns) {
    const found = findQuote(turn.text, quote);
    if (found) return { turn, quote: found };
  }
  return null;
}

/**
 * A claim must stand alone, so "She is a vegan" becomes "Ines is a vegan". This finds the earlier sentence that has
 * what `known` lacks. A name may come from a few turns back, and a number only from the turn that is being answered.
 * A claim that swaps a detail of its quote for an earlier one has no antecedent.
 */
export function antecedentOf(
  text: string,
  { turn, quote }: Source,
  known: readonly string[],
  turns: readonly SourceTurn[],
): Source | null {
  if (unsourcedSpecific(quote, [text])) return null;
  const spoken = turns.slice(0, turns.indexOf(turn)).filter(({ role }) => role === 'user' || role === 'agent');
  const lacksNumber = Boolean(unsourcedSpecific(text.replace(/[^\d.,:]+/g, ' '), known));
  const reach = lacksNumber ? spoken.slice(-1).filter(({ role }) => role !== turn.role) : spoken.slice(-TURNS_BACK);
  // The user's own words come first, since an agent's would lower the claim's origin.
  const candidates = reach.reverse().sort((a, b) => Number(b.role === 'user') - Number(a.role === 'user'));
  for (const earlier of candidates) {
    if (unsourcedSpecific(text, [...known, earlier.text])) continue;
    const sentences = sentencesOf(earlier.text).slice(-SENTENCES_A_TURN);
    const naming = sentences.findLast((sentence) => !unsourcedSpecific(text, [...known, sentence.text]));
    if (naming) return { turn: earlier, quote: naming.text };
  }
  return null;
}
