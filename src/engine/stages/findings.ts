import { clip, compareText } from '../../domain/text.js';
import { resolveDates } from '../dates/resolve.js';
import { verifyClaim } from '../guards/claims.js';
import { passesOnRule } from '../guards/origins.js';
import type { Rule } from '../guards/rules.js';
import { maskSecrets } from '../guards/secrets.js';
import { sharedWords, unsourcedSpecific } from '../guards/specifics.js';
import { createTaintCheck, type TaintCheck } from '../guards/taint.js';
import { readsAsInjection } from '../language/cues.js';
import { tokensOf } from '../language/words.js';
import { claimName, type Marks } from '../marks.js';
import type { Pace } from '../pace.js';
import { asNoteText, type Claim } from '../statements.js';
import { localTime, type SourceTurn, type Transcript } from '../transcript/condense.js';
import type { DigestedChunk } from './digest.js';

export interface Finding {
  claim: Claim;
  rejected: Rule | null;
}

/** What the digests found that no earlier dream has judged, from oldest to newest. */
export interface Findings {
  claims: Finding[];
  summaries: Finding[];
  /** The names of all that each session holds, judged before or not. */
  names: Map<string, string[]>;
}

const SUMMARY_CHARS = 300;

/** The turn that a summary cites. Searching for its words is far cheaper than stemming every turn. */
function closestTurn(summary: string, turns: readonly SourceTurn[]): SourceTurn | undefined {
  const words = tokensOf(summary).filter(({ stop }) => !stop);
  const scores = turns.slice(0, 40).map((turn) => {
    const lowered = turn.text.slice(0, 2000).toLowerCase();
    return words.filter(({ text, stem }) => lowered.includes(text) || lowered.includes(stem)).length;
  });
  return turns[scores.indexOf(Math.max(...scores))];
}

function verifySummary(transcript: Transcript, chunks: DigestedChunk[], isTainted: TaintCheck): Finding | null {
  const { session, turns } = transcript;
  const parts = chunks.map((chunk) => chunk.digest?.summary ?? '').filter(Boolean);
  const joined = [...new Set([parts[0], parts.at(-1)])].join(' ');
  const worded = maskSecrets(asNoteText(joined));
  const spoken = turns.filter((turn) => turn.role === 'user' || turn.role === 'agent' || turn.role === 'call');
  const source = closestTurn(worded, spoken);
  if (!worded || !source) return null;

  const saidAt = localTime(source.at, session);
  const isForeign =
    session.trust === 'untrusted' ||
    isTainted(worded, Infinity) ||
    readsAsInjection(worded) ||
    passesOnRule(worded, turns);
  const quote = clip(source.text, 200).replace(/…$/, '');
  const claim: Claim = {
    kind: 'fact',
    text: clip(saidAt ? resolveDates(worded, saidAt) : worded, SUMMARY_CHARS),
    origin: isForeign ? 'tool' : 'agent',
    saidAt,
    sessionId: session.id,
    position: -1,
    evidence: [{ sessionId: session.id, eventId: source.eventId, quote }],
    held: isForeign ? 'untrusted_source' : sharedWords(worded, [source.text]).length === 0 ? 'unrelated_text' : null,
  };
  const isQuoted = source.text.includes(worded.slice(0, -1));
  const isUnsourced =
    !isQuoted &&
    unsourcedSpecific(
      worded,
      turns.map((turn) => `${turn.tool ?? ''} ${turn.text}`),
    );
  return { claim, rejected: isUnsourced ? 'unsourced_detail' : null };
}

/** Undated claims come first. Ids break only the last ties, so equal sessions give equal stores. */
export const byTimeSaid = (a: Claim, b: Claim): number =>
  (Date.parse(a.saidAt ?? '') || 0) - (Date.parse(b.saidAt ?? '') || 0) ||
  a.position - b.position ||
  compareText(a.sessionId, b.sessionId);

/** Verifies what the digests propose, and leaves out what is settled. */
export async function collectFindings(chunks: readonly DigestedChunk[], marks: Marks, pace: Pace): Promise<Findings> {
  const findings: Findings = { claims: [], summaries: [], names: new Map() };
  const bySession = new Map<Transcript, DigestedChunk[]>();
  for (const chunk of chunks) bySession.set(chunk.transcript, [...(bySession.get(chunk.transcript) ?? []), chunk]);

  for (const [transcript, own] of bySession) {
    const isTainted = createTaintCheck(transcript);
    const seen = marks.settledIn(transcript.session.id);
    const keep = (finding: Finding | null, list: Finding[]): void => {
      if (!finding || seen.has(claimName(finding.claim))) return;
      seen.add(claimName(finding.claim));
      list.push(finding);
    };
    for (const chunk of own) {
      for (const proposed of chunk.digest?.claims ?? []) {
        await pace();
        keep(verifyClaim(proposed, chunk, isTainted), findings.claims);
      }
    }
    await pace();
    keep(verifySummary(transcript, own, isTainted), findings.summaries);
    findings.names.set(transcript.session.id, [...seen]);
  }
  for (const list of [findings.claims, findings.summaries]) list.sort((a, b) => byTimeSaid(a.claim, b.claim));
  return findings;
}
