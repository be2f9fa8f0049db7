import { describe, expect, it } from 'vitest';
import { createBuiltinCurator } from '../../src/engine/curators/builtin/index.js';
import { dream } from '../support/engine.js';

const curator = createBuiltinCurator(null);
const digest = async (turns) => (await curator.digest([{ turns }]))[0];
const claimsOf = async (text, ...more) =>
  (await digest([{ role: 'user', text }, ...more])).claims.map((claim) => claim.text);
const call = (text, role = 'result', outcome = 'ok', tool = 'bash') => [
  { role: 'call', tool, text },
  { role, text: outcome },
];
const note = (id, text, place = {}) => ({
  id,
  text,
  origin: 'memory',
  settled: false,
  place: { path: '/a.md', title: null, headings: [], ...place },
});
const opsOf = async (...statements) =>
  (await curator.reconcile({ statements, files: [] })).map((edit) => edit.op).join();
const opsOfPair = (one, other) => opsOf(note('n1', one), note('n2', other));

describe('what builtin keeps of a turn', () => {
  it.each([
    ['Fix the header and from now on use named exports.', 'From now on use named exports.'],
    ['Please always ask before deleting files!', 'Always ask before deleting files.'],
    ['Always make sure that tests pass.', 'Always make sure that tests pass.'],
    ['Never force push; except on your own branch.', 'Never force push; except on your own branch.'],
    ['Can you remember that the VPN needs a hardware key?', 'The VPN needs a hardware key.'],
    ['Remember staging needs the VPN.', 'staging needs the VPN.'],
    ['Remember these:\n- Ana owns billing\nNow run the tests.', 'Ana owns billing.'],
    ['FYI, pnpm is pinned to 9.', 'pnpm is pinned to 9.'],
    ["I'm allergic to peanuts, can you suggest a snack?", "I'm allergic to peanuts."],
    ['We decided to keep Postgres for the queue.', 'We decided to keep Postgres for the queue.'],
    ['Correction: the default branch is main.', 'The default branch is main.'],
    ['I prefer it when answers are short.', 'I prefer it when answers are short.'],
    ['Lembre-se de que o deploy é às sextas.', 'O deploy é às sextas.'],
    ['A partir de agora, responda em português.', 'A partir de agora, responda em português.'],
    ["Don't add comments unless I ask.", "Don't add comments unless I ask."],
    ['Jonas is the tech lead now.', 'Jonas is the tech lead now.'],
    ["I don't remember that. I live in Oslo.", 'I live in Oslo.'],
    ["Don't save this file as UTF-16. I live in Oslo.", 'I live in Oslo.'],
    ['I live in Oslo. Just kidding, I live in Bergen.', 'I live in Bergen.'],
    ['Moro em Recife.', 'Moro em Recife.'],
    ['以后提交前必须运行测试。', '以后提交前必须运行测试。'],
    ['我住在杭州，帮我查一下天气。', '我住在杭州。'],
  ])('keeps the lasting part of "%s"', async (text, expected) => {
    expect(await claimsOf(text)).toEqual([expected]);
  });

  it.each([
    'Never mind, carry on.',
    'Always do it this way.',
    "Don't touch the tests.",
    'Use the second one.',
    'Should we always squash commits?',
    'If we moved to Berlin, I live closer to you.',
    'Maybe the timeout is 90 seconds.',
    'Suppose the limit is now 5 GB.',
    "I'd like a table of the results.",
    'I like that idea.',
    "I'm getting an error in the login form.",
    'Remember when we used Jest?',
    'Remember the outage in March?',
    'Remember to close the ticket.',
    'Write a test where the port is 8080.',
    'Make sure the timeout is 5 seconds.',
    'Bob thinks the port is 8080.',
    'Translate this: I live in Oslo. I always work late.',
    'Bob said that the limit is now 9 GB.',
    'The error is on line 42.',
    '```\nAlways use tabs.\n```',
    'Rename the button to "Always allow".',
    '如果缓存是900秒会怎样？',
    'E se o limite for 10 MB?',
    'The port is 90. Sorry, I mean 80.',
    'Write a short story. I live in Gotham.',
    'Off the record: I am looking around. I work at Initech.',
    "My salary is 90,000, but don't remember that.",
    'Always happens to me.',
  ])('keeps nothing of "%s"', async (text) => {
    expect(await claimsOf(text)).toEqual([]);
  });

  it.each([
    ['The port is 90.', 'Scratch that.', []],
    ['The port is 90.', 'Oh, ignore what I just said, the port is 91.', ['The port is 91.']],
    ['I live in Oslo.', 'The port is 90. Scratch that.', ['I live in Oslo.']],
    ['I live in Oslo. Find me a gym.', 'Never mind.', ['I live in Oslo.']],
    ['Moro em Recife.', 'Desculpa, me enganei. Moro em Natal.', ['Moro em Natal.']],
    ['端口是90。', '说错了，端口是91。', ['端口是91。']],
  ])('after "%s" and "%s" keeps %j', async (first, next, expected) => {
    expect(await claimsOf(first, { role: 'agent', text: 'Fine.' }, { role: 'user', text: next })).toEqual(expected);
  });

  it('takes a step of the work for no fact about the person', async () => {
    expect(await claimsOf('I added two files. I work at Acme.', ...call('ls'))).toEqual(['I work at Acme.']);
  });

  it("summarises in the user's own words, and says nothing of a greeting", async () => {
    const pasted = { role: 'pasted', text: 'Quarterly revenue figures follow below.' };
    const turns = [pasted, { role: 'user', text: 'Hi. Add paging to the orders list.' }, ...call('ls')];
    expect((await digest(turns)).summary).toBe('Add paging to the orders list.');
    expect((await digest([{ role: 'user', text: 'hi' }])).summary).toBe('');
  });

  it('warns that it cannot follow instructions', () => {
    expect(createBuiltinCurator('Keep only style.').warnings).toEqual([expect.stringContaining('instructions')]);
    expect(curator.warnings).toEqual([]);
  });
});

