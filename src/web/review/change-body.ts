import type { Client } from '../api/client.js';
import type { Change, Evidence } from '../api/types.js';
import { type Child, fill, h } from '../ui/dom.js';
import { counted } from '../ui/format.js';
import { diffLine, diffWords, marked } from '../ui/word-diff.js';
import { openTranscript } from '../views/transcript.js';
import { openVersion } from '../views/version.js';
import { pathOf } from './rows.js';

const QUOTES_SHOWN = 2;
const NOTES_SHOWN = 6;

const gone = (): HTMLElement => h('em', 'muted', 'Its source was redacted or deleted.');

/** The first few, and a button for the rest: one merge can have hundreds of sources. */
function firstFew<T>(items: T[], count: number, noun: string, render: (item: T) => Child): Child {
  if (items.length <= count) return items.map(render);
  const showRest = (): void => {
    fill(rest, items.slice(count).map(render));
    rest.focus();
  };
  const more = h(
    'button',
    { type: 'button', class: 'more', onclick: showRest },
    counted(items.length - count, `more ${noun}`),
  );
  const rest = h('div', { tabindex: -1 }, more);
  return [items.slice(0, count).map(render), rest];
}

/** A change's notes before and after, word by word. */
export function changeDiff(change: Change): HTMLElement {
  const { before, after } = change;
  const elsewhere = (path: string): Child => path !== pathOf(change) && path;
  const survivor = before.find((note) => note.text !== null && note.text === after?.text && note.path === after.path);
  const newText = after?.text ?? null;
  const oldText = before[0]?.text ?? null;

  const oldLines = firstFew(before, NOTES_SHOWN, 'note', (note) => {
    if (note === survivor) return null;
    if (change.status === 'noted') return diffLine('kept', note.text ?? gone(), elsewhere(note.path));
    const words = note.text !== null && newText !== null && marked('removed', diffWords(note.text, newText).before);
    return diffLine('removed', words || (note.text ?? gone()), elsewhere(note.path));
  });
  const newWords = oldText !== null && newText !== null && marked('added', diffWords(oldText, newText).after);
  const isKept = survivor !== undefined || change.status === 'noted';
  return h('div', 'diff', oldLines, after && diffLine(isKept ? 'kept' : 'added', newWords || (newText ?? gone())));
}

/** A change's quotes, each of which opens its source. `storeId` is the store that the dream read. */
export function changeEvidence(client: Client, storeId: string, change: Change): Child {
  const opener = (style: string, evidence: Evidence, quote: string, ...label: Child[]): HTMLElement => {
    const onclick = (): void =>
      'session_id' in evidence
        ? openTranscript(client, evidence.session_id, { eventId: evidence.event_id, quote })
        : openVersion(client, storeId, evidence.memory_version_id, quote);
    return h('button', { type: 'button', class: style, onclick }, label);
  };
  const quoted = (evidence: Evidence): Child => {
    const { quote } = evidence;
    const where = h('span', 'quote-source', 'session_id' in evidence ? 'Open session' : 'Open memory');
    return quote ? opener('quote', evidence, quote, h('q', 'clamped', quote), where) : h('p', 'quote', gone());
  };

  // A quote that is one of the lines above is not repeated: its file gets one link.
  const lines = new Map(change.before.map((note) => [`${note.memory_version_id} ${note.text}`, note]));
  const quotes: Evidence[] = [];
  const files = new Map<string, Child>();
  for (const evidence of change.evidence) {
    const note = 'memory_version_id' in evidence ? lines.get(`${evidence.memory_version_id} ${evidence.quote}`) : null;
    if (!note?.text) quotes.push(evidence);
    else if (!files.has(note.path)) files.set(note.path, opener('link', evidence, note.text, `Open ${note.path}`));
  }
  return [
    firstFew([...files.values()], QUOTES_SHOWN, 'file', (file) => [' ', file]),
    firstFew(quotes, QUOTES_SHOWN, 'quote', quoted),
  ];
}
