import { layerOf } from '../../domain/paths.js';
import { clip, counted } from '../../domain/text.js';
import { estimateTokens } from '../../llm/tokens.js';
import { UnusableReply } from '../../llm/types.js';
import { cached, createAllowance, halves, inParallel, isBadBatch, type Run } from '../asking.js';
import type { Edit, Group } from '../curators/curator.js';
import { belongsInIndex } from '../notes/links.js';
import type { Item, StoredFile } from '../statements.js';
import type { Batch } from './group.js';

/** An edit with its ids resolved. */
export interface Proposal {
  edit: Edit;
  /** Null when it names an id that was not in its group. */
  items: Item[] | null;
  /** The untrusted claims that the curator had read when it proposed this. */
  exposure: Item[];
}

export interface Reconciled {
  proposals: Proposal[];
  /** What no usable answer covered. It is kept, and asked about again by the next dream. */
  unjudged: Set<Item>;
}

export type Presenter = (batch: Batch) => { group: Group; byId: Map<string, Item> };

const FILES_SUGGESTED = 40;

const describe = ({ memory, notes, outline }: StoredFile): Group['files'][number] => ({
  path: memory.path,
  hint: clip(outline.description ?? outline.title ?? '', 80),
  notes: notes.filter((note) => note.type === 'prose').length,
});

/** Turns batches into what the curator sees. */
export function createPresenter(items: readonly Item[], files: readonly StoredFile[], groupTokens: number): Presenter {
  const order = new Map(items.map((item, index) => [item, index]));
  const titles = new Map(files.map(({ memory, outline }) => [memory.path, outline.title]));
  const described = new Map(files.map((file) => [file.memory.path, describe(file)]));
  const joinable = files
    .filter(
      ({ memory, outline }) =>
        belongsInIndex(memory.path) && (outline.title !== null || files.length <= FILES_SUGGESTED),
    )
    .filter(({ memory }) => layerOf(memory.path) !== 'insight')
    .slice(0, FILES_SUGGESTED)
    .flatMap(({ memory }) => described.get(memory.path) ?? []);

  return (batch) => {
    const members = [...new Set(batch.units.flat())].sort((a, b) => (order.get(a) ?? 0) - (order.get(b) ?? 0));
    const counts = { n: 0, c: 0 };
    const byId = new Map(members.map((item) => [item.note ? `n${++counts.n}` : `c${++counts.c}`, item]));
    const statements = [...byId].map(([id, { text, origin, kind, settled, note }]) => {
      const path = note?.memory.path ?? '';
      const title = titles.get(path) ?? null;
      const place = note ? { path, title, headings: [...note.headings, ...note.parents] } : null;
      return { id, text, origin, ...(kind && { kind }), place, settled };
    });
    const own = new Set(members.flatMap(({ note }) => described.get(note?.memory.path ?? '') ?? []));
    const listed = [...own];
    let room = groupTokens / 8;
    for (const file of joinable.filter((other) => !own.has(other))) {
      room -= estimateTokens(file.path + file.hint) + 4;
      if (room >= 0) listed.push(file);
    }
    return { group: { statements, files: listed }, byId };
  };
}

/** Asks the curator how the statements of each batch relate. */
export async function reconcile(run: Run, batches: readonly Batch[], present: Presenter): Promise<Reconciled> {
  const total = batches.reduce((sum, batch) => sum + batch.units.length, 0);
  run.observer.stage('reconcile', batches.length, `Comparing ${counted(total, 'statement')} with their neighbours.`);
  const giveUp = createAllowance(run, total);
  const unjudged = new Set<Item>();

  const judge = async (batch: Batch, depth: number): Promise<Proposal[]> => {
    const { group, byId } = present(batch);
    try {
      const edits = await cached(run, 'reconcile', group, () => run.curator.reconcile(group));
      const exposure = run.curator.overhead
        ? [...byId.values()].filter((item) => item.origin === 'tool' && item.claim)
        : [];
      return edits.map((edit) => {
        const items = [...new Set(edit.ids)].map((id) => byId.get(id));
        return { edit, items: items.every((item) => item !== undefined) ? items : null, exposure };
      });
    } catch (error) {
      if (!isBadBatch(error)) throw error;
      if (batch.units.length > 1 && !(error instanceof UnusableReply && depth >= 2)) {
        const proposals: Proposal[] = [];
        for (const units of halves(batch.units)) proposals.push(...(await judge({ units }, depth + 1)));
        return proposals;
      }
      const items = batch.units.flatMap((unit) => unit[0] ?? []);
      const where = items[0]?.note?.memory.path ?? `session ${items[0]?.claim?.sessionId}`;
      giveUp(items.length, `comparing ${counted(items.length, 'statement')}, the first from ${where}`, error);
      for (const item of items) unjudged.add(item);
      return [];
    }
  };

  let done = 0;
  const proposals = await inParallel(run, batches, async (batch) => {
    const own = await judge(batch, 0);
    run.observer.progress(++done);
    return own;
  });
  return { proposals: proposals.flat(), unjudged };
}
