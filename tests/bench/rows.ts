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
