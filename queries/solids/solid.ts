import type { Shape } from '../../components/shape/shape.ts';
import { composePoses, type Pose, type transform } from '../../components/transform.ts';
import type { Peek } from '../../engine/context.ts';
import type { Form, Ray } from '../../engine/geometry/ray.ts';

/** A row of the transform table: position, rotation, scale. */
const identityRow = Float64Array.of(0, 0, 0, 0, 0, 0, 1, 1, 1, 1);
const rowLength = identityRow.length;
const scaleOffset = 7;

/** What a look at a solid's transforms found. */
export const change = { none: 0, moved: 1, refitted: 2 } as const;

function poseAt(rows: Float64Array, at: number): Pose {
  return {
    position: [rows[at], rows[at + 1], rows[at + 2]],
    rotation: [rows[at + 3], rows[at + 4], rows[at + 5], rows[at + 6]],
    scale: [rows[at + 7], rows[at + 8], rows[at + 9]],
  };
}

/** False for a plane, a terrain, and a mesh with no triangles. */
export function hasVolume({ shape, form }: Solid): boolean {
  return shape.kind !== 'plane' && shape.kind !== 'terrain' && form.min[0] <= form.max[0];
}

/** A pose as a matrix. Each row is an axis of its frame over that axis's scale; the last is its position. */
class Frame {
  readonly rows = new Float64Array(12);

  /** Takes up a pose, and widens the box at `boxes[at]` to hold the form there. */
  place({ position, rotation, scale }: Pose, { min, max }: Form, boxes: Float64Array, at: number): void {
    const { rows } = this;
    const [x, y, z, w] = rotation;
    rows[0] = 1 - 2 * (y * y + z * z);
    rows[1] = 2 * (x * y + z * w);
    rows[2] = 2 * (x * z - y * w);
    rows[3] = 2 * (x * y - z * w);
    rows[4] = 1 - 2 * (x * x + z * z);
    rows[5] = 2 * (y * z + x * w);
    rows[6] = 2 * (x * z + y * w);
    rows[7] = 2 * (y * z - x * w);
    rows[8] = 1 - 2 * (x * x + y * y);
    for (let axis = 0; axis < 3; axis++) {
      let low = position[axis];
      let high = low;
      rows[9 + axis] = low;
      for (let own = 0; own < 3; own++) {
        const stretch = rows[own * 3 + axis] * scale[own];
        low += Math.min(stretch * min[own], stretch * max[own]);
        high += Math.max(stretch * min[own], stretch * max[own]);
        rows[own * 3 + axis] /= scale[own];
      }
      // A rotation that has been through f32 is not quite a unit one, which stretches a form by up to this much.
      const margin = Math.min((high - low) * 1e-5, 1);
      boxes[at + axis] = Math.min(boxes[at + axis], low - margin);
      boxes[at + 3 + axis] = Math.max(boxes[at + 3 + axis], high + margin);
    }
  }

  /** One coordinate, in this frame, of a point in the world. */
  coordinate(axis: number, x: number, y: number, z: number): number {
    const { rows } = this;
    return this.along(axis, x - rows[9], y - rows[10], z - rows[11]);
  }

  /** One coordinate, in this frame, of a direction in the world. */
  along(axis: number, x: number, y: number, z: number): number {
    const { rows } = this;
    return rows[axis * 3] * x + rows[axis * 3 + 1] * y + rows[axis * 3 + 2] * z;
  }
}

/** One entity's shape where it stands, and where it stood at the tick before. `Solids` keeps it up to date. */
export class Solid {
  /** The entity, its parent, and so on outward. */
  lineage: readonly number[] = [];
  /** The body that it is part of; 0 if it is fixed. */
  body = 0;
  /** Whether `place` is due. */
  stale = true;
  /** Where the body is in the lineage; past its end if there is none. */
  #bodyDepth = 0;
  #rows = new Float64Array(0);
  #rowsBefore = new Float64Array(0);
  #pose: Pose | undefined;
  #fit: Pose | undefined;
  #moving = false;
  #shrink = 1;
  readonly #frame = new Frame();
  readonly #frameBefore = new Frame();

  constructor(
    readonly id: number,
    readonly shape: Shape,
    readonly formKey: string,
    readonly form: Form,
  ) {}

  get pose(): Pose {
    this.#pose ??= this.#compose(this.#rows);
    return this.#pose;
  }

  /** Its pose in its body's frame, with the body's scale; or in the world if it is fixed. A new object after a change. */
  get fit(): Pose {
    this.#fit ??= composePoses(
      { ...poseAt(identityRow, 0), scale: this.#compose(this.#rows, this.#bodyDepth).scale },
      this.#compose(this.#rows, 0, this.#bodyDepth),
    );
    return this.#fit;
  }

