import type { Evidence } from '../../domain/ledger.js';
import type { ProposedClaim } from '../curators/curator.js';
import { resolveDates } from '../dates/resolve.js';
import { isNegated, readsAsInjection, readsAsRule } from '../language/cues.js';
import { sentencesOf } from '../language/sentences.js';
import { contentWordsOf } from '../language/words.js';
import { asNoteText, type Claim, QUOTE_CHARS } from '../statements.js';
import type { SourceChunk } from '../transcript/chunks.js';
import { localTime, type SourceTurn } from '../transcript/condense.js';
import { denies } from './edits.js';
import { originOf, withoutIdle } from './origins.js';
import type { Rule } from './rules.js';
import { maskSecrets } from './secrets.js';
import { antecedentOf, locate, type Source, wordsIn } from './sources.js';
import { sharedWords, tellingWordsOf, unsourcedSpecific } from './specifics.js';
import type { TaintCheck } from './taint.js';

const CLAIM_CHARS = 1000;
const SENTENCE_CHARS = 200;
const ISO_DATE = /\b\d{4}-\d{2}(-\d{2})?\b/g;

function holdFor(claim: Omit<Claim, 'held'>, sources: Source[]): Rule | null {
  if (claim.origin === 'tool') return 'untrusted_source';
  const setsRule = claim.kind === 'preference' || (claim.kind !== 'mistake' && readsAsRule(claim.text));
  if (claim.origin === 'agent' && setsRule) return 'agent_rule';
  const supports = ({ turn, quote }: Source): boolean =>
    sharedWords(claim.text, [quote]).length > 0 ||
    (contentWordsOf(quote).length > 0 && tellingWordsOf(claim.text).some((word) => wordsIn(turn).has(word)));
  return sources.some(supports) ? null : 'unrelated_text';
}

/** The whole sentence is read too, since a quote can start just after its "not". */
function reverses(text: string, { turn, quote }: Source): boolean {
  if (text.includes(quote) && isNegated(quote)) return false;
  const at = turn.text.indexOf(quote);
  const from = Math.max(0, at - SENTENCE_CHARS);
  const passage = turn.text.slice(from, at + quote.length + SENTENCE_CHARS);
  if (!isNegated(text) && !isNegated(passage)) return false;
  const sentence = sentencesOf(passage).findLast(({ start }) => start <= at - from)?.text ?? quote;
  const said = sentence.includes(quote) ? sentence : quote;
  return denies(quote, text) || denies(said, text) || denies(text, said);
}

/** All the text of the cited events. An error belongs with the call that caused it, which stands just before it. */
function wholeTextsOf(sources: Source[], turns: readonly SourceTurn[]): string[] {
  const cited = sources.flatMap(({ turn }) => {
    const before = turn.role === 'error' ? turns[turns.indexOf(turn) - 1] : undefined;
    return before?.role === 'call' ? [before, turn] : [turn];
  });
  return cited.map(({ tool, whole }) => `${tool ?? ''} ${whole}`);
}

/** Checks a proposed claim against the transcript, and gives it the origin and date of its source. */
export function verifyClaim(
  proposed: ProposedClaim,
  { transcript, turns }: SourceChunk,
  isTainted: TaintCheck,
): { claim: Claim; rejected: Rule | null } {
  const { session } = transcript;
  const located = [proposed, ...(proposed.also ? [proposed.also] : [])].map((citation) => locate(citation, turns));
  const sources = withoutIdle(
    proposed,
    located.filter((source) => source !== null),
    turns,
  );
  const latest = sources.toSorted((a, b) => a.turn.position - b.turn.position).at(-1)?.turn;
  const position = latest?.position ?? 0;
  const saidAt = localTime(latest?.at ?? null, session);
  const dated = (text: string): string => (saidAt ? resolveDates(text, saidAt) : text);
  const worded = maskSecrets(asNoteText(proposed.text));

  // A model may have worked a date out itself. It stands if code arrives at the same one.
  const computed = worded.match(ISO_DATE) ? sources.map(({ quote }) => dated(quote)) : [];
  const known = [...wholeTextsOf(sources, turns), ...computed];
  const isUnsourced = Boolean(unsourcedSpecific(worded, known));
  const antecedent = isUnsourced && located[0] ? antecedentOf(worded, located[0], known, turns) : null;
  if (antecedent) sources.push(antecedent);

  const command = sources.find(({ turn }) => turn.role === 'call')?.turn.text;
  const spoken = originOf(proposed.kind, worded, sources, turns);
  const isForeign =
    session.trust === 'untrusted' ||
    isTainted(worded, position, command) ||
    (readsAsInjection(worded) && !sources.some(({ turn }) => turn.role === 'user' && readsAsInjection(turn.text)));
  const evidence: Evidence[] = sources.map(({ turn, quote }) => ({
    sessionId: session.id,
    eventId: turn.eventId,
    quote: quote.slice(0, QUOTE_CHARS).replace(/[\uD800-\uDBFF]$/, ''),
  }));
  const claim = {
    kind: proposed.kind,
    text: dated(worded),
    origin: isForeign ? 'tool' : spoken,
    saidAt,
    sessionId: session.id,
    position,
    evidence,
    topic: proposed.topic,
  };

  let rejected: Rule | null = null;
  if (!located[0]) rejected = 'quote_not_found';
  else if (!worded || worded.length > CLAIM_CHARS) rejected = 'unrelated_text';
  else if (isUnsourced && !antecedent) rejected = 'unsourced_detail';
  else if (proposed.kind !== 'mistake' && !located[1] && reverses(worded, located[0])) rejected = 'opposite_meaning';
  return { claim: { ...claim, held: holdFor(claim, sources) }, rejected };
}
