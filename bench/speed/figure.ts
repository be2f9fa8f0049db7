/** One measurement, beside its baseline from the same run. */
export interface Figure {
  work: string;
  measured: string;
  baseline: string;
  /** The two compared, such as "1.3×". */
  result: string;
  target: string;
  /** Left out for a detail that has no target of its own. */
  isMet?: boolean;
}

export type Bound = { most: number } | { least: number };

const rounded = (value: number): string =>
  value.toLocaleString('en', value < 100 ? { maximumSignificantDigits: 3 } : { maximumFractionDigits: 0 });

export const amount = (value: number, unit: string): string => `${rounded(value)} ${unit}`;

export function ratio(work: string, measured: number, baseline: number, unit: string, bound?: Bound): Figure {
  const times = measured / baseline;
  const figure = {
    work,
    measured: amount(measured, unit),
    baseline: amount(baseline, unit),
    result: `${rounded(times)}×`,
  };
  if (!bound) return { ...figure, target: '' };
  return 'most' in bound
    ? { ...figure, target: `≤ ${bound.most}×`, isMet: times <= bound.most }
    : { ...figure, target: `≥ ${bound.least}×`, isMet: times >= bound.least };
}

export const ceiling = (work: string, measured: number, unit: string, most: number): Figure => ({
  work,
  measured: amount(measured, unit),
  baseline: '',
  result: '',
  target: most === 0 ? '0' : `≤ ${amount(most, unit)}`,
  isMet: measured <= most,
});

const row = (cells: string[]): string => `| ${cells.join(' | ')} |`;

export const HEAD: string = [
  row(['Work', 'Measured', 'Baseline', 'Ratio', 'Target']),
  row(Array.from({ length: 5 }, () => '---')),
].join('\n');

export const lineOf = ({ work, measured, baseline, result, target, isMet }: Figure): string =>
  row([work, measured, baseline, result, isMet === false ? `${target}, **missed**` : target]);

export const sum = (values: readonly number[]): number => values.reduce((total, value) => total + value, 0);

export const percentile = (values: readonly number[], share: number): number =>
  values.toSorted((a, b) => a - b)[Math.ceil(values.length * share) - 1] ?? Number.NaN;

export async function millisecondsOf(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}
