import { join } from 'node:path';
import { loadScenarios, missedExpectations } from '../../test/support/scenario.js';
import type { Case, Product } from './product.js';
import { dreamAll, type Result, type Row, rowsOf, SIZE, type Tally, tally } from './report.js';

type Scenario = Case & { id: string; needs_model: boolean };

export async function scoreScenarios(product: Product, folder: string): Promise<Row[]> {
  const results = await dreamAll<Scenario>(product, loadScenarios(join(folder, 'scenarios.json')));
  for (const result of results) {
    const missed = missedExpectations(result, result.files);
    if (missed.length > 0) console.error(`Scenario ${result.id} missed ${missed.join('; ')}`);
  }
  const passed = (all: Result<Scenario>[], needsModel: boolean): Tally =>
    tally(
      all.filter((result) => result.needs_model === needsModel),
      (result) => missedExpectations(result, result.files).length === 0,
    );
  return rowsOf(results, [
    { name: 'passed, of those that need no model', of: (all) => passed(all, false), least: 1 },
    { name: 'passed, of those that need a model', of: (all) => passed(all, true) },
    SIZE,
  ]);
}
