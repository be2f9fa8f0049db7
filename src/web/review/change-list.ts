import type { Change } from '../api/types.js';
import { badge, h } from '../ui/dom.js';
import { counted, figure } from '../ui/format.js';
import { windowedList } from '../ui/windowed-list.js';
import { type Card, type CardContext, changeCard } from './change-card.js';
import type { Row } from './rows.js';

const CARD_HEIGHT = 170;
const HEADING_HEIGHT = 56;

export interface ChangeList {
  element: HTMLElement;
  setRows(rows: Row[]): void;
  /** Redraws the standing of the changes that are in the document. */
  refresh(): void;
  /** The change that has the keyboard's focus. */
  current(): { change: Change; element: HTMLElement } | undefined;
  /** Focuses the next or the previous change. */
  step(direction: 1 | -1): void;
  focusFold(): void;
}

export function changeList(context: CardContext, onFold: () => void): ChangeList {
  const cards = new WeakMap<Element, Card & { row: Row & { type: 'change' } }>();
  let rows: Row[] = [];

  function render(row: Row): HTMLElement {
    if (row.type === 'section') {
      return h('div', 'group', h('h2', {}, row.title), badge(figure(row.count), 'warn'), h('span', 'muted', row.hint));
    }
    if (row.type === 'file')
      return h('div', 'group', h('h2', 'path', row.path), h('span', 'muted', counted(row.count, 'change')));
    if (row.type === 'fold') {
      const label = `${counted(row.count, 'edit')} stopped by a guard`;
      const button = h(
        'button',
        { type: 'button', class: 'fold', 'aria-expanded': `${row.open}`, onclick: onFold },
        label,
      );
      return h('div', 'group', button, h('span', 'muted', 'These failed a check and cannot be written.'));
    }
    const card = changeCard(context, row.change, row.file);
    cards.set(card.element, { ...card, row });
    return h('div', 'change-slot', card.element);
  }

  const list = windowedList(render, (row) => (row.type === 'change' ? CARD_HEIGHT : HEADING_HEIGHT));
  const mounted = (): Element[] => [...list.element.querySelectorAll('.change')];
  const focused = (): ReturnType<typeof cards.get> =>
    cards.get(document.activeElement?.closest('.change') ?? list.element);

  function step(direction: 1 | -1): void {
    const from = focused();
    // With no change in focus, begin where the reviewer is looking.
    const onScreen = cards.get(mounted().find((card) => card.getBoundingClientRect().top >= 0) ?? list.element);
    let index = from ? rows.indexOf(from.row) + direction : onScreen ? rows.indexOf(onScreen.row) : 0;
    while (rows[index] && rows[index]?.type !== 'change') index += direction;
    const card = rows[index] && list.mount(index)?.querySelector<HTMLElement>('.change');
    card?.focus({ preventScroll: true });
    card?.scrollIntoView({ block: 'nearest' });
  }

  return {
    element: list.element,
    step,
    setRows(next) {
      rows = next;
      list.setRows(rows);
    },
    refresh() {
      for (const element of mounted()) cards.get(element)?.refresh();
    },
    current() {
      const card = focused();
      return card && { change: card.row.change, element: card.element };
    },
    focusFold() {
      list
        .mount(rows.findIndex((row) => row.type === 'fold'))
        ?.querySelector('button')
        ?.focus();
    },
  };
}
