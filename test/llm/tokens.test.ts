import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { expect, it } from 'vitest';
import { estimateTokens } from '../../src/llm/tokens.js';

it.each([
  [
    'English',
    'We moved the nightly backup to 02:00, because the old slot collided with the billing run. Ask Priya first.',
  ],
  [
    'code',
    'export function sum(rows: Row[]): number {\n  return rows.reduce((total, row) => total + row.bytes, 0);\n}\n',
  ],
  ['JSON', '{"id":"msg_8f3a","type":"tool_use","input":{"command":"npm test -- --run","timeout":120000}}'],
  ['Portuguese', 'Mudei-me para Lisboa no mês passado e agora trabalho numa empresa de logística. Não use emojis.'],
  ['Chinese', '我上周搬到了杭州，以后请用中文回答我的问题。部署之前必须先运行测试，不要直接推送到主分支。'],
  [
    'a log with rules',
    `${'='.repeat(80)}\n12 passed, 1 skipped in 3.42s\n${'-'.repeat(80)}\nFAILED tests/test_cart.py\n`,
  ],
])('is within a quarter of o200k_base on %s', (_, text) => {
  expect(Math.abs(estimateTokens(text) / countTokens(text) - 1)).toBeLessThan(0.25);
});
