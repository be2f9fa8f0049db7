import type { Statement } from '../curator.js';
import { WORDS } from './lexicon.js';

type Place = NonNullable<Statement['place']>;

const sectionOf = ({ title, headings }: Place): string =>
  headings
    .filter((heading, depth) => depth > 0 || heading !== title)
    .join('\n')
    .toLowerCase();
const folderOf = ({ path }: Place): string => path.slice(0, path.lastIndexOf('/'));
const environmentOf = ({ path }: Place): string =>
  path
    .toLowerCase()
    .split(/[/._ -]/)
    .filter((word) => WORDS.environments.has(word))
    .join();
const differ = (one: string | null, other: string | null): boolean => Boolean(one && other && one !== other);

/** Equal for the notes of one section. Claims have none. */
export const scopeKey = ({ place }: Statement): string => (place ? `${place.path}\n${sectionOf(place)}` : '');

/** Whether like words in two statements are one fact. A claim is about any place. */
export function shareScope({ place: one }: Statement, { place: other }: Statement): boolean {
  if (!one || !other) return true;
  if (one.path === other.path) return sectionOf(one) === sectionOf(other);
  return ![sectionOf, folderOf, environmentOf].some((partOf) => differ(partOf(one), partOf(other)));
}

/** Whether different values in two statements are rivals. Files with different titles may each have their own. */
export function shareSubject(one: Statement, other: Statement): boolean {
  if (!one.place || !other.place) return true;
  if (!shareScope(one, other) || sectionOf(one.place) !== sectionOf(other.place)) return false;
  return !differ(one.place.title?.toLowerCase() ?? null, other.place.title?.toLowerCase() ?? null);
}

/**
 * Parts items into sets whose members all belong together. Where the notes do not, only those of one section do, and
 * the claims stand apart, since nothing says which section they mean.
 */
export function partition<T extends { statement: Statement }>(
  items: T[],
  together: (one: T, other: T) => boolean,
): T[][] {
  const sections = [...bucketed(items, (item) => [scopeKey(item.statement)]).values()];
  const heads = sections.map((section) => section[0] as T);
  const agree = heads.every((one, at) => heads.every((other, index) => index >= at || together(one, other)));
  return agree ? [items] : sections;
}

export function bucketed<T>(items: Iterable<T>, keysOf: (item: T) => Iterable<string>): Map<string, T[]> {
  const buckets = new Map<string, T[]>();
  for (const item of items) {
    for (const key of new Set(keysOf(item))) {
      const bucket = buckets.get(key);
      if (bucket) bucket.push(item);
      else buckets.set(key, [item]);
    }
  }
  return buckets;
}
