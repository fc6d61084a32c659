// The town's houses. Walls are a lattice of piers and bands, and the scene puts a core of glass behind them.
import { math } from 'reprise';
import { bothSides, type Point, times, turned } from '../parts.ts';
import { block, type Mesh, mirrored, type Outline, placed, prism, soiled, tube } from './mesh.ts';

const { vec3 } = math;

/** Half the width and depth of every house, which faces +Z; a storey's height; and how far back the glass is. */
export const house = { x: 3.5, z: 4.5, storey: 2.9, reveal: 0.16 };
/** The scene's colour tints these, so plaster is darker than the paint on it. */
const plaster: Point = [0.46, 0.46, 0.46];
export const white: Point = [0.6, 0.6, 0.6];
const stone: Point = [0.22, 0.23, 0.25];
export const timber: Point = [0.05, 0.035, 0.028];
export const tile: Point = [0.5, 0.5, 0.5];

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

export const triangle = (half: number, rise: number): Outline => [
  [-half, 0],
  [half, 0],
  [0, rise],
];

/** Leaves out the triangles that face down, or into a building that stands on the origin. Nobody sees them. */
function outside(mesh: Mesh): Mesh {
  return mesh.filter((_, index) => {
    const { position, normal } = mesh[index - (index % 3)];
    const inward = -(position[0] * normal[0] + position[2] * normal[2]);
    return normal[1] > -0.7 && inward < 3.2;
  });
}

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

export function walls({ storeys, roof, shutters, awning, isTimbered }: Style): Mesh {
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
  return soiled(outside(all), [0.25, 0.24, 0.22], -1, 3.5);
}

/** Courses of tiles over a loft `half` wide, with the ridge along Z. */
export function tiling(half: number, rise: number, length: number): Mesh {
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
    ...mirrored(outside(courses), 0),
    ...tube([0, rise + 0.12, -length], [0, rise + 0.12, length], 0.15, vec3.scale(tile, 0.7), 6),
  ];
}

const chimney = ([x, y, z]: Point): Mesh => [
  ...block([x, y, z], [0.3, 1.1, 0.42], white),
  ...block([x, y + 1.15, z], [0.38, 0.06, 0.5], stone),
];

export function eavesRoof(): Mesh {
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

export const gableRoof = (): Mesh => [...tiling(house.x, pitch.gable, house.z + 0.35), ...chimney([1.3, 3.2, -2])];
