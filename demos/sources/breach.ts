import type { Entity, Scene } from 'reprise';
import { bush, grove } from './nature.ts';
import { bothSides, box, group, type Material, onlySeen, type Point, times, turned, worn } from './parts.ts';
import { concrete, crate, drum, fence, machineGun, machineGunMuzzle, oldWood, paint, sandbags } from './props.ts';
import { floorHeight, valley } from './valley.ts';

/** The house, in metres. Its front faces +Z, and its floor is on a plinth. */
const [halfWidth, halfDepth, height, plinth, thickness] = [5.5, 3.5, 2.9, 0.2, 0.24];
const [sill, lintel, pitch] = [0.9, 2.15, 30];

const brickwork: Material = { surface: 'masonry', color: [0.36, 0.17, 0.1] };
const plaster: Material = { surface: 'concrete', color: [0.62, 0.58, 0.5] };
const boards: Material = { surface: 'planks', color: [0.24, 0.15, 0.08] };
const slates: Material = { surface: 'masonry', color: [0.075, 0.08, 0.09] };
const trim = paint([0.55, 0.54, 0.5]);
const shutters = paint([0.04, 0.11, 0.1]);

interface Opening {
  readonly at: number;
  readonly width: number;
  readonly isDoor?: boolean;
}

/** A wall along X or Z that runs `half` each way from a point, with a frame round each opening. */
function wall(x: number, z: number, isAlongX: boolean, half: number, openings: Opening[], look = brickwork): Entity[] {
  const slab = (left: number, right: number, low: number, high: number, material: Material, depth = thickness) => {
    const [along, reach] = [(left + right) / 2, (right - left) / 2];
    const place: Point = [x + (isAlongX ? along : 0), plinth + (low + high) / 2, z + (isAlongX ? 0 : along)];
    return box(place, isAlongX ? [reach, (high - low) / 2, depth / 2] : [depth / 2, (high - low) / 2, reach], material);
  };
  const edges = [-half, ...openings.flatMap(({ at, width }) => [at - width / 2, at + width / 2]), half];
  const piers = times(openings.length + 1, (index) => slab(edges[2 * index], edges[2 * index + 1], 0, height, look));
  const framed = openings.flatMap(({ at, width, isDoor }) => {
    const [left, right, low, proud] = [at - width / 2, at + width / 2, isDoor ? 0 : sill, thickness + 0.06];
    const frame = [
      slab(left - 0.12, right + 0.12, lintel - 0.02, lintel + 0.16, trim, proud),
      slab(left - 0.02, left + 0.05, low, lintel, trim, proud),
      slab(right - 0.05, right + 0.02, low, lintel, trim, proud),
    ];
    const window = [
      slab(left - 0.1, right + 0.1, sill - 0.07, sill + 0.02, trim, proud + 0.1),
      ...bothSides((side) => {
        const middle = at + side * (0.75 * width + 0.03);
        return slab(middle - width / 4, middle + width / 4, sill + 0.04, lintel - 0.04, shutters, proud);
      }),
    ];
    return [
      slab(left, right, lintel, height, look),
      ...(isDoor ? [] : [slab(left, right, 0, sill, look)]),
      ...[...frame, ...(isDoor ? [] : window)].map(onlySeen),
    ];
  });
  return [...piers, ...framed];
}

function roof(): Entity[] {
  const radians = (pitch * Math.PI) / 180;
  const [eaves, run] = [plinth + height + 0.16, halfDepth + 0.55];
  const rise = halfDepth * Math.tan(radians);
  const courses = 14;
  return [
    box([0, eaves - 0.08, 0], [halfWidth + 0.15, 0.08, halfDepth + 0.15], plaster),
    ...bothSides((side) => [
      box(
        [0, eaves + rise + 0.14 - (run / 2) * Math.tan(radians), (side * run) / 2],
        [halfWidth + 0.5, 0.09, run / 2 / Math.cos(radians) + 0.04],
        slates,
        turned(0, side * pitch),
      ),
      ...times(courses, (course) =>
        box(
          [side * halfWidth, eaves + (rise * (course + 0.5)) / courses, 0],
          [thickness / 2, rise / courses / 2, halfDepth * (1 - course / courses)],
          boards,
        ),
      ),
    ]),
    box([-3, eaves + rise + 0.2, -0.5], [0.4, 0.8, 0.3], brickwork),
    box([-3, eaves + rise + 1.04, -0.5], [0.47, 0.05, 0.37], concrete),
  ];
}

const table = (name: string, place: Point, yaw: number): Entity[] =>
  group(name, place, turned(yaw), [
    box([0, 0.74, 0], [0.8, 0.025, 0.45], oldWood),
    ...bothSides((x) => bothSides((z) => box([0.7 * x, 0.36, 0.36 * z], [0.035, 0.36, 0.035], oldWood))),
  ]);

