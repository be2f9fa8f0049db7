import type { Paint } from './terminal.js';

/** What a command found or did, in both of the forms it can be printed in. */
export interface Outcome {
  json: unknown;
  text(paint: Paint): string;
  /** Set when part of the work failed. */
  exitCode?: number;
}

export const said = (json: unknown, sentence: string): Outcome => ({ json, text: (paint) => paint(null, sentence) });
