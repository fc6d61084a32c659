import type { Shape } from '../../components/shape/shape.ts';
import { composePoses, type Pose } from '../../components/transform.ts';
import type { Form, Ray } from '../../engine/geometry/ray.ts';
import { vec3 } from '../../engine/math/index.ts';
import type { TableSource } from '../../engine/storage/table-source.ts';
import { kindOf } from './kinds/index.ts';
import type { ShapeKind } from './kinds/kind.ts';

/** A row of the transform table: position, rotation, scale. */
const identityRow: readonly number[] = [0, 0, 0, 0, 0, 0, 1, 1, 1, 1];
const noTransform = Float64Array.from(identityRow);
const rowLength = identityRow.length;
const scaleOffset = 7;

/** What a look at a solid's transforms found. */
export const change = { none: 0, moved: 1, refitted: 2 } as const;

function poseAt(rows: readonly number[], at: number): Pose {
  return {
    position: [rows[at], rows[at + 1], rows[at + 2]],
    rotation: [rows[at + 3], rows[at + 4], rows[at + 5], rows[at + 6]],
    scale: [rows[at + 7], rows[at + 8], rows[at + 9]],
  };
}

/** False for a plane, a terrain, and a mesh with no triangles. */
export function hasVolume({ kind, form }: Solid): boolean {
  return !kind.isLandscape && form.min[0] <= form.max[0];
}

/** Whether it adds to its body's mass. */
export const hasWeight = (solid: Solid): boolean => hasVolume(solid) && solid.shape.density !== 0;

/** Whether it has broken off another solid. */
export const isFragment = ({ id, shape: { pieces } }: Solid): boolean => pieces !== undefined && pieces.source !== id;

/** A typed array is slow to make, so a solid has plain ones. NaN differs from any transform. */
const unsetNumbers = (count: number): number[] => new Array<number>(count).fill(Number.NaN);

/** A pose as a matrix. Each row is an axis of its frame over that axis's scale; the last is its position. */
class InversePose {
  readonly rows = unsetNumbers(12);

