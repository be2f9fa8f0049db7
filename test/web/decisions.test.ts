import { expect, test } from 'vitest';
import type { Change, Dream } from '../../src/web/api/types.js';
import { createDecisions } from '../../src/web/review/decisions.js';
import { rowsOf } from '../../src/web/review/rows.js';

const change = (id: string, status: string, start: number, path = '/a.md') =>
  ({
    id,
    status,
    kind: 'supersede',
    reason: '',
    before: [{ path, text: id, memory_version_id: path, range: [start, start + 5] }],
    after: null,
    review: null,
  }) as Change;

const fresh = { review: null, archived_at: null } as Dream;
const applied = change('applied', 'applied', 0);
const held = change('held', 'held', 0);
const rival = change('rival', 'held', 0);
const stopped = change('stopped', 'rejected', 10);
const changes = [applied, held, rival, stopped];

test('a held change is neither accepted nor rejected until the reviewer says so', () => {
  const decisions = createDecisions(fresh, changes, {});
  expect(decisions.selection()).toEqual({ accept: [], reject: [] });
  expect(decisions.tally()).toEqual({ accepted: 1, rejected: 0, undecided: 2, displaced: 0 });
});

test('one note takes one change: the held one accepted last', () => {
  const decisions = createDecisions(fresh, changes, {});
  decisions.decide([held], 'accepted');
  decisions.decide([rival], 'accepted');
  expect(changes.map(decisions.standingOf)).toEqual(['displaced', 'undecided', 'accepted', null]);
  expect(decisions.selection()).toEqual({ accept: ['rival'], reject: [] });
});

test('a draft cannot accept what a guard stopped, or reopen what a promote settled', () => {
  const draft = { stopped: 'accepted', applied: 'rejected', held: 'accepted' } as const;
  const decisions = createDecisions({ ...fresh, review: 'promoted' }, changes, draft);
  expect(decisions.selection()).toEqual({ accept: ['held'], reject: [] });
});

test('after a revert, an earlier rejection stands until the reviewer lifts it', () => {
  const refused = { ...applied, review: { decision: 'rejected' } } as Change;
  const decisions = createDecisions({ ...fresh, review: 'reverted' }, [refused], {});
  expect(decisions.selection().reject).toEqual(['applied']);
});

test('clashes, held changes and flags come before the files, and stopped edits are folded', () => {
  const all = [
    stopped,
    change('summary', 'applied', 0, '/sessions/2026-03.md'),
    change('second', 'applied', 20, '/z.md'),
    change('first', 'applied', 0, '/z.md'),
    change('flag', 'noted', 30),
    held,
    applied,
  ];
  const rows = rowsOf(all, { kind: null, text: '', stopped: false }, new Set(['applied']));
  const names = rows.flatMap((row) => (row.type === 'change' ? row.change.id : row.type === 'fold' ? 'fold' : []));
  expect(names).toEqual(['applied', 'held', 'flag', 'first', 'second', 'summary', 'fold']);
});
