import type { Model } from '../../components/shape/model.ts';
import { type Bounds, halfExtentsOf } from '../../engine/geometry/bounds.ts';
import { BoxTree } from '../../engine/geometry/box-tree.ts';
import { endless, type Form, Ray, slack } from '../../engine/geometry/ray.ts';
import type { Visitor } from '../../engine/geometry/ray-probe.ts';
import { vec3 } from '../../engine/math/index.ts';

/** Triangles that lie near each other. */
export interface MeshChunk {
  readonly bounds: Bounds;
  readonly triangles: readonly number[];
}

const largestChunk = 512;

/** Halves a list of triangles across its longest side until each part is small. `boxes` has six numbers for each. */
function splitIntoChunks(boxes: Float64Array, triangles: readonly number[]): MeshChunk[] {
  const bounds = [Infinity, Infinity, Infinity, -Infinity, -Infinity, -Infinity];
  for (const triangle of triangles) {
    for (let axis = 0; axis < 3; axis++) {
      bounds[axis] = Math.min(bounds[axis], boxes[triangle * 6 + axis]);
      bounds[axis + 3] = Math.max(bounds[axis + 3], boxes[triangle * 6 + axis + 3]);
    }
  }
  if (triangles.length <= largestChunk) return triangles.length ? [{ bounds, triangles }] : [];
  const half = halfExtentsOf(bounds);
  const axis = half.indexOf(Math.max(...half));
  const place = (triangle: number): number => boxes[triangle * 6 + axis] + boxes[triangle * 6 + axis + 3];
  const sorted = triangles.toSorted((a, b) => place(a) - place(b));
  const middle = sorted.length >> 1;
  return [...splitIntoChunks(boxes, sorted.slice(0, middle)), ...splitIntoChunks(boxes, sorted.slice(middle))];
}

function hasPairedEdges(corners: Float64Array): boolean {
  const numbers = new Map<string, number>();
  const vertices = Array.from({ length: corners.length / 3 }, (_, vertex) => {
    const key = corners.subarray(vertex * 3, vertex * 3 + 3).join();
    return numbers.get(key) ?? numbers.set(key, numbers.size).size - 1;
  });
  const balance = new Map<number, number>();
  for (const [index, from] of vertices.entries()) {
    const to = vertices[index % 3 === 2 ? index - 2 : index + 1];
    const edge = Math.min(from, to) * numbers.size + Math.max(from, to);
    balance.set(edge, (balance.get(edge) ?? 0) + Math.sign(to - from));
  }
  return [...balance.values()].every((count) => count === 0);
}

/** A model's triangles. They are struck from either side, since a mesh need not be closed, and so it has no inside. */
export class MeshForm implements Form, Visitor {
  readonly min: vec3.Vec3 = [Infinity, Infinity, Infinity];
  readonly max: vec3.Vec3 = [-Infinity, -Infinity, -Infinity];
  /** Nine numbers to a triangle. */
  readonly corners: Float64Array;
  readonly #tree: BoxTree;
  #ray = new Ray();
  #struck = -1;
  #isClosed: boolean | undefined;
  #chunks: readonly MeshChunk[] | undefined;

  constructor({ parts, geometries }: Pick<Model, 'parts' | 'geometries'>) {
    const count = parts.reduce((sum, part) => sum + geometries[part.geometry].indices.length, 0);
    const corners = new Float64Array(count * 3);
    let filled = 0;
    for (const part of parts) {
      const geometry = geometries[part.geometry];
      const m = part.matrix;
      const isMirrored = vec3.dot(vec3.cross([m[0], m[1], m[2]], [m[4], m[5], m[6]]), [m[8], m[9], m[10]]) < 0;
      const { positions } = geometry;
      for (const vertex of isMirrored ? geometry.indices.toReversed() : geometry.indices) {
        const [x, y, z] = [positions[vertex * 3], positions[vertex * 3 + 1], positions[vertex * 3 + 2]];
        for (let axis = 0; axis < 3; axis++)
          corners[filled++] = m[axis] * x + m[4 + axis] * y + m[8 + axis] * z + m[12 + axis];
      }
    }
    const boxes = new Float64Array(count * 2);
    for (let triangle = 0; triangle < count / 3; triangle++) {
      for (let axis = 0; axis < 3; axis++) {
        const at = triangle * 9 + axis;
        const low = Math.min(corners[at], corners[at + 3], corners[at + 6]);
        const high = Math.max(corners[at], corners[at + 3], corners[at + 6]);
        boxes[triangle * 6 + axis] = low;
        boxes[triangle * 6 + 3 + axis] = high;
        this.min[axis] = Math.min(this.min[axis], low);
        this.max[axis] = Math.max(this.max[axis], high);
      }
    }
    this.corners = corners;
    this.#tree = new BoxTree(boxes);
  }

