import { TOKENIZER_MARGIN } from '../../../llm/request.js';
import type { Capacity } from '../curator.js';

/** Beyond this an answer is slow, and models start to skip things. */
const EXPECTED_ANSWER_TOKENS = 4000;
/** Ten claims and a summary. */
const ANSWER_TOKENS_PER_CHUNK = 560;
/** Most statements need only their id in a place; some need an edit. */
const ANSWER_TOKENS_PER_STATEMENT = 16;
/** Models miss more in the middle of a longer prompt, however large their context. */
const LARGEST_CHUNK = 64_000;
const LARGEST_GROUP = 24_000;
/** The rest is for the names of files and sections. */
const STATEMENT_SHARE = 0.8;
/** With less room than this for material, a model sees too little to judge. */
export const SMALLEST_ROOM = 300;

const expectedAnswerOf = (contextTokens: number): number => Math.min(EXPECTED_ANSWER_TOKENS, contextTokens / 4);

/** The limit leaves room above what is expected, since a cut-off answer is paid for and lost. */
export const maxAnswerTokensOf = (contextTokens: number): number =>
  Math.floor(Math.min(EXPECTED_ANSWER_TOKENS * 2, contextTokens / 3));

/** The tokens that a question's material may take. */
export const roomOf = (contextTokens: number, overhead: number): number =>
  Math.floor((contextTokens - expectedAnswerOf(contextTokens)) / TOKENIZER_MARGIN - overhead);

export function capacityOf(contextTokens: number, overhead: { digest: number; reconcile: number }): Capacity {
  const answer = expectedAnswerOf(contextTokens);
  const within = (tokens: number, most: number): number => Math.floor(Math.min(Math.max(tokens, SMALLEST_ROOM), most));
  return {
    chunkTokens: within(roomOf(contextTokens, overhead.digest), LARGEST_CHUNK),
    chunksPerCall: Math.max(1, Math.floor(answer / ANSWER_TOKENS_PER_CHUNK)),
    groupTokens: within(roomOf(contextTokens, overhead.reconcile) * STATEMENT_SHARE, LARGEST_GROUP),
    statementsPerGroup: Math.floor(answer / ANSWER_TOKENS_PER_STATEMENT),
    neighbours: contextTokens < 16_000 ? 3 : contextTokens < 100_000 ? 5 : 8,
  };
}
