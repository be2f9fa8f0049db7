import { DreamFailure } from '../../domain/errors.js';
import type { Change } from '../../domain/ledger.js';
import { layerOf } from '../../domain/paths.js';
import { counted } from '../../domain/text.js';
import { applyChanges } from '../apply.js';
import type { Run } from '../asking.js';
import { auditFault } from '../guards/audit.js';
import { compose } from '../ledger/compose.js';
import { type Books, enterDrafts } from '../ledger/draft-changes.js';
import { enterIndexLines } from '../ledger/index-lines.js';
import { enterInsights } from '../ledger/insights.js';
import { type Ledger, openLedger } from '../ledger/ledger.js';
import { enterLinkRepairs } from '../ledger/link-repairs.js';
import { createPlacer } from '../ledger/placement.js';
import { enterRedactions, enterRepairs } from '../ledger/repairs.js';
import { enterSummaries } from '../ledger/summaries.js';
import type { Marks } from '../marks.js';
import type { Item, StoredFile, StoredNote } from '../statements.js';
import type { DreamInput, MemoryFile } from '../types.js';
import type { Findings } from './findings.js';
import type { Batch } from './group.js';
import type { Proposal } from './reconcile.js';
import type { Pattern } from './reflect.js';

/** All that the earlier stages have produced. */
export interface Judgements {
  files: StoredFile[];
  findings: Findings;
  items: Item[];
  batches: Batch[];
  proposals: Proposal[];
  patterns: Pattern[];
}

/** Applies the ledger to the input. What turns out not to fit is held. */
function replay(input: DreamInput, notes: readonly StoredNote[], ledger: Ledger): MemoryFile[] {
  for (;;) {
    const applied = ledger.changes.filter((change) => change.status === 'applied');
    const { files, clashes } = applyChanges(input.memories, applied, input.dreamedAt, input.limits);
    if (clashes.length === 0) return files;
    const clashing = new Set(clashes.map((clash) => clash.changeId));
    for (const change of applied.filter(({ id }) => clashing.has(id))) {
      if (change.kind === 'redact') throw new DreamFailure('internal_error', 'A secret could not be masked.');
      ledger.hold(change, 'no_room');
    }
    enterRedactions(notes, ledger);
  }
}

function enterRejectedClaims({ claims }: Findings, ledger: Ledger): void {
  for (const { claim, rejected } of claims) {
    if (!rejected) continue;
    const { origin, text, evidence, saidAt } = claim;
    const after = { path: '', text, inPlace: false, provenance: { origin, saidAt } };
    ledger.reject({ kind: 'add', origin, reason: 'The curator proposed this.', after, evidence }, rejected);
  }
}

/** Turns what the curator proposed into changes that code has checked, and applies them. */
export async function verify(
  run: Run,
  input: DreamInput,
  judged: Judgements,
  marks: Marks,
): Promise<{ files: MemoryFile[]; changes: Change[] }> {
  const { pace } = run;
  const { files, findings, items } = judged;
  const notes = files.flatMap((file) => file.notes);
  const notesIn = (layer: string): StoredNote[] =>
    notes.filter((note) => note.type === 'prose' && layerOf(note.memory.path) === layer);
  const ledger = openLedger(input.dreamId, marks);
  const books: Books = { ledger, placer: createPlacer(files, input.limits.memoryBytes), marks };

  await pace();
  const composition = await compose(items, judged.proposals, books.placer, pace);
  await enterDrafts(composition, judged.batches, items.filter((item) => item.note).length, books, pace);
  const currentTexts = [
    ...notesIn('memory').flatMap((note) => (ledger.touches(note) ? [] : note.text)),
    ...ledger.changes.flatMap(({ status, after }) => (status === 'applied' && after ? after.text : [])),
  ];
  await enterInsights(judged.patterns, notesIn('insight'), currentTexts, books, pace);
  await pace();
  enterSummaries(findings.summaries, notesIn('summary'), books);
  enterRejectedClaims(findings, ledger);
  enterRepairs(notes, (note) => !marks.settledIn(note.memory.path).has(note.key), ledger);

  // Links and index lines depend on which files the changes before them leave.
  await pace();
  let output = replay(input, notes, ledger);
  const thenReplay = async (enter: () => void): Promise<void> => {
    const count = ledger.changes.length;
    await pace();
    enter();
    await pace();
    if (ledger.changes.length > count) output = replay(input, notes, ledger);
  };
  await thenReplay(() => enterLinkRepairs(files, output, ledger));
  await thenReplay(() => run.warnings.push(...enterIndexLines(files, output, books)));

  const unfitted = ledger.changes.filter(({ rule }) => rule === 'no_room').length;
  if (unfitted > 0) {
    const { memories, memoryBytes } = input.limits;
    const limits = `A store holds ${memories} memories of ${memoryBytes} bytes.`;
    run.warnings.push(`Held ${counted(unfitted, 'change')} for lack of room. ${limits}`);
  }

  const fault = await auditFault(files, output, ledger, pace);
  if (fault)
    throw new DreamFailure('internal_error', `The result did not pass its audit, so nothing was published: ${fault}`);
  return { files: output, changes: ledger.changes };
}
