import { math } from 'reprise';
import { bothSides, type Point, times, turned } from '../parts.ts';
import { tiling, timber, triangle, white } from './houses.ts';
import { around, block, lathe, lathed, type Mesh, mirrored, type Outline, placed, prism, tube } from './mesh.ts';

const { vec3 } = math;

/** Half the sides of the nave, which runs along X, and of the tower at its −X end. */
export const church = { nave: [11, 5.5, 6] as Point, tower: [3.2, 12, 3.2] as Point, towerAt: -13 };

export function churchStone(): Mesh {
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

export function churchRoof(): Mesh {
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
