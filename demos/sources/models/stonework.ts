import { math } from 'reprise';
import { type Point, times, turned } from '../parts.ts';
import { around, block, lathe, type Mesh, mirrored, type Outline, placed, prism, soiled, tube } from './mesh.ts';

const { vec3, sin, cos } = math;

export const damStone: Point = [0.22, 0.19, 0.145];
const dressed: Point = [0.33, 0.3, 0.24];
const gloom: Point = [0.012, 0.013, 0.015];
const copper: Point = [0.06, 0.13, 0.11];
const iron: Point = [0.025, 0.03, 0.03];

/** The wall over a round arch that springs from Y = 0, up to `top`. */
function arch(radius: number, top: number, halfDepth: number, color: Point): Mesh {
  const edge = times(7, (step): [number, number][] => [
    [radius * cos((Math.PI * step) / 6), radius * sin((Math.PI * step) / 6)],
  ]);
  return times(6, (step) =>
    prism([edge[step], [edge[step][0], top], [edge[step + 1][0], top], edge[step + 1]], halfDepth, color),
  );
}

function roundHeaded(halfWidth: number, height: number): Outline {
  return [
    [-halfWidth, 0],
    [halfWidth, 0],
    ...times(7, (step): [number, number][] => [
      [halfWidth * cos((Math.PI * step) / 6), height + halfWidth * sin((Math.PI * step) / 6)],
    ]),
  ];
}

/** An outline in Z and Y, drawn out between two places along X. */
function across(outline: Outline, from: number, to: number, color: Point, bevel = 0): Mesh {
  return placed(prism(outline, (to - from) / 2, color, bevel), [(from + to) / 2, 0, 0], turned(-90));
}

/**
 * The +X wing of a gravity dam, with a tower 3 m from the middle; the scene mirrors it.
 * Its crest is 4.8 m up, and it faces +Z.
 */
export function damWings(): Mesh {
  const face: Outline = [
    [3.5, -1],
    [2.5, 0.3],
    [1.8, 1.3],
    [1.25, 2.3],
    [0.9, 3.2],
    [0.75, 3.8],
  ];
  const steps = face
    .slice(1)
    .flatMap((upper, step) => across([[-0.8, face[step][1]], face[step], upper, [-0.8, upper[1]]], 3.05, 16, damStone));
  const pier = face.slice(1).flatMap(([z, y], step) =>
    across(
      [
        [0, face[step][1]],
        [face[step][0] + 0.45, face[step][1]],
        [z + 0.45, y],
        [0, y],
      ],
      3,
      3.6,
      dressed,
    ),
  );
  const arcade = times(10, (bay) => [
    ...placed(arch(0.38, 0.62, 0.14, damStone), [5.55 + 1.05 * bay, 4.1, 0.8]),
    ...block([6.075 + 1.05 * bay, 4, 0.8], [0.145, 0.72, 0.14], damStone),
  ]);
  const parapet = mirrored([
    ...block([10.5, 4.8, 0.8], [5.5, 0.09, 0.24], dressed, 0.03),
    ...times(6, (post) => [
      ...block([5.9 + 2 * post, 5.25, 0.8], [0.16, 0.42, 0.16], dressed),
      ...block([5.9 + 2 * post, 5.7, 0.8], [0.2, 0.04, 0.2], dressed),
    ]),
    ...[5.15, 5.5].flatMap((y) => tube([5, y, 0.8], [16, y, 0.8], 0.035, iron)),
  ]);
  const lamps = [7.9, 11.9].flatMap((x) =>
    placed(
      lathe(
        [
          [0.06, 0],
          [0.03, 0.4],
          [0.03, 1.5],
          [0.08, 1.52],
          [0.13, 1.8],
          [0.17, 1.8],
          [0, 1.96],
        ],
        (band) => (band === 3 ? dressed : iron),
        6,
      ),
      [x, 5.7, 0.8],
    ),
  );
  const towerFace = [
    ...[-0.36, 0.36].flatMap((x) => [
      ...placed(prism(roundHeaded(0.17, 0.62), 0.02, gloom), [x, 6.45, 1]),
      ...block([x, 6.41, 1], [0.24, 0.04, 0.07], dressed),
    ]),
    ...times(7, (quoin) =>
      block([0.85, 5.05 + 0.4 * quoin, 0.85], quoin % 2 ? [0.18, 0.19, 0.18] : [0.19, 0.13, 0.19], dressed),
    ),
    ...times(5, (corbel) => block([(corbel - 2) * 0.42, 7.6, 1.05], [0.07, 0.1, 0.09], dressed)),
  ];
  const tower = [
    ...block([0, 3.4, 0], [1, 4.4, 1], damStone),
    ...[4.8, 7.78].flatMap((y) => block([0, y, 0], [1.16, 0.09, 1.16], dressed, 0.03)),
    ...around(4, towerFace),
    ...placed(prism(roundHeaded(0.2, 0.5), 0.02, gloom), [0.15, 3.6, 1]),
    ...lathe(
      [
        [1.85, 7.86],
        [1.85, 7.92],
        [1.05, 8.4],
        [0.06, 9.5],
        [0.04, 10],
      ],
      copper,
      4,
    ),
  ];
  const wing = [
    ...steps,
    ...pier,
    ...block([9.5, 4.3, -0.07], [6.4, 0.52, 0.73], vec3.scale(damStone, 0.7)),
    ...arcade,
    ...parapet,
    ...lamps,
    ...placed(tower, [4.02, 0, 0.1]),
  ];
  return soiled(wing, [0.075, 0.08, 0.05], -0.5, 2.6);
}

