import type { Chunk } from '../curator.js';

interface Example extends Chunk {
  claims: object[];
  summary: string;
}

/** The sessions of each example question. A small model answers in the language of the last, so Spanish comes first. */
export const DIGEST_EXAMPLES: Example[][] = [
  [
    {
      turns: [{ role: 'user', text: 'Ayer empecé de enfermera en Vigo.' }],
      claims: [
        {
          turn: 1,
          quote: 'Ayer empecé de enfermera en Vigo',
          text: 'Ayer empezó de enfermera en Vigo.',
          kind: 'fact',
          topic: 'trabajo',
          also: null,
        },
      ],
      summary: 'Habló de su trabajo.',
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
