import { CHANGE_KINDS, type ChangeKind } from '../../domain/ledger.js';
import { layerOf } from '../../domain/paths.js';
import type { DreamChange } from '../../domain/resources/change.js';
import { clip, compareText, counted, oneLine } from '../../domain/text.js';
import type { Paint, Style } from '../terminal.js';

const NOUNS: Record<ChangeKind, [one: string, many?: string]> = {
  add: ['addition'],
  merge: ['merge'],
  supersede: ['replaced fact'],
  drop: ['dropped note'],
  move: ['move'],
  date: ['fixed date'],
  insight: ['insight'],
  summary: ['session summary', 'session summaries'],
  index: ['index edit'],
  redact: ['masked secret'],
  conflict: ['conflict'],
  flag: ['flag'],
};
const ORIGINS: Record<DreamChange['origin'], string> = {
  user: 'from the user',
  agent: 'from the agent',
  tool: 'from tool output',
  memory: 'from memory',
};
const QUOTES_SHOWN = 2;
const FORGOTTEN = '(its source has been deleted)';

const pathOf = (change: DreamChange): string => change.after?.path ?? change.before[0]?.path ?? '';

/** Every session gets a summary, so its reason and quote would only crowd out the rest. */
const isRoutine = (change: DreamChange): boolean => change.kind === 'summary' && change.status === 'applied';

/** A dream's changes as a diff with reasons: those it makes by file, then what needs a decision, nearest the prompt. */
export function renderChanges(changes: DreamChange[], paint: Paint): string {
  const files = new Map<string, DreamChange[]>();
  for (const change of changes.filter(({ status }) => status === 'applied')) {
    const group = files.get(pathOf(change)) ?? [];
    files.set(pathOf(change), group);
    group.push(change);
  }
  const rank = (path: string): number => ['summary', 'history', 'memory', 'insight'].indexOf(layerOf(path));
  const section = (title: string, style: Style, members: DreamChange[], path?: string): string[] => {
    const blocks = members.map((change) => renderChange(change, path, paint));
    const gap = members.every(isRoutine) ? '\n' : '\n\n';
    return blocks.length > 0 ? [`${paint(style, title)}\n${blocks.join(gap)}`] : [];
  };
  const having = (status: DreamChange['status']): DreamChange[] => changes.filter((change) => change.status === status);

  return [
    ...[...files]
      .sort(([a], [b]) => rank(a) - rank(b) || compareText(a, b))
      .flatMap(([path, members]) => section(path.slice(1), 'bold', members, path)),
    ...section('For your attention (nothing is edited)', 'yellow', having('noted')),
    ...section('Held: left out unless you accept them', 'yellow', having('held')),
  ].join('\n\n');
}

/** The changes in numbers, such as "2 merges, 1 insight; 1 held". */
export function countChanges(changes: DreamChange[]): string {
  const kinds = CHANGE_KINDS.flatMap((kind) => {
    const count = changes.filter((one) => one.kind === kind && ['applied', 'noted'].includes(one.status)).length;
    return count > 0 ? [counted(count, ...NOUNS[kind])] : [];
  });
  const [held, rejected] = ['held', 'rejected'].map((status) => changes.filter((one) => one.status === status).length);
  const parts = [kinds.join(', '), held && `${held} held`, rejected && `${rejected} stopped by a guard`];
  return parts.filter(Boolean).join('; ') || 'no changes';
}

function renderChange(change: DreamChange, sectionPath: string | undefined, paint: Paint): string {
  const decision = change.review ? `, ${change.review.decision} by a reviewer` : '';
  const lines = [
    `  ${paint('cyan', change.kind)} ${paint('dim', `${ORIGINS[change.origin]}${decision}  ${change.id}`)}`,
  ];
  let shownPath = sectionPath;
  const show = ({ path, text }: { path: string; text: string | null }, sign: string, style: Style | null): void => {
    if (path !== shownPath) lines.push(paint('dim', `  in ${path.slice(1)}`));
    shownPath = path;
    // Every line carries its sign, so that a note cannot pass itself off as part of this report.
    for (const line of (text ?? FORGOTTEN).split(/\r?\n/)) lines.push(paint(style, `  ${sign} ${line}`));
  };
  const isNoted = change.status === 'noted';
  for (const note of change.before) show(note, isNoted ? '!' : '-', isNoted ? null : 'red');
  if (change.after) show(change.after, isNoted ? '!' : '+', isNoted ? null : 'green');

  if (isRoutine(change)) return lines.join('\n');

  lines.push(paint(null, `    ${oneLine(change.reason)}`));
  const said = change.evidence.flatMap((evidence) => ('session_id' in evidence && evidence.quote) || []);
  const quotes = [...new Set(said.map(oneLine))];
  for (const quote of quotes.slice(0, QUOTES_SHOWN)) lines.push(paint('dim', `    > ${clip(quote, 200)}`));
  if (quotes.length > QUOTES_SHOWN) lines.push(paint('dim', `    and ${quotes.length - QUOTES_SHOWN} more`));
  return lines.join('\n');
}
