// A lattice over a box of the world, and where solids cut its edges. Whole lines of it are cast at each solid, so a wall
// is found however thin it is.
import { Incline, terrainTriangle } from '../../components/shape/terrain.ts';
import { Ray } from '../../engine/geometry/ray.ts';
import { quat, vec3 } from '../../engine/math/index.ts';
import type { Barrier } from '../barriers/standing.ts';
import { isConcave } from '../solids/convexes.ts';
import type { Solid } from '../solids/solid.ts';
import { TerrainForm } from '../solids/terrain-form.ts';

/** Nodes are this share of a cell off the multiples of the spacing, where the faces of solids tend to be. */
const phase = 0.37;

/** The numbers of a cut: the node that it is seen from, the node beyond, the share of the edge before it, and its normal. */
export const cutSize = 6;

/** Where a point of the world is in the lattice of a spacing, which is one for the whole world. Nodes are at whole numbers. */
export const cellAt = (point: vec3.ReadonlyVec3, spacing: number): vec3.Vec3 =>
  vec3.subtract(vec3.scale(point, 1 / spacing), [phase, phase, phase]);

export const pointAt = (cell: vec3.ReadonlyVec3, spacing: number): vec3.Vec3 =>
  vec3.scale(vec3.add(cell, [phase, phase, phase]), spacing);

/** The height of planes and terrains under each column, in cells. Craters are left out, so that a new one changes no space. */
export function groundHeights(
  grounds: readonly Solid[],
  spacing: number,
  first: vec3.ReadonlyVec3,
  columns: number,
  layers: number,
): Float64Array {
  const heights = new Float64Array(columns * layers).fill(first[1] - 1);
  for (const { pose, form } of grounds) {
    const back = quat.conjugate(pose.rotation);
    const own = (vector: vec3.ReadonlyVec3): vec3.Vec3 => vec3.divide(quat.rotate(back, vector), pose.scale);
    const start = own(vec3.subtract(pointAt(first, spacing), pose.position));
    const [across, up, along] = [own([spacing, 0, 0]), own([0, spacing, 0]), own([0, 0, spacing])];
    if (!(up[1] > 0.1 * vec3.length(up))) continue;
    const terrain = form instanceof TerrainForm ? { ...form.terrain, dug: undefined } : undefined;
    const surface = new Incline();
    for (let z = 0, column = 0; z < layers; z++) {
      for (let x = 0; x < columns; x++, column++) {
        surface.x = start[0] + across[0] * x + along[0] * z;
        surface.z = start[2] + across[2] * x + along[2] * z;
        if (terrain && !terrainTriangle(terrain, surface)) continue;
        const height = first[1] + (surface.height - start[1] - across[1] * x - along[1] * z) / up[1];
        if (height > heights[column]) heights[column] = height;
      }
    }
  }
  return heights;
}

export class Lattice {
  /** Its first node, in the world. */
  readonly corner: vec3.Vec3;
  readonly strides: vec3.Vec3;
  /** For each node, a bit for each of −X, +X, −Y, +Y, −Z and +Z in which it has no way on. */
  readonly closed: Uint8Array;
  readonly cuts: number[] = [];

  constructor(
    readonly spacing: number,
    first: vec3.ReadonlyVec3,
    readonly counts: vec3.ReadonlyVec3,
    /** For each column, the height of the ground in cells from the first row. */
    readonly ground: Float64Array,
  ) {
    const [columns, rows, layers] = counts;
    const sheet = columns * layers;
    this.corner = pointAt(first, spacing);
    this.strides = [1, sheet, columns];
    const closed = new Uint8Array(sheet * rows);
    for (let node = 0; node < sheet; node++) {
      const x = node % columns;
      closed[node] = +(x === 0) | (+(x === columns - 1) << 1) | (+(node < columns) << 4);
      if (node >= sheet - columns) closed[node] |= 32;
    }
    for (let row = 1; row < rows; row++) closed.copyWithin(row * sheet, 0, sheet);
    for (let node = 0; node < sheet; node++) {
      closed[node] |= 4;
      closed[closed.length - 1 - node] |= 8;
    }
    this.closed = closed;
  }

  addBarrier({ solid }: Barrier): void {
    const { corner, spacing, counts, strides } = this;
    const { presentBounds: bounds } = solid;
    const low = corner.map((least, axis) => Math.max((bounds[axis] - least) / spacing, 0));
    const high = corner.map((least, axis) => Math.min((bounds[axis + 3] - least) / spacing, counts[axis] - 1));
    const [ray, local] = [new Ray(), new Ray()];
    const inSolid = (vector: vec3.ReadonlyVec3): vec3.Vec3 => {
      solid.localize(ray.aim(corner, vector, 1), local);
      return [local.dx, local.dy, local.dz];
    };
    const steps = [inSolid([spacing, 0, 0]), inSolid([0, spacing, 0]), inSolid([0, 0, spacing])];
    const start: vec3.Vec3 = [local.x, local.y, local.z];
    for (let axis = 0; axis < 3; axis++) {
      const [second, third] = [(axis + 1) % 3, (axis + 2) % 3];
      const [first, last] = [Math.floor(low[axis]), Math.ceil(high[axis])];
      for (let u = Math.ceil(low[second]); u <= high[second]; u++) {
        for (let v = Math.ceil(low[third]); v <= high[third]; v++) {
          const line = vec3.addScaled(vec3.addScaled(start, steps[second], u), steps[third], v);
          const node = u * strides[second] + v * strides[third];
          this.#cutLine(solid, local, line, steps, axis, node, first, last);
          this.#cutLine(solid, local, line, steps, axis, node, last, first);
        }
      }
    }
  }

  /** Casts from one node of a line to another. `line` and `steps` are in the solid's frame, and `base` is its node 0. */
  #cutLine(
    solid: Solid,
    ray: Ray,
    line: vec3.ReadonlyVec3,
    steps: readonly vec3.Vec3[],
    axis: number,
    base: number,
    from: number,
    to: number,
  ): void {
    const sign = to > from ? 1 : -1;
    const step = steps[axis];
    const stride = this.strides[axis];
    for (let at = from; (to - at) * sign > 0; at += sign) {
      ray.x = line[0] + step[0] * at;
      ray.y = line[1] + step[1] * at;
      ray.z = line[2] + step[2] * at;
      ray.dx = step[0] * sign;
      ray.dy = step[1] * sign;
      ray.dz = step[2] * sign;
      ray.reach = (to - at) * sign;
      if (!solid.form.cast(ray)) return;
      const whole = Math.min(Math.floor(ray.reach), (to - at) * sign - 1);
      at += whole * sign;
      const node = base + at * stride;
      const normal: vec3.Vec3 = [ray.nx, ray.ny, ray.nz];
      const x = vec3.dot(normal, steps[0]);
      const y = vec3.dot(normal, steps[1]);
      const z = vec3.dot(normal, steps[2]);
      const length = Math.sqrt(x * x + y * y + z * z);
      this.closed[node] |= 1 << (2 * axis + (sign + 1) / 2);
      this.cuts.push(node, node + sign * stride, ray.reach - whole, x / length, y / length, z / length);
      if (!isConcave(solid)) return;
    }
  }
}
