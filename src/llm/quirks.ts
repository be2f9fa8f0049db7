import type { Refusal } from './retry.js';

/** The ways to ask for JSON, best first. */
export const FORMATS = ['json_schema', 'tool', 'text'] as const;
export type Format = (typeof FORMATS)[number];

export const LIMIT_FIELDS = ['max_tokens', 'max_completion_tokens'] as const;
export type Feature = Format | (typeof LIMIT_FIELDS)[number] | 'temperature';

/**
 * What one dream has learnt about its endpoint. Each value moves one way only, and is derived from the request that
 * failed, so sixteen calls that fail alike teach the same as one.
 */
export interface Quirks {
  avoided: Set<Feature>;
  /** Formats that have brought a valid answer. */
  proven: Set<Format>;
  contextTokens: number;
  answerCeiling: number;
  /** Room for reasoning, on top of the answer. */
  reasoningTokens: number;
}

export const noQuirks = (contextTokens: number): Quirks => ({
  avoided: new Set(),
  proven: new Set(),
  contextTokens,
  answerCeiling: Number.POSITIVE_INFINITY,
  reasoningTokens: 0,
});

export type Complaint = Exclude<Feature, 'text'> | 'context' | 'answer_limit' | 'content';

/** How servers word each complaint. The first match counts. */
const COMPLAINTS: [Complaint, RegExp][] = [
  [
    'context',
    /context[ _](length|size|window|limit)|(prompt|input) is too (long|large)|too many tokens|max_model_len|maximum number of tokens|request too large/i,
  ],
  [
    'content',
    /content[ _](filter|policy|management)|invalid_prompt|failed to parse|json_validate_failed|tool_use_failed/i,
  ],
  ['answer_limit', /max_(completion_)?tokens.{0,80}(too large|at most|less than|maximum|range|exceed)/i],
  ['max_tokens', /max_tokens/],
  ['max_completion_tokens', /max_completion_tokens/],
  ['temperature', /temperature/i],
  ['json_schema', /response_format|json[ _]schema|structured output|grammar/i],
  ['tool', /\btools?\b|tool[_-]choice|function[ _]call/i],
];

const isFeature = (complaint: Complaint): complaint is Exclude<Feature, 'text'> =>
  !['context', 'answer_limit', 'content'].includes(complaint);

/** What a refusal objects to. A feature that was not sent is named only as advice. */
export function complaintOf({ status, body }: Refusal, sent?: readonly Feature[]): Complaint | null {
  if (status === 413) return 'context';
  // One request above the limit of tokens a minute can never pass.
  if (status === 429) return /request too large/i.test(body) ? 'context' : null;
  if (status > 501) return null;
  const fits = ([complaint, words]: [Complaint, RegExp]): boolean =>
    words.test(body) && (!sent || !isFeature(complaint) || sent.includes(complaint));
  return COMPLAINTS.find(fits)?.[0] ?? null;
}

/** The size of the context, where a complaint about it gives one. */
export function contextNamedIn({ body }: Refusal): number | null {
  const named = /(?:context length is|context length of|context size \(|"n_ctx":|tokens >) ?(\d{4,})/i.exec(body);
  return named ? Number(named[1]) : null;
}

/** No server has a smaller window, so a lower count means that a cached prefix went uncounted. */
const SMALLEST_WINDOW = 1000;

/**
 * Whether the server read only a part of the prompt. Tokenizers differ, so a count must be far below the estimate, or
 * stand just where windows end. In the second case a whole prompt may happen to be that long.
 */
export function cutOf(counted: number, estimated: number): 'certain' | 'likely' | null {
  if (counted < SMALLEST_WINDOW) return null;
  if (counted < estimated * 0.55) return 'certain';
  const isAtWindow = counted > 2000 && Math.abs(counted - 2 ** Math.round(Math.log2(counted))) <= 4;
  if (!isAtWindow) return null;
  return counted < estimated * 0.9 ? 'certain' : 'likely';
}
