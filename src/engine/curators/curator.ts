import type { ClaimKind, Origin } from '../../domain/provenance.js';

/** One step of a condensed transcript, with secrets masked. */
export interface Turn {
  /** `user` is what the person typed; `pasted` is what they quoted or attached. */
  role: 'user' | 'pasted' | 'agent' | 'call' | 'result' | 'error';
  /** For a call, its main argument, such as the command. A call's result or error follows it directly. */
  text: string;
  tool?: string;
}

/** Consecutive turns of one session. */
export interface Chunk {
  turns: Turn[];
}

export interface Citation {
  /** An index into the chunk's turns. */
  turn: number;
  quote: string;
}

export interface ProposedClaim extends Citation {
  kind: ClaimKind;
  /** One statement that stands alone. Relative dates stay as said: code resolves them. */
  text: string;
  /** A word or two that names the file for it, should no file fit. */
  topic?: string;
  /** A second source: the user's assent to an agent's proposal, or the failure that the cited call fixed. */
  also?: Citation;
}

export interface Digest {
  /** Empty when nothing of note happened. */
  summary: string;
  claims: ProposedClaim[];
}

/** A stored note or a new claim, as the curator sees it. */
export interface Statement {
  /** Short, and unique in its group: `n1` for a note, `c1` for a claim. */
  id: string;
  text: string;
  origin: Origin;
  kind?: ClaimKind;
  /** Null for a claim. `title` is the file's name in front matter, or its only top heading. */
  place: { path: string; title: string | null; headings: string[] } | null;
  /** An earlier dream has judged it; it is here as a neighbour. */
  settled: boolean;
}

export interface Group {
  /** Notes in the order of their files, then claims from oldest to newest. */
  statements: Statement[];
  /** The files of those notes, and others that a claim might join. */
  files: { path: string; hint: string; notes: number }[];
}

/** A claim that no edit names is added where code finds that it fits. */
export type Edit =
  /** Says where claims belong. */
  | { op: 'add'; ids: string[]; path: string; heading?: string }
  /** They say the same. The first one's words stay, unless `text` rewords them. */
  | { op: 'merge'; ids: string[]; text?: string }
  /** They cannot all be true now. Code keeps the one said last; `text` may carry over what still holds of the rest. */
  | { op: 'supersede'; ids: string[]; text?: string }
  /** Notes are retired; claims are not stored. */
  | { op: 'drop'; ids: string[]; reason: string }
  | { op: 'move'; ids: string[]; path: string; heading?: string }
  /** They may clash. All stay, and a reviewer is told. */
  | { op: 'conflict'; ids: string[]; reason?: string };

export interface Reflection {
  /** Mistakes, workflows and preferences, with ids like `s1`. Equal `session` numbers mean one session. */
  sightings: { id: string; kind: ClaimKind; text: string; session: number }[];
  /** Stored insights that they may repeat, with ids like `i1`. */
  insights: { id: string; text: string }[];
}

export interface Lesson {
  title: string;
  text: string;
  /** The sightings that show it, and the stored insight that it repeats, if any. */
  ids: string[];
}

/** How much one question may hold, in estimated tokens of its material. */
export interface Capacity {
  chunkTokens: number;
  chunksPerCall: number;
  groupTokens: number;
  statementsPerGroup: number;
  neighbours: number;
}

/**
 * The three judgements of a dream. Nothing that a curator returns is trusted: code verifies it. A method may reject
 * with `BatchTooLarge`, and is then asked about each half, or with `UnusableReply`.
 */
export interface Curator {
  /** Changes with the model, the instructions and the prompts. It keys cached answers and settled notes. */
  fingerprint: string;
  capacity: Capacity;
  warnings: string[];
  /** The fixed tokens of each kind of call. Null for a curator that calls no model: its answers are not cached. */
  overhead: { digest: number; reconcile: number; reflect: number } | null;
  /** One digest per chunk, in order. */
  digest(chunks: readonly Chunk[]): Promise<Digest[]>;
  reconcile(group: Group): Promise<Edit[]>;
  reflect(reflection: Reflection): Promise<Lesson[]>;
}
