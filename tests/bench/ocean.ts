import { createSnapshot, type Entity, readSnapshot, sampleWater } from 'reprise';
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