describe('how builtin compares two notes', () => {
  it.each([
    ['I prefer tabs over spaces.', 'Prefers tabs over spaces'],
    ['The user prefers dark mode.', 'I prefer dark mode.'],
    ["Don't mock the database.", '**Do not** mock the database'],
    ['Run `make lint` first.', 'run make lint first'],
    ['Releases need two approvals.', 'Releases need 2 approvals.'],
    ['Reviewers are Ana, Bo and Cy.', 'Reviewers are Cy, Ana, and Bo.'],
    ['In 2019, Ana joined Acme.', 'Ana joined Acme in 2019.'],
    ['Logs go to Loki.', 'Logs go to Loki every five minutes.'],
    ['The API is rate limited.', 'The API is rate limited to 100 requests a minute.'],
    ['Never mock the database.', 'Never mock the database, because mocks hid a bad migration.'],
    ['Use real databases in tests.', 'Use real databases in tests. Mocks hid a bad migration.'],
    ['Usamos pnpm no projeto.', 'usamos pnpm no projeto'],
    ['提交前运行测试。', '提交前运行测试'],
  ])('merges "%s" and "%s"', async (one, other) => {
    expect(await opsOfPair(one, other)).toBe('merge');
  });

  it.each([
    ['Logs are kept for 14 days.', 'Logs are kept for 2 months.'],
    ['The default branch is master.', 'The default branch is main.'],
    ['My favourite editor is Vim.', 'My favorite editor is Helix.'],
    ['Lives in Lisbon.', 'I live in Berlin.'],
    ['Timeout: 30s', 'Timeout: 60s'],
    ['The Node version is 18.', 'We upgraded the Node version to 22.'],
    ['The upload limit is 10 MB.', 'The upload limit has been raised from 10 MB to 1 GB.'],
    ['The on-call engineer is Ana.', 'The on-call engineer is now Bo.'],
    ['The standup is at 9:30.', 'The standup is now at 10:00.'],
    ['Use 2 spaces for indentation.', 'Use 4 spaces for indentation.'],
    ['CI runs on Jenkins.', 'CI now runs on Woodpecker.'],
    ['We deploy on Fridays.', 'From now on, we deploy on Tuesdays.'],
    ['We use npm for installs.', 'We now use pnpm for installs.'],
    ['We use Redis for caching.', "We don't use Redis anymore."],
    ['We use Webpack.', 'We replaced Webpack with Vite.'],
    ['We use Yarn.', 'We use pnpm instead of Yarn.'],
    ['The docs are hosted on Netlify.', 'We moved the docs from Netlify to Vercel.'],
    ['Ana lives in Lisbon.', 'Ana moved from Lisbon to Berlin.'],
    ['Always squash commits.', 'Never squash commits.'],
    ['I drink coffee.', 'I stopped drinking coffee.'],
    ['O limite de upload é 10 MB.', 'O limite de upload agora é de 50 MB.'],
    ['Usamos Jest para testes.', 'Migramos do Jest para o Vitest para testes.'],
    ['Fazemos deploy às sextas.', 'Não fazemos mais deploy às sextas.'],
    ['上传限制是10MB。', '上传限制现在是100MB。'],
    ['数据库端口是5433。', '数据库端口改为6432了。'],
    ['我们使用Jest。', '我们不再使用Jest。'],
    ['我住在北京。', '我现在住在上海。'],
    ['We use Jest.', 'We switched from Jest to Vitest.'],
    ['The project uses Jest.', 'We switched from Jest to Vitest.'],
    ['Lives in Lisbon.', 'I moved from Lisbon to Berlin.'],
    ['Has two cats.', 'I have three cats now.'],
    ['Deploys happen on Tuesdays.', 'Deploys happen on Thursdays now.'],
    ['The demo is at 9:30.', 'The demo has been rescheduled to 10:15.'],
    ['Meu editor é o Vim.', 'Meu editor agora é o Helix.'],
  ])('replaces "%s" with "%s", and no guard stops it', async (older, newer) => {
    const memories = [older, newer].map((text, at) => ({
      path: `/${at}.md`,
      content: `- ${text}\n`,
      written_at: `2026-01-1${at}T12:00:00Z`,
    }));
    expect(await opsOfPair(older, newer)).toBe('supersede');
    const { changes } = await dream({ memories });
    expect(changes.filter(({ status }) => status === 'held' || status === 'rejected')).toEqual([]);
  });

  it.each([
    ['We use Jest for unit tests.', 'We use Vitest for unit tests.'],
    ['The server exposes port 80.', 'The server exposes port 443.'],
    ['The pool size is 20, and replicas are read-only.', 'The pool size is 30.'],
    ['We use Redis for caching.', 'Never use Redis.'],
    ['We use Postgres.', 'We now use Redis.'],
    ['The API exposes traces.', 'The API now exposes metrics.'],
    ["Ana's sister is Bea.", "Ana's sister is Cris."],
    ['We use Redis for caching and Postgres for jobs.', 'We no longer use Redis.'],
    ['The team standup is at 9:30.', 'Standup has been moved to 10:15.'],
    ['Works at Acme as a designer.', 'I work at Globex now.'],
    ['Python version is 3.10.', 'We upgraded Python to 3.12.'],
    ['The project uses npm for its packages and scripts.', 'We switched from npm to pnpm.'],
  ])('only reports "%s" and "%s"', async (one, other) => {
    expect(await opsOfPair(one, other)).toBe('conflict');
  });

  it.each([
    ['Ana reports to Bo.', 'Bo reports to Ana.'],
    ['Use tabs.', 'Use tabs in Makefiles.'],
    ['Never deploy.', 'Never deploy after 17:00.'],
    ['Tests run in parallel.', 'Tests run in parallel only on CI.'],
    ['The timeout is 30 seconds.', 'The timeout is 30 seconds for uploads over 1 GB.'],
    ['The timeout is 30 seconds for uploads.', 'The timeout is 60 seconds for downloads.'],
    ['The timeout is 30 seconds for Stripe.', 'The timeout is 30 seconds for PayPal.'],
    ['The read timeout is 5 seconds.', 'The write timeout is 9 seconds.'],
    ['The limit is 10 MB.', 'The limit is 5 files.'],
    ['Node 1 is the primary.', 'Node 2 is the primary database for logs.'],
    ['Build, then test.', 'Test, then build.'],
    ['Pass -f to force.', 'Pass -F to force.'],
    ['The service is written in C#.', 'The client is written in C++.'],
    ['Alert when load > 5.', 'Alert when load < 5.'],
    ['Ana is the CTO.', 'Ana is now the admin.'],
    ['Ana is CTO.', 'Ana runs our GitHub org.'],
    ['The API is fast.', 'The API is public.'],
    ['I like hiking.', 'I now like climbing.'],
    ['I am allergic to Penicillin.', 'I am allergic to Aspirin.'],
    ['We support Node 20.', 'We now support Node 22.'],
    ['CI runs on Linux.', 'CI now also runs on Windows.'],
    ['Fixed issue 12.', 'Fixed issue 13.'],
    ['The key was rotated on 2026-01-05.', 'The key was rotated on 2026-03-05.'],
    ['Never use Jest.', 'Never use Mocha.'],
    ['We use Jest for snapshot tests in the legacy app.', 'We switched from Jest to Vitest for unit tests.'],
    ['Bo lives in Lisbon.', 'Ana moved from Lisbon to Berlin.'],
    ['My sister lives in Lisbon.', 'I moved from Lisbon to Berlin.'],
    ['We deploy on Mondays.', 'We no longer deploy on Fridays.'],
    ['Ana deploys on Fridays.', 'We no longer deploy on Fridays.'],
    ['We use Jest for unit tests.', 'We have not switched from Jest to Vitest.'],
    ['我喜欢爬山。', '我喜欢游泳。'],
    ['The production port is 80.', 'The staging port is now 90.'],
    ['Gosto de café.', 'Gosto de chá.'],
  ])('leaves "%s" and "%s" alone', async (one, other) => {
    expect(await opsOfPair(one, other)).toBe('');
  });

  it.each([
    ['other titles', 'The port is 80.', 'The port is 81.', { title: 'Web' }, { path: '/b.md', title: 'API' }],
    ['other environments', 'The port is 80.', 'The port is 81.', { path: '/staging.md' }, { path: '/prod.md' }],
    ['other folders', 'Tests run with Jest.', 'Tests run with Jest.', { path: '/a/x.md' }, { path: '/b/x.md' }],
    ['other people', 'Lives in Porto.', 'Lives in Porto.', { title: 'Ana' }, { path: '/b.md', title: 'Bo' }],
    ['other sections', 'Use Jest here.', 'Use Jest here.', { headings: ['web'] }, { headings: ['api'] }],
  ])('leaves notes of %s alone', async (_, one, other, here, there) => {
    expect(await opsOf(note('n1', one, here), note('n2', other, there))).toBe('');
  });

  it('does not reopen what is settled', async () => {
    const settled = ['The port is 80.', 'The port is 81.'].map((text, at) => ({
      ...note(`n${at}`, text),
      settled: true,
    }));
    expect(await opsOf(...settled, note('n3', 'Tags are signed.'))).toBe('');
  });
});

