import { type Entity, math, type Scene } from 'reprise';
import { boulder, bush, reeds, scatter } from './nature.ts';
import { box, group, onlySeen, type Point, rod, times, turned } from './parts.ts';
import { container, crate, drum, oldWood, paint, steel, watchtower } from './props.ts';
import { hills, type Patch, terrain } from './terrain.ts';

const { smoothstep, sin } = math;

const course = (z: number): number => 15 + 3 * sin(0.11 * z + 0.4) + 1.1 * sin(0.29 * z);
const fromStream = (x: number, z: number): number => Math.abs(x - course(z));
const fromDepot = (x: number, z: number): number => Math.sqrt((x - 1) * (x - 1) + z * z);

/** Rolling, but level at the depot and along the stream. */
function prairie(x: number, z: number): number {
  const swells = 1.3 * (0.7 + hills(x / 17, z / 17, 3)) + 0.22 * hills(x / 2.6, z / 2.6, 2);
  const level = smoothstep(7, 17, fromDepot(x, z)) * smoothstep(2, 14, fromStream(x, z));
  return swells * level - 1.1 * smoothstep(3.1, 0.9, fromStream(x, z) + 0.5 * hills(x / 2, z / 2, 2));
}

/** Downs out to the horizon, with a few buttes on them. They dip under the prairie. */
function downs(x: number, z: number): number {
  const away = Math.sqrt(x * x + z * z);
  const buttes = smoothstep(0.2, 0.32, hills(x / 330 + 9, z / 330, 4) - 0.6 * smoothstep(750, 350, away));
  const rolling = 0.3 + 16 * smoothstep(70, 500, away) * (0.6 + hills(x / 140, z / 140, 3));
  return rolling + 62 * buttes - 4 * smoothstep(61, 47, Math.max(Math.abs(x), Math.abs(z)));
}

export const prairieFloor: Patch = {
  src: 'prairie.png',
  size: [128, 128],
  cell: 0.5,
  lowest: -2,
  range: 24,
  height: prairie,
};
export const prairieDowns: Patch = {
  src: 'prairie-downs.png',
  size: [2400, 2400],
  cell: 12,
  lowest: -20,
  range: 400,
  height: downs,
};

const dryGrass = { surface: 'grassland', color: [0.24, 0.19, 0.07] } as const;

function fuelDrum(index: number, [x, z]: readonly number[]): Entity[] {
  const [own, ...parts] = drum(`drum ${index}`, [x, 0, z], index % 3 ? [0.3, 0.03, 0.02] : [0.05, 0.11, 0.2], 60);
  const explosion = {
    chargeMass: 0.25,
    burst: 'air' as const,
    sizeScale: 2,
    smokeColor: [0.04, 0.038, 0.036] as Point,
  };
  return [{ ...own, flammable: { fuel: 7 + ((5 * index) % 7), resistance: 2.5, explosion } }, ...parts];
}

const tank = group(
  'tank',
  [4.5, 0, -4.5],
  turned(20),
  [
    rod([-2.2, 1.5, 0], [2.2, 1.5, 0], 1, paint([0.55, 0.53, 0.48])),
    ...[-1.4, 1.4].map((x) => box([x, 0.35, 0], [0.12, 0.35, 0.75], steel)),
    onlySeen(rod([0, 2.4, 0], [0, 2.7, 0], 0.25, steel)),
  ],
  { flammable: { fuel: 16, explosion: { chargeMass: 3, burst: 'air', sizeScale: 2, smokeColor: [0.03, 0.03, 0.03] } } },
);

/** A roof on four posts, which give way as they burn. */
const shelter: Entity[] = [
  ...times(4, (post) => box([-2.4 + 3.6 * (post & 1), 1.2, -6.4 + 2.4 * (post >> 1)], [0.07, 1.2, 0.07], oldWood)),
  box([-0.6, 2.44, -5.2], [2.1, 0.04, 1.5], oldWood),
].map((part) => ({ ...part, breakable: { material: 'wood', pieceSize: 0.9 }, flammable: { fuel: 22 } }));

const wild = (nearest: number, farthest: number): Parameters<typeof scatter>[2] => ({
  height: prairie,
  reach: 45,
  suits: (x, z) => fromDepot(x, z) > 10 && fromStream(x, z) > nearest && fromStream(x, z) < farthest,
});

export const wildfire: Scene = {
  seed: 'wildfire',
  duration: 60,
  entities: [
    { ...terrain('prairie', prairieFloor), material: dryGrass, flammable: { fuel: 9, resistance: 2.2 } },
    { ...terrain('downs', prairieDowns), material: dryGrass },
    {
      name: 'stream',
      transform: { position: [15, -0.4, 0] },
      water: {
        preset: 'calmLake',
        shape: 'rectangle',
        halfExtents: [8, 64],
        depth: 1,
        waves: [],
        shorelineFoamDepth: 0,
      },
    },
    { sun: { direction: [-0.4, 0.27, 0.85], color: [1, 0.84, 0.64], intensity: 4.5 } },
    { air: { wind: [4, 0, -0.6] } },
    { name: 'main', transform: { position: [19, 4.6, 15] }, camera: { target: [2, 2.2, -1] } },
    { name: 'front', transform: { position: [-1, 1.6, 9] }, camera: { target: [-9, 1, 0] } },
    { name: 'drums', transform: { position: [-0.2, 1.1, 4.6] }, camera: { target: [-1.3, 1.1, 0], fov: 45 } },
    { name: 'above', transform: { position: [26, 30, 40] }, camera: { target: [-3, 0, 0] } },
    { name: 'campfire', transform: { position: [-21, prairie(-21, 3), 3] }, fire: { size: 0.4, duration: 12 } },
    ...[
      [-2, 0.5],
      [-1.3, 0.8],
      [-1.7, 1.5],
      [2.5, 2.6],
      [3.2, 2.3],
      [3, 3.3],
      [0.4, -5.4],
    ].flatMap((place, index) => fuelDrum(index, place)),
    ...(
      [
        [-1.5, 0, -5.2],
        [-0.45, 0, -5.1],
        [-1, 1, -5.2],
        [5.5, 0, 0.2],
        [5.6, 0, 1.3],
      ] as const
    ).map((place, index): Entity => ({ ...crate(place, 0.5, 4 * index, 150), flammable: { fuel: 30 } })),
    ...tank,
    ...shelter,
    ...container('container', [2, 0, -10.5], 8, [0.1, 0.14, 0.08]),
    ...watchtower('watchtower', [8, 0, -11], 10),
    ...scatter('scrub', 36, wild(4, 60), (position, random) => ({
      ...bush(position, random, 0.8 + 0.9 * random()),
      flammable: { fuel: 8, resistance: 1 },
    })),
    ...scatter('reeds', 70, wild(1.2, 1.9), (position, random) => reeds(position, random, 0.7)),
    ...scatter('stones', 40, wild(1.4, 40), (position, random) =>
      boulder(position, 0.15 + 0.5 * random() * random(), random),
    ),
  ],
};
