// Memory is hostile text. A reviewer has to see every character that an agent would read.

const HIDDEN_RUN = /(?:(?![\t\n]|\r\n)[\p{Cc}\p{Cf}\p{Default_Ignorable_Code_Point}\u2028\u2029\u2800])+/gu;
const PICTURE_BEFORE = /[\p{Extended_Pictographic}\p{Emoji_Modifier}]$/u;
const PICTURE_AFTER = /^\p{Extended_Pictographic}/u;
const TAG_BLOCK = 0xe0000;
const CODES_SHOWN = 4;

export interface Piece {
  text: string;
  /** True when `text` is a label that stands for characters with no shape of their own. */
  hidden: boolean;
}

/** One selector or joiner inside an emoji is part of the picture, and has no room for a message. */
function isPartOfEmoji(run: string, before: string, after: string): boolean {
  if (run === '\uFE0F') return PICTURE_BEFORE.test(before) || after.startsWith('\u20E3');
  return (run === '\u200D' || run === '\uFE0F\u200D') && PICTURE_BEFORE.test(before) && PICTURE_AFTER.test(after);
}

function labelOf(run: string): string {
  const codes = Array.from(run, (character) => character.codePointAt(0) ?? 0);
  // Tag characters mirror ASCII: models read them, and people see nothing.
  const tags = codes.filter((code) => code >= TAG_BLOCK + 0x20 && code < TAG_BLOCK + 0x7f);
  if (tags.length > 0) return `hidden text: ${tags.map((code) => String.fromCharCode(code - TAG_BLOCK)).join('')}`;
  const names = codes.slice(0, CODES_SHOWN).map((code) => `U+${code.toString(16).toUpperCase().padStart(4, '0')}`);
  return names.join(' ') + (codes.length > CODES_SHOWN ? ` and ${codes.length - CODES_SHOWN} more` : '');
}

/** Splits text at its invisible, control and direction-changing characters, and puts labels in their place. */
export function piecesOf(text: string): Piece[] {
  const pieces: Piece[] = [];
  let from = 0;
  for (const { 0: run, index } of text.matchAll(HIDDEN_RUN)) {
    const end = index + run.length;
    if (isPartOfEmoji(run, text.slice(Math.max(0, index - 2), index), text.slice(end, end + 2))) continue;
    pieces.push({ text: text.slice(from, index), hidden: false }, { text: labelOf(run), hidden: true });
    from = end;
  }
  return [...pieces, { text: text.slice(from), hidden: false }].filter((piece) => piece.text !== '');
}

/** The same, for places that take no elements: an option, a tab's title, an attribute. */
export const spelledOut = (text: string): string =>
  piecesOf(text)
    .map((piece) => (piece.hidden ? `[${piece.text}]` : piece.text))
    .join('');
