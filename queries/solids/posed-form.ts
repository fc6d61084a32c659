import { identityMatrix, invertMatrix, type Matrix } from '../../components/rig/matrix.ts';
import type { Geometry, ModelPart } from '../../components/shape/model.ts';
import { boundsAround, cornersOf } from '../../engine/geometry/bounds.ts';
import { type Form, Ray } from '../../engine/geometry/ray.ts';
import { RayProbe } from '../../engine/geometry/ray-probe.ts';
import { vec3 } from '../../engine/math/index.ts';
import { ModelPose } from '../animation/pose.ts';
import type { Posing } from '../animation/posing.ts';
import { type MovingPart, type Reach, stretchOf } from '../animation/reach.ts';
import { MeshForm } from '../models/mesh-form.ts';

const formOf = (geometry: Geometry): MeshForm =>
  new MeshForm({ parts: [{ geometry: 0, material: 0, node: 0, matrix: identityMatrix }], geometries: [geometry] });

/** What all the poses of one reach share: the triangles that stand still, and those that move as one. */
export class SharedForms {
  readonly still: MeshForm;
  readonly min: vec3.Vec3;
  readonly max: vec3.Vec3;
  readonly moving: readonly (readonly [ModelPart, MovingPart])[];
  readonly #rigid = new Map<number, MeshForm>();

  constructor(readonly reach: Reach) {
    const { parts, geometries } = reach.model;
    this.still = new MeshForm({ parts: parts.filter((_, index) => !reach.parts[index]), geometries });
    this.moving = parts.flatMap((part, index) => (reach.parts[index] ? [[part, reach.parts[index]] as const] : []));
    const stillCorners = this.still.corners.length > 0 ? [this.still.min, this.still.max] : [];
    const bounds = boundsAround([...stillCorners, ...this.moving.flatMap(([, part]) => cornersOf(part.bounds))]);
    this.min = bounds.slice(0, 3) as vec3.Vec3;
    this.max = bounds.slice(3) as vec3.Vec3;
  }

  rigid(geometry: number): MeshForm {
    const form = this.#rigid.get(geometry) ?? formOf(this.reach.model.geometries[geometry]);
    this.#rigid.set(geometry, form);
    return form;
  }
}

/** A model's triangles at one time. A part is posed only when a ray comes near it. */
export class PosedForm implements Form {
  readonly min: vec3.Vec3;
  readonly max: vec3.Vec3;
  readonly #pose: ModelPose;
  readonly #bounds = new Map<ModelPart, Float64Array>();
  readonly #placed = new Map<ModelPart, { form: MeshForm; inverse: Matrix | undefined }>();
  readonly #local = new Ray();
  readonly #probe = new RayProbe();

  constructor(
    private readonly shared: SharedForms,
    posing: Posing,
    readonly time: number,
  ) {
    this.min = shared.min;
    this.max = shared.max;
    this.#pose = new ModelPose(posing, time);
  }

  contains(): boolean {
    return false;
  }

  cast(ray: Ray): boolean {
    let isStruck = this.shared.still.cast(ray);
    this.#probe.aim(ray, Infinity);
    for (const [part, moving] of this.shared.moving)
      if (this.#probe.enter(this.#boundsOf(part, moving), 0, ray.reach) >= 0 && this.#castPart(ray, part))
        isStruck = true;
    return isStruck;
  }

  #boundsOf(part: ModelPart, { balls }: MovingPart): Float64Array {
    const known = this.#bounds.get(part);
    if (known) return known;
    const corners = balls.flatMap(({ node, radius }) => {
      const matrix = this.#pose.matrixOf(node);
      const size = 1.001 * radius * stretchOf(matrix);
      return [size, -size].map((step) => vec3.add([matrix[12], matrix[13], matrix[14]], [step, step, step]));
    });
    const bounds = Float64Array.from(boundsAround(corners));
    this.#bounds.set(part, bounds);
    return bounds;
  }

  #place(part: ModelPart): { form: MeshForm; inverse: Matrix | undefined } {
    const { indices, deformation } = this.shared.reach.model.geometries[part.geometry];
    const form = deformation
      ? formOf({ indices, positions: this.#pose.positionsOf(part) })
      : this.shared.rigid(part.geometry);
    const placed = { form, inverse: invertMatrix(this.#pose.placementOf(part)) };
    this.#placed.set(part, placed);
    return placed;
  }

  #castPart(ray: Ray, part: ModelPart): boolean {
    const { form, inverse: m } = this.#placed.get(part) ?? this.#place(part);
    if (!m) return false;
    const along = (x: number, y: number, z: number, w: number): vec3.Vec3 =>
      [0, 1, 2].map((row) => m[row] * x + m[4 + row] * y + m[8 + row] * z + m[12 + row] * w) as vec3.Vec3;
    const local = this.#local.aim(along(ray.x, ray.y, ray.z, 1), along(ray.dx, ray.dy, ray.dz, 0), ray.reach);
    if (!form.cast(local)) return false;
    const [nx, ny, nz] = [0, 4, 8].map((at) => m[at] * local.nx + m[at + 1] * local.ny + m[at + 2] * local.nz);
    ray.leaves = local.leaves;
    return ray.strike(local.reach, nx, ny, nz);
  }
}
