// The space that gas can reach from a point. It follows from the solids alone, so it is a cache and not state.
import { vec3 } from '../../engine/math/index.ts';
import { type Flood, sealed } from './detours.ts';
import { cutSize, type Lattice } from './lattice.ts';

/** Lengths in a space are in cells. Beyond its box, the nearest node stands for all. */
export interface Space {
  readonly spacing: number;
  /** Its first node, in the world. */
  readonly corner: vec3.Vec3;
  /** Nodes run along X, then along Z, and then along Y. */
  readonly counts: vec3.ReadonlyVec3;
  /** The rows that it has with those above its box, where there is nothing to meet. */
  readonly allRows: number;
  /**
   * Four numbers for each node: its detour; the least detour across a wall from it; and its signed distance to the face of
   * that wall, when it has smoke and when it has none. The last two are blended between nodes, and pass 0 at the face.
   */
  readonly nodes: Float32Array;
  /** Five numbers for each of a spread of the nodes that are reached: its place, its detour, and the volume that it stands for. */
  readonly samples: Float32Array;
}

/** A node with no cut edge is at least this far from a plane, and a corner of a cell that a plane cuts is at most this far. */
const [clear, beyond] = [-Math.sqrt(1 / 3), Math.sqrt(3)];
/** Blending would round off a corner that juts into the smoke, so a node in one empties its cells. */
const inCorner = 8;
/** One that takes less of an edge than this has no room inside it. */
const thinnestCorner = 0.2;
/** Smoke stops this far short of a face, since that of a mesh has no thickness to hide rounding in. */
const skin = 0.02;
/** The far side of a wall has a detour that is longer by this much. */
const wallDetour = 1;
/** One node in this many is a sample. They lie on a skewed lattice, which has no lines along the axes. */
const sampling = 11;

const isCorner = (cuts: readonly number[], a: number, b: number): boolean =>
  Math.abs(cuts[a + 3] * cuts[b + 3] + cuts[a + 4] * cuts[b + 4] + cuts[a + 5] * cuts[b + 5]) < 0.5;

function nodesOf({ cuts, ground, strides }: Lattice, detours: Float32Array, shares: Float32Array): Float32Array {
  const count = detours.length;
  const sheet = strides[1];
  const nodes = new Float32Array(4 * count);
  for (let node = 0; node < count; node++) {
    nodes[4 * node] = nodes[4 * node + 1] = detours[node];
    nodes[4 * node + 2] = clear;
    nodes[4 * node + 3] = detours[node] < sealed ? clear : beyond;
  }
  const axisOf = (from: number, to: number): number =>
    Math.abs(to - from) === 1 ? 0 : Math.abs(to - from) === sheet ? 1 : 2;
  const edgeOf = (from: number, to: number): number => 6 * from + 2 * axisOf(from, to) + Number(to > from);
  const [firstCuts, openCuts] = [new Map<number, number>(), new Map<number, number>()];
  for (let at = 0; at < cuts.length; at += cutSize) {
    const near = cuts[at];
    const far = cuts[at + 1];
    if (detours[near] >= sealed) continue;
    const slant = Math.abs(cuts[at + 3 + axisOf(near, far)]);
    const before = skin - cuts[at + 2] * slant;
    shares[near] *= 0.5 + cuts[at + 2];
    nodes[4 * near + 2] = Math.max(nodes[4 * near + 2], before);
    if (!firstCuts.has(near)) nodes[4 * near + 3] = nodes[4 * near + 2];
    if (detours[far] < detours[near] + wallDetour) {
      const known = openCuts.get(edgeOf(near, far));
      if (known === undefined || cuts[at + 2] < cuts[known + 2]) openCuts.set(edgeOf(near, far), at);
      continue;
    }
    const first = firstCuts.get(far);
    let outer = before + slant;
    if (first === undefined) firstCuts.set(far, at);
    else outer = Math.max(isCorner(cuts, at, first) ? inCorner : outer, nodes[4 * far + 3]);
    nodes[4 * far + 1] = Math.min(nodes[4 * far + 1], detours[near]);
    nodes[4 * far + 3] = outer;
  }
  // The corner of a room may jut through an edge that has smoke at both ends.
  for (const cut of openCuts.values()) {
    const other = openCuts.get(edgeOf(cuts[cut + 1], cuts[cut]));
    const width = other !== undefined && isCorner(cuts, cut, other) ? 1 - cuts[cut + 2] - cuts[other + 2] : 0;
    if (width < thinnestCorner) continue;
    for (const at of [4 * cuts[cut] + 2, 4 * cuts[cut] + 3]) nodes[at] = Math.max(nodes[at], width);
  }
  // A node behind a wall takes the smoke from in front of it, which the nodes round it must keep from showing.
  for (const [far, cut] of firstCuts) {
    const depth = Math.min(nodes[4 * far + 3], beyond);
    for (let side = 0; side < 6; side++) {
      const sign = side & 1 ? 1 : -1;
      const next = far + sign * strides[side >> 1];
      if (!(detours[next] > nodes[4 * far + 1] + wallDetour)) continue;
      const other = firstCuts.get(next);
      if (other === undefined) nodes[4 * next + 3] = beyond;
      else if (depth > sign * cuts[cut + 3 + (side >> 1)] && isCorner(cuts, cut, other)) nodes[4 * next + 3] = inCorner;
    }
  }
  // Nothing is seen under the ground, so what lies on it goes on down.
  for (let column = 0; column < sheet; column++) {
    const lowest = Math.ceil(ground[column]) * sheet + column;
    if (lowest < 0 || lowest >= count) continue;
    shares[lowest] *= 0.5 + Math.ceil(ground[column]) - ground[column];
    for (let node = 4 * column; node < 4 * lowest; node += 4 * sheet)
      for (let part = 0; part < 4; part++) nodes[node + part] = nodes[4 * lowest + part];
  }
  return nodes;
}

