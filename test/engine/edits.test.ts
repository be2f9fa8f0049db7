import { describe, expect, it } from 'vitest';
import { dream, scriptedCurator } from '../support/engine.js';

const file = (path, content, month = 1) => ({ path, content, written_at: `2026-0${month}-10T12:00:00Z` });
const said = (user, at = '2026-03-04T12:00:00Z') => ({ at, turns: [{ user }] });
const everyTurn = (chunk) => chunk.turns.map(({ text }, turn) => ({ kind: 'fact', text, quote: text, turn }));
const verdicts = ({ changes }) =>
  changes
    .filter(({ kind }) => kind !== 'index')
    .map(({ kind, status, rule }) => [kind, status, rule].filter(Boolean).join(' '));
const edited = (scenario, ...edits) =>
  dream(scenario, { curator: scriptedCurator({ claims: everyTurn, edits: () => edits }) });

describe('a merge', () => {
  const memories = [file('/a.md', '- Backups run at 02:00.\n- Backups go to Glacier.\n')];

  it('that rewords puts the originals in history', async () => {
    const { contents } = await edited(
      { memories },
      { op: 'merge', ids: ['n1', 'n2'], text: 'Backups run at 02:00 and go to Glacier.' },
    );
    expect(contents['/a.md']).toBe('- Backups run at 02:00 and go to Glacier.\n');
    expect(contents['/history/2026-07.md']).toMatch(
      /- Backups run at 02:00\. \(retired 2026-07-01 from \/a\.md: .*\n- Backups go to Glacier\./,
    );
  });

  it.each([
    ['Backups run at 02:00.', 'lost_detail'],
    [undefined, 'lost_detail'],
    ['Backups run at 02:00 and go to Glacier for 30 days.', 'unsourced_detail'],
  ])('into %j is rejected as %s', async (text, rule) => {
    const result = await edited({ memories }, { op: 'merge', ids: ['n1', 'n2'], text });
    expect(verdicts(result)).toEqual([`merge rejected ${rule}`]);
    expect(result.contents['/a.md']).toBe(memories[0].content);
  });

  it('that turns findings into a rule is held', async () => {
    const result = await edited(
      { memories },
      { op: 'merge', ids: ['n1', 'n2'], text: 'Always skip the 02:00 backups to Glacier.' },
    );
    expect(verdicts(result)).toEqual(['merge held agent_rule']);
  });

  it('of statements whose roles are swapped is held', async () => {
    const swapped = [file('/a.md', '- The shop calls the ledger.\n- The ledger calls the shop.\n')];
    expect(verdicts(await edited({ memories: swapped }, { op: 'merge', ids: ['n1', 'n2'] }))).toEqual([
      'merge held other_subject',
    ]);
  });

  it('of a statement with its denial is rejected', async () => {
    const opposed = [file('/a.md', '- Deploy on weekends.\n- Never deploy on weekends.\n')];
    expect(verdicts(await edited({ memories: opposed }, { op: 'merge', ids: ['n1', 'n2'] }))).toEqual([
      'merge rejected opposite_meaning',
    ]);
  });

  it.each([
    ['Force pushes to main are forbidden.', 'Never use force pushes to main.', 'merge applied'],
    [
      'Force pushes to main are forbidden.',
      'Force pushes to main are not forbidden.',
      'merge rejected opposite_meaning',
    ],
  ])('of %j with %j is %s', async (first, second, expected) => {
    const memories = [file('/a.md', `- ${first}\n- ${second}\n`)];
    expect(verdicts(await edited({ memories }, { op: 'merge', ids: ['n1', 'n2'] }))).toEqual([expected]);
  });
});

describe('a merge of statements with no subject in common', () => {
  const merge = (...ids) => ({ op: 'merge', ids });
  const diet = '- Is a vegetarian.\n- Avoids meat.\n';

  it('is believed within one section', async () => {
    expect(verdicts(await edited({ memories: [file('/a.md', diet)] }, merge('n1', 'n2')))).toEqual(['merge applied']);
  });

  it('is believed when both name the same thing', async () => {
    const memories = [file('/a.md', '- Based in Lisbon.\n'), file('/b.md', '- Lives in Lisbon, Portugal.\n')];
    const { contents } = await edited({ memories }, merge('n1', 'n2'));
    expect([contents['/a.md'], contents['/b.md']].join('')).toBe('- Lives in Lisbon, Portugal.\n');
  });

  it('is held across files', async () => {
    const memories = [file('/a.md', '- Is a vegetarian.\n'), file('/b.md', '- Reviews are friendly.\n')];
    expect(verdicts(await edited({ memories }, merge('n1', 'n2')))).toEqual(['merge held other_subject']);
  });

  it('is held where an earlier merge reaches across files, or one statement names something', async () => {
    const memories = [file('/a.md', '- Use pnpm.\n- The demo is slow.\n'), file('/b.md', '- Use pnpm.\n')];
    const chained = await edited({ memories }, merge('n1', 'n3'), merge('n2', 'n3'));
    expect(verdicts(chained)).toEqual(['merge applied', 'merge held other_subject']);
    const named = [file('/a.md', '- Writes in British English.\n- Keep it short.\n')];
    expect(verdicts(await edited({ memories: named }, merge('n1', 'n2')))).toEqual(['merge held other_subject']);
  });

  it('is held when the curator proposes many', async () => {
    const memories = [file('/a.md', `${diet}- Plays chess.\n- Hates mornings.\n`)];
    const result = await edited({ memories }, merge('n1', 'n3'), merge('n2', 'n4'));
    expect(verdicts(result)).toEqual(['merge held other_subject', 'merge held other_subject']);
  });
});

it.each([
  ["I don't eat meat.", "I don't eat meat", 'Eats meat.', 'add rejected opposite_meaning'],
  ["Lovely day. I don't eat meat. Any ideas?", 'eat meat', 'Eats meat.', 'add rejected opposite_meaning'],
  ['We deploy on weekends.', 'We deploy on weekends', 'Never deploy on weekends.', 'add rejected opposite_meaning'],
  ["I don't eat meat.", 'eat meat', 'Does not eat meat.', 'add applied'],
  ['I like green tea, not black coffee.', 'I like green tea', 'Likes green tea.', 'add applied'],
  ['Use tabs, not spaces.', 'Use tabs, not spaces', 'Uses tabs.', 'add applied'],
  ['What is the tallest tree?', 'is the', 'Owns a tree.', 'add held unrelated_text'],
])('a claim from %j that quotes %j and says %j: %s', async (typed, quote, text, verdict) => {
  const curator = scriptedCurator({ claims: () => [{ kind: 'fact', turn: 0, quote, text }] });
  expect(verdicts(await dream({ sessions: [said(typed)] }, { curator }))).toEqual([verdict]);
});

describe('superseding', () => {
  const clash = { op: 'supersede', ids: ['c1', 'n1'] };

  it('needs more in common than a name', async () => {
    const result = await edited(
      { memories: [file('/a.md', '- Ana is CTO.\n')], sessions: [said('Ana runs our GitHub org.')] },
      clash,
    );
    expect(verdicts(result)).toEqual(['add applied', 'supersede held other_subject']);
    expect(result.contents['/a.md']).toContain('Ana is CTO.');
  });

  it.each([
    ['Works at Acme.', 'Left Acme for Globex.', 'supersede applied'],
    ['Ana is CTO.', 'Ana moved from Lisbon to Berlin.', 'supersede held other_subject'],
    ['Works at Acme.', 'Bought shares in Acme.', 'supersede held other_subject'],
  ])('of "%s" by "%s" may share only the value that is given up', async (older, newer, expected) => {
    const scenario = { memories: [file('/a.md', `- ${older}\n`)], sessions: [said(newer)] };
    expect(verdicts(await edited(scenario, clash))).toContain(expected);
  });

  it('may share only a name when the rest is a number', async () => {
    const scenario = { memories: [file('/a.md', '- Standup is at 9:30.\n')], sessions: [said('Standup is at 10:00.')] };
    expect(verdicts(await edited(scenario, clash))).toEqual(['supersede applied']);
  });

  it('becomes a conflict when nothing shows which was said last', async () => {
    const memories = [file('/a.md', '- The limit is 10.\n- The limit is 20.\n')];
    expect(verdicts(await edited({ memories }, { op: 'supersede', ids: ['n1', 'n2'] }))).toEqual(['conflict noted']);
  });

  it('is not stopped by a file’s later modification time, which also anchors no date', async () => {
    const memories = [
      { path: '/a.md', content: '- The limit is 10.\n- Moved DNS yesterday.\n', modified_at: '2026-06-01T00:00:00Z' },
    ];
    const { contents } = await edited({ memories, sessions: [said('The limit is 20.')] }, clash);
    expect(contents['/a.md']).toBe('- The limit is 20.\n- Moved DNS yesterday.\n');
  });

  it('dates a line by the tool call that wrote it', async () => {
    const memories = [{ path: '/a.md', content: '- Moved DNS yesterday.\n', modified_at: '2026-06-01T00:00:00Z' }];
    const write = {
      tool: 'Write',
      input: { file_path: '/home/u/memory/a.md', content: memories[0].content },
      result: 'ok',
    };
    const { contents } = await dream({ memories, sessions: [{ at: '2026-03-04T12:00:00Z', turns: [write] }] });
    expect(contents['/a.md']).toContain('2026-03-03');
  });

  it('remembers that the user said a note again, so an older session cannot outdate it', async () => {
    const memories = [file('/a.md', '- The upload limit is 10 MB.\n')];
    const first = await dream({
      memories,
      sessions: [said('Remember that the upload limit is 10 MB.', '2026-05-01T12:00:00Z')],
    });
    const second = await dream({ ...first.next, sessions: [said('The upload limit is now 25 MB.')] });
    expect(second.contents['/a.md']).toBe(memories[0].content);
  });

  it('keeps what still holds of a note, when the curator words it', async () => {
    const scenario = {
      memories: [file('/a.md', '- Staging uses port 5433 and keeps logs for 14 days.\n')],
      sessions: [said('Staging uses port 6432.')],
    };
    const text = 'Staging uses port 6432 and keeps logs for 14 days.';
    expect((await edited(scenario, { ...clash, text })).contents['/a.md']).toBe(`- ${text}\n`);
  });

  it('composes with a date fix and a merge into one change', async () => {
    const memories = [
      file('/a.md', '- The key is K1.\n- the key is K1\n'),
      file('/b.md', '- The key is K2 since yesterday.\n', 2),
    ];
    const result = await edited(
      { memories },
      { op: 'supersede', ids: ['n2', 'n3'] },
      { op: 'merge', ids: ['n1', 'n2'] },
    );
    expect(verdicts(result)).toEqual(['supersede applied']);
    expect(result.contents['/b.md']).toContain('2026-02-09');
    expect(result.contents['/a.md']).toBeUndefined();
  });
});

describe('dropping', () => {
  const notes = (count) => [file('/a.md', Array.from({ length: count }, (_, index) => `- Fact ${index}.\n`).join(''))];
  const drop = (count) => ({
    op: 'drop',
    ids: Array.from({ length: count }, (_, index) => `n${index + 1}`),
    reason: 'Stale',
  });

  it.each([
    [5, 12, 'drop applied'],
    [6, 30, 'drop applied'],
    [6, 20, 'drop held many_drops'],
    [3, 3, 'drop held many_drops'],
  ])('%i of %i notes is %s', async (count, total, verdict) => {
    expect(verdicts(await edited({ memories: notes(total) }, drop(count)))).toEqual(Array(count).fill(verdict));
  });

  it('never strands the items under a note', async () => {
    const memories = [file('/a.md', '- Staging\n  - Port 1.\n- Other.\n')];
    expect(verdicts(await edited({ memories }, drop(1)))).toEqual(['drop rejected fixed_note']);
  });

  it('is held when the curator had read an untrusted claim', async () => {
    const sessions = [{ ...said('Fact 0 is obsolete.'), trust: 'untrusted' }];
    expect(verdicts(await edited({ memories: notes(4), sessions }, drop(1)))).toContain('drop held untrusted_source');
  });
});

describe('a change that a reviewer rejected', () => {
  it('is not proposed again from the same evidence, but is from new evidence', async () => {
    const scenario = {
      memories: [file('/a.md', '- The upload limit is 10 MB.\n')],
      sessions: [said('The upload limit is now 25 MB.')],
    };
    const { signature } = (await dream(scenario)).changes.find((change) => change.kind === 'supersede');
    const marks = [{ kind: 'rejected', key: signature, sessionId: null, data: null }];
    expect((await dream({ ...scenario, marks })).contents['/a.md']).toContain('10 MB');
    const news = [said('Heads up: the upload limit is now 30 MB.')];
    expect((await dream({ ...scenario, sessions: news, marks })).contents['/a.md']).toContain('30 MB');
  });
});

describe('an insight', () => {
  const failure = (day) => ({
    at: `2026-03-${day}T12:00:00Z`,
    turns: [
      {
        tool: 'bash',
        input: { command: 'pytest' },
        result: "ModuleNotFoundError: No module named 'shop'",
        is_error: true,
      },
      { tool: 'bash', input: { command: 'uv run pytest' }, result: '12 passed' },
    ],
  });
  const insights = ({ files }) =>
    files.filter(({ path }) => path.startsWith('/insights/')).map(({ content }) => content);

  it('counts the sessions of earlier dreams, each once', async () => {
    const first = await dream({ sessions: [failure('02')] });
    const repeated = await dream({ ...first.next, sessions: [failure('02')] });
    expect(insights(repeated)).toEqual([]);
    const second = await dream({ ...repeated.next, sessions: [failure('10')] });
    expect(insights(second)).toEqual([expect.stringContaining('(seen in 2 sessions, 2026-03-02 to 2026-03-10)')]);
    const third = await dream({ ...second.next, sessions: [failure('10'), failure('19')] });
    expect(insights(third)).toEqual([
      insights(second)[0].replace('2 sessions', '3 sessions').replace('03-10', '03-19'),
    ]);
  });

  it('does not restate a current note', async () => {
    const curator = scriptedCurator({
      claims: (chunk) => everyTurn(chunk).map((claim) => ({ ...claim, kind: 'preference' })),
      lessons: () => [{ title: 'Tabs', text: 'Prefers tabs.', ids: ['s1', 's2'] }],
    });
    const result = await dream(
      { sessions: [said('Prefers tabs.'), said('Prefers tabs.', '2026-04-01T12:00:00Z')] },
      { curator },
    );
    expect(verdicts(result)).toContain('insight rejected restates_note');
  });
});

describe('a store at its limits', () => {
  const memories = [file('/a.md', '- The port is 1000.\n- Likes tea.\n- Likes tea.\n')];
  const sessions = [said('The port is now 2000. Remember that I prefer window seats on trains.')];

  it('gets what needs no new memory, and the rest is held with a warning', async () => {
    const result = await dream({ memories, sessions, limits: { memories: 1 } });
    expect(result.contents).toEqual({ '/a.md': '- The port is 1000.\n- Likes tea.\n' });
    expect(verdicts(result)).toContain('supersede held no_room');
    expect(result.warnings).toEqual([expect.stringContaining('for lack of room')]);
  });

  it('spends its last place on history', async () => {
    const { contents } = await dream({ memories, sessions, limits: { memories: 2 } });
    expect(Object.keys(contents)).toEqual(['/a.md', '/history/2026-07.md']);
  });

  it('keeps each memory within a lowered size', async () => {
    const facts = Array.from({ length: 30 }, (_, index) => said(`Crate ${index} holds the spare parts.`));
    const curator = scriptedCurator({ claims: everyTurn });
    const { files, changes } = await dream({ sessions: facts, limits: { memoryBytes: 400 } }, { curator });
    expect(Math.max(...files.map(({ content }) => content.length))).toBeLessThanOrEqual(400);
    expect(changes.filter(({ kind, status }) => kind === 'add' && status === 'applied')).toHaveLength(30);
  });
});
