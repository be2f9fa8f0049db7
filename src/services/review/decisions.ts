import type { ChangeRow } from '../../db/changes.js';
import { invalidRequest } from '../../domain/errors.js';
import type { DreamPromote } from '../../domain/resources/dream.js';
import type { Review } from '../../domain/stored-change.js';

export interface Decisions {
  accept: Set<string>;
  reject: Set<string>;
}

function assertDecidable(ledger: ChangeRow[], { accept, reject }: Decisions): void {
  const statuses = new Map(ledger.map((change) => [change.id, change.status]));
  for (const [field, ids] of Object.entries({ accept, reject })) {
    const unknown = [...ids].find((id) => !statuses.has(id));
    if (unknown) throw invalidRequest(`${field}: ${unknown} is not a change of this dream.`);
  }
  for (const id of accept) {
    if (reject.has(id)) throw invalidRequest(`accept: ${id} is in reject too.`);
    const status = statuses.get(id);
    if (status === 'rejected') throw invalidRequest(`accept: ${id} failed verification, so it cannot be accepted.`);
    if (status === 'noted') throw invalidRequest(`accept: ${id} is only noted and edits nothing.`);
  }
}

/** The request's decisions, and for a dream that stands promoted, the earlier ones that it does not overturn. */
export function readDecisions(ledger: ChangeRow[], body: DreamPromote, isPromoted: boolean): Decisions {
  const decisions = { accept: new Set(body.accept), reject: new Set(body.reject) };
  assertDecidable(ledger, decisions);
  for (const { id, review } of isPromoted ? ledger : []) {
    if (!review || decisions.accept.has(id) || decisions.reject.has(id)) continue;
    (review.decision === 'accepted' ? decisions.accept : decisions.reject).add(id);
  }
  return decisions;
}

export function decisionOn({ id }: ChangeRow, { accept, reject }: Decisions): Review['decision'] | undefined {
  if (accept.has(id)) return 'accepted';
  return reject.has(id) ? 'rejected' : undefined;
}
