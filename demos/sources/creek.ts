import { type Entity, math, type Scene } from 'reprise';
import { boulder, bush, grove, reeds, scatter } from './nature.ts';
import { onlySeen, times, worn } from './parts.ts';
import { hills, type Patch, terrain } from './terrain.ts';
import { floorHeight, inland, valley, valleyFloor } from './valley.ts';

const { smoothstep, sin } = math;

const slope = 0.075;
const course = (x: number): number => 1.5 * sin(0.27 * x + 0.6) + 0.5 * sin(0.71 * x);
const pooling = (x: number): number => smoothstep(7.5, 11.5, x) * smoothstep(17, 13.5, x);
/** Metres from the middle of the stream, as if it had one width. It rises from a spring at its top end. */
const aside = (x: number, z: number): number =>
  Math.abs(z - course(x)) / (1 + 1.5 * pooling(x)) + 2 * smoothstep(-17.6, -19.2, x);
const hillside = (x: number, z: number): number =>
  floorHeight(x, z) - slope * Math.max(Math.min(x, 30), -40) * inland(x, z) + 0.07 * pooling(x) * (x - 12);

/** The stream falls over a ledge into its pool. Away from the water, that eases into a slope. */
const ledge = { x: 9, height: 1.9 };
const terrace = (x: number, z: number): number =>
  ledge.height *
  inland(x, z) *
  smoothstep(0.1 + 1.3 * Math.max(aside(x, z) - 1.1, 0), 0, x - ledge.x - 0.25 * hills(1, z / 0.9, 2));

function meadow(x: number, z: number): number {
  const channel = smoothstep(1.9, 0.7, aside(x, z)) * smoothstep(21, 19.5, x);
  return (
    hillside(x, z) + 0.12 * (1 + hills(x / 3, z / 3, 2)) * inland(x, z) - 1.1 * channel + terrace(x + 0.7 * channel, z)
  );
}

function gravel(x: number, z: number): number {
  const steps = 0.045 * sin(1.3 * x);
  return (
    hillside(x, z) -
    0.03 -
    (0.36 + 0.3 * pooling(x)) * smoothstep(1.35, 0.35, aside(x, z)) +
    steps +
    terrace(x, z) +
    0.045 * hills(x / 0.7, z / 0.7, 2) -
    smoothstep(3, 4, aside(x, z))
  );
}

export const creekFloor: Patch = { ...valleyFloor, src: 'creek-floor.png', height: meadow };
export const creekBed: Patch = {
  src: 'creek-bed.png',
  size: [44, 12],
  cell: 0.125,
  lowest: -4,
  range: 8,
  height: gravel,
};

const ground = (x: number, z: number): number => Math.max(meadow(x, z), gravel(x, z));
const along = (from: number, to: number): Parameters<typeof scatter>[2] => ({
  height: ground,
  reach: 18.5,
  suits: (x, z) => x > -16 && aside(x, z) > from && aside(x, z) < to,
});
/** The level that the stream starts at. */
const brim = (x: number): number => gravel(x, course(x)) + 0.08 + 0.2 * pooling(x) * smoothstep(9.5, 10, x);
const spring = -17.2;

function ball(time: number): { time: number; spawn: Entity } {
  const x = spring + 1.5;
  const material = { surface: 'planks', color: [0.5, 0.3, 0.13] } as const;
  return {
    time,
    spawn: {
      transform: { position: [x, gravel(x, course(x)) + 0.4, course(x)] },
      shape: { kind: 'sphere', radius: 0.08 },
      material,
      body: { density: 450, friction: 0.2 },
    },
  };
}

export const creek: Scene = {
  seed: 'creek',
  duration: 60,
  entities: [
    ...valley(creekFloor),
    terrain('stream bed', creekBed),
    ...times(19, (reach) => {
      const x = 2 * reach - 17;
      const bearing = (math.atan2(course(x - 1) - course(x + 1), 2) * 180) / Math.PI;
      return worn(
        'earth',
        [x, gravel(x, course(x)), course(x)],
        [3.2, 1.45 * (1 + 1.15 * pooling(x))],
        bearing,
        [0.1, 0.085, 0.06],
      );
    }),
    {
      name: 'creek',
      transform: { position: [0, -3.2, 0] },
      water: {
        preset: 'calmLake',
        shape: 'rectangle',
        halfExtents: [19, 6],
        depth: 0.5,
        waves: [],
        absorption: [2.6, 0.75, 0.85],
        scattering: [0.15, 0.3, 0.28],
        rippleStrength: 0.6,
        rippleScale: 0.9,
        shorelineFoamDepth: 0,
        shorelineFadeDepth: 0.02,
        causticScale: 0.3,
      },
      flow: {
        cellSize: 0.08,
        initial: { level: [times(304, (reach) => brim((reach + 0.5) / 8 - 19))] },
        manningRoughness: 0.035,
        sources: [{ position: [spring, course(spring)], radius: 0.5, flowRate: 0.18, velocity: [0.8, 0] }],
      },
    },
    { sun: { direction: [0.35, 0.6, 0.72], color: [1, 0.88, 0.68], intensity: 5 } },
    { name: 'main', transform: { position: [14.8, 0.2, 0.9] }, camera: { target: [9, 0.1, 0] } },
    { name: 'rapids', transform: { position: [-3.2, 3.2, -0.2] }, camera: { target: [-10.5, 2.8, -1.3] } },
    { name: 'above', transform: { position: [8, 13, 13] }, camera: { target: [0, 0, 0] } },
    ...grove('creek', 70, meadow, (x, z) => Math.abs(z) > 7 + 0.3 * Math.max(x, 0) && x * x + z * z < 45 * 45),
    ...scatter('stones', 26, along(0.25, 0.9), (position, random) => boulder(position, 0.08 + 0.14 * random(), random)),
    ...scatter('rocks', 60, along(0.9, 1.7), (position, random) =>
      boulder(position, 0.1 + 0.4 * random() * random(), random),
    ),
    ...scatter('pebbles', 320, along(0.4, 1.3), (position, random) =>
      onlySeen(boulder(position, 0.04 + 0.13 * random() * random(), random)),
    ),
    ...scatter('outcrops', 16, along(1.6, 2.4), (position, random) =>
      onlySeen(boulder(position, 0.35 + 0.5 * random(), random)),
    ),
    ...scatter('bushes', 10, along(2.6, 4), bush),
    ...scatter('reeds', 40, along(1.2, 1.9), (position, random) => reeds(position, random, 0.45)),
  ],
  timeline: times(10, (index) => ball(3 + 2.5 * index)),
};
