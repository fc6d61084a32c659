import { createSnapshotSender, loadScene, type World } from 'reprise';
import { createAccelerator, type GpuAccelerator } from 'reprise/gpu';
import { block, water } from '../systems/flow/scenes.ts';
import type { Bench } from './bench.ts';
import { type Row, summary, timed, timedAsync } from './rows.ts';

const seekTicks = 600;

/** Cells of 25 cm, 1 m deep, under a swell that keeps every one of them moving; and 50 crates that drop into it. */
function lake(cells: number) {
  const half = cells / 8;
  const level = Array.from({ length: 256 }, (_, row) =>
    Array.from({ length: 256 }, (_, column) => 0.05 * Math.sin(row / 3) * Math.cos(column / 4)),
  );
  const crates = Array.from({ length: 50 }, (_, index) => {
    const [x, z] = [((index % 10) - 4.5) / 5.5, (Math.floor(index / 10) - 2) / 2.7];
    return block([x * half, 0.6, z * half], [0.5, 0.4, 0.5], { density: 500, velocity: [1, 0, 0.5] });
  });
  return { entities: [water([half, half], { cellSize: 0.25, initial: { level } }), ...crates] };
}

/** A whole seek in a world with the default recording: sending the grid, the ticks, keyframes, and the state at its end. */
async function seek(cells: number, accelerator?: GpuAccelerator) {
  const world = await loadScene(lake(cells) as never, { accelerator });
  world.snapshot();
  const [, time] = await timedAsync(() => world.advance(seekTicks).then(() => world.checkpoint()));
  return { world, perTick: time / seekTicks };
}

async function seekOn(accelerator: GpuAccelerator, cells: number) {
  const before = accelerator.diagnostics;
  const result = await seek(cells, accelerator);
  const after = accelerator.diagnostics;
  if (after.ticks - before.ticks !== seekTicks) throw new Error('the accelerator left ticks to the CPU');
  const each = (name: 'bytesSent' | 'bytesFetched' | 'trips', unit = 1): string =>
    ((after[name] - before[name]) / seekTicks / unit).toFixed(2);
  const note = `${each('bytesSent', 1e6)} MB up, ${each('bytesFetched', 1e6)} down, ${each('trips')} trips`;
  return { ...result, note: `${note}, misses: ${after.misses - before.misses}` };
}

async function oneByOne(name: string, world: World, after: () => unknown): Promise<Row> {
  const samples = [];
  for (let count = 0; count < 60; count++) samples.push((await timedAsync(() => world.advance().then(after)))[1]);
  return summary(`accelerator: 1024², ${name}`, samples, 'ms');
}

/** The whole of the `town` demo, a tick at a time, as a viewer's worker plays it. */
async function playTown(bench: Bench, accelerator: GpuAccelerator): Promise<Row[]> {
  const world = await bench.loadDemo('town', { accelerator });
  const send = createSnapshotSender();
  const [advances, frames, messages]: number[][] = [[], [], []];
  const before = accelerator.diagnostics;
  while (world.time < world.duration) {
    const [, advance] = await timedAsync(() => world.advance());
    const [snapshot, capture] = await timedAsync(async () => world.snapshot());
    advances.push(advance);
    frames.push(advance + capture);
    messages.push(timed(() => structuredClone(send(snapshot))));
  }
  const { trips, misses } = accelerator.diagnostics;
  const note = `${((trips - before.trips) / world.tick).toFixed(2)} trips, misses: ${misses - before.misses}`;
  world.dispose();
  return [
    summary('accelerator: town, advance(1)', advances, 'ms', note),
    summary('accelerator: town, advance(1) and a snapshot', frames, 'ms', 'target under 16 ms'),
    summary("accelerator: town, sending a snapshot, with both threads' work", messages, 'ms'),
  ];
}

export async function benchAccelerator(bench: Bench): Promise<Row[]> {
  const device = await bench.openDevice();
  const accelerator = createAccelerator(device);
  const one = (name: string, value: number, unit: string, note: string): Row =>
    summary(`accelerator: ${name}`, [value], unit, note);
  // A small lake first, so that neither side is timed while its JavaScript is being compiled.
  (await seekOn(accelerator, 256)).world.dispose();
  const { world, perTick, note } = await seekOn(accelerator, 1024);
  const simd = await seek(1024);
  if (simd.world.hash() !== world.hash()) throw new Error('the accelerator and the CPU have different hashes');
  simd.world.dispose();
  const rows = [
    one('1024², a tick of a 600-tick seek', perTick, 'ms', `target 6 ms; ${note}`),
    one('the same on the SIMD kernel', simd.perTick, 'ms', 'with the same hash'),
    one('speed over the SIMD kernel', simd.perTick / perTick, 'times', 'target at least 20'),
    await oneByOne('advance(1)', world, () => undefined),
    await oneByOne('advance(1) and a snapshot', world, () => world.snapshot()),
  ];
  world.dispose();
  rows.push(...(await playTown(bench, accelerator)));
  const large = await seekOn(accelerator, 2048);
  large.world.dispose();
  accelerator.dispose();
  device.destroy();
  return [
    ...rows,
    one('2048², a tick of a 600-tick seek', large.perTick, 'ms', large.note),
    one('2048² over 1024²', large.perTick / perTick, 'times', 'target at most 4.5'),
  ];
}