  adopt(lineage: readonly number[], body: number): void {
    this.lineage = lineage;
    this.body = body;
    this.#bodyDepth = body ? lineage.indexOf(body) : lineage.length;
    this.#rows = new Float64Array(lineage.length * rowLength);
    this.#rowsBefore = new Float64Array(lineage.length * rowLength);
    this.refit();
  }

  refit(): void {
    this.#fit = undefined;
  }

  /** Reads the transforms of its lineage, and gives one of `change`. */
  follow(transforms: Peek<typeof transform>): number {
    const rows = this.#rows;
    const rowsBefore = this.#rowsBefore;
    let found: number = change.none;
    for (let depth = 0; depth < this.lineage.length; depth++) {
      const row = transforms.rowOf(this.lineage[depth]);
      const now = row < 0 ? identityRow : transforms.numbers;
      const before = row < 0 ? identityRow : (transforms.previous ?? now);
      const from = Math.max(row, 0) * rowLength;
      for (let cell = 0, at = depth * rowLength; cell < rowLength; cell++, at++) {
        if (rows[at] === now[from + cell] && rowsBefore[at] === before[from + cell]) continue;
        const refits = rows[at] !== now[from + cell] && (depth < this.#bodyDepth || cell >= scaleOffset);
        found = Math.max(found, refits ? change.refitted : change.moved);
        rows[at] = now[from + cell];
        rowsBefore[at] = before[from + cell];
      }
    }
    if (found === change.moved && this.#isSkewed()) found = change.refitted;
    if (found === change.refitted) this.refit();
    if (found !== change.none) {
      this.stale = true;
      this.#pose = undefined;
    }
    return found;
  }

  /** Readies it for casts, and writes at `boxes[at]` the box around both of its places. */
  place(boxes: Float64Array, at: number): void {
    const { pose, form } = this;
    for (let axis = 0; axis < 3; axis++) {
      boxes[at + axis] = Infinity;
      boxes[at + 3 + axis] = -Infinity;
    }
    this.#frame.place(pose, form, boxes, at);
    this.#moving = this.#rows.some((cell, index) => cell !== this.#rowsBefore[index]);
    if (this.#moving) this.#frameBefore.place(this.#compose(this.#rowsBefore), form, boxes, at);
    this.#shrink = 1 / Math.max(Math.abs(pose.scale[0]), Math.abs(pose.scale[1]), Math.abs(pose.scale[2]));
    this.stale = false;
  }

  /**
   * Writes `ray` into `local` as the form sees it. A ray that takes time is bent by the solid's own motion, so that
   * neither can pass through the other.
   */
  localize(ray: Ray, local: Ray): void {
    const { x, y, z, dx, dy, dz, from, to } = ray;
    local.reach = ray.reach;
    local.girth = ray.girth * this.#shrink;
    if (this.#moving && from < 1) {
      local.x = this.#between(from, 0, x, y, z);
      local.y = this.#between(from, 1, x, y, z);
      local.z = this.#between(from, 2, x, y, z);
      local.dx = this.#between(to, 0, x + dx, y + dy, z + dz) - local.x;
      local.dy = this.#between(to, 1, x + dx, y + dy, z + dz) - local.y;
      local.dz = this.#between(to, 2, x + dx, y + dy, z + dz) - local.z;
      return;
    }
    const frame = this.#frame;
    local.x = frame.coordinate(0, x, y, z);
    local.y = frame.coordinate(1, x, y, z);
    local.z = frame.coordinate(2, x, y, z);
    local.dx = frame.along(0, dx, dy, dz);
    local.dy = frame.along(1, dx, dy, dz);
    local.dz = frame.along(2, dx, dy, dz);
  }

  #between(share: number, axis: number, x: number, y: number, z: number): number {
    return this.#frameBefore.coordinate(axis, x, y, z) * (1 - share) + this.#frame.coordinate(axis, x, y, z) * share;
  }

  /** Under an ancestor that is stretched unevenly, a body changes its shape as it turns. */
  #isSkewed(): boolean {
    const rows = this.#rows;
    for (let at = (this.#bodyDepth + 1) * rowLength + scaleOffset; at < rows.length; at += rowLength)
      if (rows[at] !== rows[at + 1] || rows[at] !== rows[at + 2]) return true;
    return false;
  }

  /** A stretch of the lineage's transforms, composed. */
  #compose(rows: Float64Array, from = 0, to = this.lineage.length): Pose {
    let pose = from < to ? poseAt(rows, from * rowLength) : poseAt(identityRow, 0);
    for (let depth = from + 1; depth < to; depth++) pose = composePoses(poseAt(rows, depth * rowLength), pose);
    return pose;
  }
}
