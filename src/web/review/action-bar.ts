import { RequestError, route } from '../api/client.js';
import type { Dream, Store } from '../api/types.js';
import { confirmed } from '../ui/dialogs.js';
import { announce, type Child, facts, fill, h, link } from '../ui/dom.js';
import { counted, figure } from '../ui/format.js';
import { actionButton } from '../ui/states.js';
import { addresses, type View } from '../view.js';
import type { Decisions } from './decisions.js';
import { saveDraft } from './drafts.js';

export interface ActionBar {
  element: HTMLElement;
  refresh(): void;
}

export interface Review {
  dream: Dream;
  store: Store | null;
  decisions: Decisions;
  onClash(changeIds: string[]): void;
}

function whyNotWritable(store: Store | null): string | null {
  if (!store) return 'The store was deleted, so there is nothing to write to.';
  if (store.archived_at) return 'The store is archived, and takes no more writes.';
  return store.sealed_at ? 'This dream read a sealed store. Fork its output to keep the result.' : null;
}

/** The bar at the foot of a review: what a promote would write, and the buttons that end the review. */
export function actionBar({ client, reload }: View, { dream, store, decisions, onClash }: Review): ActionBar {
  const isPromoted = dream.review === 'promoted';
  const obstacle = whyNotWritable(store);
  const errors = h('div');
  const status = h('div', 'bar-status');

  async function finish(action: string, news: string, body?: unknown): Promise<void> {
    await client.post(route`v1/dreams/${dream.id}/${action}`, body);
    announce(news);
    reload();
  }

  const promote = actionButton('Promote', 'primary', errors, () =>
    finish('promote', 'The dream is promoted.', decisions.selection()).catch((error) => {
      const ids = error instanceof RequestError && error.status === 409 && error.details.change_ids;
      if (!Array.isArray(ids) || ids.length === 0) throw error;
      onClash(ids);
      const message = `Nothing was written: ${counted(ids.length, 'change clashes', 'changes clash')} with later edits.`;
      throw new RequestError(409, message);
    }),
  );
  const revert = actionButton('Revert', '', errors, async () => {
    const explanation = 'The store gets its earlier text back, as new versions. Later edits to other lines stay.';
    if (await confirmed('Revert this dream?', explanation, 'Revert')) await finish('revert', 'The dream is reverted.');
  });
  const discard = actionButton('Discard', '', errors, async () => {
    const explanation =
      'The store stays as it is, and these sessions count as dreamed. A discarded dream is archived for good.';
    if (!(await confirmed('Discard this dream?', explanation, 'Discard'))) return;
    await finish('archive', 'The dream is discarded.');
    saveDraft(dream.id, {});
  });

  function statusOf({ accepted, rejected, undecided }: ReturnType<Decisions['tally']>): Child {
    const held = undecided > 0 && `${figure(undecided)} held, undecided`;
    if (isPromoted)
      return facts(h('strong', {}, 'Promoted'), store && link(addresses.store(store.id), 'Open the store'), held);
    if (dream.archived_at) return 'This dream was discarded. The store has none of its changes.';
    const lead = dream.review === 'reverted' && h('strong', {}, 'Reverted');
    return (
      obstacle ?? facts(lead, `${figure(accepted)} accepted`, rejected > 0 && `${figure(rejected)} rejected`, held)
    );
  }

  function refresh(): void {
    const tally = decisions.tally();
    fill(errors);
    fill(status, statusOf(tally));
    const changes = counted(tally.accepted, isPromoted ? 'more change' : 'change');
    fill(promote, tally.accepted > 0 ? `Promote ${changes}` : 'Record rejections');
    promote.hidden = obstacle !== null || tally.accepted + tally.rejected === 0;
  }

  refresh();
  const ending = isPromoted ? !obstacle && revert : !dream.archived_at && discard;
  const bar = h('div', 'bar-row', status, h('div', 'buttons', ending, promote));
  return { element: h('section', { class: 'bar', 'aria-label': 'Review' }, errors, bar), refresh };
}
