import type { Entity, Scene } from 'reprise';
import seedrandom from 'seedrandom';
import { birch, bush, grove } from './nature.ts';
import { bothSides, box, group, type Material, model, onlySeen, type Point, rod, times, turned } from './parts.ts';
import { floorHeight, pit, valley } from './valley.ts';

const [halfLength, halfWidth, depth, deck] = [6, 3, 1.7, 0.14];

const lining: Material = { surface: 'tiles' };
const paving: Material = { surface: 'masonry', color: [0.35, 0.29, 0.21] };
const coping: Material = { surface: 'concrete', color: [0.42, 0.39, 0.33] };
const glazing: Material = { color: [0.2, 0.22, 0.22], metallic: 1, roughness: 0.08 };
const chrome: Material = { color: [0.8, 0.8, 0.8], metallic: 1, roughness: 0.2 };
const timber: Material = { surface: 'planks', color: [0.22, 0.12, 0.06] };
const canvas: Material = { color: [0.62, 0.6, 0.55], roughness: 1 };

const basin = [
  box([0, -depth - 0.1, 0], [halfLength + 0.2, 0.1, halfWidth + 0.2], lining),
  ...bothSides((side) => [
    box([0, -0.8, side * (halfWidth + 0.1)], [halfLength + 0.2, 0.9, 0.1], lining),
    box([side * (halfLength + 0.1), -0.8, 0], [0.1, 0.9, halfWidth], lining),
  ]),
  ...times(4, (step) =>
    box([halfLength - 0.2 - 0.4 * step, -1 - 0.17 * step, 1.8], [0.2, 0.7 - 0.17 * step, 1.2], lining),
  ),
  ...[-1.5, 0, 1.5].map(
    (z): Entity => ({
      transform: { position: [-0.6, -depth, z] },
      decal: { kind: 'rectangle', halfExtents: [4.2, 0.05, 0.1], color: [0.01, 0.03, 0.1] },
    }),
  ),
];

const terrace = bothSides((side) => [
  box([0, deck - 0.1, side * (halfWidth + 2.2)], [10.5, 0.1, 1.8], paving),
  box([side * (halfLength + 2.45), deck - 0.1, 0], [2.05, 0.1, halfWidth + 0.4], paving),
  box([0, deck - 0.01, side * (halfWidth + 0.19)], [halfLength + 0.41, 0.04, 0.22], coping),
  box([side * (halfLength + 0.19), deck - 0.01, 0], [0.22, 0.04, halfWidth - 0.03], coping),
]);

const random = seedrandom.alea('garden');
const garden = [
  box([-1.5, 0.35, -7.2], [9, 0.45, 0.2], { surface: 'masonry' }),
  ...times(12, (index) => bush([1.45 * index - 10, 0.3, -8.2], random, 2.2 + 0.6 * random())),
  ...times(5, (index) => bush([2.1 * index - 2, 0, 8], random, 2.2)),
  ...times(3, (index) => birch([5.5 * index - 7, 0, -11.5 - 2 * random()], random)),
  ...[-0.3, 3.5].map((x) => model('parasol', canvas, { position: [x, deck, -5.9], rotation: turned(20 * x, 4) })),
];

const house = [
  model('villa', { roughness: 0.85 }, { position: [10.5, deck, 0] }),
  onlySeen(box([12.1, 1.5, 0.5], [0.02, 1.4, 5.4], glazing)),
  onlySeen(box([11.4, 4.6, -2.5], [0.02, 1.2, 3.9], glazing)),
];

const ladder = group('ladder', [-3.5, 0, -halfWidth], turned(0), [
  ...bothSides((side) => {
    const bends: Point[] = [
      [0, -1.3, 0.14],
      [0, 0.75, 0.14],
      [0, 0.92, 0],
      [0, 0.92, -0.3],
      [0, 0.75, -0.45],
      [0, 0.1, -0.45],
    ];
    const rail = bends.map(([, y, z]): Point => [0.27 * side, y, z]);
    return rail.slice(1).map((to, index) => rod(rail[index], to, 0.022, chrome, 'capsule'));
  }),
  ...times(4, (rung) => box([0, -0.2 - 0.3 * rung, 0.14], [0.27, 0.015, 0.05], chrome)),
]);

const loungers = times(3, (index) =>
  group(`lounger ${index + 1}`, [1.6 * index - 0.5, deck, -4.9], turned(4 * index - 5), [
    box([0, 0.26, 0.3], [0.34, 0.03, 0.65], timber),
    box([0, 0.33, 0.3], [0.31, 0.04, 0.62], canvas),
    box([0, 0.55, -0.6], [0.31, 0.05, 0.38], canvas, turned(0, 38)),
    ...bothSides((side) => [-0.3, 0.8].map((z) => box([0.3 * side, 0.12, z], [0.03, 0.12, 0.03], timber))),
  ]),
);

function ball(position: Point, radius: number, color: Point, density: number): Entity {
  return {
    transform: { position },
    shape: { kind: 'sphere', radius },
    material: { color, roughness: 0.3 },
    body: { density },
  };
}

export const pool: Scene = {
  seed: 'pool',
  duration: 16,
  entities: [
    ...valley(pit),
    ...grove('pool', 50, floorHeight, (x, z) => x * x + z * z > 23 * 23 && x * x + z * z < 45 * 45),
    { name: 'pool', water: { preset: 'pool', halfExtents: [halfLength, halfWidth], depth } },
    { sun: { direction: [-0.25, 0.62, 0.74], color: [1, 0.9, 0.74], intensity: 4.2 } },
    { sky: { clouds: 0.3 } },
    { name: 'main', transform: { position: [-7.4, 1.8, 3.9] }, camera: { target: [0.5, 1, -1.2] } },
    { name: 'under water', transform: { position: [-5.2, -0.8, 1.6] }, camera: { target: [2, -0.6, -0.8], fov: 70 } },
    {
      name: 'waterline',
      transform: { position: [-5, 0.11, 1.2] },
      camera: { target: [2, -0.5, -0.8], fov: 70, near: 0.8, up: [0, 1, 0.06] },
    },
    ...basin,
    ...terrace,
    ...garden,
    ...house,
    ...ladder,
    ...loungers,
    ball([-1.8, 0.1, 0.6], 0.3, [0.7, 0.06, 0.03], 180),
    ball([1.5, 0.1, -1.4], 0.22, [0.75, 0.5, 0.03], 400),
  ],
  timeline: [
    { time: 2, spawn: ball([-0.6, 4, -0.6], 0.25, [0.03, 0.15, 0.6], 700) },
    { time: 6, spawn: ball([1, 5, 1], 0.18, [0.05, 0.05, 0.05], 2500) },
  ],
};
