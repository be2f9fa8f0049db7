import type { Config } from '../../config.js';
import { invalidRequest } from '../../domain/errors.js';
import { createBuiltinCurator } from '../../engine/curators/builtin/index.js';
import type { Curator } from '../../engine/curators/curator.js';
import { createModelCurator } from '../../engine/curators/model/index.js';
import { createAsk } from '../../llm/ask.js';
import type { AskOptions, Endpoint } from '../../llm/types.js';

/** What a model's name stands for on this server. Null is `builtin`, which calls no model. */
export function chooseModel(config: Config, name: string): { model: string; endpoint: Endpoint } | null {
  const { aliases, endpoint } = config.model;
  const model = aliases[name] ?? name;
  if (model === 'builtin') return null;
  if (endpoint) return { model, endpoint };
  throw invalidRequest(
    `model: ${JSON.stringify(name)} needs a model endpoint, and this server has none. Start it with OPENAI_BASE_URL ` +
      `or OPENAI_API_KEY, ask for the model "builtin", or set REVERIE_MODEL_ALIASES=${name}=builtin.`,
  );
}

export function createCurator(
  config: Config,
  dream: { model: string; instructions: string | null },
  calls: Pick<AskOptions, 'signal' | 'budgetTokens' | 'onRequest'>,
): Curator {
  const choice = chooseModel(config, dream.model);
  if (!choice) return createBuiltinCurator(dream.instructions);
  const { contextTokens, timeoutMs } = config.model;
  const ask = createAsk({ ...choice, contextTokens, timeoutMs, ...calls });
  return createModelCurator({ ask, model: choice.model, instructions: dream.instructions, contextTokens });
}
