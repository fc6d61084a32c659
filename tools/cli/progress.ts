import { setImmediate } from 'node:timers/promises';
import { SingleBar } from 'cli-progress';
import type { World } from 'reprise';

/** Milliseconds. Work that is over sooner shows no bar. */
const quietPeriod = 1000;
const longestWithoutRedraw = 100;

/** Does `count` steps, with a bar on stderr if they take long. */
export async function withProgress(
  label: string,
  count: number,
  step: (index: number) => void | Promise<void>,
): Promise<void> {
  const bar = new SingleBar({
    format: `${label} {bar} {percentage}%  {value}/{total}  {eta_formatted} left`,
    barsize: 24,
    linewrap: true,
    noTTYOutput: true,
    notTTYSchedule: 5000,
  });
  let due = performance.now() + quietPeriod;
  let done = 0;
  try {
    while (done < count) {
      await step(done++);
      if (performance.now() < due || done === count) continue;
      if (bar.isActive) bar.update(done);
      else bar.start(count, done);
      // The bar redraws from a timer.
      await setImmediate();
      due = performance.now() + longestWithoutRedraw;
    }
  } finally {
    bar.update(done);
    bar.stop();
  }
}

export function simulateTo(world: World, tick: number): Promise<void> {
  return withProgress('Simulating', tick - world.tick, () => world.step());
}
