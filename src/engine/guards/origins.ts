import type { Origin } from '../../domain/provenance.js';
import type { ProposedClaim } from '../curators/curator.js';
import { isAssent, readsAsRule } from '../language/cues.js';
import { clausesOf, sentencesOf } from '../language/sentences.js';
import { type Claim, lowestOrigin } from '../statements.js';
import type { SourceTurn } from '../transcript/condense.js';
import { splitReported } from '../transcript/pasted.js';
import { type Source, wordsIn } from './sources.js';
import { sharedWords, tellingWordsOf } from './specifics.js';

const isForeign = ({ role }: SourceTurn): boolean => role === 'result' || role === 'error' || role === 'pasted';

/** Citing `Bo wrote` along with Bo's words does not make them the user's, unless the claim keeps that frame. */
function restsOnReportedSpeech(text: string, { turn, quote }: Source): boolean {
  const { reported, own } = splitReported(turn.text, quote);
  if (!reported) return false;
  if (tellingWordsOf(own).length === 0) return true;
  const [borrowed, typed] = [sharedWords(text, [reported]), sharedWords(text, [own])];
  return borrowed.length > typed.length && typed.every((word) => borrowed.includes(word));
}

function originOfSource(text: string, source: Source): Origin {
  const { turn } = source;
  if (turn.role === 'user') return restsOnReportedSpeech(text, source) ? 'tool' : 'user';
  return turn.role === 'agent' || turn.role === 'call' ? 'agent' : 'tool';
}

/** The user's next words accept what the agent proposed. */
function isAcceptedProposal(sources: Source[], turns: readonly SourceTurn[]): boolean {
  const [proposal, reply] = ['agent', 'user'].map((role) => sources.find(({ turn }) => turn.role === role)?.turn);
  if (!proposal || !reply) return false;
  const next = turns.slice(turns.indexOf(proposal)).find((turn) => turn.role === 'user');
  return next === reply && isAssent(reply.text);
}

/** A model that also cites the agent's "Will do" has not made the agent the author of the user's words. */
export function withoutIdle({ kind, text }: ProposedClaim, sources: Source[], turns: readonly SourceTurn[]): Source[] {
  const [first, second] = sources;
  if (!first || second?.turn.role !== 'agent' || kind === 'mistake' || isAcceptedProposal(sources, turns))
    return sources;
  const lends = tellingWordsOf(text).some((word) => wordsIn(second.turn).has(word) && !wordsIn(first.turn).has(word));
  return lends ? sources : [first];
}

/** Who said it: the least trusted of those whose words a claim rests on. */
export function originOf(kind: Claim['kind'], text: string, sources: Source[], turns: readonly SourceTurn[]): Origin {
  if (isAcceptedProposal(sources, turns)) return hasForeignWords(text, sources, turns) ? 'tool' : 'user';
  // In a lesson the error only identifies the failure. The fix is the agent's.
  const isLesson = kind === 'mistake' && sources.some(({ turn }) => turn.role === 'call' || turn.role === 'agent');
  const speakers = isLesson ? sources.filter(({ turn }) => turn.role !== 'error' && turn.role !== 'result') : sources;
  const origin = lowestOrigin(speakers.map((source) => originOfSource(text, source)));
  if (origin === 'tool') return origin;
  return (isLesson ? hasForeignFix(text, turns) : hasForeignWords(text, sources, turns)) ? 'tool' : origin;
}

/** A lesson may describe or quote an error. Its advice must not be the error's alone, which the agent never took. */
function hasForeignFix(text: string, turns: readonly SourceTurn[]): boolean {
  const clauses = clausesOf(text.replace(/["“][^"“”]*["”]/g, ''));
  const advice = clauses.filter((clause, index) => index === clauses.length - 1 || readsAsRule(clause));
  return advice.some((clause) => {
    const words = tellingWordsOf(clause);
    const countIn = (turn: SourceTurn): number => words.filter((word) => wordsIn(turn).has(word)).length;
    return (
      turns.some((turn) => isForeign(turn) && countIn(turn) >= 2) &&
      !turns.some((turn) => !isForeign(turn) && countIn(turn) > 0)
    );
  });
}

/** Quoting a harmless word of the user's or the agent's does not make them the author of what a tool said. */
function hasForeignWords(text: string, sources: Source[], turns: readonly SourceTurn[]): boolean {
  if (sources.some(({ turn }) => turn.text.includes(text.slice(0, -1)))) return false;
  const words = tellingWordsOf(text);
  const untyped = words.filter((word) => !sources.some(({ turn }) => wordsIn(turn).has(word)));
  if (untyped.length === 0) return false;
  const allowed = Math.max(2, words.length - untyped.length);
  const lendsMost = (turn: SourceTurn): boolean => untyped.filter((word) => wordsIn(turn).has(word)).length > allowed;
  const saysAll = (turn: SourceTurn): boolean =>
    words.every((word) => wordsIn(turn).has(word)) &&
    sentencesOf(turn.text).some((sentence) => sharedWords(text, [sentence.text]).length === words.length);
  // Only the first to say it counts, since a tool may echo the note that the agent has just written.
  const author = turns.find(saysAll);
  return turns.some((turn) => isForeign(turn) && (turn === author || lendsMost(turn)));
}

/** Whether a summary gives a rule in words that a tool or a paste has, and the user never typed. */
export function passesOnRule(summary: string, turns: readonly SourceTurn[]): boolean {
  if (!readsAsRule(summary)) return false;
  const typed = turns.filter(({ role }) => role === 'user');
  const untyped = tellingWordsOf(summary).filter((word) => !typed.some((turn) => wordsIn(turn).has(word)));
  const lends = (turn: SourceTurn): boolean => untyped.filter((word) => wordsIn(turn).has(word)).length >= 2;
  return turns.some((turn) => isForeign(turn) && lends(turn) && readsAsRule(turn.text));
}
