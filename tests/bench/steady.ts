import { readCamera } from 'reprise';
import type { Bench } from './bench.ts';
import { covers, effectsShare } from './coverage.ts';
import { watchMemory } from './gpu-memory.ts';
import { type Row, summary, timed, timedAsync } from './rows.ts';
import { Stopwatch } from './stopwatch.ts';

const laps = 5;

/**
 * Plays the opening of the showcase, 10 s by default, over and over with a frame for each tick. Each lap ends in the
 * same state, so that memory which has grown from one to the next has leaked. Times are of the last.
 */
export async function benchSteadyPlay(bench: Bench): Promise<Row[]> {
  const device = await bench.openDevice();
  const gpuMemory = watchMemory(device);
  const watch = await Stopwatch.open(bench, device);
  const world = await bench.loadDemo('dam', { record: false });
  const [start, camera] = [world.checkpoint(), readCamera(world)];
  const played = [];
  const [heaps, peaks]: number[][] = [[], []];
  for (let lap = 0; lap < laps; lap++) {
    world.restore(start);
    let peak = 0;
    played.length = 0;
    while (world.tick < 10 * bench.frames) {
      const tick = timed(() => world.step());
      const [snapshot, taking] = await timedAsync(async () => world.snapshot());
      played.push({ tick, taking, ...(await watch.frame(snapshot, camera)) });
      peak = Math.max(peak, gpuMemory());
    }
    peaks.push(peak);
    heaps.push(await bench.heap());
  }
  const covered = covers(await effectsShare(watch.renderer, world.snapshot(), camera));
  await watch.save('steady play', world.snapshot(), camera);
  world.dispose();
  watch.dispose();
  const each = (values: number[]): string => values.map((value) => value.toFixed(1)).join(', ');
  const row = (name: string, pick: (frame: (typeof played)[number]) => number, note?: string): Row =>
    summary(`steady play, ${name}`, played.map(pick), 'ms', note);
  return [
    row('a frame on the GPU', ({ gpu }) => gpu, `target 3 ms; the last ${covered}; ${watch.details(played)}`),
    row('taking a snapshot and submitting it', ({ taking, cpu }) => taking + cpu, 'target 1 ms'),
    row('the snapshot alone', ({ taking }) => taking),
    row('a tick', ({ tick }) => tick),
    summary('steady play, heap', heaps, 'MB', `after each lap: ${each(heaps)}`),
    summary('steady play, GPU memory', peaks, 'MB', `target 400; the most in each lap: ${each(peaks)}`),
  ];
}
