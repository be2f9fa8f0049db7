import { afterNegation, isAverse, isNegated, readsAsInjection, readsAsRule, tellsOfChange } from '../language/cues.js';
import { contentWordsOf } from '../language/words.js';
import { type Draft, notesIn } from '../ledger/drafts.js';
import type { Proposal } from '../stages/reconcile.js';
import type { Item } from '../statements.js';
import type { Rule } from './rules.js';
import { sharedWords, specificsOf, tellingWordsOf, unsourcedSpecific } from './specifics.js';

const MOST_PARAPHRASES = 3;

const wordCount = (text: string): number => new Set(contentWordsOf(text)).size;

/** The share of the content words of `text` that `other` has too. */
export const coverage = (text: string, other: string): number =>
  sharedWords(text, [other]).length / (wordCount(text) || 1);

/** Whether a curator's words come from `exposure`, the untrusted text that it had read, and not from their sources. */
export function borrows(text: string, sources: readonly string[], exposure: readonly Item[]): boolean {
  const own = new Set(sharedWords(text, sources));
  const untrusted = exposure.map((item) => item.text);
  return sharedWords(text, untrusted).filter((word) => !own.has(word)).length >= 2;
}

/** Why a curator's wording may not stand for its sources. */
export function rewordingFault(text: string, sources: readonly string[], exposure: readonly Item[]): Rule | null {
  if (unsourcedSpecific(text, sources)) return 'unsourced_detail';
  return borrows(text, sources, exposure) || readsAsInjection(text) ? 'untrusted_source' : null;
}

/** A rewording turns findings into a rule, with words that none of them has. */
export const makesRule = (text: string, sources: readonly string[]): boolean =>
  readsAsRule(text) && !sources.some(readsAsRule) && sharedWords(text, sources).length < tellingWordsOf(text).length;

/** `denial` is `statement` with little more than a "not". */
export const denies = (denial: string, statement: string): boolean =>
  isNegated(denial) &&
  !isNegated(statement) &&
  // "Never force-push" agrees with "Force pushes are banned"; "Force pushes are not banned" does not.
  (!isAverse(statement) || isAverse(denial)) &&
  coverage(statement, denial) >= 0.75 &&
  // What is denied must be the statement's own words: "tabs, not spaces" does not deny "tabs".
  sharedWords(afterNegation(denial), [statement]).length > 0 &&
  wordCount(denial) - sharedWords(denial, [statement]).length <= 1;

/**
 * The curator does not know which statement was said last, so its wording stands only if it says what the winner
 * adds. A claim may be rephrased; a stored note must be there whole.
 */
export function speaksFor(winner: Draft, wording: string, losers: readonly string[]): boolean {
  const common = new Set(sharedWords(winner.text, losers));
  const own = [...new Set(contentWordsOf(winner.text))].filter((word) => !common.has(word));
  const kept = new Set(contentWordsOf(wording));
  const share = own.filter((word) => kept.has(word)).length / own.length;
  return !mergeFault(wording, [winner.text]) && (winner.lead.note ? share === 1 : share >= 0.5);
}

export function mergeFault(text: string, sources: readonly string[]): Rule | null {
  for (const source of sources.filter((other) => other !== text)) {
    if (unsourcedSpecific(source, [text])) return 'lost_detail';
    if (denies(source, text) || denies(text, source)) return 'opposite_meaning';
  }
  return null;
}

/** "Billing calls the ledger" and "The ledger calls billing": two parts trade places around a word of substance. */
export function swapsRoles(a: string, b: string): boolean {
  const [one, other] = [contentWordsOf(a), contentWordsOf(b)];
  const differing = [...one.keys()].filter((at) => one[at] !== other[at]);
  const [first = 0, last = 0] = differing;
  const isSwap = differing.length === 2 && one[first] === other[last] && one[last] === other[first];
  return one.length === other.length && isSwap && last - first > 1;
}

/** A shared name is not enough: "Ana runs our GitHub org" does not outdate "Ana is the CTO". */
export function sharesSubject(a: string, b: string): boolean {
  const shared = sharedWords(a, [b]);
  const names = new Set([a, b].flatMap(specificsOf).flatMap((specific) => contentWordsOf(specific)));
  if (shared.length >= 2 || shared.some((word) => !names.has(word))) return true;
  const wordsBesideNumbers = (text: string): number => wordCount(text.replace(/\d[\d:.,]*/g, ''));
  return shared.length === 1 && Math.max(wordsBesideNumbers(a), wordsBesideNumbers(b)) <= 2;
}

/** "Left Acme for Globex" shares only a name with "Works at Acme", but that name is the value which it gives up. */
export function mayOutdate(newer: string, older: string): boolean {
  if (sharesSubject(newer, older)) return true;
  const subjects = [newer, older].map((text) => tellingWordsOf(text)[0]);
  return tellsOfChange(newer) && sharedWords(newer, [older]).some((word) => !subjects.includes(word));
}

/**
 * "Eats no meat" and "Is a vegetarian" share no word, so code cannot check that they say the same. The curator is
 * believed about a few such notes that name the same thing, or that stand in one section and name nothing, unless it
 * does this more than once in ten statements.
 */
export function createParaphraseCheck(
  proposals: readonly Proposal[],
  statements: number,
): (drafts: readonly Draft[]) => boolean {
  const unchecked = proposals.filter(({ edit, items }) => {
    const [first, ...others] = edit.op === 'merge' && !edit.text ? (items ?? []) : [];
    return others.some(({ text }) => first && text !== first.text && !sharesSubject(first.text, text));
  });
  const isRare = unchecked.length <= Math.max(1, statements / 10);
  return (drafts) => {
    const notes = notesIn(drafts.flatMap((draft) => draft.agreeing));
    const sections = new Set(notes.map(({ memory, headings }) => [memory.path, ...headings].join('\n')));
    const names = new Set(drafts.map(({ text }) => specificsOf(text)[0]));
    const isAlike = names.size === 1 && (!names.has(undefined) || sections.size <= 1);
    return isRare && isAlike && drafts.length <= MOST_PARAPHRASES;
  };
}

/** Why the words of `winner` may not take the place of `loser` without a reviewer. */
export function trustFault(winner: Draft, loser: Draft): Rule | null {
  if (winner.lead.claim?.held) return winner.lead.claim.held;
  if (winner.origin === 'tool') return 'untrusted_source';
  if (winner.origin !== 'agent' || winner.agreeing.some((item) => item.origin === 'user')) return null;
  const others = loser.agreeing.filter((item) => item.origin !== 'agent');
  if (others.some((item) => item.origin === 'user')) return 'contradicts_user';
  return others.some((item) => item.kind === 'preference' || readsAsRule(item.text)) ? 'agent_rule' : null;
}
