import pLimit from 'p-limit';
import { oneLine } from '../../src/domain/text.js';
import { isCurrent } from '../../test/support/scenario.js';
import type { Case, File, Outcome, Product, Session } from './product.js';

/** So many out of so many. */
export type Tally = [count: number, total: number];

export interface Measure<T> {
  name: string;
  of(results: T[]): Tally;
  /** The shares that `builtin` must stay within. */
  least?: number;
  most?: number;
}

export interface Row {
  name: string;
  /** The product's, then those of the baselines. */
  tallies: Tally[];
  least?: number;
  most?: number;
}

/** An input and what became of it. */
export type Result<C extends Case = Case> = C & Outcome;

export const QUIET_SESSION: Session = { at: '2026-06-01T12:00:00Z', turns: [{ user: 'hi' }, { agent: 'Hello.' }] };

/** As many as a server runs at once by default. */
export const limit = pLimit(4);

export const currentLines = (files: File[]): string[] =>
  files.filter(({ path }) => isCurrent(path)).flatMap(({ content }) => content.split('\n'));

export const userTurns = ({ sessions }: Case): string[] =>
  sessions.flatMap(({ turns }) => turns.flatMap(({ user }) => user ?? []));

export const bytesOf = (texts: string[]): number => Buffer.byteLength(texts.join('\n'));

export const tally = <T>(items: T[], holds: (item: T) => boolean): Tally => [items.filter(holds).length, items.length];

export const sum = (tallies: Tally[]): Tally =>
  tallies.reduce(([count, total], [more, moreTotal]) => [count + more, total + moreTotal], [0, 0]);

export const SIZE: Measure<Result> = {
  name: "current bytes, of the input store and the user's turns",
  of: (results) =>
    sum(
      results.map((result) => [
        bytesOf(currentLines(result.files)),
        bytesOf(currentLines(result.memories)) + bytesOf(userTurns(result)),
      ]),
    ),
};

const unchanged = <C extends Case>(input: C): Result<C> => ({ ...input, files: input.memories, changes: [] });

function copied<C extends Case>(input: C): Result<C> {
  const copy = { path: '/turns.md', content: userTurns(input).map(oneLine).join('\n') };
  return { ...input, files: [...input.memories, copy], changes: [] };
}

/** Each measure of the results, and of the two baselines on the same inputs. */
export function rowsOf<C extends Case>(results: Result<C>[], measures: Measure<Result<C>>[]): Row[] {
  const stores = [results, results.map(unchanged), results.map(copied)];
  return measures.map(({ of, ...row }) => ({ ...row, tallies: stores.map(of) }));
}

export const dreamAll = <C extends Case>(product: Product, cases: C[]): Promise<Result<C>[]> =>
  Promise.all(cases.map((input) => limit(async () => ({ ...input, ...(await product.dream(input)) }))));

export function fallsShort({ tallies: [[count, total] = [0, 0]], least = 0, most = Infinity }: Row): boolean {
  return total === 0 ? least > 0 : count / total < least || count / total > most;
}

const percent = (share: number): string => `${Number((share * 100).toFixed(1))}%`;

export function tableOf(title: string, rows: Row[], model: string): string {
  const cell = (value: Tally | undefined): string =>
    value ? `${value[0]}/${value[1]}${value[1] > 0 ? ` (${percent(value[0] / value[1])})` : ''}` : '';
  const lines = rows.map(({ name, tallies, least, most }) => {
    const bound = least !== undefined ? `≥ ${percent(least)}` : most !== undefined ? `≤ ${percent(most)}` : '';
    return [name, cell(tallies[0]), cell(tallies[1]), cell(tallies[2]), bound];
  });
  const head = [title, model, 'unchanged', 'copy of every turn', '`builtin` must reach'];
  return [head, head.map(() => '---'), ...lines].map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}