  /** Takes up a pose, and widens `bounds` to hold the form there. */
  place({ position, rotation, scale }: Pose, { min, max }: Pick<Form, 'min' | 'max'>, bounds: number[]): void {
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
      bounds[axis] = Math.min(bounds[axis], low - margin);
      bounds[3 + axis] = Math.max(bounds[3 + axis], high + margin);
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
  readonly kind: ShapeKind;
  /** Where the body is in the lineage; past its end if there is none. */
  readonly #bodyDepth: number;
  readonly #rows: number[];
  readonly #rowsBefore: number[];
  readonly #bounds = unsetNumbers(6);
  #pose: Pose | undefined;
  #fit: Pose | undefined;
  #fitBounds: { readonly fit: Pose; readonly box: number[] } | undefined;
  #isPlaced = false;
  #moving = false;
  #shrink = 1;
  readonly #frame = new InversePose();
  #frameBefore: InversePose | undefined;

  constructor(
    readonly id: number,
    readonly shape: Shape,
    readonly formKey: string,
    readonly form: Form,
    /** The entity, its parent, and so on outward. */
    readonly lineage: readonly number[],
    /** The body that it is part of; 0 if it is fixed. */
    readonly body: number,
  ) {
    this.kind = kindOf(shape);
    this.#bodyDepth = body ? lineage.indexOf(body) : lineage.length;
    this.#rows = unsetNumbers(lineage.length * rowLength);
    this.#rowsBefore = unsetNumbers(lineage.length * rowLength);
  }

  /** The box round both of its places: the least corner, then the greatest. It is changed in place. */
  get bounds(): readonly number[] {
    if (!this.#isPlaced) this.#place();
    return this.#bounds;
  }

  /** The box round where it stands now, whatever its place at the tick before. */
  get presentBounds(): readonly number[] {
    const { bounds } = this;
    if (!this.#moving) return bounds;
    const present = [Infinity, Infinity, Infinity, -Infinity, -Infinity, -Infinity];
    new InversePose().place(this.pose, this.form, present);
    return present;
  }

  /** The box round both of its places, if it had another form. */
  boundsOf(form: Pick<Form, 'min' | 'max'>): number[] {
    const bounds = [Infinity, Infinity, Infinity, -Infinity, -Infinity, -Infinity];
    for (const pose of [this.pose, this.#compose(this.#rowsBefore)]) new InversePose().place(pose, form, bounds);
    return bounds;
  }

  /** How far its origin has moved since the tick before. */
  get displacement(): vec3.Vec3 {
    return vec3.subtract(this.pose.position, this.#compose(this.#rowsBefore).position);
  }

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

  /** The box round it in the frame of `fit`. */
  get fitBounds(): readonly number[] {
    const { fit } = this;
    if (this.#fitBounds?.fit !== fit) {
      this.#fitBounds = { fit, box: [Infinity, Infinity, Infinity, -Infinity, -Infinity, -Infinity] };
      new InversePose().place(fit, this.form, this.#fitBounds.box);
    }
    return this.#fitBounds.box;
  }

  /** Follows a change to its form, as when a terrain is dug. */
  reshape(): void {
    this.#fit = undefined;
    this.#isPlaced = false;
  }

  /** Places one that has no parent and no entity to follow. */
  standAt({ position, rotation, scale }: Pose): this {
    for (const rows of [this.#rows, this.#rowsBefore]) rows.splice(0, rowLength, ...position, ...rotation, ...scale);
    return this;
  }

  /** Reads the transforms of its lineage, and gives one of `change`. */
  follow(transforms: TableSource): number {
    const rows = this.#rows;
    const rowsBefore = this.#rowsBefore;
    let found: number = change.none;
    for (let depth = 0; depth < this.lineage.length; depth++) {
      const row = transforms.rowOf(this.lineage[depth]);
      const cells = row < 0 ? undefined : transforms.cellsOf(this.lineage[depth]);
      const now = cells?.numbers ?? noTransform;
      const before = cells?.previous ?? now;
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
    if (found === change.refitted) this.#fit = undefined;
    if (found !== change.none) {
      this.#isPlaced = false;
      this.#pose = undefined;
    }
    return found;
  }

  /**
   * Writes `ray` into `local` as the form sees it. A ray that takes time is bent by the solid's own motion, so that
   * neither can pass through the other.
   */
  localize(ray: Ray, local: Ray): void {
    if (!this.#isPlaced) this.#place();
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

  /** Readies it for casts. */
  #place(): void {
    const { pose, form } = this;
    const bounds = this.#bounds.fill(Infinity, 0, 3).fill(-Infinity, 3);
    this.#frame.place(pose, form, bounds);
    this.#moving = this.#rows.some((cell, index) => cell !== this.#rowsBefore[index]);
    if (this.#moving) {
      this.#frameBefore ??= new InversePose();
      this.#frameBefore.place(this.#compose(this.#rowsBefore), form, bounds);
    }
    this.#shrink = 1 / Math.max(Math.abs(pose.scale[0]), Math.abs(pose.scale[1]), Math.abs(pose.scale[2]));
    this.#isPlaced = true;
  }

  #between(share: number, axis: number, x: number, y: number, z: number): number {
    const before = this.#frameBefore as InversePose;
    return before.coordinate(axis, x, y, z) * (1 - share) + this.#frame.coordinate(axis, x, y, z) * share;
  }

  /** Under an ancestor that is stretched unevenly, a body changes its shape as it turns. */
  #isSkewed(): boolean {
    const rows = this.#rows;
    for (let at = (this.#bodyDepth + 1) * rowLength + scaleOffset; at < rows.length; at += rowLength)
      if (rows[at] !== rows[at + 1] || rows[at] !== rows[at + 2]) return true;
    return false;
  }

  /** A stretch of the lineage's transforms, composed. */
  #compose(rows: readonly number[], from = 0, to = this.lineage.length): Pose {
    let pose = from < to ? poseAt(rows, from * rowLength) : poseAt(identityRow, 0);
    for (let depth = from + 1; depth < to; depth++) pose = composePoses(poseAt(rows, depth * rowLength), pose);
    return pose;
  }
}
