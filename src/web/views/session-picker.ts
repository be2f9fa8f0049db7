import { type Client, route } from '../api/client.js';
import type { Page, Session } from '../api/types.js';
import { badge, type Child, fill, h } from '../ui/dom.js';
import { figure } from '../ui/format.js';
import { pagedList } from '../ui/paged-list.js';
import { awaited, empty } from '../ui/states.js';
import { sessionLabel } from './transcript.js';

const MOST_SESSIONS = 100;

/** Marks the empty sessions that stand in for "no sessions", so that they are not offered again. */
export const TIDY_SESSION = { title: 'No sessions, tidy only', metadata: { purpose: 'tidy' } };

const isOwn = (session: Session): boolean =>
  session.title === TIDY_SESSION.title && session.metadata.purpose === 'tidy';

/** A list of sessions to tick, which keeps `picked` up to date. It starts with the newest that are not yet dreamed. */
export async function sessionPicker(
  client: Client,
  storeId: string,
  picked: Set<string>,
  onChange: () => void,
): Promise<Child> {
  const [dreamedRows, attached] = await Promise.all([
    client.all<{ session_id: string }>(route`v1/memory_stores/${storeId}/dreamed_sessions`),
    client.get<Page<Session>>('v1/sessions', { memory_store_id: storeId, limit: MOST_SESSIONS }),
  ]);
  const dreamed = new Set(dreamedRows.map((row) => row.session_id));
  const own = attached.data.filter((session) => !isOwn(session));
  for (const { id } of own) if (!dreamed.has(id)) picked.add(id);

  const count = h('span', 'hint');
  const list = h('div', 'panel picker');
  const boxes = (): HTMLInputElement[] => [...list.querySelectorAll('input')];

  function changed(): void {
    for (const box of boxes()) {
      box.checked = picked.has(box.value);
      box.disabled = !box.checked && picked.size >= MOST_SESSIONS;
    }
    fill(count, `${figure(picked.size)} picked, ${MOST_SESSIONS} at most`);
    onChange();
  }

  function row(session: Session): HTMLElement | null {
    if (isOwn(session)) return null;
    const onchange = (): void => {
      if (!picked.delete(session.id)) picked.add(session.id);
      changed();
    };
    const checked = picked.has(session.id);
    const box = h('input', {
      type: 'checkbox',
      value: session.id,
      checked,
      disabled: !checked && picked.size >= MOST_SESSIONS,
      onchange,
    });
    return h(
      'li',
      {},
      h('label', 'pick', box, h('span', 'row', sessionLabel(session)), dreamed.has(session.id) && badge('Dreamed')),
    );
  }

  function pick(ids: string[]): void {
    picked.clear();
    for (const id of ids.slice(0, MOST_SESSIONS)) picked.add(id);
    changed();
  }

  function paint(): void {
    const query = { limit: MOST_SESSIONS, memory_store_id: onlyAttached.checked ? storeId : undefined };
    const whenEmpty = empty(
      'No sessions here',
      h('p', {}, 'Import transcripts with ', h('code', {}, 'reverie import'), ', or tidy only.'),
    );
    fill(
      list,
      awaited(() => pagedList<Session>(client, { path: 'v1/sessions', query, style: 'rows', row, whenEmpty })),
    );
  }

  const onlyAttached = h('input', { type: 'checkbox', checked: own.length > 0, onchange: paint });
  const pickNew = (): void => pick(boxes().flatMap((box) => (dreamed.has(box.value) ? [] : [box.value])));
  paint();
  changed();
  return [
    h(
      'div',
      'toolbar',
      h('label', 'option', onlyAttached, 'Only those attached to this store'),
      h(
        'div',
        'buttons',
        h('button', { type: 'button', class: 'quiet', onclick: pickNew }, 'Pick all new'),
        h('button', { type: 'button', class: 'quiet', onclick: () => pick([]) }, 'Pick none'),
      ),
    ),
    list,
    count,
  ];
}
