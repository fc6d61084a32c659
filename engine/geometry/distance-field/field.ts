import { clamp, lerp, type vec3 } from '../../math/index.ts';

/** Samples on a cubic lattice, with X running fastest and Z slowest. */
export interface Lattice {
  /** Where the first sample is, in the mesh's frame. */
  readonly origin: vec3.Vec3;
  readonly voxelSize: number;
  readonly counts: vec3.Vec3;
}

export interface DistanceField extends Lattice {
  /** To the nearest triangle; negative behind an odd number of surfaces. */
  readonly distances: Float32Array;
  /** Three bytes of linear colour to a sample, which multiply the material's. Left out if all are white. */
  readonly colors?: Uint8Array;
}

/**
 * A ray has struck where the field's magnitude is under this many voxels. A sheet has no inside, and between samples
 * its distance may fall no lower than half a voxel.
 */
export const skinVoxels = 0.55;

export const resolutionRange = { min: 4, max: 256, default: 64 } as const;

/** The signed distance at a point of the mesh's frame. Beyond the lattice it grows with the distance from it. */
export function sampleSdf({ origin, voxelSize, counts, distances }: DistanceField, point: vec3.ReadonlyVec3): number {
  let [first, stride, beyond] = [0, 1, 0];
  const shares = counts.map((count, axis) => {
    const place = (point[axis] - origin[axis]) / voxelSize;
    const inside = clamp(place, 0, count - 1);
    const cell = Math.min(Math.floor(inside), count - 2);
    beyond += (place - inside) * (place - inside);
    first += cell * stride;
    stride *= count;
    return inside - cell;
  });
  const row = (at: number): number => lerp(distances[at], distances[at + 1], shares[0]);
  const slice = (at: number): number => lerp(row(at), row(at + counts[0]), shares[1]);
  const within = lerp(slice(first), slice(first + counts[0] * counts[1]), shares[2]);
  return beyond === 0 ? within : Math.sqrt(within * within + beyond * voxelSize * voxelSize);
}
