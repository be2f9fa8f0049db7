import { diffArrays } from 'diff/lib/diff/array.js';
import { type Client, route } from '../api/client.js';
import type { Version } from '../api/types.js';
import { openDrawer } from '../ui/dialogs.js';
import { type Child, facts, h } from '../ui/dom.js';
import { counted, moment } from '../ui/format.js';
import { actorName } from '../ui/labels.js';
import { excerpt, findQuote } from '../ui/quote.js';
import { awaited, empty } from '../ui/states.js';
import { diffLine, diffWords, marked } from '../ui/word-diff.js';

const CONTEXT_LINES = 3;
const MAX_LINE_EDITS = 2000;

export const OPERATIONS = { created: 'Created', modified: 'Modified', deleted: 'Deleted' } as const;

export const versionFacts = (version: Version): HTMLElement =>
  facts(moment(version.created_at), version.created_by && `by ${actorName(version.created_by)}`);

const fetchVersion = (client: Client, storeId: string, id: string): Promise<Version> =>
  client.get(route`v1/memory_stores/${storeId}/memory_versions/${id}`, { view: 'full' });

function keptLines(lines: string[]): Child {
  const show = (some: string[]): Child => diffLine('kept', some.join('\n'));
  if (lines.length <= 2 * CONTEXT_LINES + 1) return show(lines);
  const gap = h('div', 'line gap', counted(lines.length - 2 * CONTEXT_LINES, 'unchanged line'));
  return [show(lines.slice(0, CONTEXT_LINES)), gap, show(lines.slice(-CONTEXT_LINES))];
}

function fileDiff(before: string, after: string): HTMLElement {
  const linesOf = (text: string): string[] => (text === '' ? [] : text.replace(/\r?\n$/, '').split(/\r?\n/));
  const parts = diffArrays(linesOf(before), linesOf(after), { maxEditLength: MAX_LINE_EDITS });
  if (!parts) return h('div', 'diff', diffLine('removed', before), diffLine('added', after));
  const lines = parts.map((part, index): Child => {
    const text = part.value.join('\n');
    const [previous, next] = [parts[index - 1], parts[index + 1]];
    if (part.removed)
      return diffLine('removed', next?.added ? marked('removed', diffWords(text, next.value.join('\n')).before) : text);
    if (part.added)
      return diffLine(
        'added',
        previous?.removed ? marked('added', diffWords(previous.value.join('\n'), text).after) : text,
      );
    return keptLines(part.value);
  });
  return h('div', 'diff panel', lines);
}

function versionBody(version: Version, text: (content: string) => Child): Child {
  return [
    h('div', 'drawer-lead', h('strong', 'path', version.path ?? 'A redacted version'), versionFacts(version)),
    version.content === null
      ? empty(version.redacted_at ? 'This version was redacted' : 'The memory was deleted in this version')
      : text(version.content),
  ];
}

/** Opens a version of a memory with a quote marked. */
export function openVersion(client: Client, storeId: string, versionId: string, quote: string): void {
  const text = (content: string): Child => h('div', 'panel source', excerpt(content, findQuote(content, quote)));
  openDrawer(
    'Memory',
    awaited(async () => versionBody(await fetchVersion(client, storeId, versionId), text)),
  );
}

/** Opens what a version changed. `findPrevious` gives the id of the version before it, if there is one. */
export function openVersionDiff(
  client: Client,
  storeId: string,
  versionId: string,
  findPrevious: () => Promise<string | undefined>,
): void {
  async function load(): Promise<Child> {
    const version = await fetchVersion(client, storeId, versionId);
    const previousId = await findPrevious();
    const previous = previousId ? await fetchVersion(client, storeId, previousId) : undefined;
    return versionBody(version, (content) => [
      previous?.redacted_at && h('p', 'hint', 'The version before was redacted, so every line shows as new.'),
      fileDiff(previous?.content ?? '', content),
    ]);
  }
  openDrawer('Version', awaited(load));
}
