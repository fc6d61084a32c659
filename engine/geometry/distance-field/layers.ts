import type { vec3 } from '../../math/index.ts';
import type { Triangles } from './triangles.ts';

/** Voxels. Crossings closer than this are one surface: a shared edge, or a face drawn from both sides. */
const sameSurface = 1e-3;
/** Moves the lattice off any plane that a modeller would choose, so that every sample is on one side of it. */
const nudge = [1.13e-4, 0.71e-4, 1.57e-4];
/** Widens triangles, as a share of their size, so that no line passes between two of them. */
const overlap = 1e-9;

/** For each sample, how many surfaces lie between it and the next one along `axis`: 0, 1, or 2 for more. */
function crossingsAlong(axis: number, triangles: Triangles, counts: vec3.Vec3, strides: vec3.Vec3): Uint8Array {
  const samples = strides[2] * counts[2];
  const crossings = new Uint8Array(samples);
  const firstCrossing = new Float32Array(samples);
  const [across, down] = [(axis + 1) % 3, (axis + 2) % 3];
  const { corners } = triangles;
  for (let triangle = 0; triangle < triangles.count; triangle++) {
    const at = triangle * 9;
    const edge = (corner: number, part: number): number => corners[at + corner * 3 + part] - corners[at + part];
    const [ax, ay, bx, by] = [edge(1, across), edge(1, down), edge(2, across), edge(2, down)];
    const area = ax * by - ay * bx;
    if (area === 0) continue;
    const [right, bottom] = [triangles.greatest(triangle, across), triangles.greatest(triangle, down)];
    const left = Math.floor(triangles.least(triangle, across));
    for (let row = Math.floor(triangles.least(triangle, down)); row <= bottom; row++) {
      for (let column = left; column <= right; column++) {
        const x = column + nudge[across] - corners[at + across];
        const y = row + nudge[down] - corners[at + down];
        const u = (x * by - y * bx) / area;
        const v = (ax * y - ay * x) / area;
        if (u < -overlap || v < -overlap || u + v > 1 + overlap) continue;
        const depth = corners[at + axis] + u * edge(1, axis) + v * edge(2, axis) - nudge[axis];
        const sample = column * strides[across] + row * strides[down] + Math.floor(depth) * strides[axis];
        if (crossings[sample] === 0) {
          crossings[sample] = 1;
          firstCrossing[sample] = depth;
        } else if (Math.abs(depth - firstCrossing[sample]) > sameSurface) crossings[sample] = 2;
      }
    }
  }
  return crossings;
}

/**
 * For each sample, the fewest surfaces that separate it from the open air in which the first sample lies: Dial's
 * shortest paths over the lattice's edges. Lengths are in voxels, and no triangle touches the outermost samples.
 */
export function countLayers(triangles: Triangles, counts: vec3.Vec3): Uint16Array {
  const strides: vec3.Vec3 = [1, counts[0], counts[0] * counts[1]];
  const crossings = [0, 1, 2].map((axis) => crossingsAlong(axis, triangles, counts, strides));
  const layers = new Uint16Array(crossings[0].length).fill(0xffff);
  const waiting: number[][] = [];
  // A step off one end of a row lands on the other side of the lattice, which is open air as well.
  const reach = (sample: number, layer: number): void => {
    if (sample < 0 || sample >= layers.length || layer >= layers[sample]) return;
    layers[sample] = layer;
    waiting[layer] ??= [];
    waiting[layer].push(sample);
  };
  reach(0, 0);
  for (let layer = 0; layer < waiting.length; layer++) {
    for (const sample of waiting[layer] ?? []) {
      if (layers[sample] < layer) continue;
      for (let axis = 0; axis < 3; axis++) {
        const before = sample - strides[axis];
        reach(sample + strides[axis], layer + crossings[axis][sample]);
        if (before >= 0) reach(before, layer + crossings[axis][before]);
      }
    }
  }
  return layers;
}
