import { compareText } from '../../domain/text.js';
import type { Filter } from './filters.js';
import { queryTermsOf } from './passages.js';
import type { IndexedNote, StoreIndex } from './store-index.js';

export interface Hit {
  note: IndexedNote;
  score: number;
}

/** The share of a hybrid score that comes from meaning rather than words. */
const MEANING_WEIGHT = 0.6;

export const bestFirst = (a: Hit, b: Hit): number =>
  b.score - a.score || compareText(a.note.memory.path, b.note.memory.path) || a.note.position - b.note.position;

/** The best `count` notes that pass the filter. `similar` is null in a full-text search. */
export function rank(
  index: StoreIndex,
  query: string,
  filter: Filter,
  similar: Map<IndexedNote, number> | null,
  count: number,
): Hit[] {
  const { slots, scoreOf } = index.words.match(queryTermsOf(query));
  for (const { slot } of similar?.keys() ?? []) if (scoreOf(slot) === 0) slots.push(slot);

  // A common word matches most of a store. Sorting only those that beat the worst so far keeps that cheap.
  let hits: Hit[] = [];
  let worst: Hit | undefined;
  for (const slot of slots) {
    const note = index.bySlot[slot];
    if (!note) continue;
    const words = scoreOf(slot);
    const score = similar ? (1 - MEANING_WEIGHT) * words + MEANING_WEIGHT * (similar.get(note) ?? 0) : words;
    if (worst && score < worst.score) continue;
    const hit = { note, score };
    if ((worst && bestFirst(hit, worst) > 0) || !filter(note.memory)) continue;
    if (hits.push(hit) < 2 * count) continue;
    hits = hits.sort(bestFirst).slice(0, count);
    worst = hits.at(-1);
  }
  return hits.sort(bestFirst).slice(0, count);
}