const front = halfDepth - thickness / 2;
const [gable] = wall(halfWidth - thickness / 2, 0, false, halfDepth - thickness, []);

/** Two rooms with a door between them. The east wall has no opening, and is the one that is breached. */
const house: Entity[] = [
  box([0, 0, 0], [halfWidth + 0.1, plinth - 0.01, halfDepth + 0.1], concrete),
  box([0, plinth - 0.01, 0], [halfWidth - 0.1, 0.01, halfDepth - 0.1], boards),
  box([-1, 0, halfDepth + 0.45], [0.9, 0.1, 0.35], concrete),
  ...wall(0, front, true, halfWidth, [
    { at: -3.6, width: 1.1 },
    { at: -1, width: 1.05, isDoor: true },
    { at: 3, width: 1.2 },
  ]),
  ...wall(0, -front, true, halfWidth, [{ at: 3, width: 1.1 }]),
  ...wall(thickness / 2 - halfWidth, 0, false, halfDepth - thickness, []),
  ...wall(0.6, 0, false, halfDepth - thickness, [{ at: -0.6, width: 1, isDoor: true }], plaster),
  { ...gable, name: 'gable', breakable: { material: 'brick', pieceSize: 0.4 } },
  ...roof(),
  ...table('table', [-3, plinth, -1.2], 12),
  crate([-4.5, plinth, -2.5], 0.35, 10),
  crate([2, plinth, -2.4], 0.3, 30),
  { transform: { position: [-2.4, 2.7, 0.4] }, light: { color: [1, 0.78, 0.5], intensity: 7 } },
  { transform: { position: [3, 2.7, 0] }, light: { color: [1, 0.78, 0.5], intensity: 5 } },
];

const gun: Point = [-2.4, 0, 14];
const canister = (position: Point, velocity: Point, smoke: Entity['smoke']): Entity => ({
  transform: { position, rotation: turned(0, 0, 80) },
  shape: { kind: 'cylinder', radius: 0.035, halfHeight: 0.07 },
  material: paint([0.08, 0.1, 0.05]),
  body: { velocity, mass: 0.5, friction: 1, angularDamping: 8, linearDamping: 0.1 },
  smoke,
});

const burst = (start: number): NonNullable<Scene['timeline']> =>
  times(8, (shot) => ({
    time: start + 0.11 * shot,
    spawn: {
      transform: { position: [gun[0], machineGunMuzzle[1], gun[2] - machineGunMuzzle[0]] as Point },
      projectile: {
        velocity: [118 + 22 * Math.sin(2.4 * shot), 44 + 26 * Math.cos(1.7 * shot), -800] as Point,
        tracer: true,
      },
    },
  }));

export const breach: Scene = {
  seed: 'breach',
  duration: 18,
  entities: [
    ...valley(),
    { sun: { direction: [-0.5, 0.42, 0.75], color: [1, 0.86, 0.68], intensity: 5 } },
    { air: { wind: [-0.7, 0, 0.1] } },
    { name: 'main', transform: { position: [13.5, 2.1, 14] }, camera: { target: [1.4, 2.3, 1], fov: 40 } },
    { name: 'inside', transform: { position: [-4.9, 1.75, 2.6] }, camera: { target: [0.6, 1.3, -0.8], fov: 68 } },
    { name: 'gunner', transform: { position: [-2.7, 1.35, 15.6] }, camera: { target: [-0.6, 1.6, 3], fov: 36 } },
    ...house,
    ...machineGun('gun', gun, 83),
    ...sandbags('nest', [gun[0], 0, gun[2] - 1.6], 0, 3),
    ...drum('drum', [-6.3, 0, 3.2], [0.05, 0.1, 0.16]),
    ...fence('fence', [-14, 0, -8], [14, 0, -8], 11),
    worn('earth', [1, 0, 3], [11, 8]),
    worn('ruts', [0, 0, 9], [24, 1.4], 8),
    ...[-7.2, -9].map((x, index) => bush([x, 0, 1 - 3 * index], () => 0.4 + 0.3 * index)),
    ...grove('breach', 60, floorHeight, (x, z) => x * x + z * z > 17 * 17 && z < 2),
  ],
  timeline: [
    { time: 0.2, spawn: canister([3.2, 1.5, 9], [-0.1, 3.2, -8.2], { startTime: 1.5, volume: 160, duration: 16 }) },
    ...burst(5),
    { time: 7, spawn: { transform: { position: [4, 1.1, 0.9] }, explosion: { chargeMass: 5, smokeLifetime: 6 } } },
    { time: 7.3, spawn: { transform: { position: [-3, plinth, -2.3] }, fire: { size: 0.5, duration: 12 } } },
  ],
};
