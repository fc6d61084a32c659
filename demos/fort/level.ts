import { type Entity, math, type Scene, type Vec3 } from 'reprise';
import { boulder, grove, scatter } from '../sources/nature.ts';
import {
  bothSides,
  box,
  ellipsoid,
  group,
  type Material,
  model,
  onlySeen,
  type Point,
  rod,
  times,
  turned,
  unseen,
  worn,
} from '../sources/parts.ts';
import { fence, machineGun, paint, sandbags, steel } from '../sources/props.ts';
import { hills } from '../sources/terrain.ts';
import { mountains } from '../sources/valley.ts';
import { beaconEffect } from './beacon.ts';
import { type Own, type Side, sides } from './components.ts';

export type Piece = Entity<Own>;

export const colors: Readonly<Record<Side, Point>> = { red: [1, 0.13, 0.03], blue: [0.05, 0.35, 1] };

/** Red's fort is towards −X. The field is the same when it is turned half round. */
export const homeSign = (side: Side): number => (side === 'red' ? -1 : 1);
const place = (side: Side, x: number, y: number, z: number): Vec3 => [homeSign(side) * x, y, homeSign(side) * z];

/** Metres from the middle: to a fort's centre, and to the field's edges. */
const [fortDistance, halfLength, halfWidth] = [34, 43, 25];
/** Of a fort: half its side, and the height of its walls and its towers. */
const [halfSide, wallHeight, towerHeight] = [5, 3.6, 5];
/** The field's edges are on this layer, which rounds and sight pass through. */
const edgeLayer = 1 << 1;
/** Walls and their fragments pass through each other. So rubble falls clear of a breach and is soon still, which keeps a rollback cheap. */
const wallLayer = 1 << 2;
export const solidMask = 0xffff & ~edgeLayer;

export const beaconPlace = (side: Side): Vec3 => place(side, fortDistance, 1.9, 0);
export const sentryPlace = (side: Side): Vec3 => place(side, fortDistance - halfSide, towerHeight + 0.6, halfSide);

const stone: Material = { surface: 'masonry', color: [0.36, 0.31, 0.24] };
const cloth = (side: Side): Material => ({ color: math.vec3.scale(colors[side], 0.55), roughness: 1 });
const weightless = (part: Entity): Entity => onlySeen({ ...part, shape: { ...part.shape, density: 0 } });

function tower(side: Side, x: number, z: number): Piece[] {
  const at = (y: number): Point => place(side, fortDistance + x, y, z);
  const merlons = times(8, (index) => {
    const angle = (index * Math.PI) / 4;
    const position = math.vec3.add(at(towerHeight + 0.3), [1.45 * math.cos(angle), 0, -1.45 * math.sin(angle)]);
    return box(position, [0.2, 0.3, 0.33], stone, turned(45 * index));
  });
  const flag = [
    rod(at(towerHeight), at(towerHeight + 3.6), 0.05, steel),
    box(math.vec3.add(at(towerHeight + 3), [0, 0, 0.95]), [0.02, 0.55, 0.9], cloth(side)),
  ];
  return [
    rod(at(0), at(towerHeight - 0.5), 1.45, stone),
    ...[
      rod(at(towerHeight - 0.5), at(towerHeight), 1.7, stone),
      rod(at(3.7), at(4.2), 1.48, cloth(side)),
      ...merlons,
      ...(x > 0 ? flag : []),
    ].map(onlySeen),
  ];
}

/** What no shell can harm. */
function keep(side: Side): Piece[] {
  const [x, , z] = sentryPlace(side);
  return [
    ...bothSides((across) => bothSides((along) => tower(side, along * halfSide, across * halfSide))),
    rod(place(side, fortDistance, 0, 0), place(side, fortDistance, 0.8, 0), 1.1, stone),
    onlySeen(rod([x, towerHeight, z], [x, towerHeight + 0.3, z], 0.8, stone)),
    ...machineGun(`${side} sentry`, [x, towerHeight + 0.3, z], 90 + 90 * homeSign(side)).map((part) =>
      part.shape ? onlySeen(part) : part,
    ),
    ...sandbags(`${side} sandbags`, place(side, 27, 0, -10), 90 * homeSign(side), 7).map((part) =>
      part.shape ? onlySeen(part) : part,
    ),
    worn('earth', place(side, fortDistance - 1, 0, 0), [13, 12]),
    worn('ruts', place(side, 18, 0, 11), [19, 2.2], 8),
  ];
}

function wall(position: Point, halfLength: number, height: number, yaw: number, material: Material): Piece {
  const solid = box([position[0], height / 2, position[2]], [0.3, height / 2, halfLength], material, turned(yaw));
  const shape = { ...solid.shape, layer: wallLayer, mask: ~wallLayer };
  return { ...solid, shape, breakable: { material: 'stone', pieceSize: 1.5, strength: 0.05 } };
}

