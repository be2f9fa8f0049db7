import { contentWordsOf, wordsOf } from '../language/words.js';
import { addressesIn } from './addresses.js';

/** Words that a writer of notes supplies, and that name nothing. */
const GENERIC = new Set([
  'user',
  'users',
  'agent',
  'assistant',
  'usuário',
  'usuária',
  'agente',
  'why',
  'note',
  'fix',
  'ok',
]);

const NUMBER = /\d+(?:[.,:]\d+)*/g;
const TOKEN = /[\p{sc=Latin}\p{sc=Cyrillic}\p{sc=Greek}\d_~./@][\p{sc=Latin}\p{sc=Cyrillic}\p{sc=Greek}\d_~./@+#-]*/gu;

const plainNumber = (number: string): string => number.replace(/,(?=\d{3}(\D|$))/g, '').replace(/^0+(?=\d)/, '');

const isCode = (token: string): boolean => /\w_\w|^[~.]*\/\w|\w\/[\w.-]+\/|\w{2}\.[a-z]{2,5}$/.test(token);

function isName(word: string, before: string, after: string): boolean {
  if (!/\p{Lu}/u.test(word) || GENERIC.has(word.toLowerCase()) || contentWordsOf(word).length === 0) return false;
  if (/.\p{Lu}/u.test(word) || /[\p{L}\d,] $/u.test(before)) return true;
  // Any word has a capital at the start of a sentence. There, only what follows can show that it is a name.
  return /^(['’]s| (is|was|has|é) )/.test(after) && !/(s|ing|ed|ion|ment)$/.test(word);
}

/** The numbers, names, paths and addresses in a text: the parts that a rewording must neither invent nor lose. */
export function specificsOf(text: string): string[] {
  const found = [...addressesIn(text), ...(text.match(NUMBER) ?? []).map(plainNumber)];
  for (const { 0: raw, index } of text.matchAll(TOKEN)) {
    const token = raw.replace(/[./-]{1,5}$/, '');
    if (isCode(token)) found.push(token.toLowerCase());
    else {
      const [before, after] = [
        text.slice(Math.max(0, index - 2), index),
        text.slice(index + raw.length, index + raw.length + 6),
      ];
      const parts = token.split(/[-/]/).filter((part, at) => isName(part, at === 0 ? before : 'x ', after));
      found.push(...parts.map((part) => part.toLowerCase()));
    }
  }
  return [...new Set(found)];
}

/** The first specific of `text` that none of the sources has. */
export function unsourcedSpecific(text: string, sources: readonly string[]): string | undefined {
  const specifics = specificsOf(text);
  if (specifics.length === 0) return undefined;
  const source = sources.join('\n').toLowerCase();
  const numbers = new Set(
    (source.match(NUMBER) ?? []).flatMap((number) => [number, ...number.split(/[:,]/)]).map(plainNumber),
  );
  let words: Set<string> | undefined;
  const hasWords = (specific: string): boolean => {
    words ??= new Set(wordsOf(source));
    return wordsOf(specific).every((word) => words?.has(word));
  };
  return specifics.find((specific) => {
    // "five" in the source allows "5" in the text.
    if (/^[\d.,:]+$/.test(specific))
      return !numbers.has(specific) && !(/^\d+$/.test(specific) && !source.includes(specific) && hasWords(specific));
    return /^\p{L}+$/u.test(specific) ? !hasWords(specific) : !source.includes(specific);
  });
}

export const tellingWordsOf = (text: string): string[] =>
  [...new Set(contentWordsOf(text))].filter((word) => !GENERIC.has(word));

/** The content words of `text` that a source has too. */
export function sharedWords(text: string, sources: readonly string[]): string[] {
  const known = new Set(sources.flatMap((source) => contentWordsOf(source)));
  return tellingWordsOf(text).filter((word) => known.has(word));
}
