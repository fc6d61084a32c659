import { DestructibleMesh, FractureOptions } from '@dgreenheck/three-pinata';
import { createWorld, loadScene } from 'reprise';
import { BoxGeometry, MeshBasicMaterial } from 'three';
import { building, charges } from '../../demos/sources/demolition.ts';
import type { Bench } from './bench.ts';
import { type Row, summary, timed } from './rows.ts';
import { Stopwatch } from './stopwatch.ts';

const ground = { shape: { kind: 'plane' } } as const;

/** 5 × 2.5 × 0.5 m, in 240 pieces. Each seed is cut anew. */
const wall = (seed: number, x = 0, z = 0) =>
  ({
    transform: { position: [x, 1.25, z] },
    shape: { kind: 'box', halfExtents: [2.5, 1.25, 0.25] },
    breakable: { pieceSize: 0.33, seed },
  }) as const;

async function benchCutting(): Promise<Row[]> {
  const world = await createWorld();
  const ours = Array.from({ length: 12 }, (_, seed) => timed(() => world.spawn(wall(seed))));
  world.dispose();
  const mesh = new DestructibleMesh(new BoxGeometry(5, 2.5, 0.5), new MeshBasicMaterial(), new MeshBasicMaterial());
  const options = new FractureOptions({
    fractureMethod: 'voronoi',
    fragmentCount: 200,
    voronoiOptions: { mode: '3D' },
  });
  return [
    summary('cutting a wall into 240 pieces', ours, 'ms', `target 50; the first took ${ours[0].toFixed(0)}`),
    summary('three-pinata, the same wall into 200', [timed(() => mesh.fracture(options))], 'ms'),
  ];
}

async function thousandWalls(isBreakable: boolean) {
  const world = await createWorld({ record: false });
  for (const entity of [ground, { sun: {} }]) world.spawn(entity);
  for (let index = 0; index < 1000; index++) {
    const { breakable, ...plain } = wall(0, 7 * (index % 25) - 84, -4 * Math.floor(index / 25));
    world.spawn(isBreakable ? { ...plain, breakable } : plain);
  }
  return world;
}

export async function benchBreaking(): Promise<Row[]> {
  const rows = await benchCutting();
  for (const isBreakable of [false, true]) {
    const world = await thousandWalls(isBreakable);
    const [first, ...ticks] = Array.from({ length: 600 }, () => timed(() => world.step()));
    const name = `a tick beside 1,000 ${isBreakable ? 'intact breakable' : 'plain'} walls`;
    rows.push(summary(name, ticks, 'ms', `the first took ${first.toFixed(0)}`));
    world.dispose();
  }
  // The first collapse warms up. Each is timed from its first charge until nine tenths of its rubble is at rest.
  for (const isTimed of [false, true]) {
    const world = await loadScene({ entities: [ground, ...building], timeline: charges(0.5) }, { record: false });
    const awakeShare = (): number =>
      world.query('fragment').filter((id) => !world.get(id, 'body')?.asleep).length / world.query('fragment').length;
    world.step(29);
    const ticks = [];
    while (world.time < 3 || awakeShare() > 0.1) ticks.push(timed(() => world.step()));
    const note = `target 8, and none over 33; longest ${Math.max(...ticks).toFixed(0)}; ${world.query('fragment').length} fragments`;
    world.step(600);
    const rest = Array.from({ length: 100 }, () => timed(() => world.step()));
    if (isTimed)
      rows.push(
        summary('a tick of a building of 2,080 pieces as it collapses', ticks, 'ms', note),
        summary('a tick of its rubble, 10 s later', rest, 'ms'),
      );
    world.dispose();
  }
  return rows;
}

export async function benchBrokenFrames(bench: Bench): Promise<Row[]> {
  const watch = await Stopwatch.open(bench);
  const rows = [];
  for (const isBreakable of [false, true]) {
    const world = await thousandWalls(isBreakable);
    world.step();
    const frames = await watch.frames(world.snapshot(), { position: [0, 25, 30], target: [0, 0, -50] });
    const name = `a frame of 1,000 ${isBreakable ? 'intact breakable' : 'plain'} walls`;
    rows.push(
      summary(
        name,
        frames.map(({ gpu }) => gpu),
        'ms',
        watch.details(frames),
      ),
    );
    world.dispose();
  }
  const world = await bench.loadDemo('demolition', { record: false });
  const camera = { position: [-13, 3.4, 21], target: [0, 4.2, 0], fov: 44 } as const;
  const frames = [];
  for (world.step(60); world.time < 6; world.step()) frames.push(await watch.frame(world.snapshot(), camera));
  rows.push(
    summary(
      'demolition, on the GPU',
      frames.map(({ gpu }) => gpu),
      'ms',
      watch.details(frames),
    ),
  );
  rows.push(
    summary(
      'demolition, to record and submit',
      frames.map(({ cpu }) => cpu),
      'ms',
    ),
  );
  await watch.save('demolition', world.snapshot(), camera);
  world.dispose();
  watch.dispose();
  return rows;
}