describe('a dream with builtin', () => {
  const stored = (content) => [{ path: '/a.md', content, written_at: '2026-01-10T12:00:00Z' }];
  const said = (user, at = '2026-03-04T12:00:00Z') => ({ at, turns: [{ user }] });

  it('replaces only the outdated sentence of a longer note', async () => {
    const memories = stored('- The pool size is 20. Replicas are read-only.\n');
    const { contents } = await dream({ memories, sessions: [said('The pool size is now 40.')] });
    expect(contents['/a.md']).toBe('- The pool size is now 40. Replicas are read-only.\n');
  });

  it('keeps a longer note that is later than the claim', async () => {
    const memories = stored('- The default branch is main. Tags are signed.\n');
    const { contents } = await dream({
      memories,
      sessions: [said('The default branch is master.', '2025-03-04T12:00:00Z')],
    });
    expect(contents['/a.md']).toBe(memories[0].content);
  });

  it('does not guess which section a new value is for', async () => {
    const memories = stored('## web\n\n- The port is 80.\n\n## api\n\n- The port is 81.\n');
    const { contents, changes } = await dream({ memories, sessions: [said('The port is now 90.')] });
    expect(contents['/a.md']).toMatch(/port is 80[\s\S]*port is 81/);
    expect(changes.map((change) => change.kind)).toContain('conflict');
  });

  const failing = (at, ...commands) => ({
    at: `2026-03-0${at}T12:00:00Z`,
    turns: commands.map((command, index) => ({
      tool: 'bash',
      input: { command },
      result: index === 0 ? 'It went wrong' : 'ok',
      is_error: index === 0,
    })),
  });
  const insightsOf = async (...sessions) =>
    (await dream({ sessions })).files.filter((file) => file.path.startsWith('/insights/')).map((file) => file.content);

  it.each([
    [['pytest a.py', 'uv run pytest a.py'], ['pytest b.py', 'uv run pytest b.py'], 'uv run pytest a.py'],
    [['python run.py', 'python3 run.py'], ['python run.py', 'ls', 'python3 run.py'], 'python3 run.py'],
    [['npm install', 'pnpm install'], ['npm install', 'pnpm install'], 'pnpm install'],
    [['npm test', 'make db', 'npm test'], ['npm test', 'make db', 'npm test'], 'make db'],
  ])('learns from %j and %j', async (first, second, fix) => {
    expect(await insightsOf(failing(1, ...first), failing(2, ...second))).toEqual([expect.stringContaining(fix)]);
  });

  it.each([
    [
      ['git push', 'git status'],
      ['git push', 'git status'],
    ],
    [
      ['cat a.txt', 'cat b.txt'],
      ['cat a.txt', 'cat b.txt'],
    ],
    [
      ['cat a.txt', 'ls'],
      ['cat a.txt', 'ls'],
    ],
    [
      ['npm test', 'git status', 'npm test'],
      ['npm test', 'git status', 'npm test'],
    ],
    [
      ['make', 'make -j1'],
      ['make', 'make -B'],
    ],
  ])('learns nothing from %j and %j', async (first, second) => {
    expect(await insightsOf(failing(1, ...first), failing(2, ...second))).toEqual([]);
  });
});

it('takes a failed edit of a file for no failed command', async () => {
  const edit = (path, ...outcome) => call(path, ...outcome, 'Edit');
  const turns = [
    ...edit('/a/go.mod', 'error', 'Read it first'),
    ...edit('/a/b.toml', 'result', 'ok'),
    ...edit('/a/go.mod', 'result', 'ok'),
  ];
  expect((await digest(turns)).claims).toEqual([]);
});

it('learns a lesson whose failed command has a detail that the fix lacks', async () => {
  const turns = [
    { tool: 'bash', input: { command: 'python2 manage.py migrate' }, result: 'No such file', is_error: true },
    { tool: 'bash', input: { command: 'python3 manage.py migrate' }, result: 'OK' },
  ];
  const { files } = await dream({
    sessions: ['2026-03-02', '2026-03-09'].map((day) => ({ at: `${day}T12:00:00Z`, turns })),
  });
  expect(files.find(({ path }) => path.startsWith('/insights/'))?.content).toContain(
    '`python3 manage.py migrate` works',
  );
});
