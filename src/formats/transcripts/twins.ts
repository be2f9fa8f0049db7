export interface Twins {
  /** False when this is the last message again, from a kind of record that has not told of it yet. */
  isNew(text: string, source: string): boolean;
  /** The other side has spoken, so the same words would now be a new message. */
  reset(): void;
}

/** Agents log one message in several kinds of record. People also say "yes" twice, but then one kind repeats. */
export function createTwins(): Twins {
  let last: string | null = null;
  let total = 0;
  const counts = new Map<string, number>();
  return {
    isNew(text, source) {
      if (text.trim() !== last) {
        last = text.trim();
        total = 0;
        counts.clear();
      }
      const count = (counts.get(source) ?? 0) + 1;
      counts.set(source, count);
      if (count <= total) return false;
      total = count;
      return true;
    },
    reset() {
      last = null;
    },
  };
}
