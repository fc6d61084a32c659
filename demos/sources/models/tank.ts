// Both face +X. The hull stands on Y = 0, and the turret turns about its own origin.
import { math } from 'reprise';
import { type Point, times, turned } from '../parts.ts';
import { block, lathed, loft, type Mesh, mirrored, type Outline, placed, prism, soiled, tube } from './mesh.ts';

const { vec3 } = math;

const armour: Point = [0.088, 0.092, 0.046];
const shaded = (share: number): Point => vec3.scale(armour, share);
const iron: Point = [0.016, 0.016, 0.016];
const canvas: Point = [0.14, 0.11, 0.065];
const chalk: Point = [0.5, 0.49, 0.44];
const mud: Point = [0.05, 0.038, 0.024];
const [ahead, up, aside]: Point[] = [
  [1, 0, 0],
  [0, 1, 0],
  [0, 0, 1],
];

function wheel(x: number, y: number, radius: number): Mesh {
  const profile: Outline = [
    [radius, 0],
    [radius, 0.42],
    [radius - 0.05, 0.44],
    [radius - 0.09, 0.35],
    [0.1, 0.37],
    [0.07, 0.47],
  ];
  return lathed([x, y, 1.14], aside, profile, (band) => (band < 2 ? iron : shaded(band === 3 ? 0.7 : 1.1)), 14);
}

/** Links along the lower run and round both end wheels; the skirts hide the rest. */
function track(): Mesh {
  const path: Outline = [
    [-2.8, 1.1],
    [-3.1, 0.98],
    [-3.17, 0.74],
    [-3, 0.5],
    [-2.2, 0.04],
    [2.2, 0.04],
    [3, 0.5],
    [3.17, 0.74],
    [3.1, 0.98],
  ];
  return path.slice(1).flatMap(([x, y], leg) => {
    const [from, to]: Point[] = [
      [...path[leg], 1.36],
      [x, y, 1.36],
    ];
    const links = Math.round(vec3.distance(from, to) / 0.2);
    const tilt = turned(0, 0, (math.atan2(to[1] - from[1], to[0] - from[0]) * 180) / Math.PI);
    const pitch = vec3.distance(from, to) / links;
    return times(links, (link) =>
      block(vec3.lerp(from, to, (link + 0.5) / links), [0.42 * pitch, 0.04, 0.29], iron, 0, tilt),
    );
  });
}

export function tankHull(): Mesh {
  const side = [
    ...track(),
    ...times(7, (index) => wheel(0.71 * index - 2.13, 0.41, 0.335)),
    ...[-2.8, 2.8].flatMap((x) => wheel(x, 0.76, 0.31)),
    ...times(4, (plate) =>
      block(
        [plate * 0.9 - 2.5, 0.98, 1.68],
        [0.44, 0.22, 0.015],
        shaded(0.85 + 0.08 * (plate % 3)),
        0,
        turned(0, -2 - 2 * (plate % 2)),
      ),
    ),
    ...[1.03, 1.81].flatMap((x) => block([x, 0.96, 1.7], [0.38, 0.26, 0.06], armour, 0.025)),
    ...placed(
      prism(
        [
          [2.2, 0.7],
          [2.6, 0.7],
          [3.2, 1.02],
          [3.2, 1.12],
          [2.2, 1.22],
        ],
        0.06,
        armour,
        0.025,
      ),
      [0, 0, 1.7],
    ),
    ...times(11, (hinge) => block([hinge * 0.5 - 2.7, 1.2, 1.7], [0.05, 0.04, 0.045], shaded(0.55))),
    ...block([3.3, 1, 1.37], [0.015, 0.13, 0.3], iron, 0, turned(0, 0, 18)),
    ...lathed(
      [2.85, 1.26, 0.95],
      ahead,
      [
        [0.06, 0],
        [0.09, 0.06],
        [0.09, 0.15],
        [0.07, 0.15],
      ],
      (band) => (band > 2 ? chalk : iron),
      9,
    ),
    ...block([3.27, 0.9, 0.62], [0.09, 0.06, 0.03], iron),
    ...lathed(
      [-2.35, 1.46, 0.55],
      up,
      [
        [0.47, 0],
        [0.47, 0.05],
        [0.41, 0.05],
      ],
      (band) => (band > 1 ? iron : shaded(1.2)),
      14,
    ),
    ...times(5, (slat) => block([-3.22, 1.02 + 0.08 * slat, 0.6], [0.03, 0.018, 0.45], iron)),
    ...block([-2.3, 1.55, 1.4], [0.55, 0.1, 0.18], shaded(0.9), 0.02),
    ...tube([-1.4, 1.34, 1.69], [1.5, 1.3, 1.69], 0.022, iron),
    ...times(3, (spare) =>
      block([2.15 + 0.2 * spare, 1.36 - 0.04 * spare, 0.75], [0.08, 0.03, 0.28], iron, 0, turned(0, 0, -11)),
    ),
  ];
  const body = [
    ...prism(
      [
        [-3.15, 0.75],
        [-2.8, 0.42],
        [2.5, 0.42],
        [3.3, 1],
        [3.2, 1.13],
        [-3.15, 1.3],
      ],
      1.07,
      shaded(0.7),
      0.03,
    ),
    ...prism(
      [
        [-3.2, 1.15],
        [3.1, 1.06],
        [3.32, 1.1],
        [1.7, 1.43],
        [-3.2, 1.48],
      ],
      1.66,
      armour,
      0.03,
    ),
    ...lathed(
      [1.75, 1.38, -0.55],
      up,
      [
        [0.3, 0],
        [0.3, 0.08],
        [0.24, 0.11],
      ],
      shaded(1.15),
    ),
  ];
  return soiled([...mirrored(side), ...body], mud, 0.2, 1.25);
}

