import { fieldsOf, isFields } from '../fields.js';
import type { JsonDocument, Place } from './document.js';
import type { IncomingMemory, MemoryFormat } from './format.js';

const FIELDS = ['path', 'content', 'written_at', 'modified_at', 'metadata'];

function readMetadata(document: JsonDocument, place: Place, given: unknown): Record<string, string> {
  if (!isFields(given)) throw document.refuse(place, 'must be an object of strings');
  const pairs = Object.entries(given);
  return Object.fromEntries(
    pairs.map(([key, text]) => [document.text(place, key), document.text([...place, key], text)]),
  );
}

function readFile(document: JsonDocument, place: Place, file: unknown): IncomingMemory {
  if (!isFields(file)) throw document.refuse(place, 'must be an object with "path" and "content"');
  const unknown = Object.keys(file).find((name) => !FIELDS.includes(name));
  if (unknown !== undefined) {
    throw document.refuse([...place, unknown], `is not a known field; a file has ${FIELDS.join(', ')}`);
  }
  return {
    place,
    // macOS lists file names in decomposed Unicode.
    path: document.text([...place, 'path'], file.path).normalize('NFC'),
    content: document.text([...place, 'content'], file.content),
    writtenAt: document.time([...place, 'written_at'], file.written_at),
    modifiedAt: document.time([...place, 'modified_at'], file.modified_at),
    ...(file.metadata != null && { metadata: readMetadata(document, [...place, 'metadata'], file.metadata) }),
  };
}

/** A folder of memories: `{files: [{path, content}]}`, or the bare list. */
export const files: MemoryFormat = {
  recognises: (value) => 'files' in fieldsOf(value) || (Array.isArray(value) && 'path' in fieldsOf(value[0])),

  read(document) {
    const { value } = document;
    const [place, list] = Array.isArray(value) ? [[], value] : [['files'], fieldsOf(value).files];
    if (!Array.isArray(list)) throw document.refuse(place, 'must be a list of files');
    const unknown = Object.keys(fieldsOf(value)).find((name) => name !== 'files');
    if (unknown !== undefined) throw document.refuse([unknown], 'is not a known field');
    return { memories: list.map((file, index) => readFile(document, [...place, index], file)), warnings: [] };
  },

  write: (memories) => ({
    files: memories.map(({ path, content, writtenAt, modifiedAt, metadata }) => ({
      path,
      content,
      ...(writtenAt && { written_at: writtenAt }),
      ...(modifiedAt && { modified_at: modifiedAt }),
      ...(Object.keys(metadata).length > 0 && { metadata }),
    })),
  }),
};
