// How much further than the straight line gas must go to reach each node of a lattice. The eikonal equation is solved
// by upwind differences (Sethian 1996) in the order of a breadth-first search, once among the solids and once with none,
// so the error of the lattice's axes drops out of the difference.
import type { vec3 } from '../../engine/math/index.ts';
import type { Lattice } from './lattice.ts';

/** The detour of a node that cannot be reached, in cells. */
export const sealed = 1e4;
/** A detour of fewer cells than this is the lattice's own error. */
const tolerance = 0.15;

/** The distance of a node whose nearer neighbours along the three axes have these. */
function arrival(x: number, y: number, z: number): number {
  const least = Math.min(x, y, z);
  const most = Math.max(x, y, z) - least;
  const middle = x + y + z - 3 * least - most;
  if (middle >= 1) return least + 1;
  const ofTwo = (middle + Math.sqrt(2 - middle * middle)) / 2;
  if (ofTwo <= most) return least + ofTwo;
  const sum = middle + most;
  return least + (sum + Math.sqrt(sum * sum - 3 * (middle * middle + most * most - 1))) / 3;
}

/** The distances in one octant of empty space. */
function openDistances(columns: number, rows: number, layers: number): Float32Array {
  const sheet = columns * layers;
  const distances = new Float32Array(sheet * rows);
  for (let y = 0, node = 0; y < rows; y++)
    for (let z = 0; z < layers; z++)
      for (let x = 0; x < columns; x++, node++) {
        if (node === 0) continue;
        distances[node] = arrival(
          x ? distances[node - 1] : sealed,
          y ? distances[node - sheet] : sealed,
          z ? distances[node - columns] : sealed,
        );
      }
  return distances;
}

function distancesAmong({ closed, ground, strides }: Lattice, source: number): Float32Array {
  const [, sheet, columns] = strides;
  const distances = new Float32Array(closed.length).fill(sealed);
  const isListed = new Uint8Array(closed.length);
  for (let column = 0; column < sheet; column++)
    for (let row = 0, node = column; row < ground[column] && node < closed.length; row++, node += sheet)
      isListed[node] = 1;
  const queue = new Int32Array(closed.length);
  let length = 0;
  queue[length++] = source;
  isListed[source] = 1;
  const steps = Int32Array.of(-1, 1, -sheet, sheet, -columns, columns);
  const nearest = new Float64Array(3);
  for (let at = 0; at < length; at++) {
    const node = queue[at];
    const bits = closed[node];
    nearest[0] = nearest[1] = nearest[2] = sealed;
    for (let side = 0; side < 6; side++) {
      if (bits & (1 << side)) continue;
      const next = node + steps[side];
      if (isListed[next] === 0) {
        isListed[next] = 1;
        queue[length++] = next;
      } else if (distances[next] < nearest[side >> 1]) nearest[side >> 1] = distances[next];
    }
    distances[node] = at === 0 ? 0 : arrival(nearest[0], nearest[1], nearest[2]);
  }
  return distances;
}

export interface Flood {
  /** In cells, for each node. */
  readonly detours: Float32Array;
  /** The number of nodes that are reached, that of those in the top row, and the least and the greatest of them. */
  readonly reached: number;
  readonly reachedAtTop: number;
  readonly low: vec3.Vec3;
  readonly high: vec3.Vec3;
}

/** `source` counts from the lattice's first node. */
export function flood(lattice: Lattice, source: vec3.ReadonlyVec3): Flood {
  const { counts, strides } = lattice;
  const [sourceX, sourceY, sourceZ] = source;
  const detours = distancesAmong(lattice, sourceX + sourceY * strides[1] + sourceZ * strides[2]);
  const [columns, rows, layers] = counts.map((count, axis) => Math.max(source[axis] + 1, count - source[axis]));
  const open = openDistances(columns, rows, layers);
  const low: vec3.Vec3 = [...source];
  const high: vec3.Vec3 = [...source];
  let [reached, reachedAtTop] = [0, 0];
  for (let y = 0, node = 0; y < counts[1]; y++) {
    reachedAtTop = 0;
    for (let z = 0; z < counts[2]; z++) {
      const line = (Math.abs(y - sourceY) * layers + Math.abs(z - sourceZ)) * columns;
      const before = reachedAtTop;
      for (let x = 0; x < counts[0]; x++, node++) {
        if (detours[node] >= sealed) continue;
        detours[node] = Math.max(detours[node] - open[line + Math.abs(x - sourceX)] - tolerance, 0);
        reachedAtTop++;
        if (x < low[0]) low[0] = x;
        if (x > high[0]) high[0] = x;
      }
      if (reachedAtTop === before) continue;
      low[1] = Math.min(low[1], y);
      high[1] = Math.max(high[1], y);
      low[2] = Math.min(low[2], z);
      high[2] = Math.max(high[2], z);
    }
    reached += reachedAtTop;
  }
  return { detours, reached, reachedAtTop, low, high };
}
