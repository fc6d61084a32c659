import { math } from 'reprise';
import { type Point, times } from '../parts.ts';
import { block, loft, type Mesh, mirrored, tube } from './mesh.ts';

const { lerp } = math;

const grey: Point = [0.3, 0.33, 0.35];
const deck: Point = [0.1, 0.115, 0.12];
const dark: Point = [0.015, 0.02, 0.025];
const antifouling: Point = [0.16, 0.03, 0.025];
const [stern, bow] = [-9, 10];

/** Half a section, from the keel over the chine and the waterline to the edge of the deck. `along` is 1 at the bow. */
function section(along: number): Point[] {
  const forward = Math.max(along - 0.45, 0) / 0.55;
  const beam = 2.4 * (1 - forward * forward * Math.sqrt(forward)) + 0.02;
  const keel = -1.1 + 0.8 * forward * forward * forward;
  const x = (rake: number): number => lerp(stern, bow - 2.2 * rake, along);
  return [
    [x(1), keel, 0.02],
    [x(0.8), lerp(keel, 0.2, 0.55), beam * lerp(0.85, 0.55, forward)],
    [x(0.7), 0.2, beam * lerp(0.92, 0.65, forward)],
    [x(0), 1.45 + 1.1 * along * along, beam],
  ];
}

const stations = Array.from({ length: 15 }, (_, station) => section(station / 14));

/** A patrol boat's hull, 19 m long, which faces +X and floats at y = 0. */
export function patrolHull(): Mesh {
  const rings = stations.map((half) => [...half, ...half.map(([x, y, z]): Point => [x, y, -z]).reverse()]);
  return loft(rings, (_, side) => (side === 3 ? deck : side === 2 || side === 4 ? grey : antifouling));
}

/** All that stands on its deck. */
export function patrolTopsides(): Mesh {
  const posts = stations.map(([, , , edge]): [Point, Point] => [edge, [edge[0], edge[1] + 0.9, edge[2]]]);
  const rail = posts.flatMap(([foot, top], index) => [
    ...tube(foot, top, 0.025, grey),
    ...(index ? tube(posts[index - 1][1], top, 0.025, grey) : []),
  ]);
  const windows = times(4, (pane) => block([0.9 - 0.85 * pane, 4.25, 1.29], [0.33, 0.26, 0.03], dark));
  const raft = tube([-4.6, 3.65, 1], [-3.5, 3.65, 1], 0.28, [0.55, 0.55, 0.52], 10);
  return [
    ...mirrored([...rail, ...windows, ...raft, ...block([1.5, 4.25, 0.6], [0.03, 0.26, 0.52], dark)]),
    ...block([-1.2, 2.45, 0], [3.9, 0.95, 1.6], grey, 0.18),
    ...block([-0.4, 4.05, 0], [1.9, 0.75, 1.3], grey, 0.12),
    ...block([-7, 1.85, 0], [1.3, 0.3, 0.7], [0.55, 0.12, 0.02], 0.25),
    ...block([5.4, 2.65, 0], [0.6, 0.55, 0.55], grey, 0.25),
    ...tube([5.6, 2.9, 0], [7.8, 3.3, 0], 0.06, dark, 8),
    ...tube([-1.4, 4.8, 0], [-1.9, 8.2, 0], 0.09, grey, 6),
    ...tube([-1.75, 7.1, -1.2], [-1.75, 7.1, 1.2], 0.04, grey),
    ...block([-0.9, 5.9, 0], [0.12, 0.08, 0.9], [0.55, 0.55, 0.52]),
    ...tube([-0.9, 4.8, 0], [-0.9, 5.85, 0], 0.14, grey, 6),
  ];
}
