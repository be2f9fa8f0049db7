import { describe, expect, it } from 'vitest';
import { dream } from '../support/engine.js';
import { loadScenarios, missedExpectations } from '../support/scenario.js';

const variants = loadScenarios(new URL('../fixtures/variants.json', import.meta.url));

describe.each([...loadScenarios(), ...variants].filter((scenario) => !scenario.needs_model))('$id', (scenario) => {
  it('meets its expectations on builtin', async () => {
    expect(missedExpectations(scenario, (await dream(scenario)).files)).toEqual([]);
  });

  it('changes nothing when dreamed again, with or without what the first dream remembered', async () => {
    const first = await dream(scenario);
    const again = await dream({ ...scenario, ...first.next });
    expect(again.changes).toEqual([]);
    const forgetful = await dream({ ...scenario, memories: first.next.memories });
    expect(forgetful.contents).toEqual(first.contents);
  });
});
