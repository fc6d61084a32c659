import { createWorld } from 'reprise';
import { hills } from '../../demos/sources/terrain.ts';
import type { Bench } from './bench.ts';
import { type Row, summary, timed } from './rows.ts';
import { medianOf, Stopwatch } from './stopwatch.ts';

/** Metres. It has 512 × 512 cells. */
const side = 256;

/** Hills in a wind of 5 m/s. If they are lit, it is along all of their upwind edge. */
async function hillside(isLit: boolean) {
  const world = await createWorld({ record: false });
  const heightAt = (x: number, z: number): number => 4 * hills(x / 40, z / 40, 3);
  const line = (index: number): number => 2 * index - side / 2;
  const heights = Array.from({ length: 129 }, (_, row) =>
    Array.from({ length: 129 }, (_, column) => heightAt(line(column), line(row))),
  );
  world.spawn({ shape: { kind: 'terrain', size: [side, side], heights }, flammable: {} });
  world.spawn({ sun: {}, air: { wind: [5, 0, 0] } });
  for (let index = 0; isLit && index <= 128; index++)
    world.spawn({ transform: { position: [-126, heightAt(-126, line(index)), line(index)] }, fire: { duration: 2 } });
  world.step(30 * 60);
  return world;
}

async function crates(count: number, burning: boolean) {
  const world = await createWorld({ record: false });
  world.spawn({ shape: { kind: 'plane' }, material: { surface: 'soil' } });
  world.spawn({ sun: {} });
  for (let index = 0; index < count; index++) {
    const position = [5 * (index % 10) - 22, 0.5, -5 * Math.floor(index / 10)];
    world.spawn({ transform: { position }, shape: { kind: 'box' }, flammable: { burning, fuel: 100 } });
  }
  world.step(10 * 60);
  return world;
}

export async function benchBurning(): Promise<Row[]> {
  const cases = [
    ['a front across 512 × 512 cells', () => hillside(true), 'target 0.5; '],
    ['the same ground unlit', () => hillside(false), ''],
    ['100 burning crates', () => crates(100, true), ''],
    ['10,000 flammable crates unlit', () => crates(10_000, false), ''],
  ] as const;
  const rows = [];
  for (const [name, make, target] of cases) {
    const world = await make();
    const ticks = Array.from({ length: 1200 }, () => timed(() => world.step()));
    const mean = ticks.reduce((sum, time) => sum + time) / ticks.length;
    rows.push(summary(`a tick of ${name}`, ticks, 'ms', `${target}mean ${mean.toFixed(3)}`));
    world.dispose();
  }
  return rows;
}

/** Each row is what the fire adds to the same scene unlit. */
export async function benchBurningFrames(bench: Bench): Promise<Row[]> {
  const watch = await Stopwatch.open(bench);
  const cases = [
    ['a front across 512 × 512 cells, all in view', hillside, { position: [60, 70, 0], target: [-100, 0, 0] }],
    ['the same from the ground, along it', hillside, { position: [-82, 4, 20], target: [-100, 1, -30] }],
    ['100 burning crates', (isLit: boolean) => crates(100, isLit), { position: [0, 16, 24], target: [0, 0, -18] }],
    [
      'a burning crate from 1 m',
      (isLit: boolean) => crates(1, isLit),
      { position: [-22, 1.4, 1.5], target: [-22, 1.2, 0] },
    ],
  ] as const;
  const rows = [];
  for (const [name, make, camera] of cases) {
    const [unlit, lit] = [await make(false), await make(true)];
    const bare = medianOf(await watch.frames(unlit.snapshot(), camera), ({ gpu }) => gpu);
    const frames = await watch.frames(lit.snapshot(), camera);
    const added = frames.map(({ gpu }) => gpu - bare);
    rows.push(
      summary(`drawing ${name}`, added, 'ms', `${make === hillside ? 'target 1; ' : ''}${watch.details(frames)}`),
    );
    await watch.save(name, lit.snapshot(), camera);
    for (const world of [unlit, lit]) world.dispose();
  }
  watch.dispose();
  return rows;
}
