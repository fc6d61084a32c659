import { type Entity, math, type Scene } from 'reprise';
import { rowingBoat } from './boats.ts';
import { boulder, grove, reeds, scatter } from './nature.ts';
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
} from './parts.ts';
import { crate, drum, oldWood, paint, steel } from './props.ts';
import { hills, type Patch } from './terrain.ts';
import { countries, floorHeight, inland, valley, valleyFloor } from './valley.ts';

const { smoothstep, vec3 } = math;

const level = -1.9;

/** A canal runs along Z between steep banks. */
function height(x: number, z: number): number {
  const wander = 0.5 * hills(x / 5, z / 5, 2) * smoothstep(2, 6, Math.abs(z));
  return floorHeight(x, z) - 3.4 * smoothstep(5.6, 3, Math.abs(x) + wander) * inland(x, z);
}

export const crossingFloor: Patch = { ...valleyFloor, src: 'crossing-floor.png', height };

const hemp: Material = { color: [0.3, 0.22, 0.12], roughness: 1 };

/** Only seen, and of no weight. */
const trim = (part: Entity): Entity => onlySeen({ ...part, shape: { ...part.shape, density: 0 } });

/** Planks that are hinged to each other, and at each end to the world. */
function ropeBridge(planks: number, halfSpan: number): Entity[] {
  const at = (index: number): Point => {
    const along = (2 * index) / planks - 1;
    return [along * halfSpan, 0.14 - 0.7 * (1 - along * along), 0];
  };
  const name = (index: number): string | undefined => (index >= 0 && index < planks ? `plank ${index}` : undefined);
  const deck = times(planks, (index) => {
    const [from, to] = [at(index), at(index + 1)];
    const half = vec3.distance(from, to) / 2;
    const ropes = bothSides((side) => [
      ...[0, 0.95].map((y) => rod([-half - 0.03, y, side * 0.6], [half + 0.03, y, side * 0.6], 0.018, hemp)),
      rod([0, 0, side * 0.6], [0, 0.95, side * 0.6], 0.009, hemp),
    ]);
    const plank = box([0, 0, 0], [half - 0.02, 0.025, 0.65], {
      ...oldWood,
      color: [0.2 + 0.03 * (index % 3), 0.15, 0.1],
    });
    const rotation = math.quat.between([1, 0, 0], vec3.normalize(vec3.subtract(to, from)));
    return group(name(index) as string, vec3.lerp(from, to, 0.5), rotation, ropes.map(trim), {
      shape: plank.shape,
      material: plank.material,
      body: { mass: 14, linearDamping: 0.6 },
    });
  });
  const hinges = times(
    planks + 1,
    (index): Entity => ({
      joint: {
        kind: 'hinge',
        a: name(index),
        b: name(index - 1),
        anchor: at(index),
        axis: [0, 0, 1],
        breakForce: 30_000,
      },
    }),
  );
  const posts = bothSides((end) =>
    bothSides((side) =>
      rod([end * (halfSpan + 0.1), -1, side * 0.66], [end * (halfSpan + 0.1), 1.25, side * 0.66], 0.07, oldWood),
    ),
  );
  return [...deck, ...hinges, ...posts];
}

/** A shed whose door a weak motor swings shut. The door is in the wall at −X. */
function shed(x: number): Entity[] {
  const boards: Material = { surface: 'planks', color: [0.24, 0.1, 0.06] };
  const motor = { target: 0, speed: 1, maxForce: 12 };
  return [
    ...bothSides((side) => [
      box([x, 1.2, side * 1.25], [0.05, 1.2, 0.7], boards),
      box([x + 2, 1.2, side * 1.9], [2, 1.2, 0.05], boards),
      box([x + 2, 2.85, side * 1.05], [2.3, 0.04, 1.25], paint([0.1, 0.1, 0.11]), turned(0, side * 25)),
    ]),
    box([x, 2.28, 0], [0.05, 0.12, 0.55], boards),
    box([x + 4, 1.2, 0], [0.05, 1.2, 1.9], boards),
    ...[x, x + 4].flatMap((end) =>
      times(6, (row) => box([end, 2.47 + 0.14 * row, 0], [0.05, 0.07, 1.85 - 0.3 * row], boards)),
    ),
    { name: 'door', ...box([x, 1.1, 0], [0.025, 1, 0.5], paint([0.08, 0.2, 0.22])), body: { mass: 22 } },
    { name: 'door hinge', joint: { kind: 'hinge', a: 'door', anchor: [x, 1.1, -0.5], limits: [0, 1.8], motor } },
    {
      name: 'indoors',
      transform: { position: [x + 2.5, 1, 0] },
      shape: { kind: 'box', halfExtents: [1.2, 1, 1.7], sensor: true, visible: false },
    },
  ];
}

/** It faces its own −Z, as a vehicle does, and the models face +X. */
function drivenTank(position: Point, yaw: number): Entity[] {
  const armour: Material = { surface: 'wornPaint', roughness: 0.55 };
  const wheels = bothSides((side) =>
    times(6, (index) => ({ position: [side * 1.35, 0.42, index * 0.92 - 2.3], radius: 0.42 })),
  );
  const top = vec3.add(position, [0, 1.45, 0]);
  const facing = { rotation: turned(90) };
  return [
    ...group(
      'tank',
      position,
      turned(yaw),
      [trim(model('tank-hull', armour, facing)), unseen(box([0, 0.92, 0], [1.65, 0.5, 3.1], {}))],
      {
        body: { mass: 30_000 },
        vehicle: { tracks: true, wheels, topSpeed: 9, acceleration: 3, turnRate: 0.7, frequency: 1.3 },
      },
    ),
    ...group(
      'turret',
      top,
      turned(yaw),
      [trim(model('tank-turret', armour, facing)), unseen(box([0, 0.42, 0.2], [1.15, 0.38, 1.7], {}))],
      {
        body: { mass: 9000 },
      },
    ),
    {
      name: 'turret ring',
      joint: { kind: 'hinge', a: 'turret', b: 'tank', anchor: top, motor: { speed: 0, maxForce: 60_000 } },
    },
  ];
}

