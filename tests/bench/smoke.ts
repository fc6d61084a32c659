import { createSnapshot, createWorld, type Entity, math, visibility } from 'reprise';
import type { Bench } from './bench.ts';
import { percentile, type Row, summary, timed } from './rows.ts';
import { medianOf, Stopwatch } from './stopwatch.ts';

const scenery: Entity[] = [{ sun: {} }, { shape: { kind: 'plane' } }];

/** A room of 6 × 3 × 6 m with a door at +Z, turned about Y. */
function hut(heading: number): Entity[] {
  const rotation = math.quat.fromAxisAngle([0, 1, 0], heading);
  const slab = (place: [number, number, number], halfExtents: [number, number, number]): Entity => ({
    transform: { position: math.quat.rotate(rotation, place), rotation },
    shape: { kind: 'box', halfExtents },
  });
  return [
    ...[-1, 1].flatMap((side) => [
      slab([3 * side, 1.5, 0], [0.05, 1.5, 3]),
      slab([1.75 * side, 1.5, 3], [1.25, 1.5, 0.05]),
    ]),
    slab([0, 1.5, -3], [3, 1.5, 0.05]),
    slab([0, 2.55, 3], [0.5, 0.45, 0.05]),
    slab([0, 3.05, 0], [3.05, 0.05, 3.05]),
  ];
}

const burst: Entity = { transform: { position: [0, 0.5, 0] }, explosion: { chargeMass: 5, startTime: 0 } };
const screen: Entity = { transform: { position: [0, 0.1, 0] }, smoke: { startTime: 0 } };

async function worldOf(entities: readonly Entity[]) {
  const world = await createWorld({ record: false });
  for (const entity of [...scenery, ...entities]) world.spawn(entity);
  return world;
}

/** A cloud is fitted to its room when it is first drawn or asked about, so each tick here asks. */
async function benchTicks(name: string, effect: Entity, note: string): Promise<Row[]> {
  const runs: number[][] = [];
  for (let run = 0; run < 40; run++) {
    const world = await worldOf([...hut(0.04 * run), effect]);
    const tick = (): void => {
      world.step();
      visibility(world, [0, 1.5, 0], [0, 1.5, 0.1]);
    };
    runs.push(Array.from({ length: 90 }, () => timed(tick)));
    world.dispose();
  }
  // The first runs warm up. A tick's time is its median over the rest, which leaves out the pauses of the collector.
  const ticks = runs[0].map((_, tick) =>
    percentile(
      runs.slice(20).map((run) => run[tick]),
      0.5,
    ),
  );
  return [
    summary(`${name}: its dearest tick`, [Math.max(...ticks)], 'ms', note),
    summary(`${name}: a tick`, ticks, 'ms'),
  ];
}

async function benchVisibility(name: string, entities: readonly Entity[], radius: number): Promise<Row> {
  const world = await worldOf(entities);
  world.step(210);
  const lines = Array.from({ length: 2000 }, (_, index) => {
    const [x, z] = [Math.cos(2.4 * index), Math.sin(2.4 * index)];
    const [aside, y] = [radius * (((0.377 * index) % 2) - 1), radius * ((0.618 * index) % 1)];
    return [-20, 20].map((along) => [along * x - aside * z, y, along * z + aside * x]);
  });
  const batch = (): void => {
    for (const [from, to] of lines) visibility(world, from, to);
  };
  const times = Array.from({ length: 40 }, () => (1000 * timed(batch)) / lines.length);
  world.dispose();
  return summary(`visibility through ${name}`, times.slice(15), 'µs', 'target 5');
}

export async function benchSmoke(): Promise<Row[]> {
  return [
    ...(await benchTicks('5 kg in a hut', burst, 'target 1.5')),
    ...(await benchTicks('smoke in a hut', screen, '')),
    await benchVisibility('smoke', [screen], 4),
    await benchVisibility('smoke in a hut', [...hut(0.3), screen], 3),
    await benchVisibility('the cloud of 5 kg', [burst], 6),
    await benchVisibility('the cloud of 5 kg in a hut', [...hut(0.3), burst], 3),
    await benchVisibility('the smoke of a fire', [{ fire: {} }], 3),
  ];
}

/** Each time is less that of the scene with no burst. */
export async function benchConfinedFrames(bench: Bench): Promise<Row[]> {
  const watch = await Stopwatch.open(bench);
  const camera = { position: [8, 3, 13], target: [0, 3, 0] } as const;
  const frames = (entities: readonly Entity[], time: number) =>
    watch.frames(createSnapshot({ time, entities: [...scenery, ...entities] }), camera);
  const gpuTime = async (entities: readonly Entity[], time: number) =>
    medianOf(await frames(entities, time), ({ gpu }) => gpu);
  const [bare, housed] = [await gpuTime([], 0), await gpuTime(hut(0.3), 0)];
  const rows: Row[] = [];
  for (const time of [0.3, 1, 4]) {
    const open = (await gpuTime([burst], time)) - bare;
    const confined = await frames([...hut(0.3), burst], time);
    const added = confined.map(({ gpu }) => gpu - housed);
    const note = `${(percentile(added, 0.5) / open).toFixed(2)} times the ${open.toFixed(2)} ms in the open; target 1.3`;
    rows.push(summary(`what 5 kg in a hut adds at ${time} s`, added, 'ms', `${note}; ${watch.details(confined)}`));
  }
  const screened = await frames([screen], 5);
  rows.push(
    summary(
      'what smoke adds',
      screened.map(({ gpu }) => gpu - bare),
      'ms',
      watch.details(screened),
    ),
  );
  watch.dispose();
  return rows;
}
