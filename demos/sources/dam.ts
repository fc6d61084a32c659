import { type Entity, math, type Scene } from 'reprise';
import seedrandom from 'seedrandom';
import { rowingBoat } from './boats.ts';
import { damStone } from './models/stonework.ts';
import { boulder, bush, grove, scatter } from './nature.ts';
import { bothSides, box, type Material, model, onlySeen, type Point, times, turned, unseen, worn } from './parts.ts';
import { crate, drum, tank, tankMuzzle } from './props.ts';
import { hills, type Patch } from './terrain.ts';
import { floorHeight, inland, valley, valleyFloor } from './valley.ts';

const { smoothstep, lerp, sin, vec3, quat } = math;
const random = seedrandom.alea('dam');

/** The dam stands across the valley at this Z, and the valley falls towards +Z. */
const damAt = -10;
const [crest, level] = [4.8, 4.2];

const middle = (z: number): number => 3 * sin(0.11 * (z - damAt)) * smoothstep(damAt, damAt + 12, z);

function height(x: number, z: number): number {
  const below = z - damAt;
  const width = below < 0 ? lerp(6, 13, smoothstep(-1, -11, below)) : lerp(6, 4, smoothstep(0, 14, below));
  const out = Math.abs(x - middle(z)) + 2.2 * hills(x / 7, z / 7, 3) * smoothstep(1, 6, Math.abs(below));
  const sides = smoothstep(width, width + lerp(8, 20, smoothstep(0, 14, below)), out);
  const tall =
    lerp(6.2, 3.6, smoothstep(2, 20, below)) + 1.2 * hills(x / 13 + 3, z / 13, 3) * smoothstep(2, 9, Math.abs(below));
  const banks = tall * Math.max(sides, smoothstep(-27, -36, z));
  return floorHeight(x, z) + (banks - 0.03 * Math.max(below, 0) + 0.14 * hills(x / 2.5, z / 2.5, 2)) * inland(x, z);
}

export const damFloor: Patch = { ...valleyFloor, src: 'dam-floor.png', height };

const stone = (shade: number): Material => ({ surface: 'masonry', color: vec3.scale(damStone, shade) });
const gap = 3;

const wings = [
  ...bothSides((side) => model('dam-wings', { surface: 'masonry' }, { position: [0, 0, damAt], scale: [side, 1, 1] })),
  ...bothSides((side) => [
    box([side * (gap + 6), crest / 2 - 0.5, damAt], [6, crest / 2 + 0.5, 0.8], {}),
    box([side * (gap + 6), 0.7, damAt + 1.05], [6, 2.6, 0.8], {}, turned(0, -29)),
  ]).map(unseen),
];

/** The middle of the dam is thinner than its wings, and can break. */
const wall: Entity = {
  name: 'wall',
  ...box([0, crest / 2, damAt], [gap, crest / 2, 0.5], stone(0.85)),
  breakable: { material: 'brick', pieceSize: 0.75 },
};
const sill = box([0, -0.5, damAt], [gap, 0.5, 1.6], stone(0.5));

const aim: Point = [0.3, 1.9, damAt + 0.5];
const [fired, flight] = [1.5, 0.2];
const gun: Point = [12, height(12, 9) + 0.1, 9];
const gunYaw = (math.atan2(gun[2] - aim[2], aim[0] - gun[0]) * 180) / Math.PI;
const muzzle = vec3.add(gun, quat.rotate(turned(gunYaw), tankMuzzle));
const velocity = vec3.add(vec3.scale(vec3.subtract(aim, muzzle), 1 / flight), [0, 4.9 * flight, 0]);

const on = (x: number, z: number, lift = 0.04): Point => [x, height(x, z) + lift, z];
const yard = times(14, (index): [number, number][] => [
  [index % 2 ? 4.4 + 2.2 * random() : -4 + 6 * random(), index % 2 ? 2.5 + 0.9 * index : -3.5 + 0.36 * index],
]);
const stores = [
  ...times(yard.length, (index) => crate(on(...yard[index]), lerp(0.28, 0.5, random()), 90 * random(), 260)),
  ...times(6, (index) =>
    drum(
      `drum ${index + 1}`,
      on(3.4 + 0.75 * (index % 3), 1 + 0.8 * Math.floor(index / 3)),
      index % 2 ? [0.3, 0.045, 0.025] : [0.04, 0.11, 0.2],
      70,
    ),
  ),
  ...times(4, (index) => crate([2.4 * index - 4, level - 0.2, damAt - 3 - 3 * random()], 0.4, 90 * random(), 300)),
];

