// The town's buildings and cars. Walls are a lattice of piers and bands, and the scene puts a core of glass behind them.
import { math } from 'reprise';
import {
  around,
  block,
  lathe,
  lathed,
  type Mesh,
  mirrored,
  type Outline,
  placed,
  prism,
  soiled,
  tube,
} from './models/mesh.ts';
import { bothSides, type Point, times, turned } from './parts.ts';

const { vec3 } = math;

/** Half the width and depth of every house, which faces +Z; a storey's height; and how far back the glass is. */
export const house = { x: 3.5, z: 4.5, storey: 2.9, reveal: 0.16 };
/** The scene's colour tints these, so plaster is darker than the paint on it. */
const plaster: Point = [0.46, 0.46, 0.46];
const white: Point = [0.6, 0.6, 0.6];
const stone: Point = [0.22, 0.23, 0.25];
const timber: Point = [0.05, 0.035, 0.028];
const tile: Point = [0.5, 0.5, 0.5];

const [sill, lintel, pane] = [0.95, 2.35, 0.52];
const bays = [-2.2, 0, 2.2];
const sideBays = [-2.1, 2.1];
const pitch = { gable: 3.9, eaves: 3.7 };

export interface Style {
  readonly storeys: number;
  /** Which of the two faces the street. */
  readonly roof: keyof typeof pitch;
  readonly shutters?: Point;
  readonly awning?: Point;
  readonly isTimbered?: boolean;
}

export const styles: readonly Style[] = [
  { storeys: 2, roof: 'eaves', shutters: [0.05, 0.15, 0.09] },
  { storeys: 3, roof: 'gable', isTimbered: true },
  { storeys: 3, roof: 'eaves', awning: [0.42, 0.04, 0.04] },
  { storeys: 2, roof: 'gable', shutters: [0.2, 0.05, 0.035] },
  { storeys: 4, roof: 'gable', awning: [0.03, 0.14, 0.26] },
];

const triangle = (half: number, rise: number): Outline => [
  [-half, 0],
  [half, 0],
  [0, rise],
];

/** One wall along X at `out` from the middle: piers between its openings, and a mullion in each. */
function wall(half: number, out: number, openings: readonly number[], height: number): Mesh {
  const edges = [-half, ...openings.flatMap((x) => [x - pane, x + pane]), half];
  const piers = times(openings.length + 1, (pier) => {
    const [from, to] = [edges[2 * pier], edges[2 * pier + 1]];
    return block([(from + to) / 2, height / 2, out - 0.15], [(to - from) / 2, height / 2, 0.15], plaster);
  });
  return [...piers, ...openings.flatMap((x) => block([x, height / 2, out - 0.14], [0.04, height / 2, 0.03], white))];
}

function framing(storeys: number): Mesh {
  const out = house.z + 0.02;
  const beam = (from: readonly number[], to: readonly number[]): Mesh =>
    tube([from[0], from[1], out], [to[0], to[1], out], 0.11, timber);
  const top = storeys * house.storey;
  return [
    ...[-3.4, -1.1, 1.1, 3.4].flatMap((x) => beam([x, house.storey], [x, top])),
    ...times(storeys, (floor) =>
      block([0, (floor + 1) * house.storey, 0], [house.x + 0.07, 0.11, house.z + 0.12], timber),
    ),
    ...times(storeys - 1, (floor) =>
      bays.flatMap((x) =>
        bothSides((side) =>
          beam([x - side, (floor + 1) * house.storey], [x + side, (floor + 1) * house.storey + sill - 0.1]),
        ),
      ),
    ),
    ...bothSides((side) => beam([side * 2.2, top], [side * 0.9, top + 2.6])),
    ...beam([-1.3, top + 2.3], [1.3, top + 2.3]),
  ];
}

