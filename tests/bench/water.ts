import { createWorld, sampleWaterBatch, waterAt } from 'reprise';
import { stormWorld } from './ocean.ts';
import { type Row, summary, timed } from './rows.ts';

const primitives = [
  { kind: 'box' },
  { kind: 'sphere' },
  { kind: 'capsule', radius: 0.3 },
  { kind: 'cylinder', radius: 0.4 },
] as const;

/** Boxes, spheres, capsules and cylinders, 3 m apart on the ocean preset, or among the wakes of a storm. */
async function floaters(isStormy: boolean): Promise<Row[]> {
  const [buoyancy, ticks]: number[][] = [[], []];
  let last = 0;
  const afterSystem = (system: string): void => {
    const now = performance.now();
    if (system === 'buoyancy') buoyancy.push(now - last);
    last = now;
  };
  const world = await (isStormy ? stormWorld : createWorld)({ afterSystem });
  if (!isStormy) world.spawn({ water: { preset: 'ocean' } });
  const name = `256 floating bodies${isStormy ? ' in a storm' : ''}`;
  for (let index = 0; index < 256; index++) {
    const position = [(index % 16) * 3, 0, Math.floor(index / 16) * -3];
    world.spawn({ transform: { position }, shape: primitives[index % 4], body: { density: 300 + index } });
  }
  world.step(300);
  buoyancy.length = 0;
  for (let tick = 0; tick < 600; tick++) ticks.push(timed(() => world.step()));
  const afloat = world.query('body').filter((id) => world.get(id, 'body')?.submerged).length;
  world.dispose();
  return [
    summary(`${name}, buoyancy`, buoyancy, 'ms', `target ${isStormy ? 1.5 : 0.7} ms; ${afloat} in the water`),
    summary(`${name}, a whole tick`, ticks, 'ms'),
  ];
}

export const batchSize = 10_000;

/** Gives a call that samples an ocean at that many points. */
export function oceanBatch(): () => void {
  const sea = waterAt({ water: { preset: 'ocean' } }, 10);
  const points = Float64Array.from({ length: 2 * batchSize }, (_, index) => (index * 0.618) % 100);
  const out = { height: new Float64Array(batchSize), normal: new Float64Array(3 * batchSize) };
  return () => sampleWaterBatch(sea, points, out);
}

export async function benchWater(): Promise<Row[]> {
  const batch = oceanBatch();
  const times = Array.from({ length: 50 }, () => timed(batch));
  return [
    ...(await floaters(false)),
    ...(await floaters(true)),
    summary('10,000 samples of an ocean, in a batch', times.slice(20), 'ms'),
  ];
}
