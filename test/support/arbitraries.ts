import fc from 'fast-check';

const SENTENCES = [
  'Use pnpm for installs.',
  'use pnpm for installs',
  'The upload limit is 10 MB.',
  'The upload limit is 25 MB.',
  'Backups run nightly.',
  'Backups run nightly at 02:00 UTC.',
  'Rotated the key yesterday.',
  'We deploy on Fridays.',
  'Migramos o banco ontem.',
  '昨天升级了数据库。',
  'Ana is the CTO 🎉.',
  'The queue is at amqp://app:Zk39dhQp71x@mq.internal/jobs',
  'See [the tools](tools.md) and [[env]].',
  '[Gone](gone.md) — an old hint',
  '[Env](env.md) — limit is 10 MB',
  'Staging:',
];

const SAID = [
  'The upload limit is now 100 MB.',
  'We no longer deploy on Fridays.',
  'Always run the linter before committing.',
  'Remember that we froze the schema yesterday.',
  'Remember that I like climbing.',
  'Remember that backups run nightly.',
  'What is the weather like?',
];

const sentence = fc.constantFrom(...SENTENCES);

const line = fc.oneof(
  {
    weight: 8,
    arbitrary: fc
      .tuple(fc.constantFrom('- ', '- ', '* ', '1. ', '  - ', '', '> '), sentence)
      .map((parts) => parts.join('')),
  },
  {
    weight: 3,
    arbitrary: fc.constantFrom(
      '',
      '',
      '# Title',
      '## web',
      '## api',
      '```',
      '---',
      '| a | b |\n|---|---|',
      '<div>',
      '-',
    ),
  },
);

/** Markdown as agents write it, and as they get it wrong. */
export const markdown = fc
  .tuple(
    fc.constantFrom('', '', '\uFEFF', '---\nname: notes\ndescription: limit is 10 MB\ntype: project\n---\n'),
    fc.array(line, { maxLength: 8 }),
    fc.constantFrom('\n', '\n', '\r\n'),
    fc.constantFrom('\n', ''),
  )
  .map(([head, lines, eol, end]) => (head + lines.join('\n') + end).replaceAll('\n', eol));

const day = fc.integer({ min: 1, max: 28 }).map((date) => `2026-03-${String(date).padStart(2, '0')}T12:00:00Z`);

const memory = fc.record({
  path: fc.constantFrom('/env.md', '/tools.md', '/a/b.md', '/MEMORY.md', '/facts.md', '/keys/k', '/data.json'),
  content: markdown,
  written_at: day,
});

const session = fc.record({
  at: day,
  trust: fc.constantFrom('trusted', 'trusted', 'untrusted'),
  turns: fc.array(fc.record({ user: fc.constantFrom(...SAID) }), { minLength: 1, maxLength: 3 }),
});

/** A store and sessions full of duplicates, updates, dates, links and secrets. */
export const scenario = fc.record({
  memories: fc.uniqueArray(memory, { selector: (file) => file.path, maxLength: 4 }),
  sessions: fc.uniqueArray(session, { selector: (one) => one.at, minLength: 1, maxLength: 3 }),
});

/** Edits that no sensible curator would make, on ids that may not exist. */
export const wildEdits = fc.array(
  fc.record({
    op: fc.constantFrom('add', 'merge', 'supersede', 'drop', 'move', 'conflict'),
    ids: fc.array(fc.constantFrom('n1', 'n2', 'n3', 'n4', 'n5', 'c1', 'c2'), { minLength: 1, maxLength: 3 }),
    text: fc.option(fc.constantFrom(...SENTENCES, '# heading', '```', 'a\n\n- b'), { nil: undefined }),
    path: fc.constantFrom('/env.md', '/tools.md', '/new.md', '/a', '/history/x.md', '../x.md'),
    heading: fc.option(fc.constantFrom('web', 'New'), { nil: undefined }),
    reason: fc.constant('Not needed.'),
  }),
  { maxLength: 6 },
);
