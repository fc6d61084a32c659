import { setImmediate } from 'node:timers/promises';
import { SingleBar } from 'cli-progress';
import type { Stepper } from '../scene/stepper.ts';

/** Work that ends within this many milliseconds shows no progress bar. */
const quietPeriod = 1000;
const longestWithoutRedraw = 100;

export type ReportProgress = (done: number, total: number) => Promise<void>;

/** Does `work`, with a bar on stderr if it takes long. */
export async function showingProgress<Result>(
  label: string,
  work: (report: ReportProgress) => Promise<Result>,
): Promise<Result> {
  const bar = new SingleBar({
    format: `${label} {bar} {percentage}%  {value}/{total}  {eta_formatted} left`,
    barsize: 24,
    linewrap: true,
    noTTYOutput: true,
    notTTYSchedule: 5000,
  });
  let due = performance.now() + quietPeriod;
  let latest = 0;
  try {
    return await work(async (done, total) => {
      latest = done;
      if (performance.now() < due || done === total) return;
      if (bar.isActive) bar.update(done);
      else bar.start(total, done);
      // The bar redraws from a timer.
      await setImmediate();
      due = performance.now() + longestWithoutRedraw;
    });
  } finally {
    bar.update(latest);
    bar.stop();
  }
}

/** Simulates every tick up to `end`, with a bar if that takes long. */
export function simulateTo(stepper: Stepper, end: number, afterAdvance?: () => void): Promise<void> {
  const { world } = stepper;
  const start = world.tick;
  return showingProgress('Simulating', async (report) => {
    while (world.tick < end) {
      await stepper.advance(end - world.tick);
      afterAdvance?.();
      await report(world.tick - start, end - start);
    }
  });
}
