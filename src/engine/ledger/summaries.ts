import type { Finding } from '../stages/findings.js';
import type { StoredNote } from '../statements.js';
import type { Books } from './draft-changes.js';
import type { Entry } from './ledger.js';

/** One line for each session, in the file of its month. A session that has grown gets its line rewritten. */
export function enterSummaries(
  summaries: readonly Finding[],
  stored: readonly StoredNote[],
  { ledger, placer }: Books,
): void {
  const texts = new Set(stored.map((note) => note.text));
  const bySession = new Map(stored.map((note) => [note.provenance.sessionIds?.[0], note]));
  for (const { claim, rejected } of summaries) {
    const { origin, saidAt, sessionId, evidence } = claim;
    const text = saidAt ? `${saidAt.slice(0, 10)}: ${claim.text}` : claim.text;
    if (texts.has(text)) continue;
    texts.add(text);
    const month = saidAt?.slice(0, 7);
    const note = bySession.get(sessionId);
    const place = note
      ? { path: note.memory.path, inPlace: true }
      : placer.at(`/sessions/${month ?? 'undated'}.md`, text, month ? `Sessions in ${month}` : 'Undated sessions');
    const notes = note ? [note] : [];
    const entry: Entry = {
      kind: 'summary',
      origin,
      reason: note ? 'The session was summarised anew.' : 'It records what the session was about.',
      notes,
      retired: notes,
      after: { ...place, text, provenance: { origin, saidAt, sessionIds: [sessionId] } },
      evidence,
    };
    if (rejected) ledger.reject(entry, rejected);
    else ledger.propose(entry, claim.held);
  }
}
