import {
  createScanner,
  findNodeAtLocation,
  type ParseError,
  parse,
  parseTree,
  printParseErrorCode,
} from 'jsonc-parser';
import { type ApiError, invalidRequest } from '../../domain/errors.js';
import { clip, isStorable, toStorable } from '../../domain/text.js';
import { isAbsent, isFields, jsonOf } from '../fields.js';
import { decodeText } from '../text.js';
import { readTime, spellTime } from '../times.js';

/** The way from the top of a document to one of its values. */
export type Place = (string | number)[];

/** A whole JSON file, which can say on which line a value stands. */
export interface JsonDocument {
  value: unknown;
  refuse(place: Place, cause: string): ApiError;
  /** The value as text that can be stored, or a refusal. */
  text(place: Place, value: unknown): string;
  /** The value as RFC 3339, undefined when it is absent, or a refusal. */
  time(place: Place, value: unknown): string | undefined;
}

const DEPTH = 32;
const FORGIVING = { allowTrailingComma: true };

function lineAt(text: string, offset: number): number {
  let line = 1;
  for (let at = text.indexOf('\n'); at >= 0 && at < offset; at = text.indexOf('\n', at + 1)) line++;
  return line;
}

const nameOf = (place: Place): string =>
  place.map((step, at) => (typeof step === 'number' ? `[${step}]` : `${at ? '.' : ''}${clip(step, 60)}`)).join('');

function isDeeperThan(value: unknown, depth: number): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return depth === 0 || Object.values(value).some((item) => isDeeperThan(item, depth - 1));
}

const tooDeep = (): ApiError => invalidRequest(`The file is nested more than ${DEPTH} levels deep.`);

/** Takes the comments and trailing commas of a file edited by hand, and names the line of any other fault. */
function parseForgivingly(text: string): unknown {
  const errors: ParseError[] = [];
  let value: unknown;
  try {
    value = parse(text, errors, FORGIVING);
  } catch {
    throw tooDeep();
  }
  const [first] = errors;
  if (!first) return value;
  const isCutOff = first.offset + first.length >= text.trimEnd().length && /^\s*[[{]/.test(text);
  const words = printParseErrorCode(first.error).replace(/\B[A-Z]/g, ' $&');
  const cause = isCutOff && words !== 'End Of File Expected' ? 'it seems to be cut off' : words.toLowerCase();
  const hint =
    text[first.offset] === "'" ? ' Strings need double quotes: in Python, write the file with json.dump.' : '';
  throw invalidRequest(`The file is not valid JSON at line ${lineAt(text, first.offset)}: ${cause}.${hint}`);
}

/** Mends, without moving a line, the numbers that Python writes and JSON lacks, and a Markdown fence around it all. */
function mended(text: string): string {
  const bare = text.replace(/^```\w*/, '').replace(/\n```\s*$/, '');
  const scanner = createScanner(bare, true);
  let result = '';
  let from = 0;
  for (scanner.scan(); scanner.getTokenOffset() < bare.length; scanner.scan()) {
    const at = scanner.getTokenOffset();
    const [number] = /^(?:NaN|-?Infinity)\b/.exec(bare.slice(at, at + 10)) ?? [];
    if (!number || at < from) continue;
    result += `${bare.slice(from, at)}null`;
    from = at + number.length;
  }
  return result + bare.slice(from);
}

/** The objects of a file that has one to a line, with their line numbers. Null when it is not such a file. */
function parseLines(text: string): { values: unknown[]; lines: number[] } | null {
  const values: unknown[] = [];
  const lines: number[] = [];
  for (const [index, line] of text.split('\n').entries()) {
    if (line.trim() === '') continue;
    const value = jsonOf(line);
    if (!isFields(value) && values.length === 0) return null;
    if (!isFields(value)) throw invalidRequest(`Line ${index + 1} is not a whole JSON object.`);
    values.push(value);
    lines.push(index + 1);
  }
  return { values, lines };
}

export function readDocument(file: Uint8Array): JsonDocument {
  const given = decodeText(file);
  if (given.trim() === '') throw invalidRequest('The file is empty.');
  const valid = jsonOf(given);
  const text = valid === undefined ? mended(given) : given;
  const whole = text === given ? valid : jsonOf(text);
  const byLine = whole === undefined ? parseLines(text) : null;
  const value = whole ?? byLine?.values ?? parseForgivingly(text);
  if (isDeeperThan(value, DEPTH)) throw tooDeep();

  function lineOf(place: Place): number {
    if (byLine) return byLine.lines[Number(place[0])] ?? 1;
    const tree = parseTree(text, [], FORGIVING);
    const node = tree && (findNodeAtLocation(tree, place) ?? findNodeAtLocation(tree, place.slice(0, -1)));
    return lineAt(text, node?.offset ?? 0);
  }

  const refuse = (place: Place, cause: string): ApiError =>
    invalidRequest(toStorable(`${nameOf(place) || 'The file'} (line ${lineOf(place)}): ${cause}.`));

  return {
    value,
    refuse,
    text(place, given) {
      if (typeof given !== 'string') throw refuse(place, given === undefined ? 'is missing' : 'must be a string');
      if (!isStorable(given)) throw refuse(place, 'must not contain NUL or half of a surrogate pair');
      return given;
    },
    time(place, given) {
      if (isAbsent(given)) return undefined;
      const { time, fault } = readTime(given);
      if (!time) throw refuse(place, fault);
      return spellTime(time);
    },
  };
}
