import { loadScene, type World } from 'reprise';
import type { GpuAccelerator } from 'reprise/gpu';
import { createHeadlessAccelerator } from 'reprise/node';
import { block, water } from '../systems/flow/scenes.ts';
import { type Row, summary } from './rows.ts';

const seekTicks = 600;

/** Cells of 25 cm, 1 m deep, under a swell that keeps every one of them moving; and 50 crates that drop into it. */
export function lake(cells: number) {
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

async function timedAsync(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** A world with the default recording, whose water has started. */
async function open(cells: number, accelerator?: GpuAccelerator): Promise<World> {
  const world = await loadScene(lake(cells) as never, { accelerator });
  world.step();
  return world;
}

/** The whole of a seek: sending the grid, every tick, a keyframe in every 30, and taking the state back. */
export async function seekOn(accelerator: GpuAccelerator, cells: number, ticks = seekTicks) {
  const world = await open(cells, accelerator);
  const before = accelerator.diagnostics;
  const time = await timedAsync(() => world.advance(ticks).then(() => world.checkpoint()));
  const each = (name: 'bytesSent' | 'bytesFetched' | 'trips'): number =>
    (accelerator.diagnostics[name] - before[name]) / ticks;
  const moved = `${(each('bytesSent') / 1e6).toFixed(2)} MB up, ${(each('bytesFetched') / 1e6).toFixed(2)} down`;
  const note = `${moved}, ${each('trips').toFixed(2)} trips, misses: ${accelerator.diagnostics.misses - before.misses}`;
  return { world, perTick: time / ticks, note };
}

export async function oneByOne(name: string, world: World, after: () => unknown): Promise<Row> {
  const samples = [];
  for (let count = 0; count < 60; count++) samples.push(await timedAsync(() => world.advance().then(after)));
  return summary(`accelerator: 1024², ${name}`, samples, 'ms');
}

export async function benchAccelerator(): Promise<Row[]> {
  const accelerator = await createHeadlessAccelerator();
  const one = (name: string, value: number, unit: string, note: string): Row =>
    summary(`accelerator: ${name}`, [value], unit, note);
  const { world, perTick, note } = await seekOn(accelerator, 1024);
  const reference = await open(1024);
  const simd = (await timedAsync(() => reference.advance(seekTicks))) / seekTicks;
  if (reference.hash() !== world.hash()) throw new Error('the accelerator and the CPU have different hashes');
  reference.dispose();
  const rows = [
    one('1024², a tick of a 600-tick seek', perTick, 'ms', `target 6 ms; ${note}`),
    one('the same on the SIMD kernel', simd, 'ms', 'with the same hash'),
    one('speed over the SIMD kernel', simd / perTick, 'times', 'target at least 20'),
    await oneByOne('advance(1)', world, () => undefined),
    await oneByOne('advance(1) and a snapshot', world, () => world.snapshot()),
  ];
  world.dispose();
  const large = await seekOn(accelerator, 2048);
  large.world.dispose();
  accelerator.dispose();
  return [
    ...rows,
    one('2048², a tick of a 600-tick seek', large.perTick, 'ms', large.note),
    one('2048² over 1024²', large.perTick / perTick, 'times', 'target at most 4.5'),
  ];
}
