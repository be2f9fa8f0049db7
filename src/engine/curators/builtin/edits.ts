import type { Edit, Group } from '../curator.js';
import { findClashes } from './clashes.js';
import { findDuplicates, mergesOf } from './duplicates.js';
import type { Reader } from './reading.js';

/** The merges, updates and conflicts that grammar alone shows. */
export function plainEdits({ statements }: Group, read: Reader): Edit[] {
  const sets = findDuplicates(statements, read);
  // A claim that repeats a settled note reopens the question of which of its rivals is the latest.
  const speaking = sets.flatMap((set) => set.filter(({ place }, at) => at === 0 || !place));
  const open = new Set(statements.filter(({ settled }) => !settled).map(({ id }) => id));
  return [...mergesOf(sets), ...findClashes(speaking, read)].filter(({ ids }) => ids.some((id) => open.has(id)));
}
