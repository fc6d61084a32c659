import { clipPolyhedron } from '../../engine/geometry/polyhedron.ts';
import { vec3 } from '../../engine/math/index.ts';
import { type BlockPlan, type Cell, otherSide, type Side, type Stock, sideOf } from './cell.ts';
import { chunkCounts, nearestSite, pieceCounts, scatterSites } from './sites.ts';

/** Each course is laid this share of a brick along from the last, as the `masonry` surface draws it. */
const stagger = 0.41;

/** A cut is left out if it would leave less than this share of a brick. */
const leastOffcut = 0.2;

/** Cuts a solid into bricks in level courses, row by row. A chunk of them is not convex, so each is a block. */
export function cutIntoCourses(stock: Stock): BlockPlan[] {
  const { whole, corner, sides, size } = stock;
  const counts = pieceCounts(stock);
  const chunkSites = scatterSites(stock, chunkCounts(counts));
  const [along, through] = sides[0] >= sides[2] ? [0, 2] : [2, 0];
  let joints = 0;

  /** The ends of the bricks along an axis. The first and the last are the solid's own. */
  const endsAlong = (axis: number, step: number, shift: number): number[] => {
    const ends = [corner[axis]];
    for (let index = 1; (index - shift + leastOffcut) * step < sides[axis]; index++)
      if (index - shift > leastOffcut) ends.push(corner[axis] + (index - shift) * step);
    return [...ends, corner[axis] + sides[axis]];
  };
  const cutsAt = (axis: number, ends: readonly number[]): (Side | undefined)[] => {
    const normal = [0, 1, 2].map((other) => (other === axis ? 1 : 0)) as vec3.Vec3;
    return ends.map((end, index) => (index && index < ends.length - 1 ? sideOf(normal, end, ++joints) : undefined));
  };
  const between = (cell: Cell, low: Side | undefined, high: Side | undefined): Cell => {
    const below = high ? clipPolyhedron(cell, high) : cell;
    return low ? clipPolyhedron(below, otherSide(low)) : below;
  };

  const [levels, leaves] = [endsAlong(1, size[1], 0), endsAlong(through, sides[through] / counts[through], 0)];
  const [beds, collars] = [cutsAt(1, levels), cutsAt(through, leaves)];
  const blocks: BlockPlan[] = [];
  for (let course = 0; course + 1 < levels.length; course++) {
    const ends = endsAlong(along, size[along], (course * stagger) % 1);
    for (let leaf = 0; leaf + 1 < leaves.length; leaf++) {
      const row = between(between(whole, beds[course], beds[course + 1]), collars[leaf], collars[leaf + 1]);
      const heads = cutsAt(along, ends);
      const middle: vec3.Vec3 = [0, (levels[course] + levels[course + 1]) / 2, 0];
      middle[through] = (leaves[leaf] + leaves[leaf + 1]) / 2;
      for (let brick = 0; brick + 1 < ends.length; brick++) {
        const cell = between(row, heads[brick], heads[brick + 1]);
        middle[along] = (ends[brick] + ends[brick + 1]) / 2;
        blocks.push({ cell, pieces: [cell], chunk: nearestSite(chunkSites, vec3.divide(middle, size)) });
      }
    }
  }
  return blocks;
}
