import { route } from '../api/client.js';
import { storeIdOf } from '../api/dreams.js';
import type { Change, Dream, Store } from '../api/types.js';
import { announce, type Child, fill, h } from '../ui/dom.js';
import { counted } from '../ui/format.js';
import { empty } from '../ui/states.js';
import type { View } from '../view.js';
import { actionBar } from './action-bar.js';
import { changeList } from './change-list.js';
import { createDecisions, type Decision } from './decisions.js';
import { loadDraft, saveDraft } from './drafts.js';
import { filterControls } from './filters.js';
import { type Filter, rowsOf } from './rows.js';

const PAGE_SIZE = 1000;

function listenForKeys(actions: Record<string, () => void>, signal: AbortSignal): void {
  const onKey = (event: KeyboardEvent): void => {
    const isTyping = event.target instanceof HTMLInputElement;
    if (isTyping || event.ctrlKey || event.metaKey || event.altKey || document.querySelector('dialog[open]')) return;
    const action = actions[event.key];
    if (action) event.preventDefault();
    action?.();
  };
  document.addEventListener('keydown', onKey, { signal });
}

function keyHints(): HTMLElement {
  const hint = (keys: string, meaning: string): HTMLElement =>
    h(
      'span',
      {},
      [...keys].map((key) => h('kbd', {}, key)),
      meaning,
    );
  return h('p', 'keys', hint('jk', 'move'), hint('a', 'accept'), hint('r', 'reject'), hint('o', 'open quote'));
}

/** The changes of a completed dream, and the means to decide on them. */
export async function review(view: View, dream: Dream, store: Store | null): Promise<Child> {
  const { client } = view;
  const changes = await client.all<Change>(route`v1/dreams/${dream.id}/changes`, { limit: PAGE_SIZE });
  const decisions = createDecisions(dream, changes, loadDraft(dream.id));
  const filter: Filter = { kind: null, text: '', stopped: false };
  const clashing = new Set<string>();
  let shown: Change[] = [];

  function decide(some: Change[], decision: Decision | null): void {
    decisions.decide(some, decision);
    saveDraft(dream.id, decisions.draft());
    list.refresh();
    bar.refresh();
    announce(`${counted(some.length, 'change')} ${decision ?? 'reset'}.`);
  }

  const toggle = (change: Change, decision: Decision): void =>
    decide([change], decisions.standingOf(change) === decision ? null : decision);

  function decideAndGoOn(decision: Decision): void {
    const change = list.current()?.change;
    if (change && decisions.isOpen(change)) decide([change], decision);
    list.step(1);
  }

  function openSource(): void {
    const card = list.current()?.element;
    (card?.querySelector<HTMLElement>('button.quote') ?? card?.querySelector<HTMLElement>('button.link'))?.click();
  }

  function redraw(): void {
    const rows = rowsOf(changes, filter, clashing);
    shown = rows.flatMap((row) => (row.type === 'change' && decisions.isOpen(row.change) ? [row.change] : []));
    list.setRows(rows);
    bulk.hidden = shown.length === 0;
    fill(noMatch, rows.length === 0 && empty('No change matches this filter'));
  }

  function onFold(): void {
    filter.stopped = !filter.stopped;
    redraw();
    list.focusFold();
  }

  function onClash(ids: string[]): void {
    clashing.clear();
    for (const id of ids) clashing.add(id);
    redraw();
    scrollTo(0, 0);
    list.step(1);
  }

  const isPromoted = dream.review === 'promoted';
  const list = changeList({ client, storeId: storeIdOf(dream), isPromoted, decisions, clashing, toggle }, onFold);
  const bar = actionBar(view, { dream, store, decisions, onClash });
  if (changes.length === 0) {
    return [empty('Nothing to change', h('p', {}, 'The dream found nothing new, stale or repeated.')), bar.element];
  }

  const { counts, search } = filterControls(changes, filter, redraw);
  const noMatch = h('div');
  // There is no "accept all": a held change is worth one look each.
  const bulk = h(
    'div',
    'buttons',
    h('button', { type: 'button', class: 'quiet', onclick: () => decide(shown, 'rejected') }, 'Reject shown'),
    h('button', { type: 'button', class: 'quiet', onclick: () => decide(shown, null) }, 'Reset shown'),
  );
  redraw();
  listenForKeys(
    {
      j: () => list.step(1),
      k: () => list.step(-1),
      a: () => decideAndGoOn('accepted'),
      r: () => decideAndGoOn('rejected'),
      o: openSource,
      '/': () => search.focus(),
    },
    view.signal,
  );
  return [counts, h('div', 'toolbar', search, bulk, keyHints()), list.element, noMatch, bar.element];
}