/** A launch tows a boat by a line of short links. */
function tow(z: number): Entity[] {
  const links = 6;
  const at = (index: number): Point => [0, level + 0.45, z - 2.3 - index * 0.6];
  const line = times(
    links,
    (index): Entity => ({
      name: `line ${index}`,
      ...onlySeen(rod(at(index), at(index + 1), 0.018, hemp, 'capsule')),
      body: { mass: 1.5, angularDamping: 1 },
    }),
  );
  const knots = times(
    links + 1,
    (index): Entity => ({
      joint: {
        kind: 'ball',
        a: index < links ? `line ${index}` : 'boat',
        b: index ? `line ${index - 1}` : 'launch',
        anchor: at(index),
      },
    }),
  );
  const [launch] = rowingBoat('launch', [0, level + 0.14, z], -90, [0.9, 0.35, 0.3]);
  const engine = trim(box([-1.9, 0.55, 0], [0.2, 0.2, 0.15], steel));
  return [
    { ...launch, body: { ...launch.body, type: 'kinematic', velocity: [0, 0, 1.6] } },
    { ...engine, parent: 'launch' },
    ...rowingBoat('boat', vec3.add(at(links), [0, -0.31, -2.2]), -90),
    ...line,
    ...knots,
  ];
}

/** A figure on a character, which faces +X. */
function walker(position: Point): Entity[] {
  const cloth: Material = { color: [0.5, 0.2, 0.03], roughness: 0.9 };
  const parts = [
    rod([0, -0.05, 0], [0, 0.32, 0], 0.2, cloth, 'capsule'),
    ellipsoid([0, 0.7, 0], [0.12, 0.14, 0.11], { color: [0.55, 0.36, 0.26] }),
    ellipsoid([0, 0.78, 0], [0.16, 0.09, 0.15], paint([0.7, 0.6, 0.05])),
    ...bothSides((side) => [
      rod([0, -0.82, side * 0.1], [0, -0.15, side * 0.1], 0.085, { color: [0.04, 0.05, 0.09] }, 'capsule'),
      rod([0.03, -0.1, side * 0.27], [0, 0.4, side * 0.24], 0.055, cloth, 'capsule'),
    ]),
  ];
  const shape = { kind: 'capsule', radius: 0.3, halfHeight: 0.6, visible: false } as const;
  return group('walker', position, turned(0), parts.map(trim), {
    shape,
    body: { mass: 80 },
    character: { velocity: [1.6, 0, 0] },
  });
}

const drive = (time: number, throttle: number, steer: number) => ({
  time,
  set: { name: 'tank', vehicle: { throttle, steer } },
});
const traverse = (time: number, target: number) => ({
  time,
  set: { name: 'turret ring', joint: { motor: { target, speed: 0.8, maxForce: 60_000 } } },
});

const onBank: Parameters<typeof scatter>[2] = {
  height,
  reach: 30,
  suits: (x, z) => Math.abs(height(x, z) - level) < 0.3 && Math.abs(z) > 2,
};

export const crossing: Scene = {
  seed: 'crossing',
  duration: 16,
  entities: [
    ...valley(crossingFloor, countries.downs),
    {
      name: 'canal',
      transform: { position: [0, level, 0] },
      water: {
        preset: 'calmLake',
        shape: 'rectangle',
        halfExtents: [6, 56],
        depth: 2,
        absorption: [0.36, 0.15, 0.24],
        scattering: [0.06, 0.08, 0.06],
      },
    },
    { sun: { direction: [-0.55, 0.5, 0.6], color: [1, 0.88, 0.7], intensity: 5.2 } },
    { name: 'main', transform: { position: [-2.5, 3.6, 15] }, camera: { target: [-2, 0, -2], fov: 55 } },
    { name: 'bridge', transform: { position: [2.4, 0.9, 5.5] }, camera: { target: [0, -0.3, 0], fov: 60 } },
    ...grove('crossing', 70, height, (x, z) => Math.abs(x) > 8 && x * x + z * z > 27 * 27 && x * x + z * z < 52 * 52),
    ...scatter('reeds', 60, onBank, reeds),
    ...scatter('stones', 14, onBank, (position, random) => boulder(position, 0.25 + 0.4 * random(), random)),
    worn('earth', [8, 0, 0], [4, 2.5]),
    worn('ruts', [-12, 0, -10], [14, 2], 90),
    ...ropeBridge(22, 5.7),
    ...shed(9),
    ...drivenTank([-12, 0, -16], 180),
    ...tow(-7),
    ...walker([-8, 0.9, 0]),
    ...times(3, (index) => crate([-12.8 + 0.9 * index, 0, -4], 0.4, 9 * index)),
    crate([-12.3, 0.8, -4], 0.4, 20),
    ...drum('drum', [-10.9, 0, -2.5], [0.3, 0.045, 0.025]),
  ],
  timeline: [
    drive(0.2, 0.3, 0),
    traverse(2, 1.3),
    drive(6, 0.2, 0.5),
    traverse(7, -0.6),
    drive(10, 0, 0),
    { time: 12.5, set: { name: 'walker', character: { velocity: [0, 0, 0] } } },
  ],
};
