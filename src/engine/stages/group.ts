import { layerOf } from '../../domain/paths.js';
import type { Embed } from '../../llm/types.js';
import type { Capacity } from '../curators/curator.js';
import { readsAsInjection } from '../language/cues.js';
import type { Marks } from '../marks.js';
import { type Neighbours, vectorNeighbours, wordNeighbours } from '../neighbours.js';
import type { Pace } from '../pace.js';
import { type Item, type StoredFile, type StoredNote, unmarked } from '../statements.js';
import { costOf } from '../transcript/chunks.js';
import type { Finding } from './findings.js';

/** Statements that the curator sees together: some to be judged, and their neighbours. */
export interface Batch<T = Item> {
  /** Each statement to be judged, followed by its neighbours. */
  units: T[][];
}

/** A store this small is shown whole, since statements can clash without sharing a word. */
const SMALL_STORE_TOKENS = 1500;

const isCurated = (note: StoredNote): boolean =>
  note.type === 'prose' && !note.flagged && !/[:：][*_]{0,2}$/.test(note.text.slice(-3));

/** The notes and claims that a curator may judge, notes first. */
export function itemsOf(files: readonly StoredFile[], findings: readonly Finding[], marks: Marks): Item[] {
  const notes = files.flatMap(({ memory, notes: own }) => {
    const layer = layerOf(memory.path);
    if (layer !== 'memory' && layer !== 'insight') return [];
    const settled = marks.settledIn(memory.path);
    return own.filter(isCurated).map((note): Item => {
      const { origin, kind, saidAt } = note.provenance;
      const confirmedAt = marks.confirmedAt(note);
      return {
        text: unmarked(note.dated),
        origin,
        kind,
        saidAt: confirmedAt ?? saidAt,
        settled: settled.has(note.key) || (layer === 'insight' && note.provenance.changeId !== undefined),
        note,
      };
    });
  });
  const claims = findings
    .filter(({ claim, rejected }) => !rejected && claim.kind !== 'mistake')
    .map(({ claim }): Item => {
      const { text, origin, kind, saidAt } = claim;
      return { text, origin, kind, saidAt, settled: false, claim };
    });
  return [...notes, ...claims];
}

/** Packs each unsettled statement with its neighbours, following the neighbours so that few are shown twice. */
export async function packBatches<T extends { text: string; settled: boolean }>(
  items: readonly T[],
  capacity: Capacity,
  findNeighbours: () => Promise<Neighbours>,
  pace: Pace,
): Promise<Batch<T>[]> {
  const open = items.flatMap((item, index) => (item.settled ? [] : index));
  if (open.length === 0) return [];
  const costs: number[] = [];
  const cost = (indices: readonly number[]): number =>
    indices.reduce((sum, index) => {
      costs[index] ??= costOf(items[index]?.text ?? '');
      return sum + costs[index];
    }, 0);
  const pick = (indices: readonly number[]): T[] => indices.flatMap((index) => items[index] ?? []);

  const neighbours = await findNeighbours();
  const batches: Batch<T>[] = [];
  let members = new Set<number>();
  let tokens = 0;
  const visited = new Set<number>();
  for (const first of open) {
    const queue = [first];
    for (const index of queue) {
      if (visited.has(index)) continue;
      await pace();
      visited.add(index);
      const unit = [index, ...neighbours(index, capacity.neighbours)];
      while (unit.length > 1 && cost(unit) > capacity.groupTokens) unit.pop();
      const fresh = unit.filter((member) => !members.has(member));
      const isFull =
        tokens + cost(fresh) > capacity.groupTokens || members.size + fresh.length > capacity.statementsPerGroup;
      if (batches.length === 0 || isFull) {
        batches.push({ units: [] });
        members = new Set();
        tokens = 0;
      }
      tokens += cost(unit.filter((member) => !members.has(member)));
      for (const member of unit) members.add(member);
      batches.at(-1)?.units.push(pick(unit));
      queue.push(...unit.filter((member) => !items[member]?.settled && !visited.has(member)));
    }
  }

  if (batches.length === 1 && items.length <= capacity.statementsPerGroup) {
    const rest = [...items.keys()].filter((index) => !members.has(index));
    const room = Math.min(SMALL_STORE_TOKENS, capacity.groupTokens - tokens);
    if (cost(rest) <= room) batches[0]?.units[0]?.push(...pick(rest));
  }
  return batches;
}

/** Puts what is new into batches for the curator. Settled notes come along only as neighbours. */
export async function group(
  items: readonly Item[],
  capacity: Capacity,
  embed: Embed | undefined,
  pace: Pace,
): Promise<Batch[]> {
  // An injection must not reach the curator, and a note that fills half a call is left as it is.
  const shown = items.filter(
    ({ text, claim }) =>
      !(claim?.held && readsAsInjection(text)) &&
      (text.length < capacity.groupTokens / 4 || costOf(text) < capacity.groupTokens / 2),
  );
  const texts = shown.map((item) => item.text);
  const findNeighbours = async (): Promise<Neighbours> => {
    const byWords = await wordNeighbours(texts, pace);
    if (!embed) return byWords;
    const byMeaning = await vectorNeighbours(await embed(texts), pace);
    return (index, count) => [...new Set([...byWords(index, count), ...byMeaning(index, Math.ceil(count / 2))])];
  };
  return packBatches(shown, capacity, findNeighbours, pace);
}
