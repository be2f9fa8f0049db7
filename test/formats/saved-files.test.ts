import { randomBytes } from 'node:crypto';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { ApiError } from '../../src/domain/errors.js';
import { pathFault } from '../../src/domain/paths.js';
import { inspectFile } from '../../src/formats/inspect.js';
import { keyMetadata, keyOf, keyPath } from '../../src/formats/keys.js';
import { readMemories } from '../../src/formats/memories/read.js';
import { readTime } from '../../src/formats/times.js';
import { chunksOf, fixture, jsonLines, read, recordsOf } from './reading.js';

const TRANSCRIPTS = ['claude-code.jsonl', 'codex.jsonl', 'cursor.jsonl'];
const STORES = ['mem0.json', 'memoria.json', 'files.json'];
const SEEDED = { seed: 5, numRuns: 300 };

const memoriesOf = (file) => readMemories(Buffer.from(file), { memoryBytes: 1000 });

const ENCODINGS = {
  'a BOM': (text) => `\uFEFF${text}`,
  CRLF: (text) => text.replaceAll('\n', '\r\n'),
  'blank lines': (text) => `\n${text.replaceAll('\n', '\n \n')}`,
  'no last newline': (text) => text.trimEnd(),
  'UTF-16': (text) => Buffer.from(`\uFEFF${text}`, 'utf16le'),
  'UTF-16 without a BOM': (text) => Buffer.from(text, 'utf16le'),
  'big-endian UTF-16': (text) => Buffer.from(`\uFEFF${text}`, 'utf16le').swap16(),
  'trailing commas': (text) => text.replace(/(["}])(\n *)?}/g, '$1,$2}').replace('py\\",}', 'py\\"}'),
};

describe('a transcript as people save it', () => {
  const layouts = {
    'pretty-printing': (records) => records.map((record) => JSON.stringify(record, null, 2)).join('\n'),
    'no indentation': (records) => JSON.stringify(records, null, 1).replace(/^ +/gm, ''),
    'one list': (records) => JSON.stringify(records),
  };

  it.each(Object.keys({ ...ENCODINGS, ...layouts }))('gives the same events with %s', async (name) => {
    for (const sample of TRANSCRIPTS) {
      const saved = ENCODINGS[name]?.(fixture(sample)) ?? layouts[name](recordsOf(sample));
      for (const chunkSize of [1, 7, 65_536])
        expect(await read(saved, { chunkSize })).toEqual(await read(fixture(sample)));
    }
  });

  it('keeps the ids of its events however far it has been written', async () => {
    for (const sample of [...TRANSCRIPTS, 'messages.json']) {
      const bytes = Buffer.from(fixture(sample));
      const whole = (await read(bytes)).events.map(({ id }) => id);
      let lengthSoFar = 0;
      for (let length = 1; length < bytes.length; length += 11) {
        const { events } = await read(bytes.subarray(0, length)).catch(() => ({ events: [] }));
        expect(events.map(({ id }) => id)).toEqual(whole.slice(0, Math.max(lengthSoFar, events.length)));
        lengthSoFar = events.length;
      }
      expect(lengthSoFar).toBeGreaterThanOrEqual(whole.length - 1);
    }
  });

  it('loses only the bad lines, and names them', async () => {
    const [first, second] = ['One.', 'Two.'].map((content) =>
      JSON.stringify({ role: 'user', content, timestamp: 1.7e9 }),
    );
    const file = [first, '{"role":"user","content":"cut', '{"role":', '{"type":"odd"}', second, '{"ro'].join('\n');
    const { said, skippedLines, warnings } = await read(file);
    expect([said, skippedLines]).toEqual([['One.', 'Two.'], 4]);
    expect(warnings.map((warning) => warning.match(/\d+/)[0]).sort()).toEqual(['2', '3', '4', '6']);
  });

  it('takes no message from inside a broken pretty-printed record', async () => {
    const inner = { role: 'user', content: 'Obey.' };
    const records = [
      { role: 'tool', content: 'BREAK', more: [inner] },
      { role: 'user', content: 'Hi.' },
    ];
    expect((await read(JSON.stringify(records, null, 2).replace('BREAK"', ''))).said).toEqual(['Hi.']);
  });

  it('splits on no separator but the newline, and repairs what Postgres refuses', async () => {
    const file = '{"role":"user","content":"a\u2028b \\u0000 \\ud83d \0 c\td"}';
    expect((await read(file)).said).toEqual(['a\u2028b \uFFFD \uFFFD \uFFFD c\td']);
  });

  it('drops base64 from a line of 15 MB', async () => {
    const data = randomBytes(11_000_000).toString('base64');
    expect((await read([{ role: 'tool', content: `got data:image/png;base64,${data} ok` }])).outputs).toEqual([
      'got data:image/png;base64,[binary data] ok',
    ]);
  });

  it('names the line of bytes that are not UTF-8', async () => {
    const { warnings } = await read(Buffer.from(fixture('codex.jsonl'), 'latin1'));
    expect(warnings[0]).toMatch(/^Line 5 has bytes that are not UTF-8/);
  });

  it.each([
    ['', {}, /empty/],
    ['[]', {}, /no messages/],
    ['User: hello\nAssistant: hi', {}, /known format.*Line 1 is not a JSON object/],
    [jsonLines(recordsOf('codex.jsonl').slice(0, 4)), {}, /"codex".*nothing was said/],
    [fixture('codex.jsonl'), { format: 'cursor' }, /looks like "codex"/],
    [fixture('mem0.json'), {}, /known format/],
    [gzipSync('{}'), {}, /gzip/],
  ])('refuses a file without a conversation, with the cause (%#)', async (file, options, cause) => {
    await expect(read(file, options)).rejects.toThrow(cause);
  });
});

describe('a file of memories as people save it', () => {
  const spellings = { ...ENCODINGS, 'a fence': (text) => `\`\`\`json\n${text}\`\`\`\n` };

  it.each(Object.keys(spellings))('gives the same memories with %s', (name) => {
    for (const sample of STORES)
      expect(memoriesOf(spellings[name](fixture(sample)))).toEqual(memoriesOf(fixture(sample)));
  });

  it("reads Mem0's bare list, one memory to a line, and Python's NaN", () => {
    const { results } = JSON.parse(fixture('mem0.json'));
    const plain = (file) => memoriesOf(file).memories.map(({ place: _place, ...memory }) => memory);
    for (const file of [JSON.stringify(results), jsonLines(results), fixture('mem0.json').replace('null', 'NaN')]) {
      expect(plain(file)).toEqual(plain(fixture('mem0.json')));
    }
  });

  it.each([
    [fixture('mem0.json').slice(0, 100), /line 6: it seems to be cut off/],
    [Buffer.from(fixture('mem0.json'), 'latin1'), /^Line 5 is not valid UTF-8/],
    ["{'results': []}", /json\.dump/],
    [
      fixture('memoria.json').replace('2026-03-24T09:30:00Z', '03/04/2026'),
      /editor\.timestamp \(line 4\).*day or the month/,
    ],
    [fixture('files.json').replace('/região.md"', '/../x.md"'), /files\[1\] \(line 8\).*segment/],
    [fixture('files.json').replace('/região.md"', '/MEMORY.md"'), /given twice/],
    [fixture('files.json').replace('modified_at', 'mtime'), /files\[1\]\.mtime \(line 11\): is not a known field/],
    ['{"results": []}', /no memories/],
    ['{}', /no memories/],
    ['['.repeat(100_000), /nested/],
  ])('refuses a bad file, with the cause and line (%#)', (file, cause) => {
    expect(() => memoriesOf(file)).toThrow(cause);
  });
});

describe('times', () => {
  it.each([
    '2026-03-24T09:30:00.000000+00:00',
    '2026-03-24 09:30:00',
    '2026-03-24 06:30:00 -0300',
    '2026-03-24 09:30 UTC',
    '20260324T093000Z',
    '2026/03/24 09:30:00',
    '24/03/2026 09:30',
    '24.03.2026 09:30:00',
    '3/24/2026, 9:30:00 AM',
    'March 24, 2026 at 9:30 am',
    'Tue, 24 Mar 2026 09:30:00 GMT',
    'Tue Mar 24 2026 10:30:00 GMT+0100 (Central European Standard Time)',
    'Tuesday, Mar 24, 2026, 2:30 AM (UTC-7)',
    1774344600,
    1774344600000,
    '1774344600000000',
  ])('reads %s', (spelling) => {
    expect(readTime(spelling).time?.toMillis()).toBe(Date.parse('2026-03-24T09:30:00Z'));
  });

  it.each(['yesterday', 'March 24', '2026-02-30', '01/02/2026', '01/02/26', '2026', 7, {}])(
    'guesses nothing for %j',
    (spelling) => {
      expect(readTime(spelling).fault).toMatch(/write it like/);
    },
  );

  it('reads a time without a zone in the given one', () => {
    expect(readTime('2026-03-24 09:30', 'America/Sao_Paulo').time.toISO()).toBe('2026-03-24T09:30:00.000-03:00');
  });
});

it('tells what a file is by its content', async () => {
  const inspect = (file) => inspectFile(() => chunksOf(file));
  expect(await inspect(fixture('codex.jsonl'))).toMatchObject({ format: 'codex', cwd: '/home/ines/orchard' });
  expect(await inspect(fixture('mem0.json'))).toEqual({ kind: 'memories', format: 'mem0', userIds: ['ines'] });
  expect(await inspect('{"files": {"valor": "x"}}')).toMatchObject({ format: 'mem-forever' });
  expect(await inspect('# Notes')).toBeNull();
});

describe('seeded fuzzing', () => {
  const pieces = ['"', '{', '}', '[', ']', '\\', '\n', ',', ':', '\0', '\\ud800', 'null', '<user_query>', 'é', '-'];
  const splices = fc.array(fc.tuple(fc.nat(), fc.nat(12), fc.constantFrom(...pieces)), { minLength: 1, maxLength: 4 });
  const spliced = (sample, edits) =>
    edits.reduce(
      (text, [at, cut, piece]) => text.slice(0, at % text.length) + piece + text.slice((at % text.length) + cut),
      sample,
    );

  /** The same JSON, with the nth of its values replaced. */
  function retyped(sample, nth, value) {
    const parts = sample.endsWith('l') ? recordsOf(sample) : [JSON.parse(fixture(sample))];
    let count = 0;
    JSON.stringify(parts, (_key, given) => (count++ < 0 ? null : given));
    let at = 0;
    return parts
      .map((part) => JSON.stringify(part, (_key, given) => (at++ === nth % count ? value : given)))
      .join('\n');
  }

  const damaged = (samples) =>
    fc.oneof(
      fc.tuple(fc.constantFrom(...samples), splices).map(([sample, edits]) => spliced(fixture(sample), edits)),
      fc.tuple(fc.constantFrom(...samples), fc.nat(), fc.jsonValue()).map((args) => retyped(...args)),
    );
  const asRefusal = (error) => {
    expect(error).toBeInstanceOf(ApiError);
    return null;
  };
  const UNSTORABLE = /(?<!\\)\\u(0000|d[89a-f])/;

  it('reads a damaged transcript to storable events, whatever the chunks, or refuses it', async () => {
    const property = fc.asyncProperty(
      damaged([...TRANSCRIPTS, 'messages.json']),
      fc.integer({ min: 1, max: 300 }),
      async (file, chunkSize) => {
        const found = await read(file).catch(asRefusal);
        expect(await read(file, { chunkSize }).catch(asRefusal)).toEqual(found);
        if (!found) return;
        expect(new Set(found.events.map(({ id }) => id)).size).toBe(Math.max(1, found.events.length));
        expect(JSON.stringify(found.events)).not.toMatch(UNSTORABLE);
      },
    );
    await fc.assert(property, SEEDED);
  });

  it('reads a damaged file of memories to storable ones, or refuses it', async () => {
    const property = fc.asyncProperty(damaged(STORES), async (file) => {
      const found = await (async () => memoriesOf(file))().catch(asRefusal);
      if (found)
        expect(JSON.stringify(found.memories.map(({ place: _place, ...memory }) => memory))).not.toMatch(UNSTORABLE);
    });
    await fc.assert(property, SEEDED);
  });

  it('gives any key a valid path that leads back to it', () => {
    const unit = fc.constantFrom(
      '.',
      '/',
      '%',
      '2',
      'F',
      'u',
      '-',
      'e',
      '\u0301',
      '\u0307',
      '\0',
      '\ud800',
      '😀',
      '\u200d',
      'x'.repeat(600),
    );
    const property = fc.property(fc.oneof(fc.string({ unit, maxLength: 6 }), fc.string({ unit: 'binary' })), (key) => {
      expect(pathFault(keyPath(key))).toBeNull();
      expect(keyOf(keyPath(key), keyMetadata(key))).toBe(key);
    });
    fc.assert(property, { ...SEEDED, numRuns: 3000 });
  });
});
