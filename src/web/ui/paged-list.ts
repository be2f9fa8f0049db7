import type { Client, Query } from '../api/client.js';
import type { Page } from '../api/types.js';
import { type Child, fill, h } from './dom.js';
import { actionButton } from './states.js';

export interface PagedList<T> {
  path: string;
  query?: Query;
  style: string;
  /** An item's row, or null to leave it out. */
  row(item: T): HTMLElement | null | Promise<HTMLElement | null>;
  whenEmpty: Child;
}

/** The first page of a list, with a button for each further one. */
export async function pagedList<T>(client: Client, options: PagedList<T>): Promise<HTMLElement> {
  const list = h('ul', options.style);
  const errors = h('div');
  const more = actionButton('Show more', 'more', errors, loadMore);
  let page: string | null = null;

  async function loadMore(): Promise<void> {
    const shown = list.childElementCount;
    do {
      const next: Page<T> = await client.get(options.path, { ...options.query, page });
      const rows = await Promise.all(next.data.map(options.row));
      list.append(...rows.filter((row) => row !== null));
      page = next.next_page;
    } while (page && list.childElementCount === shown);
    more.hidden = !page;
  }

  const element = h('div', {}, list, errors, more);
  await loadMore();
  if (list.childElementCount === 0) fill(element, options.whenEmpty);
  return element;
}