export function spaceOf(lattice: Lattice, { detours }: Flood, allRows: number): Space {
  const { spacing, corner, counts } = lattice;
  const [columns, rows, layers] = counts;
  const shares = new Float32Array(detours.length).fill(sampling);
  const nodes = nodesOf(lattice, detours, shares);
  const samples = new Float32Array(5 * allRows * layers * Math.ceil(columns / sampling));
  let at = 0;
  for (let y = 0; y < allRows; y++)
    for (let z = 0; z < layers; z++)
      for (let x = (3 * y + 5 * z) % sampling; x < columns; x += sampling) {
        const node = (Math.min(y, rows - 1) * layers + z) * columns + x;
        if (detours[node] >= sealed) continue;
        samples[at++] = x;
        samples[at++] = y;
        samples[at++] = z;
        samples[at++] = detours[node];
        samples[at++] = shares[node];
      }
  return { spacing, corner, counts, allRows, nodes, samples: samples.slice(0, at) };
}

/** How gas lies in a space. It is where `distance − lift × height + steering × detour` is least, both from its middle. */
export interface Spread {
  readonly middle: vec3.ReadonlyVec3;
  readonly lift: number;
  /** More lift for what is under the middle, which flattens it there. */
  readonly sag: number;
  readonly steering: number;
}

const bins = 512;

/** The level of that sum, in metres, under which a space has a volume; and the box round all that is under it by `margin`. */
export function fill(
  { samples, spacing, corner, counts }: Space,
  { middle, lift, sag, steering }: Spread,
  volume: number,
  margin: number,
): { level: number; bounds: number[] } {
  const [middleX, middleY, middleZ] = vec3.scale(vec3.subtract(middle, corner), 1 / spacing);
  const levels = new Float32Array(samples.length / 5);
  const volumes = new Float64Array(bins + 1);
  let highest = 0;
  for (let at = 0, index = 0; at < samples.length; at += 5, index++) {
    const x = samples[at] - middleX;
    const y = samples[at + 1] - middleY;
    const z = samples[at + 2] - middleZ;
    const level = Math.min(
      Math.sqrt(x * x + y * y + z * z) - (y < 0 ? lift + sag : lift) * y + steering * samples[at + 3],
      bins - 1,
    );
    const bin = Math.floor(level);
    levels[index] = level;
    volumes[bin] += samples[at + 4] * (bin + 1 - level);
    volumes[bin + 1] += samples[at + 4] * (level - bin);
    if (bin > highest) highest = bin;
  }
  const wanted = volume / (spacing * spacing * spacing);
  let [level, left] = [0, wanted];
  while (level <= highest + 1 && left > volumes[level]) left -= volumes[level++];
  // What a closed room cannot hold presses on its walls.
  level += level <= highest + 1 ? left / (volumes[level] || 1) - 0.5 : (8 * left) / wanted - 0.5;
  const bounds = [middleX, middleY, middleZ, middleX, middleY, middleZ];
  const outer = level + margin / spacing;
  for (let index = 0; index < levels.length; index++) {
    if (levels[index] > outer) continue;
    for (let axis = 0; axis < 3; axis++) {
      bounds[axis] = Math.min(bounds[axis], samples[5 * index + axis]);
      bounds[axis + 3] = Math.max(bounds[axis + 3], samples[5 * index + axis]);
    }
  }
  return {
    level: Math.max(level, 0) * spacing,
    bounds: bounds.map(
      (cells, at) =>
        corner[at % 3] +
        spacing * (at < 3 ? Math.max(cells - 3, 0) : at === 4 ? cells + 3 : Math.min(cells + 3, counts[at - 3] - 1)),
    ),
  };
}
