import type { Chunk } from '../curator.js';

interface Example extends Chunk {
  claims: object[];
  summary: string;
}

/** The sessions of each example question. All are in English: a small model answers in any language that it is shown. */
export const DIGEST_EXAMPLES: Example[][] = [
  [
    {
      turns: [{ role: 'user', text: 'I started as a nurse in Vigo yesterday. Any tips?' }],
      claims: [
        {
          turn: 1,
          quote: 'I started as a nurse in Vigo yesterday',
          text: 'Started as a nurse in Vigo yesterday.',
          kind: 'fact',
          topic: 'work',
          also: null,
        },
      ],
      summary: 'Asked for tips on a new job.',
    },
    {
      turns: [
        { role: 'user', text: 'Build the site' },
        { role: 'call', tool: 'sh', text: 'make site' },
        { role: 'error', text: 'theme not found' },
        { role: 'call', tool: 'sh', text: 'make themes site' },
        { role: 'agent', text: 'Built 40 pages.' },
      ],
      claims: [
        {
          turn: 4,
          quote: 'make themes site',
          text: '`make site` fails with "theme not found"; `make themes site` works.',
          kind: 'mistake',
          topic: 'build',
          also: { turn: 3, quote: 'theme not found' },
        },
      ],
      summary: 'Built the site.',
    },
  ],
  [
    {
      turns: [
        { role: 'user', text: 'hey, what is a monad?' },
        { role: 'agent', text: 'A way to chain steps.' },
      ],
      claims: [],
      summary: '',
    },
  ],
  [
    {
      turns: [
        { role: 'user', text: 'Rename that flag. And stop pasting whole files, a diff is enough. Got it?' },
        { role: 'agent', text: 'Renamed.' },
      ],
      claims: [
        {
          turn: 1,
          quote: 'stop pasting whole files, a diff is enough',
          text: 'Wants a diff, not whole files.',
          kind: 'preference',
          topic: 'style',
          also: null,
        },
      ],
      summary: 'Renamed a flag.',
    },
  ],
];
