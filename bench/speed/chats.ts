import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { eventsOf } from '../../test/support/scenario.js';
import { sum } from './figure.js';

interface Turn {
  role: string;
  content: string;
}

export interface Chat {
  events: object[];
  tokens: number;
}

const CHATS = 100;
export const SHORT_CHAT_TOKENS = 700;

export const tokensIn = (text: string): number => countTokens(text, { disallowedSpecial: new Set() });

/** The first turns, as many as come nearest to `tokens`. */
function cut(turns: Turn[], tokens: number): Turn[] {
  const sizes = turns.map(({ content }) => tokensIn(content));
  const distances = turns.map((_, last) => Math.abs(sum(sizes.slice(0, last + 1)) - tokens));
  return turns.slice(0, distances.indexOf(Math.min(...distances)) + 1);
}

/** The first 100 different sessions of LongMemEval, a day apart. */
export function loadChats(folder: string, cutNear?: number): Chat[] {
  const questions: { haystack_sessions: Turn[][] }[] = JSON.parse(
    readFileSync(join(folder, 'longmemeval/oracle-sample.json'), 'utf8'),
  );
  const sessions = new Map(
    questions.flatMap((one) => one.haystack_sessions).map((turns) => [turns[0]?.content, turns]),
  );
  return [...sessions.values()].slice(0, CHATS).map((whole, day) => {
    const turns = cutNear ? cut(whole, cutNear) : whole;
    return {
      events: eventsOf({
        at: new Date(Date.UTC(2026, 0, 1 + day, 12)).toISOString(),
        turns: turns.map(({ role, content }) => (role === 'user' ? { user: content } : { agent: content })),
      }),
      tokens: sum(turns.map(({ content }) => tokensIn(content))),
    };
  });
}
