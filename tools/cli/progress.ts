import { setImmediate } from 'node:timers/promises';
import { SingleBar } from 'cli-progress';
import type { World } from 'reprise';

/** Milliseconds. Work that is over sooner shows no bar. */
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

/** Does `count` steps, with a bar if they take long. */
export function withProgress(
  label: string,
  count: number,
  step: (index: number) => void | Promise<void>,
): Promise<void> {
  return showingProgress(label, async (report) => {
    for (let done = 0; done < count; done++) {
      await step(done);
      await report(done + 1, count);
    }
  });
}

/** Goes on to a tick, from the nearest keyframe if the world has a replay's. */
export function simulateTo(world: World, tick: number): Promise<void> {
  world.seekNear(tick);
  return withProgress('Simulating', tick - world.tick, () => world.step());
}
