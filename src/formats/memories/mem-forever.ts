import { invalidRequest } from '../../domain/errors.js';
import { isKeyPath } from '../../domain/paths.js';
import { compareText, toStorable } from '../../domain/text.js';
import { type Fields, fieldsOf, isAbsent, isFields, spelled } from '../fields.js';
import { keyMetadata, keyOf, keyPath } from '../keys.js';
import type { JsonDocument } from './document.js';
import {
  type IncomingMemory,
  keepRecord,
  keptRecord,
  lastWritten,
  type MemoryFormat,
  type OutgoingMemory,
} from './format.js';

const NAME = 'mem-forever';

function readEntry(document: JsonDocument, key: string, entry: unknown): IncomingMemory {
  if (!isFields(entry) || !('valor' in entry)) throw document.refuse([key], 'must be an object with "valor"');
  const { valor, ...rest } = entry;
  const content = document.text([key, 'valor'], spelled(valor));
  return {
    place: [key],
    path: keyPath(key),
    content,
    writtenAt: document.time([key, 'timestamp'], entry.timestamp),
    metadata: {
      ...(!isAbsent(entry.sessao) && { sessao: toStorable(spelled(entry.sessao)) }),
      ...keyMetadata(key),
      // A value that is not a string is stored as JSON, and has to come back as what it was.
      ...keepRecord(NAME, content, typeof valor === 'string' ? rest : { ...rest, valor: null }),
    },
  };
}

function writeEntry(memory: OutgoingMemory): Fields {
  const kept = keptRecord(NAME, memory);
  if (kept && !kept.isEdited) {
    const { valor, ...rest } = kept.record;
    return { valor: valor === null ? JSON.parse(memory.content) : memory.content, ...rest };
  }
  return {
    ...kept?.record,
    valor: memory.content,
    timestamp: lastWritten(memory),
    sessao: memory.metadata.sessao ?? '',
  };
}

/** Mem-Forever's `memoria.json`: `{key: {valor, timestamp, sessao}}`. */
export const memForever: MemoryFormat = {
  recognises: (value) => Object.values(fieldsOf(value)).some((entry) => 'valor' in fieldsOf(entry)),

  read(document) {
    if (!isFields(document.value)) throw document.refuse([], 'must be an object of keys');
    const memories = Object.entries(document.value).map(([key, entry]) => readEntry(document, key, entry));
    return { memories, warnings: [] };
  },

  write(memories) {
    const keys = memories.filter(({ path }) => isKeyPath(path)).sort((a, b) => compareText(a.memoryId, b.memoryId));
    if (keys.length === 0 && memories.length > 0) {
      throw invalidRequest('A Mem-Forever file holds the memories under /keys/, and this store has none. Use "files".');
    }
    return Object.fromEntries(keys.map((memory) => [keyOf(memory.path, memory.metadata), writeEntry(memory)]));
  },
};
