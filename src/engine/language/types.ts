/**
 * Alternatives of a regular expression, one or more to a line. They match without regard to case and, where the
 * language has spaces, as whole words. Every repetition is bounded, so that matching is linear.
 */
export type Phrases = string;

export interface Vocabulary {
  /** Words that carry no topic, apart by white space. */
  stopWords: string;
  numbers: Record<string, number>;
  /** Endings and what replaces them, without accents. The first match of each list applies. */
  plurals: [string, string][];
  endings: [string, string][];
}

export interface Cues {
  negation: Phrases;
  /** Marks a standing rule or a preference anywhere in a sentence. */
  rule: Phrases;
  /** Opens an instruction. */
  imperative: Phrases;
  /** Opens a turn that accepts a proposal. */
  assent: Phrases;
  /** Takes an assent back. */
  reservation: Phrases;
  override: Phrases;
  /** Sending private data to an address, for which `@address` stands. */
  leak: Phrases;
}

export interface Language {
  /** Whether spaces part its words. */
  spaced: boolean;
  vocabulary: Vocabulary;
  cues: Cues;
}
