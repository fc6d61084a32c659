// What stands about an outpost. Those that are grey take their paint from the entity.
import { math, type Vec3 } from 'reprise';
import { type Point, times, turned } from '../parts.ts';
import { hills } from '../terrain.ts';
import {
  around,
  block,
  lathe,
  lathed,
  loft,
  type Mesh,
  mirrored,
  type Outline,
  outward,
  placed,
  prism,
  repainted,
  soiled,
  tube,
} from './mesh.ts';

const { vec3, sin, cos } = math;

const grey = (share: number): Point => [0.5 * share, 0.5 * share, 0.5 * share];
const timber = (piece: number): Point => vec3.scale([0.17, 0.12, 0.075], 0.7 + 0.15 * ((piece * 7) % 5));

/** Two rolling hoops, a rim at each end and a bung. */
export function drum(): Mesh {
  const hoop = (y: number): Outline => [
    [0.285, y - 0.03],
    [0.3, y],
    [0.285, y + 0.03],
  ];
  const profile: Outline = [
    [0.275, -0.42],
    [0.278, -0.44],
    [0.298, -0.44],
    [0.298, -0.415],
    [0.285, -0.41],
    ...hoop(-0.15),
    ...hoop(0.15),
    [0.285, 0.41],
    [0.298, 0.415],
    [0.298, 0.44],
    [0.278, 0.44],
    [0.275, 0.41],
  ];
  const shell = lathe(profile, (band) => grey([1, 2, 12, 13].includes(band) ? 0.35 : band === 7 ? 0.55 : 1), 20);
  return soiled([...shell, ...tube([0.17, 0.4, 0], [0.17, 0.435, 0], 0.035, grey(0.25), 6)], grey(0.3), -0.5, 0);
}

/** A slack pillow, sewn flat at one end and gathered into a tied neck at the other. */
export function sandbag(): Mesh {
  const sections = [
    [-0.33, 0.012, 0.2],
    [-0.3, 0.045, 0.19],
    [-0.23, 0.078, 0.185],
    [-0.12, 0.088, 0.195],
    [0, 0.08, 0.2],
    [0.12, 0.09, 0.195],
    [0.22, 0.082, 0.18],
    [0.28, 0.055, 0.13],
    [0.31, 0.022, 0.035],
    [0.33, 0.022, 0.035],
    [0.39, 0.03, 0.085],
  ];
  const rings = sections.map(([x, high, wide]) =>
    Array.from({ length: 20 }, (_, side): Point => {
      const [across, , up] = outward(side / 20);
      const square = (part: number): number => part * (1.5 - 0.5 * part * part);
      const pleat =
        1 +
        0.22 * math.smoothstep(0.1, 0.3, x) * (side % 2 ? 1 : -1) +
        0.22 * hills(9 * x + 9, 2 * across + 3 * up + 9, 2);
      return [x, high * square(up) * pleat - x * x * Math.abs(x), wide * square(across) * (side % 10 ? 1 : 1.07)];
    }),
  );
  return repainted(
    loft(rings, (band) => grey(band === 8 ? 0.3 : 1)),
    ({ position, color }) => vec3.scale(color, 0.85 + 3 * position[1]),
  );
}

/** Twenty feet long, with doors at both ends. */
export function container(): Mesh {
  const folds = times(21, (fold) =>
    [0, 0.08, 0.14, 0.22].map((x, at): [number, number] => [fold * 0.278 - 2.9 + x, at === 1 || at === 2 ? 1.15 : 1.2]),
  );
  const wall = loft(
    [0.15, 0.8, 2.5].map((y) => [...folds.map(([x, z]): Point => [x, y, z]), [2.9, y, 0], [-2.9, y, 0]]),
    grey(1),
  );
  const end = [
    ...block([2.95, 1.3, 1.15], [0.075, 1.28, 0.075], grey(0.8), 0.015),
    ...[0.07, 2.54].flatMap((y) => [
      ...block([2.945, y, 1.145], [0.09, 0.07, 0.09], grey(0.4)),
      ...block([2.96, y, 0.55], [0.06, 0.065, 0.55], grey(0.75)),
    ]),
    ...block([2.93, 1.3, 0.545], [0.04, 1.17, 0.535], grey(1)),
    ...times(4, (rib) => block([2.97, 0.5 + 0.53 * rib, 0.55], [0.012, 0.13, 0.48], grey(0.85))),
    ...[0.22, 0.72].flatMap((z) => [
      ...tube([3.01, 0.05, z], [3.01, 2.56, z], 0.022, grey(0.3)),
      ...block([3.02, 1.05, z + 0.16], [0.01, 0.02, 0.18], grey(0.3)),
    ]),
    ...block([1, 0.08, 1.22], [0.18, 0.05, 0.006], grey(0.05)),
  ];
  const rails = [0.08, 2.53].flatMap((y) => block([0, y, 1.16], [2.9, 0.075, 0.06], grey(0.75), 0.012));
  const roof = times(12, (rib) => block([(rib - 5.5) * 0.48, 2.55, 0], [0.15, 0.03, 1.05], grey(0.9)));
  const core = block([0, 1.3, 0], [2.92, 1.26, 1.13], grey(0.8));
  return soiled([...mirrored([...wall, ...rails, ...mirrored(end, 0)]), ...roof, ...core], grey(0.25), 0, 0.8);
}

