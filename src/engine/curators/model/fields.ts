import { z } from 'zod';

// Each field is strict in the schema that the model is given, and forgiving of a model that is not held to it.

export const numeral = z.preprocess(
  (value) => (typeof value === 'string' ? Number.parseInt(value, 10) : value),
  z.int(),
);

/** Left out, null, empty or the word "null" all mean that there is none. */
export const optionalText = z.preprocess(
  (value) => (typeof value === 'string' && !/^\s*(null|none)?\s*$/i.test(value) ? value.trim() : null),
  z.string().nullable(),
);

export const looseText = z.string().trim().catch('');

export const idList = z.preprocess(
  (value) => (typeof value === 'string' ? value.split(/[\s,]+/) : value),
  z.array(z.string().trim().toLowerCase()),
);

export const oneOf = <const Word extends string>(words: readonly [Word, ...Word[]]): z.ZodType<Word> =>
  z.preprocess((value) => (typeof value === 'string' ? value.trim().toLowerCase() : value), z.enum(words));
