import type { Change } from '../api/types.js';
import { h } from '../ui/dom.js';
import { figure } from '../ui/format.js';
import { KINDS, kindAfterCount } from '../ui/labels.js';
import type { Filter } from './rows.js';

export interface FilterControls {
  /** What changed, in numbers. Each number filters the list. */
  counts: HTMLElement;
  search: HTMLInputElement;
}

export function filterControls(changes: readonly Change[], filter: Filter, onChange: () => void): FilterControls {
  const proposed = changes.filter((change) => change.status !== 'rejected');

  function tile(kind: string | null, count: number, label: string): HTMLElement {
    const onclick = (): void => {
      filter.kind = filter.kind === kind ? null : kind;
      for (const other of counts.querySelectorAll('button'))
        other.ariaPressed = `${other.value === (filter.kind ?? '')}`;
      onChange();
    };
    const attributes = { type: 'button', value: kind ?? '', 'aria-pressed': `${kind === filter.kind}`, onclick };
    return h('button', attributes, h('strong', {}, figure(count)), ' ', h('span', {}, label));
  }

  const counts = h(
    'div',
    { class: 'counts', role: 'group', 'aria-label': 'Changes by kind' },
    tile(null, proposed.length, 'in all'),
    Object.keys(KINDS).map((kind) => {
      const count = proposed.filter((change) => change.kind === kind).length;
      return count > 0 && tile(kind, count, kindAfterCount(kind, count));
    }),
  );
  const oninput = (): void => {
    filter.text = search.value;
    onChange();
  };
  const search = h('input', {
    type: 'search',
    placeholder: 'Filter by file or text',
    'aria-label': 'Filter changes',
    oninput,
  });
  return { counts, search };
}
