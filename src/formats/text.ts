import { isUtf8 } from 'node:buffer';
import { invalidRequest, tooLarge } from '../domain/errors.js';

const ARCHIVES: [signature: string, name: string][] = [
  ['1f8b', 'gzip'],
  ['504b0304', 'zip'],
  ['28b52ffd', 'zstd'],
];
const SNIFFED_BYTES = 4;

/** Windows tools write UTF-16 with a byte order mark; without one, the zero half of an ASCII character shows it. */
function encodingOf(head: Buffer): 'utf-8' | 'utf-16le' | 'utf-16be' {
  const hex = head.toString('hex', 0, SNIFFED_BYTES);
  const archive = ARCHIVES.find(([signature]) => hex.startsWith(signature));
  if (archive) throw invalidRequest(`The file is a ${archive[1]} archive. Unpack it and send what is inside.`);
  if (hex === 'fffe0000' || hex === '0000feff') throw invalidRequest('The file is UTF-32. Save it as UTF-8.');
  if (/^(fffe|(?!00)..00(?!00)..00)/.test(hex)) return 'utf-16le';
  return /^(feff|00(?!00)..00(?!00)..)/.test(hex) ? 'utf-16be' : 'utf-8';
}

function transcoderFor(head: Buffer): (bytes: Buffer) => Buffer {
  const encoding = encodingOf(head);
  if (encoding === 'utf-8') return (bytes) => bytes;
  const decoder = new TextDecoder(encoding);
  return (bytes) => Buffer.from(decoder.decode(bytes, { stream: true }));
}

const asBuffer = (bytes: Uint8Array): Buffer => Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength);

/** The same text as UTF-8, whether it came as that or as UTF-16. */
export async function* asUtf8(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<Buffer> {
  let head = Buffer.alloc(0);
  let transcode: ((bytes: Buffer) => Buffer) | undefined;
  for await (const chunk of chunks) {
    if (transcode) {
      yield transcode(asBuffer(chunk));
      continue;
    }
    head = Buffer.concat([head, chunk]);
    if (head.length < SNIFFED_BYTES) continue;
    transcode = transcoderFor(head);
    yield transcode(head);
  }
  if (!transcode) yield head;
}

/** The text of a whole file, without its byte order mark. Other encodings are refused, since a guess garbles words. */
export function decodeText(file: Uint8Array): string {
  const bytes = transcoderFor(asBuffer(file))(asBuffer(file));
  if (isUtf8(bytes)) return bytes.toString().replace(/^\uFEFF+/, '');
  const lines = bytes.toString('latin1').split('\n');
  const line = lines.findIndex((text) => !isUtf8(Buffer.from(text, 'latin1'))) + 1;
  throw invalidRequest(`Line ${line} is not valid UTF-8. Save the file as UTF-8 or UTF-16.`);
}

/** The same chunks, refused once they add up to more than `maxBytes`. */
export async function* upTo(chunks: AsyncIterable<Uint8Array>, maxBytes: number): AsyncGenerator<Uint8Array> {
  let bytes = 0;
  for await (const chunk of chunks) {
    bytes += chunk.length;
    checkSize(bytes, maxBytes);
    yield chunk;
  }
}

export function checkSize(bytes: number, maxBytes: number): void {
  if (bytes > maxBytes)
    throw tooLarge(`The file is larger than ${maxBytes / 2 ** 20} MB. Split it and send the parts.`);
}

export async function readWhole(chunks: AsyncIterable<Uint8Array>, maxBytes: number): Promise<Buffer> {
  const parts: Uint8Array[] = [];
  for await (const chunk of upTo(chunks, maxBytes)) parts.push(chunk);
  return Buffer.concat(parts);
}
