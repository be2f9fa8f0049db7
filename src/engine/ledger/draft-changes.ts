import type { After, ChangeKind } from '../../domain/ledger.js';
import type { Provenance } from '../../domain/provenance.js';
import { coverage } from '../guards/edits.js';
import { maskSecrets } from '../guards/secrets.js';
import { sharedWords } from '../guards/specifics.js';
import { wordsOf } from '../language/words.js';
import type { Marks } from '../marks.js';
import type { Pace } from '../pace.js';
import type { Batch } from '../stages/group.js';
import { asNoteText, evidenceOf, type Item, lowestOrigin, marked, type StoredNote } from '../statements.js';
import type { Composition } from './compose.js';
import { anchorOf, type Draft, membersOf, notesIn, witnessOf } from './drafts.js';
import type { Entry, Ledger } from './ledger.js';
import type { Placer } from './placement.js';

export interface Books {
  ledger: Ledger;
  placer: Placer;
  marks: Marks;
}

const SPEAKERS = { user: 'The user', agent: 'The agent', tool: 'An untrusted source', memory: 'A later note' };

const on = (item: Item): string => (item.saidAt ? ` on ${item.saidAt.slice(0, 10)}` : '');

function provenanceOf(draft: Draft): Provenance {
  const { notAfter } = draft.lead.note?.provenance ?? {};
  const { saidAt } = witnessOf(draft);
  const { sessionIds } = draft.lead.note?.provenance ?? {};
  return {
    origin: draft.origin,
    saidAt,
    kind: draft.lead.kind,
    ...(!saidAt && notAfter && { notAfter }),
    ...(sessionIds && { sessionIds }),
  };
}

function textOf({ lead, text, origin }: Draft): string {
  return lead.note && text === lead.text ? lead.note.dated : marked(text, origin);
}

/** For each claim, a stored note so close that the claim belongs beside it. */
function closestNotes(batches: readonly Batch[]): (item: Item) => StoredNote | undefined {
  const units = new Map(
    batches
      .flatMap((batch) => batch.units)
      .flatMap(([first, ...rest]) => (first?.claim ? [[first, rest] as const] : [])),
  );
  return (item) =>
    units
      .get(item)
      ?.slice(0, 4)
      .find(({ note, text }) => {
        // A memory that is one bare sentence, as Mem0's are, stays one.
        const isTopicFile = note && note.text !== note.memory.content.trim();
        return isTopicFile && sharedWords(item.text, [text]).length >= 2 && coverage(item.text, text) >= 0.4;
      })?.note;
}

function entryFor(draft: Draft, placer: Placer, near: StoredNote | undefined): Entry | null {
  const { lead, target, origin } = draft;
  const anchor = anchorOf(draft);
  const notes = [...new Set([...(anchor ? [anchor] : []), ...notesIn(membersOf(draft))])];
  const text = textOf(draft);
  const isElsewhere =
    target &&
    (target.path !== anchor?.memory.path || (target.heading ?? anchor.headings.at(-1)) !== anchor.headings.at(-1));
  if (notes.length === 1 && text === anchor?.dated && !isElsewhere) return null;

  const place =
    anchor && !isElsewhere
      ? { path: anchor.memory.path, inPlace: true }
      : placer.place(text, { ...target, near, topic: lead.claim?.topic, kind: lead.kind });
  const after: After = { ...place, text, provenance: provenanceOf(draft) };
  const words = wordsOf(draft.text).join(' ');
  const retired = notesIn([
    ...draft.outdated,
    ...draft.agreeing.filter((item) => wordsOf(item.text).join(' ') !== words),
  ]);
  const witness = witnessOf(draft);
  const [kind, reason]: [ChangeKind, string] =
    notesIn(draft.outdated).length > 0
      ? ['supersede', `${SPEAKERS[witness.origin]} gave a newer value${on(witness)}.`]
      : notes.length === 0
        ? ['add', `${SPEAKERS[origin]} said this${on(witness)}.`]
        : notes.length > 1 || text !== anchor?.dated
          ? ['merge', 'These statements say the same thing.']
          : ['move', `It belongs in ${after.path}.`];
  return { kind, origin, reason, notes, retired, after, evidence: draft.agreeing.flatMap(evidenceOf) };
}

function dropEntry(draft: Draft, reason: string): Entry {
  const notes = notesIn(draft.agreeing);
  return {
    kind: 'drop',
    origin: draft.origin,
    reason,
    notes,
    retired: notes,
    evidence: draft.agreeing.flatMap(evidenceOf),
  };
}

function enterRejections({ rejected, conflicts }: Composition, ledger: Ledger): void {
  for (const { proposal, rule } of rejected) {
    const { edit } = proposal;
    const items = proposal.items ?? [];
    const notes = notesIn(items);
    const origin = lowestOrigin(items.map((item) => item.origin));
    const text = 'text' in edit && edit.text ? maskSecrets(asNoteText(edit.text)) : undefined;
    const after = text
      ? { path: notes[0]?.memory.path ?? '', text, inPlace: true, provenance: { origin, saidAt: null } }
      : null;
    ledger.reject(
      {
        kind: edit.op,
        origin,
        reason: 'The curator proposed this.',
        notes,
        after,
        evidence: items.flatMap(evidenceOf),
      },
      rule,
    );
  }
  for (const { items, reason } of conflicts) {
    const origin = lowestOrigin(items.map((item) => item.origin));
    ledger.note({ kind: 'conflict', origin, reason, notes: notesIn(items), evidence: items.flatMap(evidenceOf) });
  }
}

/** Writes the outcome of reconciling into the ledger. */
export async function enterDrafts(
  composition: Composition,
  batches: readonly Batch[],
  noteCount: number,
  { ledger, placer, marks }: Books,
  pace: Pace,
): Promise<void> {
  const nearTo = closestNotes(batches);
  const dropped = notesIn(composition.drafts.filter((draft) => draft.drop).flatMap(membersOf)).length;
  const isWholesale = dropped > noteCount / 2 || (dropped > 5 && dropped > noteCount / 4);

  for (const draft of composition.drafts) {
    await pace();
    const hasNotes = notesIn(membersOf(draft)).length > 0;
    const rule = draft.lead.claim?.held ?? null;
    if (draft.drop && hasNotes) {
      const exposure = draft.drop.isExposed ? 'untrusted_source' : null;
      ledger.propose(dropEntry(draft, draft.drop.reason), isWholesale ? 'many_drops' : (rule ?? exposure));
      continue;
    }
    // A curator that drops wholesale is not believed about claims either.
    if (draft.drop && !isWholesale) continue;
    const entry = entryFor(draft, placer, nearTo(draft.lead));
    const witness = witnessOf(draft);
    if (entry) ledger.propose(entry, rule);
    else if (draft.lead.note && witness.claim && witness.saidAt) marks.confirm(draft.lead.note, witness.saidAt);
  }
  for (const { draft, rule } of composition.held) {
    const entry = entryFor(draft, placer, nearTo(draft.lead));
    if (entry) ledger.propose(entry, rule);
  }
  enterRejections(composition, ledger);
}
