import { z } from 'zod';
import { type ClientOptions, connect } from '../support/model/connect.js';
import type { ModelServerOptions } from '../support/model-server.js';

export const PRIVATE_WORDS = 'my landlord is called Quillfeather';
export const ANSWER = { word: 'final' };

export const question = (user = PRIVATE_WORDS) => ({
  name: 'word',
  system: 'Answer with a word.',
  user,
  schema: z.object({ word: z.string() }),
  maxAnswerTokens: 6000,
});

export const longQuestion = (words: number) => question('word '.repeat(words));

/** A model that answers `ANSWER` to every question. */
export const connectWord = (server: ModelServerOptions = {}, client: ClientOptions = {}) =>
  connect({ script: { other: () => ANSWER }, ...server }, client);
