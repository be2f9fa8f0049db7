// A scanner that backtracks without bound would run into the test's time limit. `npm run bench` measures the stalls.
import { expect, it } from 'vitest';
import { dream } from '../support/engine.js';
import { SLOW_TEXTS } from '../support/slow-texts.js';

it.each(Object.keys(SLOW_TEXTS))(
  'a dream ends over 100 kB of %s, in a memory and in every kind of turn',
  async (name) => {
    const text = SLOW_TEXTS[name];
    const written_at = '2026-03-01T12:00:00Z';
    const { contents } = await dream({
      memories: [
        { path: '/slow.md', content: text, written_at },
        { path: '/env.md', content: '- Staging listens on port 5433.\n', written_at },
      ],
      sessions: [
        { at: '2026-03-04T12:00:00Z', turns: [{ user: 'Staging now listens on port 6432.' }] },
        { turns: [{ user: text }, { agent: text }, { tool: 'bash', input: { command: text }, result: text }] },
      ],
    });
    expect(contents['/env.md']).toContain('6432');
  },
);