function walls({ storeys, roof, shutters, awning, isTimbered }: Style): Mesh {
  const { x, z, storey } = house;
  const height = storeys * storey;
  const band = (from: number, to: number, proud: number, color: Point): Mesh =>
    block([0, (from + to) / 2, 0], [x + proud, (to - from) / 2, z + proud], color);
  const floors = times(storeys, (floor) => {
    const y = floor * storey;
    return [
      ...band(y + lintel, Math.min(y + storey + sill, height), 0.004, plaster),
      ...band(y + sill - 0.08, y + sill + 0.02, 0.06, isTimbered && floor ? timber : white),
      ...band(y + 1.88, y + 1.95, -0.12, white),
    ];
  });
  const leaves = (color: Point): Mesh =>
    times(storeys, (floor) =>
      bays.flatMap((at) =>
        floor === 0 && at === 0
          ? []
          : bothSides((side) => block([at + side * 0.78, floor * storey + 1.67, z + 0.03], [0.24, 0.68, 0.03], color)),
      ),
    );
  const stripes = (color: Point): Mesh =>
    times(9, (stripe) =>
      block([0.7 * (stripe - 4), 2.62, z + 0.55], [0.35, 0.03, 0.65], stripe % 2 ? white : color, 0, turned(0, 26)),
    );
  const attic = [
    ...block([0, height + 1.3, z], [0.5, 0.6, 0.03], white),
    ...bothSides((side) => block([side * 0.22, height + 1.3, z], [0.18, 0.5, 0.05], [0.015, 0.02, 0.025])),
  ];
  const front = [
    ...wall(x, z, bays, height),
    ...block([0, 1.15, z], [0.56, 1.15, 0.1], vec3.scale(shutters ?? awning ?? [0.2, 0.1, 0.05], 0.6)),
    ...(shutters ? leaves(shutters) : []),
    ...(awning ? stripes(awning) : []),
    ...(isTimbered ? framing(storeys) : []),
    ...(roof === 'gable' ? attic : []),
  ];
  const loft =
    roof === 'gable'
      ? placed(prism(triangle(x, pitch.gable), z, plaster), [0, height, 0])
      : placed(prism(triangle(z, pitch.eaves), x, plaster), [0, height, 0], turned(90));
  const all = [
    ...band(-0.3, sill - 0.08, 0.03, stone),
    ...floors,
    ...mirrored(front),
    ...mirrored(placed(wall(z - 0.3, x, sideBays, height), [0, 0, 0], turned(90)), 0),
    ...loft,
  ];
  return soiled(all, [0.25, 0.24, 0.22], -1, 3.5);
}

/** Courses of tiles over a loft `half` wide, with the ridge along Z. */
function tiling(half: number, rise: number, length: number): Mesh {
  const slope = (math.atan2(rise, half) * 180) / Math.PI;
  const run = (Math.sqrt(half * half + rise * rise) * 1.1) / 11;
  const courses = times(11, (course) => {
    const share = (1.1 * (course + 0.5)) / 11;
    const color = vec3.scale(tile, 0.84 + 0.08 * ((course * 3) % 5));
    return block(
      [share * half, rise * (1 - share) + 0.12, 0],
      [0.55 * run, 0.045, length],
      color,
      0,
      turned(0, 0, 7 - slope),
    );
  });
  return [
    ...mirrored(courses, 0),
    ...tube([0, rise + 0.12, -length], [0, rise + 0.12, length], 0.15, vec3.scale(tile, 0.7), 6),
  ];
}

const chimney = ([x, y, z]: Point): Mesh => [
  ...block([x, y, z], [0.3, 1.1, 0.42], white),
  ...block([x, y + 1.15, z], [0.38, 0.06, 0.5], stone),
];

function eavesRoof(): Mesh {
  const dormer = [
    ...block([0, 1.35, 2.7], [0.6, 0.6, 1], white),
    ...bothSides((side) => block([side * 0.24, 1.45, 3.7], [0.2, 0.38, 0.02], [0.01, 0.02, 0.04])),
    ...placed(prism(triangle(0.85, 0.65), 1.25, tile), [0, 1.95, 2.6]),
  ];
  return [
    ...placed(tiling(house.z, pitch.eaves, house.x + 0.15), [0, 0, 0], turned(90)),
    ...mirrored(bothSides((side) => placed(dormer, [side * 1.6, 0, 0]))),
    ...chimney([2.6, 3.4, -0.9]),
  ];
}

/** Half the sides of the nave, which runs along X, and of the tower at its −X end. */
export const church = { nave: [11, 5.5, 6] as Point, tower: [3.2, 12, 3.2] as Point, towerAt: -13 };

