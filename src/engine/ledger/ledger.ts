import type { After, Before, Change, ChangeKind, Condition, Evidence } from '../../domain/ledger.js';
import type { Origin } from '../../domain/provenance.js';
import { fingerprintOf } from '../../domain/text.js';
import { RULES, type Rule } from '../guards/rules.js';
import type { Marks } from '../marks.js';
import type { StoredNote } from '../statements.js';

export interface Entry {
  kind: ChangeKind;
  origin: Origin;
  reason: string;
  /** With an in-place `after`, the first is the one it replaces. */
  notes?: readonly StoredNote[];
  retired?: readonly StoredNote[];
  after?: After | null;
  evidence?: readonly Evidence[];
  when?: Condition;
}

/** The changes of one dream. What a reviewer has rejected before is not entered again, and gives null. */
export interface Ledger {
  changes: Change[];
  /** Applied, unless a rule holds it. */
  propose(entry: Entry, heldBy?: Rule | null): Change | null;
  reject(entry: Entry, rule: Rule): void;
  /** A conflict or a flag, which edits nothing. */
  note(entry: Entry): void;
  /** Takes an applied change back, to wait for a reviewer. */
  hold(change: Change, rule: Rule): void;
  /** Whether an applied change touches the note already. */
  touches(note: StoredNote): boolean;
}

const MAX_EVIDENCE = 6;

function beforeOf(note: StoredNote, retired: boolean): Before {
  const { path, memoryId, versionId, content } = note.memory;
  const start = Buffer.byteLength(content.slice(0, note.start));
  const end = start + Buffer.byteLength(content.slice(note.start, note.end));
  return { path, memoryId, versionId, noteKey: note.key, range: [start, end], text: note.text, retired };
}

/** Leaves out wording and placement where there is evidence, since a model may vary those from dream to dream. */
function signatureOf({ kind, notes = [], after, evidence = [] }: Entry): string {
  const quotes = evidence.map((source) => `${'eventId' in source ? source.eventId : ''} ${source.quote}`);
  const isPlacement = evidence.length === 0 || kind === 'move';
  return fingerprintOf(
    kind,
    notes.map((note) => note.text).sort(),
    quotes.sort(),
    isPlacement && [after?.path, after?.text],
  );
}

export function openLedger(dreamId: string, marks: Marks): Ledger {
  const changes: Change[] = [];
  const touched = new Map<StoredNote, Change>();
  const entered = new Set<string>();

  const enter = (entry: Entry, status: Change['status'], rule: Rule | null): Change | null => {
    const signature = signatureOf(entry);
    // No reviewer can ask for a secret to reach an output store.
    if (entry.kind !== 'redact' && marks.isRejected(signature)) return null;
    if (status !== 'applied') {
      const name = fingerprintOf(
        status,
        rule,
        signature,
        entry.after?.text,
        entry.notes?.map((note) => note.memory.path),
      );
      if (entered.has(name)) return null;
      entered.add(name);
    }
    const id = `chg_${fingerprintOf(dreamId, changes.length)}`;
    const { kind, origin, notes = [], retired = [], after = null, evidence = [], when = null } = entry;
    const change: Change = {
      id,
      kind,
      status,
      origin,
      reason: rule ? `${entry.reason} ${RULES[rule]}` : entry.reason,
      rule,
      before: notes.map((note) => beforeOf(note, retired.includes(note))),
      after: after && { ...after, provenance: { ...after.provenance, changeId: id } },
      evidence: evidence.slice(0, MAX_EVIDENCE),
      when,
      signature,
    };
    changes.push(change);
    if (status === 'applied') for (const note of notes) touched.set(note, change);
    return change;
  };

  return {
    changes,
    propose: (entry, heldBy = null) => enter(entry, heldBy ? 'held' : 'applied', heldBy),
    reject: (entry, rule) => void enter(entry, 'rejected', rule),
    note: (entry) => void enter(entry, 'noted', null),
    hold: (change, rule) =>
      void Object.assign(change, { status: 'held', rule, reason: `${change.reason} ${RULES[rule]}` }),
    touches: (note) => touched.get(note)?.status === 'applied',
  };
}