export const dam: Scene = {
  seed: 'dam',
  duration: 40,
  entities: [
    ...valley(damFloor),
    {
      name: 'reservoir',
      transform: { position: [0, 0, 0] },
      water: {
        preset: 'calmLake',
        shape: 'rectangle',
        halfExtents: [36, 36],
        depth: 3,
        absorption: [0.66, 0.92, 1.7],
        scattering: [0.22, 0.95, 1.4],
        foamColor: [0.84, 0.82, 0.76],
        shorelineFoamDepth: 0,
        shorelineFadeDepth: 0.04,
      },
      // The initial level is in 72 rows of a metre, and the dam is in the 26th and 27th.
      flow: {
        cellSize: 72 / 256,
        bedCeiling: 6,
        foamStrength: 0.8,
        initial: { level: Array.from({ length: 72 }, (_, row) => [row < 36 + damAt ? level : -3]) },
      },
    },
    { sun: { direction: [-0.8, 0.4, 0.44], color: [1, 0.8, 0.56], intensity: 5.8 } },
    { air: { wind: [-1.5, 0, 0.2] } },
    { name: 'main', transform: { position: [12.5, 9.4, 22.5] }, camera: { target: [2, 3.9, -6], fov: 50 } },
    { name: 'breach', transform: { position: [-7.5, 3.6, 4.5] }, camera: { target: [0.6, 3.4, -9], fov: 58 } },
    { name: 'reservoir view', transform: { position: [10, 9, -24] }, camera: { target: [0, 1.5, -4] } },
    { name: 'above', transform: { position: [26, 30, 18] }, camera: { target: [0, 0, -4] } },
    ...wings,
    sill,
    wall,
    ...stores,
    ...rowingBoat('boat', [4, level + 0.12, damAt - 9], 60),
    ...tank('tank', gun, gunYaw),
    ...tank('wreck', on(-0.8, 7.5, -0.2), 62, true),
    ...[
      [2.3, 8.3],
      [-0.2, 10.6],
    ].map(
      ([x, z], index): Entity => ({
        name: `fire ${index + 1}`,
        transform: { position: on(x, z) },
        fire: { size: 0.9 - 0.2 * index, duration: 120, startTime: -12 },
      }),
    ),
    ...grove(
      'dam',
      80,
      height,
      (x, z) =>
        height(x, z) > (z < damAt + 2 ? level + 0.5 : 1.6) &&
        Math.abs(z - damAt) > 3 &&
        z < (x < 0 ? damAt : 4) &&
        x * x + z * z < 58 * 58,
    ),
    ...scatter(
      'rocks',
      30,
      { height, reach: 24, suits: (x, z) => z > damAt + 4 && Math.abs(Math.abs(x - middle(z)) - 8) < 3 },
      (position, draw) => boulder(position, 0.25 + 0.9 * draw() * draw(), draw),
    ),
    ...scatter(
      'stream bed',
      70,
      { height, reach: 24, suits: (x, z) => z > damAt + 3.5 && Math.abs(x - middle(z)) < 3.5 },
      (position, draw) => onlySeen(boulder(position, 0.08 + 0.25 * draw() * draw(), draw)),
    ),
    ...scatter(
      'crags',
      22,
      { height, reach: 17, suits: (x, z) => Math.abs(z - damAt - 4.5) < 3 && Math.abs(x) > 8.5 },
      ([x, y, z], draw) => onlySeen(boulder([x, y - 0.3, z], 0.7 + 1.2 * draw() * draw(), draw)),
    ),
    ...scatter('bushes', 12, { height, reach: 22, suits: (x, z) => z > damAt + 3 && z < 3 && Math.abs(x) > 10 }, bush),
    ...times(5, (reach) => {
      const z = damAt + 4 + 7 * reach;
      return worn('earth', on(middle(z), z), [5.5 - 0.4 * reach, 8], 0, [0.13, 0.11, 0.075]);
    }),
    worn('ruts', on(17, 17), [13, 2.4], gunYaw),
  ],
  timeline: [
    {
      time: fired,
      spawn: {
        transform: { position: muzzle },
        projectile: {
          velocity,
          mass: 14,
          diameter: 0.1,
          owner: 'tank',
          explosion: { chargeMass: 24, smokeLifetime: 4, dustColor: [0.3, 0.28, 0.24], burst: 'ground' },
        },
      },
    },
  ],
};
