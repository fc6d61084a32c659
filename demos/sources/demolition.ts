import type { Entity, Scene } from 'reprise';
import { grove } from './nature.ts';
import { bothSides, box, type Material, type Point, times, worn } from './parts.ts';
import { concrete, fence } from './props.ts';
import { countries, floorHeight, valley, valleyFloor } from './valley.ts';

/** The columns stand on a grid of bays, in metres. */
const [bay, across, deep, storeys] = [4, 3, 2, 3];
const [storeyHeight, slabThickness, column] = [3.2, 0.24, 0.2];
const clear = storeyHeight - slabThickness;
const [width, depth, plinth] = [bay * across, bay * deep, 0.15];

/** Of its concrete, which is old. */
const strength = 0.6;

const brickwork: Material = { surface: 'masonry', color: [0.34, 0.15, 0.09] };
const glazing: Material = { color: [0.25, 0.36, 0.4], opacity: 0.45, roughness: 0.05 };

const columnPlaces = times((across + 1) * (deep + 1), (index): [number, number][] => [
  [bay * (index % (across + 1)) - width / 2, bay * Math.floor(index / (across + 1)) - depth / 2],
]);

/** Brick up to a sill, and over that a window between two piers. It runs along X, or else along Z. */
function infill(x: number, floor: number, z: number, isAlongX: boolean): Entity[] {
  const [half, sill, pier] = [bay / 2 - column, 1, 0.6];
  const panel = (along: number, from: number, to: number, reach: number, thickness: number, look: Material): Entity =>
    box(
      [x + (isAlongX ? along : 0), floor + (from + to) / 2, z + (isAlongX ? 0 : along)],
      isAlongX ? [reach, (to - from) / 2, thickness / 2] : [thickness / 2, (to - from) / 2, reach],
      look,
    );
  const bricks = { breakable: { material: 'brick', pieceSize: 0.75 } } as const;
  return [
    { ...panel(0, 0, sill, half, 0.24, brickwork), ...bricks },
    ...bothSides((side) => ({ ...panel(side * (half - pier / 2), sill, clear, pier / 2, 0.24, brickwork), ...bricks })),
    { ...panel(0, sill, clear, half - pier, 0.008, glazing), breakable: { material: 'glass', pieceSize: 0.8 } },
  ];
}

/** The ground floor has been stripped to its columns. */
function storey(level: number): Entity[] {
  const floor = plinth + level * storeyHeight;
  const walls = bothSides((side) => [
    ...times(across, (index) => infill(bay * (index + 0.5) - width / 2, floor, (side * depth) / 2, true)),
    ...times(deep, (index) => infill((side * width) / 2, floor, bay * (index + 0.5) - depth / 2, false)),
  ]);
  return [
    ...columnPlaces.map(
      ([x, z]): Entity => ({
        ...box([x, floor + clear / 2, z], [column, clear / 2, column], concrete),
        breakable: { strength },
      }),
    ),
    {
      ...box(
        [0, floor + clear + slabThickness / 2, 0],
        [width / 2 + 0.35, slabThickness / 2, depth / 2 + 0.35],
        concrete,
      ),
      breakable: { pieceSize: 0.56, seed: level, strength },
    },
    ...(level ? walls : []),
  ];
}

/** About 2,000 pieces, on ground at Y = 0. */
export const building: Entity[] = [
  box([0, 0, 0], [width / 2 + 1, plinth, depth / 2 + 1], concrete),
  ...times(storeys, storey),
];

/** Two on each column of the ground floor, from one end of the building to the other. */
export const charges = (start: number): NonNullable<Scene['timeline']> =>
  columnPlaces
    .toSorted(([a], [b]) => a - b)
    .flatMap(([x, z], index) =>
      [0.6, 2].map((y) => ({
        time: start + 0.06 * index,
        spawn: {
          transform: { position: [x, plinth + y, z] as Point },
          explosion: { chargeMass: 1.2, smokeLifetime: 4, smokeColor: [0.4, 0.38, 0.34] as Point, scorchLifetime: 0 },
        },
      })),
    );

export const demolition: Scene = {
  seed: 'demolition',
  duration: 16,
  entities: [
    ...valley(valleyFloor, countries.downs),
    { sun: { direction: [0.55, 0.5, 0.67], color: [1, 0.88, 0.72], intensity: 5.5 } },
    { air: { wind: [-1.2, 0, -0.8] } },
    { name: 'main', transform: { position: [-13, 3.4, 21] }, camera: { target: [0, 4.2, 0], fov: 44 } },
    { name: 'above', transform: { position: [15, 17, 16] }, camera: { target: [0, 2, 0] } },
    ...building,
    ...fence('fence', [-16, 0, -11], [16, 0, -11], 12),
    worn('earth', [0, 0, 0], [15, 12]),
    ...grove('demolition', 50, floorHeight, (x, z) => x * x + z * z > 26 * 26 && z < 8),
  ],
  timeline: charges(1),
};
