import { readFileSync } from 'node:fs';
import { contentText } from '../../src/domain/recorded-event.js';
import { readTranscript } from '../../src/formats/transcripts/read.js';

export const fixture = (name) => readFileSync(new URL(`../fixtures/formats/${name}`, import.meta.url), 'utf8');

export const recordsOf = (name) =>
  fixture(name)
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

export const jsonLines = (records) => records.map((record) => `${JSON.stringify(record)}\n`).join('');

export async function* chunksOf(file, size = 65_536) {
  const bytes = Buffer.from(file);
  for (let at = 0; at < bytes.length; at += size) yield bytes.subarray(at, at + size);
}

/** Reads a file, given as text, bytes or records. `said` is what the person typed. */
export async function read(file, { chunkSize, ...options } = {}) {
  const events = [];
  const chunks = chunksOf(Array.isArray(file) ? jsonLines(file) : file, chunkSize);
  const transcript = await readTranscript(chunks, options, (found) => events.push(...found) > 0);
  const texts = (type) => events.filter((event) => event.type === type).map((event) => contentText(event.content));
  return {
    ...transcript,
    events,
    said: texts('user.message'),
    replies: texts('agent.message'),
    outputs: texts('agent.tool_result'),
  };
}
