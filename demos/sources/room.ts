import type { Entity, Scene } from 'reprise';
import { bothSides, box, ellipsoid, type Material, model, type Point, rod, times, turned } from './parts.ts';

const terracotta: Point = [0.42, 0.16, 0.055];
const teal: Point = [0.04, 0.24, 0.3];
const plaster: Material = { color: [0.78, 0.77, 0.74], roughness: 0.9 };
const stone: Material = { surface: 'concrete', color: [0.62, 0.61, 0.58] };
const oak: Material = { surface: 'planks', color: [0.42, 0.27, 0.14], roughness: 0.6 };
const iron: Material = { color: [0.03, 0.03, 0.032], roughness: 0.5 };

/** The inside is 4.8 m square and 2.6 m high, and the floor is at this height. */
const floor = -1.2;

/** Floor, walls and a roof that stops short of the painted wall, so that the sun falls on that wall and its foot. */
export const roomShell: Entity[] = [
  {
    name: 'floor',
    ...box([0, floor - 0.1, 0], [2.6, 0.1, 2.6], { color: [0.55, 0.54, 0.52], roughness: 0.22 }),
  },
  { name: 'painted wall', ...box([-2.5, 0.2, 0], [0.1, 1.4, 2.6], { ...plaster, color: terracotta }) },
  { name: 'far wall', ...box([2.5, 0.2, 0], [0.1, 1.4, 2.6], plaster) },
  { name: 'back wall', ...box([0, 0.2, -2.5], [2.4, 1.4, 0.1], plaster) },
  { name: 'front wall', ...box([0, 0.2, 2.5], [2.4, 1.4, 0.1], plaster) },
  { name: 'ceiling', ...box([0.8, 1.5, 0], [1.6, 0.1, 2.4], plaster) },
];

export const roomProbes: Entity = {
  transform: { position: [-1.8, -0.6, -1.8] },
  probeGrid: { spacing: [1.2, 1.2, 1.2], counts: [4, 2, 4] },
};

function exhibit([x, z]: readonly [number, number], height: number, radius: number, material: Material): Entity[] {
  return [
    box([x, floor + height / 2, z], [0.2, height / 2, 0.2], plaster),
    rod([x, floor + height, z], [x, floor + height + 0.025, z], 0.08, iron),
    ellipsoid([x, floor + height + 0.01 + radius, z], [radius, radius, radius], material),
  ];
}

const rafters = times(7, (rafter) => box([-1.6, 1.5, (rafter - 3) * 0.66], [0.8, 0.07, 0.035], oak));

const bench = [
  ...times(4, (slat) => box([0.95, floor + 0.42, -2.28 + slat * 0.115], [0.85, 0.02, 0.05], oak)),
  ...bothSides((end) => box([0.95 + end * 0.62, floor + 0.2, -2.11], [0.05, 0.2, 0.2], stone)),
];

const picture = [
  box([0.95, 0.3, -2.385], [0.62, 0.44, 0.015], iron),
  box([0.95, 0.3, -2.38], [0.6, 0.42, 0.015], { color: [0.85, 0.84, 0.8] }),
  rod([0.78, 0.36, -2.37], [0.78, 0.36, -2.362], 0.22, { color: [0.75, 0.48, 0.08] }),
  box([1.12, 0.2, -2.366], [0.24, 0.16, 0.006], { color: [0.04, 0.05, 0.06] }),
  box([0.98, 0.3, -2.364], [0.45, 0.008, 0.006], iron, turned(0, 0, 24)),
];

const trim = [
  ...bothSides((side) => [
    box([0, floor + 0.05, side * 2.39], [2.4, 0.05, 0.012], oak),
    box([side * 2.39, floor + 0.05, 0], [0.012, 0.05, 2.4], oak),
  ]),
  box([1.05, floor + 0.005, -1.1], [0.75, 0.005, 0.55], {
    surface: 'concrete',
    color: [0.07, 0.15, 0.18],
    specular: 0,
  }),
];

const pottedTree = [
  rod([-1.9, floor, -1.9], [-1.9, floor + 0.42, -1.9], 0.24, stone),
  model(
    'birch',
    { surface: 'foliage', color: [0.7, 0.9, 0.7] },
    { position: [-1.9, floor + 0.4, -1.9], scale: [1.7, 1.7, 1.7] },
  ),
];

export const room: Scene = {
  seed: 'room',
  duration: 24,
  entities: [
    ...roomShell,
    roomProbes,
    { sun: { direction: [0.08, 1, 0.42], color: [1, 0.96, 0.84], intensity: 15 } },
    { name: 'main', transform: { position: [1.75, 0.05, 2.25] }, camera: { target: [-0.75, -0.12, -1.5], fov: 54 } },
    { name: 'far side', transform: { position: [-1.5, 0.1, 2.2] }, camera: { target: [1.3, -0.2, -1.6], fov: 58 } },
    ...rafters,
    ...bench,
    ...picture,
    ...trim,
    ...pottedTree,
    ...exhibit([-0.6, -1.6], 0.95, 0.27, { color: [0.85, 0.85, 0.83], roughness: 0.8 }),
    ...exhibit([-0.75, 0.45], 0.55, 0.25, { color: [0.95, 0.93, 0.88], metallic: 1, roughness: 0.05 }),
    ...exhibit([0.1, -0.45], 0.3, 0.2, { color: [1, 0.76, 0.34], metallic: 1, roughness: 0.2 }),
  ],
  timeline: times(3, (turn) => ({
    time: 6 * (turn + 1),
    set: { name: 'painted wall', material: { color: turn % 2 ? terracotta : teal } },
  })),
};
