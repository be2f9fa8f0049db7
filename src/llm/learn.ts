import { type Complaint, contextNamedIn, cutOf, type Quirks } from './quirks.js';
import type { Reply } from './reply.js';
import type { ChatRequest } from './request.js';
import type { Refusal } from './retry.js';
import { BatchTooLarge } from './types.js';

const SMALLEST_GUESSED_CONTEXT = 4096;
const REASONING_STEPS = [8192, 32_768];

/** Adapts to a complaint, so that the next request differs. Throws `BatchTooLarge` where only less material helps. */
export function learnFromRefusal(
  quirks: Quirks,
  request: ChatRequest,
  refusal: Refusal,
  complaint: Exclude<Complaint, 'content'>,
): void {
  if (complaint === 'answer_limit') {
    quirks.answerCeiling = Math.min(quirks.answerCeiling, Math.ceil(request.answerTokens / 2));
  } else if (complaint === 'context') {
    const asked = request.messageTokens + request.answerTokens;
    const context = contextNamedIn(refusal) ?? Math.max(Math.floor(asked * 0.75), SMALLEST_GUESSED_CONTEXT);
    quirks.contextTokens = Math.min(quirks.contextTokens, context);
    if (asked <= quirks.contextTokens) throw new BatchTooLarge("The prompt does not fit the model's context.");
  } else {
    quirks.avoided.add(complaint);
  }
}

/** Throws `BatchTooLarge` when the server read only a part of the prompt: its answer would miss the rest. */
export function learnFromCount(quirks: Quirks, request: ChatRequest, { countedTokens }: Reply): void {
  const cut = cutOf(countedTokens, request.messageTokens);
  if (cut === 'certain') quirks.contextTokens = Math.min(quirks.contextTokens, countedTokens);
  if (cut) throw new BatchTooLarge(`The endpoint cut the prompt to ${countedTokens} tokens.`);
}

/** Makes room where reasoning used up the answer's tokens. Otherwise the answer itself is too long. */
export function learnFromCutAnswer(quirks: Quirks, request: ChatRequest, reply: Reply): void {
  const wasReasoning = reply.texts.length === 0 || reply.reasoningTokens > request.answerTokens / 4;
  const step = REASONING_STEPS.find((tokens) => tokens > request.reasoningTokens);
  if (!wasReasoning || !step || request.isAtCeiling) throw new BatchTooLarge('The answer was cut off.');
  quirks.reasoningTokens = Math.max(quirks.reasoningTokens, step);
}
