import { createHash } from 'node:crypto';
import { invalidRequest } from '../../domain/errors.js';
import { INDEX_PATH, layerOf } from '../../domain/paths.js';
import { clip, compareText, counted, fingerprintOf, toStorable } from '../../domain/text.js';
import { type Fields, fieldsOf, isAbsent, isFields, spelled, stringOf } from '../fields.js';
import type { JsonDocument, Place } from './document.js';
import {
  type IncomingMemory,
  keepRecord,
  keptRecord,
  lastWritten,
  type MemoryFormat,
  type OutgoingMemory,
} from './format.js';

const NAME = 'mem0';
export const MEM0_FOLDER = '/mem0/';
/** What Mem0 lists when it is not asked for more. */
const DEFAULT_PAGE = 20;
/** Chooses the memories that name no user. */
const NO_USER = '(none)';
const SCOPES = ['user_id', 'agent_id', 'app_id', 'run_id'];
const FILTERABLE = [...SCOPES, 'actor_id', 'role', 'categories', 'expiration_date'];

interface Located {
  place: Place;
  record: Fields;
}

const isRecord = (value: unknown): boolean => 'memory' in fieldsOf(value);
const userOf = (record: Fields): string => (isAbsent(record.user_id) ? NO_USER : spelled(record.user_id).normalize());

function locate(document: JsonDocument): Located[] {
  const { value } = document;
  if (isRecord(value)) return [{ place: [], record: fieldsOf(value) }];
  const wrapper = 'memories' in fieldsOf(value) ? 'memories' : 'results';
  const [place, list] = Array.isArray(value) ? [[], value] : [[wrapper], fieldsOf(value)[wrapper]];
  if (!Array.isArray(list)) throw document.refuse(place, 'must be a list of memories');
  return list.map((record, index) => {
    if (!isFields(record)) throw document.refuse([...place, index], 'must be an object with "memory"');
    return { place: [...place, index], record };
  });
}

/** The users of an export. Memories that name none belong to the only user, or stand apart among several. */
export function mem0Users(document: JsonDocument): string[] {
  const users = [...new Set(locate(document).map(({ record }) => userOf(record)))];
  const named = users.filter((user) => user !== NO_USER);
  return named.length > 1 ? users : named;
}

function chooseUser(users: string[], asked: string | undefined): string | undefined {
  const list = toStorable(clip(users.map((user) => JSON.stringify(user)).join(', '), 300));
  if (asked === undefined && users.length > 1) {
    throw invalidRequest(
      `The export holds several users (${list}), who never share a store. Choose one with "user_id".`,
    );
  }
  if (asked !== undefined && users.length > 0 && !users.includes(asked)) {
    throw invalidRequest(`user_id: the export has no memory of "${asked}". It has ${list}.`);
  }
  return asked ?? users[0];
}

/** A record's fields as strings that a search can filter on. */
function flatten(record: Fields): Record<string, string> {
  const pairs = [
    ...Object.entries(fieldsOf(record.metadata)),
    ...FILTERABLE.map((name) => [name, record[name]] as const),
  ];
  const spell = (value: unknown): string => (Array.isArray(value) ? value.map(spelled).join(', ') : spelled(value));
  return Object.fromEntries(
    pairs.filter(([, value]) => !isAbsent(value)).map(([name, value]) => [toStorable(name), toStorable(spell(value))]),
  );
}

function readRecord(document: JsonDocument, { place, record }: Located): IncomingMemory {
  const { memory, ...rest } = record;
  const content = document.text([...place, 'memory'], memory);
  const id = isAbsent(record.id) ? fingerprintOf(record) : spelled(record.id);
  const createdAt = document.time([...place, 'created_at'], record.created_at ?? record.createdAt);
  const updatedAt = document.time([...place, 'updated_at'], record.updated_at ?? record.updatedAt);
  const speakers = [record.role, record.attributed_to, fieldsOf(record.metadata).role];
  return {
    place,
    path: `${MEM0_FOLDER}${/^[\w-]{1,100}$/.test(id) ? id : fingerprintOf(id)}.md`,
    content,
    writtenAt: updatedAt ?? createdAt,
    metadata: { ...flatten(record), ...keepRecord(NAME, content, rest) },
    ...(speakers.some((role) => stringOf(role).toLowerCase() === 'assistant') && { origin: 'agent' as const }),
  };
}

function partialWarnings(value: unknown, records: number): string[] {
  const { next, count } = fieldsOf(value);
  const advice = 'so it may be only one page. Export the rest and import it too.';
  if (!isAbsent(next)) return [`The export has a "next" link, ${advice}`];
  if (typeof count === 'number' && count > records)
    return [`The export holds ${records} of ${count} memories, ${advice}`];
  return records === DEFAULT_PAGE ? [`The export holds exactly ${DEFAULT_PAGE} memories, ${advice}`] : [];
}

function writeRecord(memory: OutgoingMemory, userId: string | undefined): Fields {
  const kept = keptRecord(NAME, memory);
  const base = kept?.record ?? {
    id: memory.memoryId,
    metadata: { path: memory.path },
    created_at: lastWritten(memory),
    ...(userId && { user_id: userId }),
  };
  const record: Fields = { id: base.id, memory: memory.content, ...base };
  const original = flatten(base);
  for (const [name, value] of Object.entries(memory.metadata)) {
    if (name === 'imported' || original[name] === value) continue;
    if (SCOPES.includes(name)) record[name] = value;
    else record.metadata = { ...fieldsOf(record.metadata), [name]: value };
  }
  if (kept && !kept.isEdited) return record;
  if ('hash' in record) record.hash = createHash('md5').update(memory.content).digest('hex');
  return { ...record, updated_at: lastWritten(memory) };
}

/** Mem0's `get_all`: `{results: [{id, memory, user_id}]}`, or the bare list. */
export const mem0: MemoryFormat = {
  recognises: (value) =>
    [fieldsOf(value).results, fieldsOf(value).memories].some(Array.isArray) ||
    typeof fieldsOf(value).memory === 'string' ||
    (Array.isArray(value) && value.some(isRecord)),

  read(document, asked) {
    const all = locate(document);
    const users = mem0Users(document);
    const userId = chooseUser(users, asked?.normalize());
    const chosen = users.length > 1 ? all.filter(({ record }) => userOf(record) === userId) : all;
    const warnings = partialWarnings(document.value, all.length);
    if (chosen.length < all.length) {
      warnings.push(`Left out ${counted(all.length - chosen.length, 'memory', 'memories')} of other users.`);
    }
    return { memories: chosen.map((located) => readRecord(document, located)), warnings, userId };
  },

  write(memories) {
    // Mem0 has no place for retired statements: they would come back as current ones.
    const current = memories.filter(({ path }) => path !== INDEX_PATH && layerOf(path) !== 'history');
    const userId = current.find(({ path }) => path.startsWith(MEM0_FOLDER))?.metadata.user_id;
    const inOrderMade = current.sort((a, b) => compareText(a.memoryId, b.memoryId));
    return { results: inOrderMade.map((memory) => writeRecord(memory, userId)) };
  },
};
