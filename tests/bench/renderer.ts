import { createWorld, readCamera } from 'reprise';
import { createRenderer } from 'reprise/gpu';
import type { Bench } from './bench.ts';
import { watchMemory } from './gpu-memory.ts';
import { type Row, summary, timedAsync } from './rows.ts';
import { Stopwatch } from './stopwatch.ts';

/** The README's example, by a renderer that is told what it will draw. It is cold only if the driver's cache is. */
export async function benchPreparedStart(bench: Bench): Promise<Row[]> {
  const world = await createWorld({ seed: 'demo' });
  world.spawn({ sun: {} });
  world.spawn({ water: { preset: 'ocean' } });
  world.spawn({ transform: { position: [0, 2, 0] }, shape: { kind: 'box' }, body: { density: 500 } });
  world.spawn({ transform: { position: [3, 0, 0] }, explosion: { chargeMass: 2 } });
  world.step(30);
  const { width, height } = bench;
  const [device, snapshot] = [await bench.openDevice(), world.snapshot()];
  const [renderer, start] = await timedAsync(() => createRenderer({ device, width, height, prepare: [snapshot] }));
  const [, first] = await timedAsync(() => renderer.capture(snapshot, { position: [0, 4, 12], target: [0, 0, 0] }));
  const note = `target 1000; ${renderer.diagnostics.pipelines} pipelines; then ${first.toFixed(0)} ms to a picture`;
  for (const part of [world, renderer]) part.dispose();
  device.destroy();
  return [summary("createRenderer, prepared for the README's example", [start], 'ms', note)];
}

/** The opening of `dam`, alone and under a roof of 100,000 still boxes, which are only drawn. */
export async function benchStillSolids(bench: Bench): Promise<Row[]> {
  const watch = await Stopwatch.open(bench);
  const rows = [];
  for (const count of [0, 100_000]) {
    const world = await bench.loadDemo('dam', { record: false });
    for (let index = 0; index < count; index++) {
      const position = [4 * (index % 316) - 632, 90, 4 * Math.floor(index / 316) - 632];
      world.spawn({ transform: { position }, shape: { kind: 'box', collides: false } });
    }
    const [start, camera] = [world.checkpoint(), readCamera(world)];
    const frames = [];
    // The first lap warms up.
    for (let lap = 0; lap < 2; lap++) {
      world.restore(start);
      frames.length = 0;
      while (world.tick < 5 * bench.frames) {
        world.step();
        const [snapshot, taking] = await timedAsync(async () => world.snapshot());
        frames.push({ taking, ...(await watch.frame(snapshot, camera)) });
      }
    }
    const name = `dam and ${count.toLocaleString('en')} still solids`;
    const [cpu, gpu] = [frames.map(({ taking, cpu }) => taking + cpu), frames.map(({ gpu }) => gpu)];
    rows.push(summary(`${name}, snapshot and submit`, cpu, 'ms', watch.details(frames)));
    rows.push(summary(`${name}, on the GPU`, gpu, 'ms'));
    await watch.save(name, world.snapshot(), camera);
    world.dispose();
  }
  watch.dispose();
  return rows;
}

export async function benchLargePicture(bench: Bench): Promise<Row[]> {
  const device = await bench.openDevice();
  const gpuMemory = watchMemory(device);
  const world = await bench.loadDemo('sea');
  world.step(Math.round(2.6 * world.tickRate));
  const renderer = await createRenderer({ device, width: 3840, height: 2160, prepare: [world.snapshot()] });
  renderer.render(world.snapshot(), readCamera(world));
  await renderer.finish();
  const row = summary('sea at 3840 × 2160, GPU memory', [gpuMemory()], 'MB');
  for (const part of [world, renderer]) part.dispose();
  device.destroy();
  return [row];
}
