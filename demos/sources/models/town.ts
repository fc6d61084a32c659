// The town's cars, dam and street furniture, and the list of all its models.
import { math } from 'reprise';
import { bothSides, type Point, times, turned } from '../parts.ts';
import { churchRoof, churchStone } from './church.ts';
import { eavesRoof, gableRoof, styles, tile, timber, walls, white } from './houses.ts';
import { block, lathe, lathed, type Mesh, mirrored, type Outline, placed, prism, soiled, tube } from './mesh.ts';

const { vec3 } = math;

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
  'roof-gable': gableRoof,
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
