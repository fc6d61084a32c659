import { math } from 'reprise';
import { type Point, times } from '../parts.ts';
import { around, block, lathe, type Mesh, tube } from './mesh.ts';

const render: Point = [0.6, 0.59, 0.55];
const frame: Point = [0.02, 0.021, 0.023];
const cedar = (board: number): Point => math.vec3.scale([0.26, 0.125, 0.05], 0.75 + 0.12 * ((board * 7) % 5));

/** Two storeys, set across each other, that face −X. The scene puts glass in their openings. */
export function villa(): Mesh {
  const ground = [
    ...block([4, -0.1, 0], [4.2, 0.12, 7], render),
    ...block([5, 1.45, 0], [3.35, 1.45, 6.4], render),
    ...block([3.6, 3.08, 0.6], [4.8, 0.18, 7], render, 0.02),
    ...times(14, (board) => block([0.2 * board - 1, 2.89, 0.6], [0.09, 0.015, 6.8], cedar(board))),
    ...times(7, (mullion) => block([1.56, 1.45, 1.8 * mullion - 4.9], [0.04, 1.45, 0.04], frame)),
    ...times(10, (slat) => block([1.55, 1.45, -5.05 - 0.145 * slat], [0.1, 1.45, 0.05], cedar(slat))),
    ...[-6, 0.5, 7.2].flatMap((z) => block([-0.8, 1.45, z], [0.06, 1.45, 0.06], frame)),
    ...[-2.6, 3].flatMap((z) => [
      ...block([0.6, 0.22, z], [0.45, 0.2, 1.2], [0.3, 0.28, 0.25], 0.06),
      ...block([1, 0.5, z], [0.12, 0.28, 1.2], [0.34, 0.32, 0.28], 0.06),
    ]),
  ];
  const upper = [
    ...block([4.5, 4.5, -2.5], [3.55, 1.3, 4.1], render),
    ...block([3.9, 5.9, -2.5], [4.4, 0.16, 4.4], render, 0.02),
    ...[-6.75, 1.75].flatMap((z) => block([3.9, 4.5, z], [4.4, 1.26, 0.15], render)),
    ...times(5, (mullion) => block([0.86, 4.5, 1.95 * mullion - 6.4], [0.04, 1.25, 0.04], frame)),
    ...times(18, (slat) => block([-0.3, 4.5, -6.5 + 0.16 * slat], [0.08, 1.25, 0.035], cedar(slat))),
    ...times(8, (post) => block([-1.05, 3.75, 1.6 * post - 3.75], [0.02, 0.5, 0.02], frame)),
    ...[3.75, 4.25].flatMap((y) => block([-1.05, y, 1.85], [0.02, 0.022, 5.6], frame)),
  ];
  return [...ground, ...upper];
}

export function parasol(): Mesh {
  const canopy = lathe(
    [
      [0, 2.6],
      [1.45, 2.1],
      [1.46, 2],
      [1.47, 2.12],
      [0.7, 2.36],
      [0, 2.66],
    ],
    [0.6, 0.6, 0.6],
    8,
  );
  const pole = lathe(
    [
      [0.25, 0],
      [0.25, 0.06],
      [0.025, 0.08],
      [0.025, 2.75],
    ],
    cedar(0),
    8,
  );
  return [...canopy, ...pole, ...around(8, tube([0, 1.8, 0], [0.65, 2.33, 0.27], 0.012, cedar(1)))];
}
