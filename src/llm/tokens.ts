/**
 * About how many tokens a text takes, fitted to o200k_base on prose, code and Chinese. One pass and no table: it runs
 * over every transcript, and the true tokenizer is the endpoint's anyway.
 */
export function estimateTokens(text: string): number {
  let tokens = 0;
  let previous = SPACE;
  let run = 0;
  for (let index = 0; index < text.length; index++) {
    const code = text.charCodeAt(index);
    const kind = kindOf(code);
    run = kind === previous ? run + 1 : 0;
    const isRule =
      run > 2 && kind !== DIGIT && code === text.charCodeAt(index - 1) && code === text.charCodeAt(index - 2);
    tokens += isRule ? RULE_COST : costOf(kind, previous, run);
    previous = kind;
  }
  return Math.ceil(tokens);
}

/** Long runs of one character, such as `=====`, have tokens of their own. */
const RULE_COST = 0.015;

const SPACE = 0;
const BREAK = 1;
const LOWER = 2;
const UPPER = 3;
const DIGIT = 4;
const MARK = 5;
const FOREIGN_LETTER = 6;
const WIDE = 7;

function kindOf(code: number): number {
  if (code >= 97 && code <= 122) return LOWER;
  if (code === 32 || code === 9) return SPACE;
  if (code >= 65 && code <= 90) return UPPER;
  if (code >= 48 && code <= 57) return DIGIT;
  if (code === 10 || code === 13) return BREAK;
  if (code < 128) return MARK;
  return code < 0x2000 ? FOREIGN_LETTER : WIDE;
}

/** A token mostly starts where the kind of character changes. `run` counts the characters of this kind just before. */
function costOf(kind: number, previous: number, run: number): number {
  switch (kind) {
    case LOWER:
      if (run > 0) return run > 7 ? 0.15 : 0;
      return previous === UPPER || previous === FOREIGN_LETTER ? 0 : previous === MARK ? 0.55 : 1;
    case UPPER:
      return run > 0 ? 0.3 : previous === MARK ? 0.8 : 1.1;
    case DIGIT:
      return run % 3 > 0 ? 0 : previous === SPACE ? 2 : 1;
    case MARK:
      return run > 0 ? 0.15 : 0.95;
    case SPACE:
      return run === 1 ? 1 : run > 1 ? 0.02 : 0;
    case BREAK:
      return run > 0 ? 0.05 : previous === MARK ? 0 : 1;
    case FOREIGN_LETTER:
      return previous === SPACE ? 0.6 : 0.28;
    default:
      return 0.75;
  }
}
