import { type Child, fill, h } from './dom.js';
import { figure } from './format.js';

const SHOWN_CHARS = 1500;
const LONGEST_PATTERN = 2000;

/** Where a quote stands. The engine finds quotes regardless of case and spacing, and masks secrets in them. */
export function findQuote(text: string, quote: string): [number, number] | null {
  const wanted = quote.trim();
  if (wanted === '') return null;
  const exact = text.indexOf(wanted);
  if (exact >= 0) return [exact, exact + wanted.length];
  const pattern = wanted
    .slice(0, LONGEST_PATTERN)
    .split(/\s+/)
    .map((word) => word.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'))
    .join('\\s+');
  const match = new RegExp(pattern, 'i').exec(text);
  return match && [match.index, match.index + match[0].length];
}

/** Text with a range marked. A long text is cut to the part around it, and has a button for the rest. */
export function excerpt(text: string, range: [number, number] | null = null): HTMLElement {
  const [start, end] = range ?? [0, 0];
  const between = (from: number, to: number): Child => [
    from > 0 && '…',
    text.slice(from, start),
    range && h('mark', {}, text.slice(start, end)),
    text.slice(end, to),
    to < text.length && '…',
  ];
  const from = Math.max(0, start - SHOWN_CHARS);
  const to = Math.min(text.length, end + SHOWN_CHARS);
  const showAll = (): void => fill(element, between(0, text.length));
  const element = h(
    'div',
    'text',
    between(from, to),
    to - from < text.length &&
      h('button', { type: 'button', class: 'more', onclick: showAll }, `Show all ${figure(text.length)} characters`),
  );
  return element;
}
