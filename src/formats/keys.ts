import { LIMITS } from '../domain/limits.js';
import { fingerprintOf } from '../domain/text.js';

const FOLDER = '/keys/';
const EMPTY_KEY = '%';
const UNSAFE = /[%/\\\p{Cc}\p{Cf}\p{Cs}\u2028\u2029]|^\.(?=\.?$)/gu;
const ESCAPES = /%u([0-9A-F]{4})|(?:%[0-9A-F]{2})+/g;

function escapeCharacter(character: string): string {
  // A lone surrogate has no UTF-8 form.
  if (!character.isWellFormed()) return `%u${character.charCodeAt(0).toString(16).toUpperCase()}`;
  return Buffer.from(character).toString('hex').toUpperCase().replace(/../g, '%$&');
}

function escapeKey(key: string): string {
  const name = key.replace(UNSAFE, escapeCharacter) || EMPTY_KEY;
  // Paths are in NFC, but two keys that differ only in normalisation are still two keys.
  return name === name.normalize('NFC') ? name : name.replace(/\P{ASCII}/gu, escapeCharacter);
}

const fits = (name: string): boolean => Buffer.byteLength(FOLDER + name) <= LIMITS.pathBytes;

/** The memory that holds a key. Any string is a key, and no two keys share a path. */
export function keyPath(key: string): string {
  const name = escapeKey(key);
  return FOLDER + (fits(name) ? name : `${name.slice(0, 40).toWellFormed()}%-${fingerprintOf(key)}`);
}

/** What a memory's metadata must hold for `keyOf` to work: the key itself, where it is too long for a path. */
export const keyMetadata = (key: string): Record<string, string> =>
  fits(escapeKey(key)) ? {} : { key: escapeKey(key) };

/** The key of a memory under `/keys/`. */
export function keyOf(path: string, metadata: Record<string, string>): string {
  const name = (/%-[0-9a-f]{24}$/.test(path) && metadata.key) || path.slice(FOLDER.length);
  if (name === EMPTY_KEY) return '';
  return name.replace(ESCAPES, (bytes, unit?: string) =>
    unit ? String.fromCharCode(Number.parseInt(unit, 16)) : Buffer.from(bytes.replaceAll('%', ''), 'hex').toString(),
  );
}