  get chunks(): readonly MeshChunk[] {
    this.#chunks ??= splitIntoChunks(this.#tree.boxes, [...new Array(this.corners.length / 9).keys()]);
    return this.#chunks;
  }

  /** Whether each edge is run once each way, so that the faces wrap a volume and agree on which side is out. */
  get isClosed(): boolean {
    this.#isClosed ??= hasPairedEdges(this.corners);
    return this.#isClosed;
  }

  /** Whether a point of a closed mesh's frame is behind its faces. */
  isBehind(point: vec3.ReadonlyVec3): boolean {
    const ray = new Ray().aim(point, [0.01, 1, 0.02], endless);
    return this.cast(ray) ? ray.leaves : this.#facesInward();
  }

  /** A ray from outside strikes the back of a face first if so. */
  #facesInward(): boolean {
    const [first, second, third] = this.cornersOf(0);
    const middle = vec3.lerp(first, vec3.lerp(second, third, 0.5), 0.5);
    const above: vec3.Vec3 = vec3.add(this.max, [1, 2, 3]);
    const ray = new Ray().aim(above, vec3.subtract(middle, above), endless);
    return !this.cast(ray) || ray.leaves;
  }

  cast(ray: Ray): boolean {
    this.#ray = ray;
    this.#struck = -1;
    this.#tree.cast(ray, this);
    return this.#struck >= 0;
  }

  cornersOf(triangle: number): vec3.Vec3[] {
    const { corners } = this;
    return [0, 3, 6].map(
      (corner) => [...corners.subarray(triangle * 9 + corner, triangle * 9 + corner + 3)] as vec3.Vec3,
    );
  }

  /** The triangles whose bounds meet a box, in rising order. */
  trianglesWithin(box: Bounds): number[] {
    return this.#tree.collect(box);
  }

  contains(): boolean {
    return false;
  }

  /** Möller and Trumbore's test, with the edges widened so that no ray passes between two triangles. */
  visit(triangle: number, enter: number): void {
    const { corners } = this;
    const ray = this.#ray;
    const { dx, dy, dz } = ray;
    const at = triangle * 9;
    const ax = corners[at + 3] - corners[at];
    const ay = corners[at + 4] - corners[at + 1];
    const az = corners[at + 5] - corners[at + 2];
    const bx = corners[at + 6] - corners[at];
    const by = corners[at + 7] - corners[at + 1];
    const bz = corners[at + 8] - corners[at + 2];
    const ox = ray.x - corners[at];
    const oy = ray.y - corners[at + 1];
    const oz = ray.z - corners[at + 2];
    const nx = ay * bz - az * by;
    const ny = az * bx - ax * bz;
    const nz = ax * by - ay * bx;
    const facing = -(dx * nx + dy * ny + dz * nz);
    const qx = oy * dz - oz * dy;
    const qy = oz * dx - ox * dz;
    const qz = ox * dy - oy * dx;
    const u = (bx * qx + by * qy + bz * qz) / facing;
    const v = -(ax * qx + ay * qy + az * qz) / facing;
    if (!(u >= -slack && v >= -slack && u + v <= 1 + slack)) return;
    const t = (ox * nx + oy * ny + oz * nz) / facing;
    if (t < -slack) return;
    // A tie goes to the first triangle, in whatever order the tree offers them.
    const reach = Math.max(t, enter);
    if (this.#struck >= 0 && triangle > this.#struck && reach === ray.reach) return;
    const side = Math.sign(facing);
    if (!ray.strike(reach, nx * side, ny * side, nz * side)) return;
    this.#struck = triangle;
    ray.leaves = side < 0;
  }
}

/** Models never change, so all worlds share one form of each. */
const forms = new WeakMap<Model, MeshForm>();

export function meshFormOf(model: Model): MeshForm {
  const form = forms.get(model) ?? new MeshForm(model);
  forms.set(model, form);
  return form;
}