/** What each round begins with anew: walls, cover and the beacon. */
export function defences(side: Side): Piece[] {
  const curtain = (x: number, z: number, yaw: number): Piece =>
    wall(place(side, fortDistance + x, 0, z), halfSide - 1.5, wallHeight, yaw, stone);
  const ruin: Material = { surface: 'masonry', color: [0.3, 0.16, 0.1] };
  return [
    ...bothSides((sign) => [curtain(sign * halfSide, 0, 0), curtain(0, sign * halfSide, 90)]),
    wall(place(side, 5, 0, 3), 3, 2.8, 12, ruin),
    {
      name: `${side} beacon`,
      ...ellipsoid(beaconPlace(side), [0.8, 0.8, 0.8], {
        color: [0.02, 0.02, 0.02],
        roughness: 0.2,
        emissive: math.vec3.scale(colors[side], 6),
      }),
      health: { side },
      effect: { src: beaconEffect, parameters: { color: colors[side] } },
    },
  ];
}

/** It drives along its own −Z, and its turret, like the models, faces +X. */
export function tank(side: Side, time: number): Piece[] {
  const name = `${side} tank`;
  const armour: Material = {
    surface: 'wornPaint',
    roughness: 0.55,
    color: side === 'red' ? [1.6, 1, 1] : [0.85, 1.05, 1.6],
  };
  const stripe = paint(math.vec3.scale(colors[side], 0.5));
  const wheels = bothSides((across) =>
    bothSides((end) => ({ position: [across * 1.35, 0.42, 2 * end], radius: 0.42 })),
  );
  const hull = [
    weightless(model('tank-hull', armour, { rotation: turned(90) })),
    weightless(box([0, 1.05, 0.9], [1.73, 0.13, 2.1], stripe)),
    unseen(box([0, 1.25, 0], [1.65, 0.8, 3.1], {})),
  ];
  const turret = [
    model('tank-turret', armour),
    rod([-1.3, 0.7, 0.7], [-1.3, 2.6, 0.7], 0.02, steel),
    box([-1.8, 2.3, 0.7], [0.5, 0.28, 0.012], cloth(side)),
  ].map(weightless);
  const [root, ...parts] = group(name, place(side, 31, 0.05, 13), turned(90 * homeSign(side)), [
    ...hull,
    ...group(`${side} turret`, [0, 1.45, 0], turned(90), turret),
  ]);
  return [
    {
      ...root,
      body: { mass: 30_000 },
      vehicle: { tracks: true, wheels, topSpeed: 10, acceleration: 7, turnRate: 1.2, frequency: 1.4 },
      health: { side },
      crew: { bearing: side === 'red' ? 0 : Math.PI, lastFree: time },
    },
    ...parts,
  ];
}

const edges = bothSides((sign) =>
  [
    box([sign * (halfLength + 1), 3, 0], [1, 3, halfWidth + 2], {}),
    box([0, 3, sign * (halfWidth + 1)], [halfLength + 2, 3, 1], {}),
  ].map((edge) => unseen({ ...edge, shape: { ...edge.shape, layer: edgeLayer } })),
);

const fences = bothSides((sign) => [
  ...fence(`end fence ${sign}`, [sign * halfLength, 0, -halfWidth], [sign * halfLength, 0, halfWidth], 18),
  ...fence(`side fence ${sign}`, [-halfLength, 0, sign * halfWidth], [halfLength, 0, sign * halfWidth], 30),
]).map((part) => (part.shape ? onlySeen(part) : part));

const isBeyondFence = (x: number, z: number): boolean => Math.abs(x) > halfLength + 12 || Math.abs(z) > halfWidth + 3;

export const level: Scene<Own> = {
  seed: 'fort',
  entities: [
    { shape: { kind: 'plane' } },
    mountains,
    { sun: { direction: [-0.25, 0.42, 0.87], color: [1, 0.83, 0.62], intensity: 5.6 } },
    { name: 'match', match: {}, air: { wind: [0, 0, -0.6] }, rubble: { budget: 24, marks: 16 } },
    { name: 'main', transform: { position: [9, 6, 19] }, camera: { target: [25, 3.5, -1], fov: 50 } },
    ...grove(
      'fort',
      150,
      () => 0,
      (x, z) => isBeyondFence(x, z) && hills(x / 18, z / 18, 2) > -0.1,
    ),
    ...scatter('fort rocks', 24, { height: () => 0, suits: isBeyondFence, reach: 50 }, (position, random) =>
      onlySeen(boulder(position, 0.6 + 1.4 * random(), random)),
    ),
    worn('earth', [0, 0, 0], [12, 9], 30),
    ...edges,
    ...fences,
    ...sides.flatMap((side) => [...keep(side), ...defences(side), ...tank(side, 0)]),
  ],
};
