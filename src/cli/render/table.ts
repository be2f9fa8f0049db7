import { oneLine } from '../../domain/text.js';
import type { Outcome } from '../outcome.js';
import { type Paint, printable } from '../terminal.js';

/** A list, as JSON or as a table with these columns. */
export function listing<Item>(
  items: Item[],
  ifEmpty: string,
  columns: Record<string, (item: Item) => string>,
): Outcome {
  const rowOf = (item: Item): string[] => Object.values(columns).map((cell) => cell(item));
  return {
    json: { data: items },
    text: (paint) => (items.length > 0 ? renderTable(Object.keys(columns), items.map(rowOf), paint) : ifEmpty),
  };
}

function renderTable(heads: string[], rows: string[][], paint: Paint): string {
  const lines = [heads, ...rows].map((row) => row.map((cell) => printable(oneLine(cell))));
  const widths = heads.map((_, column) => lines.reduce((most, row) => Math.max(most, row[column]?.length ?? 0), 0));
  return lines
    .map((row) => row.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join('  '))
    .map((line, index) => paint(index === 0 ? 'dim' : null, line.trimEnd()))
    .join('\n');
}

/** To the minute, in this machine's time zone. */
export function localTime(time: string | null): string {
  if (!time) return '';
  const date = new Date(time);
  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 16).replace('T', ' ');
}
