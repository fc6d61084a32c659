import type { Entity, Scene } from 'reprise';
import { grove } from './nature.ts';
import { bothSides, box, ellipsoid, group, type Material, type Point, rod, times, turned, worn } from './parts.ts';
import { concrete, crate, drum, fence, paint, sandbags, tank } from './props.ts';
import { countries, floorHeight, valley, valleyFloor } from './valley.ts';

const whitewash: Material = { surface: 'concrete', color: [0.74, 0.73, 0.68] };
const wood: Material = { surface: 'planks' };
const olive = paint([0.1, 0.13, 0.07]);
const steel = paint([0.06, 0.065, 0.07]);

/** Half the width and length of the inside, and its height. The door is in the wall at −Z. */
const [width, length, height] = [2.5, 3.5, 2.5];
const door = { left: -0.4, right: 1.1, top: 2.1 };

/** A box from its least corner to its greatest. */
function slab(low: Point, high: Point, material: Material): Entity {
  const along = (sign: number): Point =>
    [0, 1, 2].map((axis) => (high[axis] + sign * low[axis]) / 2) as [number, number, number];
  return box(along(1), along(-1), material);
}

const [outside, inside] = [-length - 0.4, -length];
const structure = [
  slab([-width - 0.4, -0.3, outside], [width + 0.4, 0.04, length + 0.4], concrete),
  slab([-width - 0.7, height, outside - 0.3], [width + 0.7, height + 0.5, length + 0.7], whitewash),
  slab([-width - 0.4, 0, outside], [-width, height, length + 0.4], whitewash),
  slab([width, 0, outside], [width + 0.4, height, length + 0.4], whitewash),
  slab([-width, 0, length], [width, height, length + 0.4], whitewash),
  slab([-width, 0, outside], [door.left, height, inside], whitewash),
  slab([door.right, 0, outside], [width, height, inside], whitewash),
  slab([door.left, door.top, outside], [door.right, height, inside], whitewash),
  ...times(4, (beam) => box([0, height - 0.08, beam * 1.6 - 2.4], [width, 0.08, 0.07], steel)),
  // A painted band round the foot of the walls.
  ...bothSides((side) => box([side * width, 0.5, 0], [0.006, 0.46, length], paint([0.13, 0.22, 0.17]))),
  ...[2.05, 2.17].map((y) =>
    rod([-width + 0.07, y, -length], [-width + 0.07, y, length], 0.035, paint([0.3, 0.1, 0.05])),
  ),
];

const openDoor = group('door', [door.right, 0, inside + 0.05], turned(-52), [
  box([0.64, 1.05, 0], [0.64, 1, 0.035], olive),
  ...[0.35, 1.05, 1.75].map((y) => box([0.64, y, 0], [0.6, 0.04, 0.06], olive)),
]);

const bunks = group('bunks', [-2.02, 0.04, -1.9], turned(0), [
  ...bothSides((side) => bothSides((end) => box([side * 0.4, 0.85, end * 0.98], [0.025, 0.85, 0.025], steel))),
  ...[0.42, 1.3].flatMap((y) => [
    box([0, y, 0], [0.42, 0.025, 1], steel),
    box([0, y + 0.08, 0], [0.38, 0.06, 0.95], { surface: 'soil', color: [0.22, 0.2, 0.13] }),
    ellipsoid([0, y + 0.17, -0.7], [0.28, 0.07, 0.18], { color: [0.6, 0.58, 0.5], roughness: 1 }),
  ]),
]);

const desk = group('desk', [-1.95, 0.04, 0.35], turned(4), [
  box([0, 0.74, 0], [0.42, 0.025, 0.75], wood),
  ...bothSides((side) => bothSides((end) => box([side * 0.35, 0.36, end * 0.66], [0.03, 0.36, 0.03], wood))),
  box([-0.12, 0.92, -0.35], [0.15, 0.155, 0.26], olive),
  box([0.032, 0.98, -0.35], [0.003, 0.025, 0.12], { color: [0, 0, 0], emissive: [0.3, 2.5, 0.9] }),
  ...times(3, (knob) => rod([0.03, 0.86, knob * 0.14 - 0.49], [0.055, 0.86, knob * 0.14 - 0.49], 0.025, steel)),
  box([0.1, 0.767, 0.25], [0.2, 0.002, 0.28], { color: [0.65, 0.6, 0.45] }, turned(14)),
]);

