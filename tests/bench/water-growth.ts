// What water costs beside things that do not move. Each figure should be the same beside few of them as beside many.
import { loadScene, sampleWater, type World } from 'reprise';
import { block, water } from '../systems/flow/scenes.ts';
import { percentile, type Row, summary, timed } from './rows.ts';

const waters = {
  sea: { water: { preset: 'ocean' } },
  lake: { water: { preset: 'calmLake', shape: 'rectangle', halfExtents: [8, 8], depth: 2 } },
  flow: water([8, 8], { sources: [{ flowRate: 0.2 }], edges: 'open' }, 2),
};

const waterSystems = ['filling', 'buoyancy', 'flow', 'dousing'];
const floor = { transform: { position: [0, -2, 0] }, shape: { kind: 'plane' } };
const floater = block([2, 0, 0], [0.3, 0.3, 0.3], { density: 400 });

/** Boxes 2 m apart on a square that starts at a corner. */
function boxes(count: number, [x, y, z]: number[], body?: object): object[] {
  const side = Math.ceil(Math.sqrt(count));
  return Array.from({ length: count }, (_, index) =>
    block([x + 2 * (index % side), y, z + 2 * Math.floor(index / side)], [0.4, 0.4, 0.4], body),
  );
}

/** Steps a tick, and gives the milliseconds that the water's own systems took. */
function waterTime(world: World): number {
  let total = 0;
  world.step(1, (system, run) => {
    const time = timed(run);
    if (waterSystems.includes(system)) total += time;
  });
  return total;
}

const works: Record<string, (world: World) => number> = {
  'a tick': (world) => timed(() => world.step()),
  "water's part of a tick": waterTime,
  'a snapshot': (world) => timed(() => world.snapshot()),
  'a hash': (world) => timed(() => world.hash()),
  sampleWater: (world) => timed(() => sampleWater(world, [1, 1])),
  'spawning an explosion': (world) =>
    timed(() => world.spawn({ transform: { position: [-4, -0.5, 0] }, explosion: { chargeMass: 0.001 } })),
};

/** The two worlds take turns, so that both meet the same load on the machine. */
async function besideStillBoxes(name: string, entity: object): Promise<Row[]> {
  const worlds: World[] = [];
  for (const count of [1000, 100_000])
    worlds.push(await loadScene({ entities: [floor, entity, floater, ...boxes(count, [20, -1.6, 20])] } as never));
  for (const world of worlds) world.step(30);
  const rows = Object.entries(works).map(([work, measure]) => {
    const [few, many] = worlds.map((): number[] => []);
    for (let count = 0; count < 60; count++)
      for (const [index, world] of worlds.entries()) {
        world.step();
        (index ? many : few).push(measure(world));
      }
    const ratio = percentile(many, 0.5) / percentile(few, 0.5);
    return summary(`${name}, 100,000 still boxes: ${work}`, many, 'ms', `${ratio.toFixed(2)} times that with 1,000`);
  });
  for (const world of worlds) world.dispose();
  return rows;
}

/**
 * They lie on dry ground that is below the top of the water: beside a lake, or within a flow that has not reached them.
 */
async function sleepingBodies(name: string, entity: object): Promise<Row> {
  const world = await loadScene({ entities: [floor, entity, ...boxes(1000, [-30, -1.6, 20], {})] } as never);
  world.step(180);
  const asleep = world.query('body').filter((id) => world.get(id, 'body')?.asleep).length;
  const times = Array.from({ length: 200 }, () => waterTime(world));
  world.dispose();
  return summary(`${name}, 1,000 dry bodies: water's part of a tick`, times, 'ms', `${asleep} asleep`);
}

export async function benchWaterGrowth(): Promise<Row[]> {
  const rows: Row[] = [];
  for (const [name, entity] of Object.entries(waters)) rows.push(...(await besideStillBoxes(name, entity)));
  const pit = water([40, 90], { cellSize: 0.5, initial: { level: -9 }, sources: [{ position: [0, -80] }] }, 2);
  const tank = { transform: { position: [0, -1.9, 0] }, water: { preset: 'pool' } };
  return [...rows, await sleepingBodies('pool', tank), await sleepingBodies('flow', pit)];
}
