import { invalidRequest } from '../../domain/errors.js';
import { pathFault } from '../../domain/paths.js';
import type { MemoryFormatName } from '../../domain/resources/transfers.js';
import { clip } from '../../domain/text.js';
import { type JsonDocument, readDocument } from './document.js';
import { files } from './files.js';
import type { IncomingMemory, MemoryFormat, ReadMemories } from './format.js';
import { memForever } from './mem-forever.js';
import { mem0 } from './mem0.js';

/** Mem-Forever is tried first, since one of its keys may be named "files" or "results". */
export const MEMORY_FORMATS: Record<MemoryFormatName, MemoryFormat> = { 'mem-forever': memForever, files, mem0 };

export const formatOf = ({ value }: JsonDocument): MemoryFormatName | undefined =>
  (Object.keys(MEMORY_FORMATS) as MemoryFormatName[]).find((name) => MEMORY_FORMATS[name].recognises(value));

/** Pages of an export may overlap, so a repeat is dropped. Two texts for one path leave no way to choose. */
function checked(document: JsonDocument, memories: IncomingMemory[], maxBytes: number): IncomingMemory[] {
  const byPath = new Map<string, IncomingMemory>();
  for (const memory of memories) {
    const { place, path, content } = memory;
    const fault = pathFault(path);
    if (fault) throw document.refuse(place, `the path ${JSON.stringify(clip(path, 100))} ${fault}`);
    if (Buffer.byteLength(content) > maxBytes) {
      throw document.refuse(place, `${path} has ${Buffer.byteLength(content)} bytes, and a memory holds ${maxBytes}`);
    }
    if ((byPath.get(path) ?? memory).content !== content) {
      throw document.refuse(place, `${path} is given twice, with different content`);
    }
    byPath.set(path, memory);
  }
  return [...byPath.values()];
}

/** Reads a whole store from a file in any known format. A file without memories is refused with the cause. */
export function readMemories(
  file: Uint8Array,
  options: { format?: MemoryFormatName | undefined; userId?: string | undefined; memoryBytes: number },
): ReadMemories & { format: MemoryFormatName } {
  const document = readDocument(file);
  const format = options.format ?? formatOf(document);
  if (!format) {
    throw invalidRequest(
      'The file holds no memories in a known format: {"files": [{"path", "content"}]}, a Mem0 export or a ' +
        'Mem-Forever file. A transcript goes to /v1/sessions/import.',
    );
  }
  if (options.userId !== undefined && format !== 'mem0')
    throw invalidRequest('user_id: applies only to a Mem0 export.');
  const read = MEMORY_FORMATS[format].read(document, options.userId);
  if (read.memories.length === 0) throw invalidRequest('The file holds no memories: its list is empty.');
  return { ...read, format, memories: checked(document, read.memories, options.memoryBytes) };
}