function churchStone(): Mesh {
  const ashlar: Point = [0.42, 0.37, 0.29];
  const arch = (half: number, tall: number): Outline => [
    [-half, 0],
    [half, 0],
    [half, tall],
    [0.6 * half, tall + half],
    [0, tall + 1.6 * half],
    [-0.6 * half, tall + half],
    [-half, tall],
  ];
  const opening = (position: Point, half: number, tall: number): Mesh => [
    ...placed(prism(arch(half + 0.22, tall), 0.08, white), vec3.add(position, [0, -0.15, 0])),
    ...placed(prism(arch(half, tall), 0.12, [0.012, 0.016, 0.024]), position),
  ];
  const side = [
    ...times(5, (bay) => opening([4 * bay - 7.5, 3.6, 6], 0.8, 4.2)),
    ...times(6, (bay) =>
      placed(
        prism(
          [
            [0, 0],
            [1.5, 0],
            [1.3, 5.5],
            [0, 9],
          ],
          0.4,
          ashlar,
        ),
        [4 * bay - 9.5, 0, 6],
        turned(-90),
      ),
    ),
  ];
  const face = [
    ...opening([0, 0, 3.2], 1.1, 3),
    ...opening([0, 8.5, 3.2], 0.45, 2),
    ...bothSides((at) => opening([at * 1.1, 19, 3.2], 0.6, 2.6)),
    ...lathed(
      [0, 15.4, 3.2],
      [0, 0, 1],
      [
        [1.4, 0],
        [1.4, 0.12],
        [1.2, 0.14],
      ],
      (band) => (band === 2 ? white : timber),
      16,
    ),
    ...tube([0, 15.4, 3.38], [0.1, 16.4, 3.38], 0.07, timber),
    ...tube([0, 15.4, 3.38], [0.65, 15.1, 3.38], 0.08, timber),
    ...block([3, 9, 3], [0.45, 9, 0.45], vec3.scale(ashlar, 1.1)),
  ];
  const tower = [
    ...block([0, 12, 0], church.tower, ashlar),
    ...around(4, face),
    ...[7, 13, 18, 24].flatMap((y) => block([0, y, 0], [3.5, 0.16, 3.5], white)),
  ];
  return [
    ...block([0, 5.5, 0], church.nave, ashlar),
    ...placed(prism(triangle(6, 6.5), 11, ashlar), [0, 11, 0], turned(90)),
    ...mirrored(side),
    ...placed(tower, [church.towerAt, 0, 0]),
  ];
}

function churchRoof(): Mesh {
  const copper: Point = [0.13, 0.34, 0.27];
  const spire = [
    ...lathe(
      [
        [4.4, 24.1],
        [2.6, 26.5],
        [0.12, 39],
        [0.06, 42],
      ],
      copper,
      8,
    ),
    ...tube([0, 41, -0.7], [0, 41, 0.7], 0.07, copper),
    ...around(
      4,
      placed(
        lathe(
          [
            [0.6, 24],
            [0.55, 25.5],
            [0, 28.5],
          ],
          copper,
          4,
        ),
        [2.9, 0, 2.9],
      ),
    ),
  ];
  const slates = tiling(6, 6.5, 11.3).map((corner) => ({
    ...corner,
    color: vec3.multiply(corner.color, [0.17, 0.19, 0.23]),
  }));
  return [...placed(slates, [0, 11, 0], turned(90)), ...placed(spire, [church.towerAt, 0, 0])];
}

function fountain(): Mesh {
  const profile: Outline = [
    [3.6, 0],
    [3.6, 0.8],
    [3.2, 0.8],
    [3.2, 0.3],
    [0.9, 0.3],
    [0.5, 1.9],
    [1.7, 2.4],
    [1.7, 2.55],
    [0.35, 2.5],
    [0.25, 4],
    [0.8, 4.3],
    [0.2, 4.4],
    [0.05, 5.6],
  ];
  return lathe(profile, [0.36, 0.33, 0.28], 12);
}

function lamp(): Mesh {
  const iron: Point = [0.015, 0.022, 0.02];
  const profile: Outline = [
    [0.14, 0],
    [0.06, 1],
    [0.045, 3.9],
    [0.13, 4],
    [0.24, 4.5],
    [0.32, 4.52],
    [0, 4.85],
  ];
  return lathe(profile, (band) => (band === 3 ? white : iron), 6);
}

