import { layerOf } from '../../domain/paths.js';
import type { Origin } from '../../domain/provenance.js';
import type { Item, StoredNote } from '../statements.js';
import type { Target } from './placement.js';

/** What becomes of statements that edits have joined. Each draft gives at most one change, so none overlap. */
export interface Draft {
  /** The statement whose words stand. */
  lead: Item;
  text: string;
  origin: Origin;
  /** The lead, and the statements that say the same. */
  agreeing: Item[];
  outdated: Item[];
  target?: Target;
  /** Why it is dropped, and whether a reviewer must agree. */
  drop?: { reason: string; isExposed: boolean };
}

export const draftOf = (item: Item): Draft => ({
  lead: item,
  text: item.text,
  origin: item.origin,
  agreeing: [item],
  outdated: [],
});

export const notesIn = (items: readonly Item[]): StoredNote[] => items.flatMap((item) => item.note ?? []);

export const membersOf = (draft: Draft): Item[] => [...draft.agreeing, ...draft.outdated];

/** The note whose place the draft's text takes. An insight's file holds nothing but that insight. */
export function anchorOf(draft: Draft): StoredNote | undefined {
  const notes = notesIn(membersOf(draft)).filter((note) => layerOf(note.memory.path) === 'memory');
  return notes.find((note) => note.fixed) ?? draft.lead.note ?? notes[0];
}

/** A note with text under it can only be rewritten where it stands, and only one note can be. */
export function strandsText(draft: Draft): boolean {
  const anchor = anchorOf(draft);
  return notesIn(membersOf(draft)).some(
    (note) => note.fixed && (note !== anchor || (draft.lead.note ?? note) !== note),
  );
}

const timeOf = (item: Item): number => Date.parse(item.saidAt ?? '');

/** The statement that dates a draft. An agent that repeats what it was told does not make it any newer. */
export function witnessOf(draft: Draft): Item {
  const firsthand = draft.agreeing.filter((item) => item.note || item.origin === 'user');
  const dated = (firsthand.length > 0 ? firsthand : draft.agreeing).filter((item) => item.saidAt);
  return dated.reduce((latest, item) => (timeOf(item) >= timeOf(latest) ? item : latest), dated[0] ?? draft.lead);
}

/** Whether `a` is known to have been said after `b`. */
export function isLater(a: Draft, b: Draft): boolean {
  const [one, other] = [witnessOf(a), witnessOf(b)];
  if (one.claim && one.claim.sessionId === other.claim?.sessionId) return one.claim.position > other.claim.position;
  if (one.saidAt && other.saidAt) return timeOf(one) > timeOf(other);
  if (!other.note || other.saidAt) return false;
  // A file's modification time says nothing of its older lines, so it never outranks the user.
  if (one.claim && one.origin === 'user') return other.origin !== 'user' || one.saidAt !== null;
  return timeOf(one) > Date.parse(other.note.provenance.notAfter ?? '');
}
