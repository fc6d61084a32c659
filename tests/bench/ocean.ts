import { createSnapshot, type Entity, loadScene, readSnapshot, sampleWater } from 'reprise';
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
