import { type Camera, createSnapshot, type Entity, type Snapshot } from 'reprise';
import type { SettingsInput } from 'reprise/gpu';
import seedrandom from 'seedrandom';

export interface Workload {
  name: string;
  camera: Camera;
  /** The scene with the effects, and the same without them. */
  loaded: Snapshot;
  bare: Snapshot;
  settings?: SettingsInput;
}

const stage: Entity[] = [
  // Scorch marks clear grass, which would take time off what an explosion adds.
  { shape: { kind: 'plane' }, material: { surface: 'soil', color: [0.24, 0.2, 0.13] } },
  { sun: {} },
  { air: { wind: [0.8, 0, 0.2] } },
  { transform: { position: [3, 0.5, 5] }, shape: { kind: 'box' }, material: { surface: 'planks' } },
];

function workload(
  name: string,
  camera: Camera,
  count: number,
  effect: (random: () => number, index: number) => Entity,
  settings?: SettingsInput,
): Workload {
  const random = seedrandom.alea(String(count));
  const effects = Array.from({ length: count }, (_, index) => effect(random, index));
  return {
    name,
    camera,
    settings,
    loaded: createSnapshot({ time: 0, entities: [...stage, ...effects] }),
    bare: createSnapshot({ time: 0, entities: stage }),
  };
}

/** Spread over the ground that `overField` sees. */
function inField(random: () => number, y: number): number[] {
  const z = -70 * Math.sqrt(random());
  return [(random() - 0.5) * (36 - 1.2 * z), y, z];
}

const overField = { position: [0, 16, 30], target: [0, 0, -22] };

function dozenBursts(random: () => number, index: number): Entity {
  const [angle, distance] = [index * 2.4, 1.3 * Math.sqrt(index + 0.5)];
  return {
    transform: { position: [distance * Math.cos(angle) - 1, 0.1, distance * Math.sin(angle) - 2] },
    explosion: { chargeMass: 4, startTime: -1.2 - 2.5 * random() },
  };
}

export function workloads(): Workload[] {
  const inside = { position: [0, 1.7, 2], target: [0, 1.9, -5] };
  return [
    workload('smoke screen', { position: [0, 2, 17.5], target: [0, 4.6, 0] }, 4, (random, index) => ({
      transform: { position: [5 * index - 9.5, 0.1, index % 2] },
      explosion: { chargeMass: 6, startTime: -2.6 - 1.2 * random() },
    })),
    workload('inside a dozen ground bursts', inside, 12, dozenBursts),
    workload('the same at full resolution', inside, 12, dozenBursts, { volumeDownsample: 1 }),
    workload('100 volumetric explosions', overField, 100, (random) => ({
      transform: { position: inField(random, 0.1) },
      explosion: { startTime: -4 * random() },
    })),
    workload('100 fires', overField, 100, (random) => ({
      transform: { position: inField(random, 0) },
      fire: { size: 0.9, startTime: -10 - 5 * random() },
    })),
    workload('1000 stylised explosions', overField, 1000, (random) => ({
      transform: { position: inField(random, 1 + 5 * random()) },
      explosion: { style: 'stylized', chargeMass: 0.05, startTime: -0.55 * random() },
    })),
  ];
}
