import { LIMITS } from '../../src/domain/limits.js';

const filled = (piece: string, start = '') =>
  start + piece.repeat(Math.floor((LIMITS.memoryBytes - 100) / Buffer.byteLength(piece)));

/** Memories of 100 kB that are built to be slow for the Markdown, date, secret and injection scanners. */
export const SLOW_TEXTS: Record<string, string> = {
  brackets: filled('['),
  links: filled('[a]('),
  emphasis: filled('*a _'),
  backticks: filled('`a``'),
  quotes: filled('> '),
  'nested lists': filled('- '),
  'many items': filled('- a\n'),
  'many headings': filled('# a\n'),
  'a table': filled('|a', '|a|\n|-|\n'),
  tags: filled('<a '),
  spaces: `${filled(' ', '- a')}b`,
  dates: filled('next week last Monday yesterday ', '- '),
  'dated sentences': filled('We met 3 days ago. ', '- '),
  'Chinese dates': filled('上周昨天', '- '),
  digits: filled('1.', '- '),
  labels: filled('password: ', '- '),
  schemes: filled('a://b:', '- '),
  'key headers': filled('-----BEGIN PRIVATE KEY-----'),
  'token prefixes': filled('eyJ', '- '),
  'one word': filled('a', '- '),
  addresses: filled('send a@b.co ', '- '),
  downloads: filled('curl ', '- '),
};
