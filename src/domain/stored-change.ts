import type { Actor } from './caller.js';
import type { After, Before, Change, Evidence } from './ledger.js';

type Blankable<Part, Field extends keyof Part> = Part extends unknown
  ? Omit<Part, Field> & Record<Field, string | null>
  : never;

export interface Review {
  decision: 'accepted' | 'rejected';
  by: Actor;
  at: string;
}

/** A change as the ledger keeps it. A text is null once its source has been redacted or deleted. */
export interface StoredChange extends Omit<Change, 'before' | 'after' | 'evidence'> {
  before: Blankable<Before, 'text'>[];
  after: Blankable<After, 'text'> | null;
  evidence: Blankable<Evidence, 'quote'>[];
  /** Whether it stands in the input store now. */
  promoted: boolean;
  review: Review | null;
}

export const sourceOf = (evidence: StoredChange['evidence'][number]): string =>
  'sessionId' in evidence ? evidence.sessionId : evidence.versionId;

/** The change with all that is needed to apply it, or null when some of that text is gone. */
export function applicable(change: StoredChange): Change | null {
  if (change.after?.text === null || change.before.some((note) => note.text === null)) return null;
  const evidence = change.evidence.map((item) => ({ ...item, quote: item.quote ?? '' }));
  return { ...change, evidence } as Change;
}
