import { clipPolyhedron } from '../../engine/geometry/polyhedron.ts';
import { vec3 } from '../../engine/math/index.ts';
import { type BlockPlan, type Cell, otherSide, type Side, type Stock, sideOf } from './cell.ts';
import { chunkCounts, nearestSite, pieceCounts, scatterSites, squaredDistance } from './sites.ts';

/** The side of the first site's cell that is halfway to the second. Both cells get exactly the same plane. */
function bisector(sites: readonly vec3.Vec3[], own: number, other: number, size: vec3.ReadonlyVec3): Side {
  if (own > other) return otherSide(bisector(sites, other, own, size));
  const normal = vec3.normalize(vec3.divide(vec3.subtract(sites[other], sites[own]), size));
  const middle = vec3.multiply(vec3.lerp(sites[own], sites[other], 0.5), size);
  return sideOf(normal, vec3.dot(normal, middle), own * sites.length + other);
}

/** The square of how far a cell reaches from its site. A site more than twice as far cannot cut it. */
function squaredReach(cell: Cell, site: vec3.ReadonlyVec3, size: vec3.ReadonlyVec3): number {
  let most = 0;
  for (const { corners } of cell)
    for (const corner of corners) most = Math.max(most, squaredDistance(vec3.divide(corner, size), site));
  return most;
}

/** How many sites are tried first, before the cell's reach rules out most of the rest. */
const nearCount = 14;

/** The part of a cell that is nearer to one site than to any of its `rivals`. */
function cellOf(whole: Cell, sites: vec3.Vec3[], own: number, rivals: number[], size: vec3.ReadonlyVec3): Cell {
  const distances = rivals.map((rival) => squaredDistance(sites[rival], sites[own]));
  const near = rivals.length > nearCount ? Float64Array.from(distances).sort()[nearCount] : Infinity;
  let cell = whole;
  const clipWithin = (from: number, to: number): void => {
    for (let index = 0; index < rivals.length; index++)
      if (distances[index] > from && distances[index] <= to)
        cell = clipPolyhedron(cell, bisector(sites, own, rivals[index], size));
  };
  clipWithin(0, near);
  if (near < Infinity) clipWithin(near, 4 * squaredReach(cell, sites[own], size));
  return cell;
}

/** Cuts a solid into Voronoi cells, and each of those into smaller ones, so that a whole chunk is convex. */
export function cutIntoCells(stock: Stock): BlockPlan[] {
  const { whole, size } = stock;
  const counts = pieceCounts(stock);
  const chunkSites = scatterSites(stock, chunkCounts(counts));
  const sites = [...chunkSites, ...scatterSites(stock, counts)];
  const chunks = [...chunkSites.keys()];
  const members = chunks.map((): number[] => []);
  for (let site = chunks.length; site < sites.length; site++) members[nearestSite(chunkSites, sites[site])].push(site);
  return chunks.map((chunk) => {
    const cell = cellOf(whole, sites, chunk, chunks, size);
    const pieces = members[chunk].map((site) => cellOf(cell, sites, site, members[chunk], size));
    return { cell, pieces: pieces.length ? pieces : [cell], chunk };
  });
}
