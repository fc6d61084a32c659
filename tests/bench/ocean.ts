import { createSnapshot, type Entity, loadScene, readSnapshot, sampleWater, type World } from 'reprise';
import { waterQualities } from 'reprise/gpu';
import type { Workload } from './workloads.ts';

const ocean: Entity = { water: { preset: 'ocean' } };
const kinds = ['sphere', 'box', 'capsule', 'cylinder'] as const;

export const overOcean = { position: [0, 5, 30], target: [0, 0, 8] };

/** 256 primitives, each on the surface. */
export function floaters(): Entity[] {
  const sea = readSnapshot(createSnapshot({ time: 0, entities: [ocean] }));
  return Array.from({ length: 256 }, (_, index) => {
    const [x, z] = [3 * (index % 16) - 22.5, 3 * Math.floor(index / 16) - 22.5];
    return {
      transform: { position: [x, sampleWater(sea, [x, z]).height, z] },
      shape: { kind: kinds[(index + (index >> 4)) % 4] },
      material: { color: [0.6, 0.15 + 0.1 * (index % 5), 0.1] },
    };
  });
}

export function oceanWorkloads(): Workload[] {
  const stage = [{ sun: {} }, ...floaters()];
  const scenes = {
    bare: createSnapshot({ time: 0, entities: stage }),
    loaded: createSnapshot({ time: 0, entities: [...stage, ocean] }),
  };
  return [
    ...Object.entries(waterQualities).map(([quality, settings]) => ({
      name: `ocean, ${quality}`,
      camera: overOcean,
      settings,
      ...scenes,
    })),
    { name: 'ocean, high, under water', camera: { position: [0, -3, 30], target: [0, 0, 8] }, ...scenes },
  ];
}

/** The same view of 256 × 256 cells of water that runs among the same primitives. */
export async function flowWorkload(): Promise<Workload> {
  const stage = [{ sun: {} }, ...floaters().map((thing) => ({ ...thing, shape: { ...thing.shape, formsBed: false } }))];
  const water = { preset: 'ocean', shape: 'rectangle', halfExtents: [64, 64], waves: [] } as const;
  const world = await loadScene(
    { entities: [...stage, { water, flow: { cellSize: 0.5, initial: { velocityX: 1.5 } } }] },
    { physics: false },
  );
  world.step(10);
  const loaded = world.snapshot();
  world.dispose();
  return {
    name: 'flowing water',
    camera: overOcean,
    loaded,
    bare: createSnapshot({ time: 0, entities: stage }),
  };
}

/** A 20 m/s sea that breaks on a beach, with 16 boats that have been turning in it for 20 s. */
export async function stormWorld(options?: Parameters<typeof loadScene>[1]): Promise<World> {
  const beach: Entity = {
    transform: { position: [0, 0, -60] },
    shape: {
      kind: 'terrain',
      size: [600, 600],
      heights: [
        [6, 6],
        [-40, -40],
      ],
    },
  };
  const boats = Array.from(
    { length: 16 },
    (_, index): Entity => ({
      name: `boat ${index}`,
      transform: { position: [40 * (index % 4) - 110, 0, -22 * (index >> 2) - 10] },
      shape: { kind: 'box', halfExtents: [3, 4, 1.2] },
      body: { type: 'kinematic' },
    }),
  );
  const storm: Entity = { name: 'sea', water: { sea: { windSpeed: 20, windAngleRadians: 1.3 } } };
  const world = await loadScene({ entities: [{ sun: {} }, storm, beach, ...boats] }, options);
  for (let tick = 0; tick < 1200; tick += 10) {
    const angle = tick / 600 - 1;
    for (const { name } of boats)
      world.set(name as string, { body: { velocity: [5 * Math.cos(angle), 0, 5 * Math.sin(angle)] } });
    world.step(10);
  }
  return world;
}

export async function stormWorkload(): Promise<Workload> {
  const world = await stormWorld();
  const loaded = world.snapshot();
  world.remove('sea');
  const bare = world.snapshot();
  world.dispose();
  return {
    name: 'storm, with 16 wakes and surf',
    camera: { position: [0, 14, 30], target: [0, 0, -30] },
    loaded,
    bare,
  };
}