/** Half the sides of the box that stands for a car, which faces +X. */
export const carHull: Point = [2.05, 0.62, 0.86];

function car(cabin: Outline): Mesh {
  const wheel = (x: number): Mesh =>
    lathed(
      [x, -0.3, 0.66],
      [0, 0, 1],
      [
        [0.33, 0],
        [0.33, 0.22],
        [0.2, 0.23],
      ],
      (band) => (band === 2 ? [0.3, 0.3, 0.3] : [0.008, 0.008, 0.008]),
      10,
    );
  const [[backX], , [frontX, top], [rearX]] = cabin;
  const half = [
    ...bothSides((end) => wheel(1.28 * end)),
    ...block([2, 0.02, 0.58], [0.05, 0.07, 0.18], white),
    ...block([-2.03, 0.1, 0.62], [0.04, 0.07, 0.15], [0.3, 0.005, 0.005]),
    ...[
      [cabin[0], cabin[3]],
      [cabin[1], cabin[2]],
      [
        [(backX + cabin[1][0]) / 2, 0.28],
        [(backX + cabin[1][0]) / 2, top],
      ],
    ].flatMap(([from, to]) => tube([from[0], from[1], 0.73], [to[0], to[1], 0.73], 0.06, tile)),
  ];
  return [
    ...prism(
      [
        [-2.05, -0.4],
        [2.05, -0.4],
        [2.05, 0.1],
        [1, 0.3],
        [-2.05, 0.3],
      ],
      0.86,
      tile,
      0.09,
    ),
    ...prism(cabin, 0.74, [0.006, 0.008, 0.01]),
    ...block([(frontX + rearX) / 2, top + 0.02, 0], [(frontX - rearX) / 2 + 0.06, 0.04, 0.76], tile, 0.03),
    ...mirrored(half),
  ];
}

/** Half of the dam, from the breach at x = 0 outward, with its downstream face towards +Z. */
export const damWall = { length: 64, height: 9.2 };

function damWing(): Mesh {
  const { length, height } = damWall;
  const grey: Point = [0.3, 0.28, 0.24];
  const section = (foot: number, top: number): Outline => [
    [-1.5, -1],
    [foot, -1],
    [1.5, top],
    [-1.5, top],
  ];
  const across = (outline: Outline, x: number, half: number, color: Point): Mesh =>
    placed(prism(outline, half, color), [x, 0, 0], turned(-90));
  return soiled(
    [
      ...across(section(4.5, height), length / 2, length / 2, grey),
      ...times(9, (pier) => [
        ...across(section(7.5, height - 0.6), 0.8 + 7 * pier, 0.8, vec3.scale(grey, 1.15)),
        ...block([0.8 + 7 * pier, height + 0.7, 1.4], [0.5, 0.75, 0.45], grey),
      ]),
      ...bothSides((side) =>
        block([length / 2, height + 0.35, 1.4 * side], [length / 2, 0.5, 0.25], vec3.scale(grey, 1.25)),
      ),
      ...block([3, height + 2.2, 0], [2.4, 2.4, 2.1], grey),
      ...block([3, height + 2.6, 0], [0.5, 0.8, 2.15], timber),
      ...placed(
        lathe(
          [
            [3.9, 4.6],
            [0, 7.6],
          ],
          [0.16, 0.06, 0.04],
          4,
        ),
        [3, height, 0],
      ),
    ],
    [0.08, 0.09, 0.06],
    -1,
    height,
  );
}

export const townModels: Readonly<Record<string, () => Mesh>> = {
  ...Object.fromEntries(styles.map((style, index) => [`house-${index + 1}`, () => walls(style)])),
  'roof-gable': () => [...tiling(house.x, pitch.gable, house.z + 0.35), ...chimney([1.3, 3.2, -2])],
  'roof-eaves': eavesRoof,
  'church-walls': churchStone,
  'church-roof': churchRoof,
  fountain,
  lamp,
  saloon: () =>
    car([
      [-1.5, 0.28],
      [1, 0.28],
      [0.35, 0.8],
      [-0.95, 0.8],
    ]),
  estate: () =>
    car([
      [-2, 0.28],
      [1.05, 0.28],
      [0.5, 0.9],
      [-1.8, 0.9],
    ]),
  'town-dam': damWing,
};
