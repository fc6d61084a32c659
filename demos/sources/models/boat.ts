import { math } from 'reprise';
import { type Point, times } from '../parts.ts';
import { around, block, lathe, loft, type Mesh, mirrored, soiled, tube } from './mesh.ts';

const { vec3, lerp } = math;

const varnish: Point = [0.24, 0.125, 0.05];
const inside: Point = [0.2, 0.15, 0.095];
const strakes: Point[] = [
  [0.14, 0.03, 0.02],
  [0.14, 0.03, 0.02],
  [0.55, 0.53, 0.46],
  [0.52, 0.5, 0.43],
  [0.03, 0.11, 0.15],
];
const [stern, bow] = [-1.6, 1.8];

/** A point of the skin: `along` runs from stern to bow, and `up` from the keel to the gunwale. */
function skin(along: number, up: number, inset = 0): Point {
  const forward = Math.max(along - 0.4, 0) / 0.6;
  const beam =
    0.68 * (1 - forward * forward * Math.sqrt(forward)) * (1 - 1.4 * Math.min(along - 0.4, 0) * (along - 0.4));
  const sheer = 0.24 + 0.45 * (along - 0.35) * (along - 0.35);
  const keel = -0.23 + 0.12 * forward * forward;
  const round = 1 - (1 - up) * (1 - up);
  return [
    lerp(stern, bow - 0.3 * (1 - up), along),
    lerp(keel + inset, sheer, up * up * (1.4 - 0.4 * up)),
    Math.max(beam * round - inset, 0.004),
  ];
}

/** A clinker-built rowing boat that faces +X, with its oars shipped. */
export function rowingBoat(): Mesh {
  const stations = times(13, (station) => station / 12);
  // Each plank laps over the one below it.
  const planks = strakes.flatMap((color, strake) =>
    loft(
      stations.map((along) => [
        skin(along, strake / 5, -0.012),
        skin(along, (strake + 1) / 5, 0.004),
        skin(along, (strake + 1) / 5, 0.03),
        skin(along, strake / 5, 0.022),
      ]),
      (_, side) => (side === 2 ? inside : side === 3 ? vec3.scale(color, 0.3) : color),
    ),
  );
  const square = ([x, y, z]: Point): Point[] => [
    [x, y - 0.02, z + 0.02],
    [x, y + 0.02, z + 0.02],
    [x, y + 0.02, z - 0.05],
    [x, y - 0.02, z - 0.05],
  ];
  const gunwale = loft(
    stations.map((along) => square(skin(along, 1))),
    varnish,
  );
  const ribs = times(7, (rib) =>
    times(4, (part) =>
      tube(
        skin(0.1 + 0.11 * rib, 0.2 + part / 5, 0.035),
        skin(0.1 + 0.11 * rib, 0.4 + part / 5, 0.035),
        0.018,
        varnish,
      ),
    ),
  );
  const transom = loft(
    [0, 0.012].map((along): Point[] => [...times(6, (level) => [skin(along, level / 5)]), [stern + along, 0.29, 0]]),
    varnish,
  );
  const oar = [
    ...tube([-1.1, 0.17, 0.33], [0.75, 0.2, 0.2], 0.022, strakes[2], 6),
    ...block([0.95, 0.205, 0.19], [0.24, 0.01, 0.06], strakes[2]),
  ];
  const thwarts = [0.07, 0.42, 0.72].flatMap((along) =>
    block([skin(along, 0.8)[0], 0.12, 0], [0.14, 0.018, skin(along, 0.78, 0.03)[2]], varnish, 0.008),
  );
  return [
    ...mirrored([...planks, ...gunwale, ...ribs, ...transom, ...oar]),
    ...thwarts,
    ...tube(skin(1, 0), vec3.add(skin(1, 1), [0.02, 0.06, 0]), 0.035, varnish),
  ];
}

/** A float with a fender, and a lattice that carries a bell, a radar reflector and a cage for the lamp. */
export function buoy(): Mesh {
  const skin: Point = [0.5, 0.5, 0.5];
  const dark: Point = [0.04, 0.1, 0.12];
  const float = lathe(
    [
      [0.3, -2.4],
      [0.3, -2],
      [0.14, -1.9],
      [0.14, -0.7],
      [0.9, -0.4],
      [0.9, 0.16],
      [0.97, 0.19],
      [0.97, 0.29],
      [0.9, 0.32],
      [0.86, 0.42],
      [0.2, 0.52],
    ],
    (band) => (band > 4 && band < 8 ? dark : skin),
    20,
  );
  const leg = (y: number, side: number): Point => [0.56 - 0.15 * y, y, side * (0.56 - 0.15 * y)];
  const face = [
    ...tube(leg(0.4, 1), leg(2.4, 1), 0.045, skin),
    ...[-1, 1].flatMap((side) => tube(leg(0.45, side), leg(1.4, -side), 0.025, skin)),
    ...[1.4, 2.38].flatMap((y) => tube(leg(y, -1), leg(y, 1), 0.035, skin)),
    ...block([0.15, 2.05, 0], [0.15, 0.3, 0.012], skin),
    ...tube([0.2, 2.4, 0.2], [0.3, 2.8, 0.3], 0.02, skin),
    ...tube([0.3, 2.8, 0.3], [0.3, 2.8, -0.3], 0.02, skin),
  ];
  const bell = lathe(
    [
      [0.2, 0.95],
      [0.13, 1.05],
      [0.1, 1.3],
      [0.02, 1.4],
    ],
    dark,
  );
  const lampFoot = lathe(
    [
      [0.3, 2.38],
      [0.3, 2.42],
      [0.1, 2.43],
      [0.1, 2.5],
    ],
    dark,
  );
  return soiled([...float, ...around(4, face), ...bell, ...lampFoot], dark, -0.3, 0.4);
}
