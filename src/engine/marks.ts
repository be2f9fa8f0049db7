import type { Mark } from '../domain/ledger.js';
import { fingerprintOf } from '../domain/text.js';
import type { Claim, StoredNote } from './statements.js';

/** Reads what earlier dreams remembered about the store, and collects what this one adds. */
export interface Marks {
  /** The names of what this curator has judged in one file or session. */
  settledIn(scope: string): Set<string>;
  settle(scope: string, names: string[]): void;
  isRejected(signature: string): boolean;
  confirmedAt(note: StoredNote): string | undefined;
  confirm(note: StoredNote, saidAt: string): void;
  sightings: Claim[];
  sight(claim: Claim): void;
  added: Mark[];
}

export const claimName = (claim: Claim): string =>
  fingerprintOf(claim.sessionId, claim.position, claim.text).slice(0, 16);

export function openMarks(marks: readonly Mark[], curatorFingerprint: string): Marks {
  const known = new Map(marks.map((mark) => [`${mark.kind} ${mark.key}`, mark.data]));
  const added: Mark[] = [];
  const add = (kind: Mark['kind'], key: string, data: unknown, sessionId: string | null = null): void => {
    if (JSON.stringify(known.get(`${kind} ${key}`)) === JSON.stringify(data)) return;
    if (!written.has(`${kind} ${key}`)) added.push({ kind, key, sessionId, data });
    written.add(`${kind} ${key}`);
  };
  const written = new Set<string>();
  const scopeKey = (scope: string): string => fingerprintOf(curatorFingerprint, scope);
  const noteKey = (note: StoredNote): string => fingerprintOf(note.memory.path, note.key);
  const confirmedAt = (note: StoredNote): string | undefined =>
    hasConfirmations ? (known.get(`confirmed ${noteKey(note)}`) as { saidAt: string } | undefined)?.saidAt : undefined;
  const hasConfirmations = marks.some((mark) => mark.kind === 'confirmed');

  return {
    settledIn: (scope) => new Set((known.get(`settled ${scopeKey(scope)}`) as string[] | undefined) ?? []),
    settle: (scope, names) => add('settled', scopeKey(scope), [...new Set(names)].sort()),
    isRejected: (signature) => known.has(`rejected ${signature}`),
    confirmedAt,
    confirm(note, saidAt) {
      if (!(Date.parse(saidAt) <= Date.parse(confirmedAt(note) ?? ''))) add('confirmed', noteKey(note), { saidAt });
    },
    sightings: marks
      .filter((mark) => mark.kind === 'sighting')
      .sort((a, b) => (a.key < b.key ? -1 : 1))
      .map((mark) => mark.data as Claim),
    sight: (claim) => add('sighting', claimName(claim), claim, claim.sessionId),
    added,
  };
}
