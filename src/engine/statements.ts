import type { Evidence } from '../domain/ledger.js';
import type { ClaimKind, Origin, Provenance } from '../domain/provenance.js';
import { clip, oneLine } from '../domain/text.js';
import type { Rule } from './guards/rules.js';
import type { Outline } from './notes/outline.js';
import type { Note } from './notes/parse.js';
import type { InputMemory } from './types.js';

/** An input memory, parsed. */
export interface StoredFile {
  memory: InputMemory;
  notes: StoredNote[];
  outline: Outline;
}

/** A note of the input store. `text` and `headings` have secrets masked. */
export interface StoredNote extends Note {
  memory: InputMemory;
  provenance: Provenance;
  hasSecret: boolean;
  /** `text` with its relative dates made absolute. */
  dated: string;
  /** It reads like an injection: it stays, and supports nothing. */
  flagged: boolean;
}

/** Something said in a session, whose quote and details code has checked. */
export interface Claim {
  kind: ClaimKind;
  text: string;
  origin: Origin;
  saidAt: string | null;
  sessionId: string;
  position: number;
  evidence: Evidence[];
  topic?: string | undefined;
  /** Why it may not enter the store without a reviewer. */
  held: Rule | null;
}

/** A note or a claim, as reconciling treats them alike. */
export interface Item {
  text: string;
  origin: Origin;
  kind: ClaimKind | undefined;
  saidAt: string | null;
  settled: boolean;
  note?: StoredNote;
  claim?: Claim;
}

const AGENT_MARK = ' (per the agent)';

export const unmarked = (text: string): string =>
  text.endsWith(AGENT_MARK) ? text.slice(0, -AGENT_MARK.length) : text;

export const marked = (text: string, origin: Origin): string =>
  origin === 'agent' ? unmarked(text) + AGENT_MARK : text;

/** One line that stays a plain list item: a leading `#`, `>` or fence would change the structure of its file. */
export const asNoteText = (text: string): string =>
  oneLine(text)
    .replace(/^(?:(?:[-*+>]|#{1,6}|\d+[.)]) |>|`{3,}|~{3,}|[-*_]{3,} ?)+/, '')
    .replace(/^</, '\\<')
    .replace(/[:：]$/, '');

const TRUST: Origin[] = ['tool', 'agent', 'memory', 'user'];

export const lowestOrigin = (origins: readonly Origin[]): Origin =>
  TRUST.find((origin) => origins.includes(origin)) ?? 'memory';

export const QUOTE_CHARS = 400;

export const noteEvidence = (note: StoredNote): Evidence => ({
  versionId: note.memory.versionId,
  quote: note.text.length > QUOTE_CHARS ? clip(note.text, QUOTE_CHARS).slice(0, -1) : note.text,
});

export const evidenceOf = (item: Item): Evidence[] =>
  item.claim?.evidence ?? (item.note ? [noteEvidence(item.note)] : []);