export function tankTurret(): Mesh {
  const half: Outline = [
    [1.95, 0.3],
    [1.05, 1.28],
    [-0.9, 1.28],
    [-2.05, 1],
  ];
  const plan = [...half, ...half.map(([x, z]) => [x, -z]).reverse()];
  const ring = (y: number, back: number, narrow: number): Point[] =>
    plan.map(([x, z]) => [x > 1 ? x - back : x, x < -1 ? Math.max(y, 0.2 + 0.2 * y) : y, z * narrow]);
  const shell = loft(
    [ring(0.04, 0.5, 0.9), ring(0.3, 0, 1), ring(0.34, 0, 1), ring(0.78, 0.65, 0.88), ring(0.81, 0.7, 0.85)],
    (band) => shaded(band === 1 || band === 3 ? 1.5 : 1),
  );
  const side = [
    ...times(4, (mortar) =>
      tube([-0.55 - 0.15 * mortar, 0.42, 1.27], [-0.42 - 0.15 * mortar, 0.68, 1.38], 0.045, shaded(0.55), 6),
    ),
    ...[0.4, 0.74].flatMap((y) => [
      ...tube([-1.3, y, 1.2], [-2.55, y, 1], 0.022, iron),
      ...tube([-2.55, y, 1], [-2.55, y, 0], 0.022, iron),
    ]),
    ...times(3, (post) =>
      tube([-1.75 - 0.4 * post, 0.4, 1.13 - 0.065 * post], [-1.75 - 0.4 * post, 0.74, 1.13 - 0.065 * post], 0.02, iron),
    ),
    ...lathed(
      [-2.3, 0.62, 0.06],
      aside,
      [
        [0.12, 0],
        [0.22, 0.08],
        [0.19, 0.28],
        [0.23, 0.45],
        [0.19, 0.62],
        [0.22, 0.78],
        [0.1, 0.88],
      ],
      canvas,
      9,
    ),
    ...lathed(
      [-1.8, 0.8, 0.75],
      [-0.08, 1, 0],
      [
        [0.04, 0],
        [0.03, 0.16],
        [0.022, 0.2],
        [0.018, 0.85],
      ],
      iron,
      4,
    ),
    ...lathed(
      [-0.25, 0.8, 0.52],
      up,
      [
        [0.37, 0],
        [0.37, 0.06],
        [0.31, 0.07],
        [0.31, 0.13],
        [0.33, 0.14],
        [0.24, 0.2],
      ],
      (band) => (band === 2 ? iron : shaded(1.1)),
    ),
    ...[-1, 1].flatMap((stroke) =>
      block([0.25 + 0.09 * stroke, 0.54, 1.213], [0.03, 0.14, 0.004], chalk, 0, turned(0, -19, 38 * stroke)),
    ),
  ];
  const barrel: Outline = [
    [0.15, 1.8],
    [0.15, 2.2],
    [0.105, 2.25],
    [0.1, 3.1],
    [0.15, 3.2],
    [0.15, 3.7],
    [0.095, 3.8],
    [0.09, 4.5],
    [0.1, 4.5],
    [0.1, 4.58],
    [0.088, 4.58],
    [0.085, 5.3],
    [0.1, 5.32],
    [0.1, 5.55],
    [0.06, 5.55],
    [0.06, 5.3],
  ];
  return [
    ...shell,
    ...mirrored(side),
    ...block([1.55, 0.5, 0], [0.42, 0.22, 0.27], shaded(0.8), 0.04),
    ...lathed([0, 0.5, 0], ahead, barrel, (band) => (band > 10 || band === 8 ? iron : armour)),
    ...block([0.8, 0.88, 0.62], [0.22, 0.12, 0.2], armour, 0.02),
    ...block([1.02, 0.9, 0.62], [0.006, 0.06, 0.15], iron),
    ...lathed(
      [-0.95, 0.8, 0.2],
      up,
      [
        [0.1, 0],
        [0.1, 0.2],
        [0.16, 0.22],
        [0.16, 0.42],
        [0.12, 0.46],
      ],
      armour,
      10,
    ),
    ...block([-1.35, 0.9, -0.4], [0.3, 0.1, 0.35], shaded(0.75), 0.02),
    ...tube([0.15, 0.8, -0.6], [0.15, 1.2, -0.6], 0.03, iron),
    ...block([0.1, 1.23, -0.6], [0.26, 0.05, 0.04], iron),
    ...block([0.15, 1.18, -0.74], [0.07, 0.08, 0.1], shaded(0.7)),
    ...tube([0.3, 1.24, -0.6], [1.05, 1.3, -0.6], 0.022, iron),
  ];
}
