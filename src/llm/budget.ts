import { DreamFailure } from '../domain/errors.js';

/** Sets a prompt's tokens aside. What it resolves to is told what the request really cost. */
export type Reserve = (promptTokens: number) => Promise<(spentTokens: number) => void>;

export function createBudget(budgetTokens = Number.POSITIVE_INFINITY): Reserve {
  let left = budgetTokens;
  const inFlight = new Set<Promise<void>>();

  return async (promptTokens) => {
    while (promptTokens > left) {
      if (inFlight.size === 0) {
        throw new DreamFailure(
          'budget_exceeded',
          `The next model call needs about ${promptTokens} tokens, and budget.max_tokens has ${Math.max(left, 0)} left. ` +
            'Dream again with a larger budget: the calls that finished are not paid for twice.',
        );
      }
      // The calls under way are paid for, so their answers should reach the cache before the dream fails.
      await Promise.race(inFlight);
    }
    left -= promptTokens;
    let end = (): void => {};
    const ended = new Promise<void>((resolve) => {
      end = resolve;
    });
    inFlight.add(ended);
    return (spentTokens) => {
      left += promptTokens - spentTokens;
      inFlight.delete(ended);
      end();
    };
  };
}