/** A sixteenth of an amphitheatre, 17 m along +Z from its middle: a wall, tiers of seats, an arcade and a banner. */
export function arenaBay(): Mesh {
  const sandstone: Point = [0.5, 0.36, 0.21];
  const pale: Point = [0.6, 0.5, 0.35];
  const half = (radius: number): number => radius * 0.199;
  const tiers = times(6, (tier) =>
    block(
      [0, 1 + 0.25 * tier, 18.6 + 0.8 * tier],
      [half(19 + 0.8 * tier), 1.2 + 0.25 * tier, 0.4],
      vec3.scale(tier % 2 ? pale : sandstone, 0.95),
      0.05,
    ),
  );
  const arcade = times(3, (bay) => [
    ...placed(arch(1.1, 1.6, 0.4, sandstone), [(bay - 1) * 3.1, 6.8, 23.4]),
    ...block([(bay - 0.5) * 3.1, 4.2, 23.4], [0.45, 4.2, 0.42], sandstone),
    ...placed(
      lathe(
        [
          [0.36, 4.7],
          [0.36, 4.95],
          [0.25, 5],
          [0.21, 7.9],
          [0.36, 8.15],
          [0.36, 8.4],
        ],
        pale,
        10,
      ),
      [(bay - 0.5) * 3.1, 0, 22.85],
    ),
  ]);
  const wall = [
    ...block([0, 1.2, 17.6], [half(18), 1.3, 0.6], sandstone),
    ...block([0, 2.55, 17.25], [half(17.5), 0.12, 0.4], pale, 0.04),
    ...block([0, 0.15, 17], [half(17), 0.25, 0.15], pale, 0.04),
    ...placed(
      [...prism(roundHeaded(1, 1.1), 0.12, pale), ...prism(roundHeaded(0.75, 1.1), 0.14, gloom)],
      [0, 0, 16.95],
    ),
    ...times(5, (bar) =>
      tube(
        [(bar - 2) * 0.27, 0, 16.78],
        [(bar - 2) * 0.27, 1.8 - 0.05 * (bar - 2) * (bar - 2), 16.78],
        0.035,
        vec3.scale(pale, 0.2),
      ),
    ),
    ...block([half(17), 1.45, 17], [0.4, 1.5, 0.45], pale, 0.06, turned(11.25)),
    ...placed(
      lathe(
        [
          [0.2, 2.9],
          [0.12, 3.15],
          [0.45, 3.45],
          [0.38, 3.45],
        ],
        iron,
        10,
      ),
      [half(17), 0, 17],
    ),
  ];
  return [
    ...soiled(wall, [0.25, 0.16, 0.08], -0.5, 1.5),
    ...tiers,
    ...arcade,
    ...block([0, 8.6, 23.3], [half(24), 0.22, 0.8], pale, 0.06),
  ];
}

/** A swallow-tailed cloth that hangs from its origin, grey so that the entity can dye it. */
export function banner(): Mesh {
  const strips = times(8, (strip) => {
    const [left, right] = [strip, strip + 1].map((edge): [number, number] => [
      (edge - 4) * 0.13,
      -1.5 - 0.1 * Math.abs(edge - 4),
    ]);
    return prism(
      [[left[0], 0], left, right, [right[0], 0]],
      0.01,
      vec3.scale([0.55, 0.55, 0.55], strip % 7 === 1 || strip === 6 ? 0.4 : 1),
    );
  });
  return strips.map((corner) => ({
    ...corner,
    position: vec3.add(corner.position, [0, 0, 0.04 * corner.position[1] * sin(14 * corner.position[0])]),
  }));
}
