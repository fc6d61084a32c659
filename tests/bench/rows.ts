export interface Row {
  name: string;
  median: number;
  p95: number;
  unit: string;
  note?: string;
}

export function percentile(values: number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.round((values.length - 1) * share)];
}

export function summary(name: string, values: number[], unit: string, note?: string): Row {
  return { name, median: percentile(values, 0.5), p95: percentile(values, 0.95), unit, note };
}

export function timed(work: () => void): number {
  const start = performance.now();
  work();
  return performance.now() - start;
}

export async function timedAsync<Result>(work: () => Promise<Result>): Promise<[Result, number]> {
  const start = performance.now();
  return [await work(), performance.now() - start];
}

const line = (name: string, median: string, p95: string, unit = '', note = ''): string =>
  `${name.padEnd(58)} ${median.padStart(9)} ${p95.padStart(9)}  ${unit.padEnd(11)} ${note}`.trimEnd();

export const heading = line('', 'median', '95th');

export function formatRow({ name, median, p95, unit, note }: Row): string {
  return line(name, median.toFixed(3), p95.toFixed(3), unit, note);
}
