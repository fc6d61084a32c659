import { type Camera, type Entity, math, type Scene } from 'reprise';
import { rowingBoat } from '../sources/boats.ts';
import { dam, damFloor } from '../sources/dam.ts';
import { box, group, onlySeen, type Point, rod, times, turned } from '../sources/parts.ts';
import { crate, drum, paint, sandbags, steel, tank } from '../sources/props.ts';
import type { Own } from './components.ts';

type Piece = Entity<Own>;

const on = (x: number, z: number, lift = 0.04): Point => [x, damFloor.height(x, z) + lift, z];
const enemyRed: Point = [0.55, 0.03, 0.02];

/** A point of the ellipse that the boats follow, on the water. */
export function coursePoint(angle: number): Point {
  return [1 + 7 * math.cos(angle), 4.2, -20 + 3.6 * math.sin(angle)];
}

export const gunnerView: Camera = { position: [11.5, 12, 32], target: [1.5, 1.8, -2], fov: 44 };

function flag(parent: string, [x, y, z]: Point, tall: number): Piece[] {
  const cloth = { color: enemyRed, emissive: [0.5, 0.02, 0.01], roughness: 1 };
  return [
    rod([x, y, z], [x, y + tall, z], 0.03, steel),
    box([x - 0.5, y + tall - 0.32, z], [0.5, 0.3, 0.015], cloth),
  ].map((part) => ({ ...onlySeen(part), parent }));
}

/** Adds components to the first entity of a group, which is its root. */
function cast([root, ...parts]: Entity[], role: Piece): Piece[] {
  return [{ ...root, ...role }, ...parts];
}

const seen = (part: Entity): Entity => (part.shape ? onlySeen(part) : part);

const wadedThrough = (part: Entity): Entity =>
  part.shape ? { ...part, shape: { ...part.shape, formsBed: false } } : part;

/** The dam demo's valley, wall and lake, without what moves or burns there. */
const scenery = dam.entities
  .filter(
    ({ parent, body, shape, sun, water, decal }) =>
      !parent && !body && (shape || sun || water || decal?.kind === 'earth'),
  )
  .map((entity): Piece => {
    if (entity.flow) return { ...entity, flow: { ...entity.flow, cellSize: 72 / 128 } };
    if (entity.shape?.kind === 'mesh') return { ...entity, shape: onlySeen({ shape: entity.shape }).shape };
    // The game's shells are lighter than the demo's, and so is its wall.
    return entity.breakable ? { ...entity, breakable: { ...entity.breakable, strength: 0.6 } } : entity;
  });

const boats = times(3, (index) => {
  const [name, phase] = [`boat ${index + 1}`, (2 * Math.PI * index) / 3];
  return [
    ...cast(rowingBoat(name, math.vec3.add(coursePoint(phase), [0, 0.12, 0]), -90 - 120 * index), {
      target: { label: 'Boat', worth: 150, fuel: 1.5 },
      health: { points: 35 },
      patrol: { phase },
    }),
    { ...onlySeen(box([0.3, 0.2, 0], [0.45, 0.35, 0.4], paint(enemyRed))), parent: name },
    ...flag(name, [-1.2, 0, 0], 2.2),
  ];
});

/** They have no health: only the flood stops them. */
const tanks = [
  { name: 'tank 1', position: on(-2.6, -1.5), yaw: -62 },
  { name: 'tank 2', position: on(1.6, 8), yaw: -118 },
].flatMap(({ name, position, yaw }) => [
  ...cast(tank(name, position, yaw).map(wadedThrough), { target: { label: 'Tank', worth: 250, wades: 0.25 } }),
  ...flag(name, [-2.4, 1.4, 0.7], 2.4),
]);

const dumps = [on(-9.5, 7), on(12.5, -1)].flatMap((position, index) => {
  const name = `fuel dump ${index + 1}`;
  const near = (x: number, z: number): Point =>
    math.vec3.subtract(on(position[0] + x, position[2] + z, -0.05), position);
  // The stores stand fast on the slope until the dump goes up.
  const stored = (part: Piece): Piece =>
    part.body ? { ...part, parent: name, body: { ...part.body, type: 'kinematic' } } : part;
  return [
    ...cast(group(name, position, turned(0), []), {
      target: { label: 'Fuel dump', worth: 100, fuel: 8 },
      health: { points: 50 },
    }),
    ...flag(name, [0, -0.2, 0], 3.2),
    ...times(4, (at) =>
      drum(`drum ${index + 1}.${at + 1}`, near((at % 2) * 1.3 - 0.65, at < 2 ? 0.6 : -0.6), enemyRed, 60),
    ),
    crate(near(-1.7, 0.2), 0.45, 20, 200),
    crate(near(1.7, -0.3), 0.38, 55, 200),
  ].map(stored);
});

const gunPlace = on(8.5, 17, 0.1);

export const level: Scene<Own> = {
  seed: 'artillery',
  entities: [
    ...scenery,
    { name: 'battle', battle: {}, air: { wind: [3, 0, 0] } },
    ...tank('gun', gunPlace, 105).map(seen),
    ...sandbags('parapet', on(7.4, 12.7), 15, 8).map(seen),
    ...boats,
    ...tanks,
    ...dumps,
  ],
};
