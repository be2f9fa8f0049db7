// Seeded stores and coding sessions of any size. Word frequencies follow Zipf's law, as real ones do.
import { eventsOf } from '../../test/support/scenario.js';
import type { File } from './deployment.js';

const SYLLABLES = 'ba ke li mo nu pa re si to vu da fe gi ho ju ka le mi no ru'.split(' ');
const VOCABULARY = 50_000;
const NOTES_PER_MEMORY = 8;
/** Notes and sessions speak of these services, so some statements repeat and some clash. */
const SERVICES = 5000;

export interface Writer {
  word(): string;
  memories(count: number): File[];
  /** Each about `bytes` long: a twentieth from the user, a fifth from the agent, the rest from tools. */
  sessions(count: number, bytes: number): object[][];
}

const nameOf = (rank: number): string =>
  [...(rank + SYLLABLES.length ** 2).toString(SYLLABLES.length)]
    .map((digit) => SYLLABLES[Number.parseInt(digit, SYLLABLES.length)])
    .join('');

export function createWriter(): Writer {
  let state = 1;
  const random = (): number => {
    state = (state * 48_271) % 2_147_483_647;
    return state / 2_147_483_647;
  };
  const below = (limit: number): number => Math.floor(random() * limit);
  const times = <T>(count: number, make: (index: number) => T): T[] =>
    Array.from({ length: count }, (_, index) => make(index));
  const word = (): string => nameOf(Math.floor(VOCABULARY ** random()));
  const words = (count: number): string => times(count, word).join(' ');
  const setting = (): string => `The port of the ${nameOf(below(SERVICES))} service is ${5000 + below(4)}.`;
  const remark = (): string => `The ${words(2)} is kept in the ${words(3)}, and ${words(4)} after ${words(2)}.`;

  function round(): object[] {
    const news = [`Remember that ${setting().replace('The', 'the')}`, `I always prefer ${words(3)} for ${words(2)}.`];
    const command = `make ${word()}`;
    const output = times(24, (line) => `src/${word()}/${word()}.ts:${line}: ${words(6)}`).join('\n');
    return [
      { user: `Please look at the ${words(8)}. ${news[below(10)] ?? `Why does it ${words(4)}?`}` },
      { tool: 'bash', input: { command }, result: output, is_error: below(10) === 0 },
      { agent: times(4, remark).join(' ') },
    ];
  }

  let day = 0;
  function session(bytes: number): object[] {
    const turns: object[] = [];
    for (let size = 0; size < bytes; ) {
      const more = round();
      size += JSON.stringify(more).length;
      turns.push(...more);
    }
    return eventsOf({ at: new Date(Date.UTC(2026, 1, 1 + day++)).toISOString(), turns });
  }

  const memory = (index: number): File => ({
    path: `/${nameOf(index % 50)}/${nameOf(index)}.md`,
    content: `# ${words(3)}\n\n${times(NOTES_PER_MEMORY, (line) => `- ${line === 0 ? setting() : remark()}\n`).join('')}`,
    written_at: new Date(Date.UTC(2026, 0, 1, 0, index)).toISOString(),
  });

  return {
    word,
    memories: (count) => times(count, memory),
    sessions: (count, bytes) => times(count, () => session(bytes)),
  };
}