const nightLamp = [
  rod(
    [width - 0.09, 1.95, -0.9],
    [width - 0.09, 2.05, -0.9],
    0.05,
    { color: [0, 0, 0], emissive: [55, 70, 85] },
    'capsule',
  ),
  box([width - 0.07, 2.12, -0.9], [0.08, 0.02, 0.08], steel),
];

const hangingLamp: Entity[] = [
  rod([-1.5, height, 0.1], [-1.5, 1.9, 0.1], 0.008, steel),
  ellipsoid([-1.5, 1.87, 0.1], [0.19, 0.06, 0.19], olive),
  ellipsoid([-1.5, 1.8, 0.1], [0.045, 0.045, 0.045], { color: [0, 0, 0], emissive: [12, 8, 4] }),
  { transform: { position: [-1.5, 1.68, 0.1] }, light: { color: [1, 0.72, 0.42], intensity: 1.5, range: 7 } },
];

export const bunker: Scene = {
  seed: 'bunker',
  duration: 16,
  entities: [
    ...valley(valleyFloor, countries.downs),
    { sun: { direction: [-0.8, 0.2, 0.5], color: [1, 0.74, 0.48], intensity: 4 } },
    { air: { wind: [1.4, 0, -0.6] } },
    { transform: { position: [-3.2, 0.45, -5.2] }, probeGrid: { spacing: [0.8, 0.8, 0.8], counts: [9, 4, 13] } },
    { name: 'main', transform: { position: [0.9, 1.45, 3.1] }, camera: { target: [-0.1, 1.15, -3.5], fov: 52 } },
    { name: 'from the door', transform: { position: [0.3, 1.5, -3.3] }, camera: { target: [-0.3, 1.1, 3], fov: 62 } },
    { name: 'outside', transform: { position: [13, 2.6, -15] }, camera: { target: [0, 2, -6] } },
    worn('earth', [0.5, 0, -7], [8, 8]),
    ...grove('bunker', 30, floorHeight, (x, z) => x * x + z * z > 28 * 28),
    ...structure,
    ...hangingLamp,
    ...openDoor,
    ...bunks,
    ...desk,
    ...nightLamp,
    crate([1.95, 0.04, -1.3], 0.42, 6),
    crate([2, 0.88, -1.25], 0.3, -18),
    crate([1.85, 0.04, -0.35], 0.33, 28),
    crate([-1.7, 0.04, 2.8], 0.45, -8),
    ...drum('drum', [-0.85, 0.04, -3.05], [0.3, 0.045, 0.025]),
    ...sandbags('sandbags', [-3, 0, -6], 10, 6),
    ...sandbags('roof side', [2.9, 3, -1.2], 90, 7),
    ...sandbags('roof front', [0.3, 3, -3.9], 180, 7),
    rod([-1, 3, 1], [-1, 4.2, 1], 0.12, steel),
    rod([-1, 4.2, 1], [-1, 4.28, 1], 0.24, steel),
    rod([1.5, 3, 2.8], [1.5, 7.5, 2.8], 0.025, steel),
    box([2.9, 1.75, 0.4], [0.02, 0.12, 1.1], { color: [0.005, 0.005, 0.005], specular: 0 }),
    box([2.95, 1.95, 0.4], [0.16, 0.07, 1.3], concrete),
    ...drum('outer drum', [3.5, 0, 1.9], [0.09, 0.11, 0.05]),
    crate([3.6, 0, -1.6], 0.45, 12),
    ...tank('wreck', [-3.5, -0.1, -19], 200, true),
    ...fence('fence', [-14, 0, -25], [12, 0, -22], 12),
  ],
  timeline: [
    { time: 1, spawn: { transform: { position: [0.6, 0.25, -8.6] }, explosion: { chargeMass: 8, crater: true } } },
    { time: 5, spawn: { transform: { position: [3.6, 0.25, -8] }, explosion: { chargeMass: 8, crater: true } } },
    { time: 8, spawn: { transform: { position: [-0.2, 0.25, -7] }, explosion: { chargeMass: 4 } } },
    { time: 8.2, spawn: { transform: { position: [0.5, -0.1, -6.2] }, fire: { size: 1.2, duration: 8 } } },
  ],
};