export function watchtower(): Mesh {
  const leg = (y: number, side: number): Point => [1.55 - 0.1 * y, y, side * (1.55 - 0.1 * y)];
  const face = [
    ...tube(leg(-0.3, 1), leg(5, 1), 0.13, timber(0)),
    ...tube([1.25, 5, 1.25], [1.25, 7.2, 1.25], 0.075, timber(1)),
    ...[0.4, 2.7].flatMap((y) =>
      [-1, 1].flatMap((side) => tube(leg(y, side), leg(y + 2.2, -side), 0.06, timber(2 + side))),
    ),
    ...[2.65, 4.85].flatMap((y) => tube(leg(y, -1.15), leg(y, 1.15), 0.085, timber(4))),
    ...times(11, (board) =>
      block([1.31, 5.55, (board - 5) * 0.24], [0.015, 0.56 + 0.02 * (board % 3), 0.11], timber(board)),
    ),
    ...[5.2, 6.1].flatMap((y) => block([1.34, y, 0], [0.04, 0.04, 1.38], timber(3))),
    ...[-1, 1].flatMap((side) => tube([1.25, 6.7, 1.25 * side], [1.25, 7.15, 0.8 * side], 0.04, timber(2))),
    ...times(7, (seam) =>
      tube(
        [1.8, 7.13, (seam - 3) * 0.5],
        [Math.abs(seam - 3) * 0.5, 7.93 - Math.abs(seam - 3) * 0.222, (seam - 3) * 0.5],
        0.025,
        grey(0.15),
      ),
    ),
  ];
  const ladder = [
    ...mirrored(tube([2.3, -0.2, 0.28], [1.4, 5.1, 0.28], 0.05, timber(1))),
    ...times(15, (rung) => block([2.22 - 0.055 * rung, 0.27 + 0.325 * rung, 0], [0.02, 0.025, 0.3], timber(rung))),
  ];
  const roof = lathe(
    [
      [2.55, 7.06],
      [2.55, 7.11],
      [0, 7.92],
    ],
    [0.075, 0.085, 0.075],
    4,
  );
  const searchlight = lathed(
    [0.9, 6.42, 1.2],
    [0.5, -0.15, 1],
    [
      [0.08, 0],
      [0.2, 0.12],
      [0.22, 0.4],
      [0.19, 0.4],
    ],
    (band) => grey(band > 2 ? 1.1 : 0.08),
  );
  return [...around(4, face), ...ladder, ...roof, ...searchlight, ...block([0, 5, 0], [1.35, 0.06, 1.35], timber(0))];
}

/** One slab of a blast wall, on its broad foot, with two eyes to lift it by. */
export function wallSlab(): Mesh {
  const stem = prism(
    [
      [-0.17, 0.4],
      [0.17, 0.4],
      [0.11, 2.9],
      [-0.11, 2.9],
    ],
    0.75,
    grey(0.72),
    0.03,
  );
  const foot = prism(
    [
      [-0.58, -0.1],
      [0.58, -0.1],
      [0.58, 0.22],
      [0.15, 0.55],
      [-0.15, 0.55],
      [-0.58, 0.22],
    ],
    0.755,
    grey(0.72),
    0.03,
  );
  const eyes = mirrored(tube([-0.126, 2.55, 0.4], [0.126, 2.55, 0.4], 0.045, grey(0.04), 8));
  return soiled(placed([...stem, ...foot, ...eyes], [0, 0, 0], turned(90)), [0.15, 0.125, 0.08], 0, 0.8);
}

/** About a metre in radius: a ball with flat faces knocked off it. */
export function boulder(): Mesh {
  const cuts = times(26, (cut) => {
    const y = 1 - (cut + 0.5) / 13;
    return {
      normal: vec3.addScaled([0, y, 0], outward(cut * 0.382 + 0.1 * sin(cut * cut)), Math.sqrt(1 - y * y)),
      offset: 0.8 + 0.17 * sin(cut * 5.1),
    };
  });
  const rings = Array.from({ length: 11 }, (_, ring) =>
    Array.from({ length: 20 }, (__, side): Vec3 => {
      const down = (Math.PI * (ring + 0.5)) / 11;
      const direction = vec3.addScaled([0, cos(down), 0], outward(side / 20), sin(down));
      return vec3.scale(
        direction,
        Math.min(1.1, ...cuts.map(({ normal, offset }) => offset / Math.max(vec3.dot(normal, direction), 0.01))),
      );
    }),
  );
  return soiled(loft(rings, grey(1)), grey(0.4), -0.3, 0.5);
}
