import { impulsePerArea, nearestScaledDistance } from '../../components/explosion/impulse.ts';
import { pointToLocal, pointToWorld } from '../../components/transform.ts';
import { Ray } from '../../engine/geometry/ray.ts';
import { clamp, vec3 } from '../../engine/math/index.ts';
import { Caster } from '../../queries/solids/caster.ts';
import type { Solid } from '../../queries/solids/solid.ts';
import type { Solids } from '../../queries/solids/solids.ts';

/** Patches along a side of a face. Each is shielded or not as a whole. */
const fewestPatches = 2;
const mostPatches = 12;

/** Rays along a side of a patch, to find the outline of a shape that does not fill its box. */
const outlineRays = 5;

/** Metres short of a surface at which a look for shields ends, so that one that merely touches it is not found. */
const clearance = 0.005;

/** What a blast does to one body. */
export class Load {
  /** m², seen from the charge. */
  area = 0;
  /** N·s. */
  impulse: vec3.Vec3 = [0, 0, 0];
  /** Of the impulse, about the world's origin. */
  moment: vec3.Vec3 = [0, 0, 0];
  /** The exposed points, each times its area. */
  weighted: vec3.Vec3 = [0, 0, 0];

  add(point: vec3.ReadonlyVec3, area: number, impulse: vec3.ReadonlyVec3): void {
    this.area += area;
    this.impulse = vec3.add(this.impulse, impulse);
    this.moment = vec3.add(this.moment, vec3.cross(point, impulse));
    this.weighted = vec3.addScaled(this.weighted, point, area);
  }
}

/** A solid as a charge sees it. Points and sizes are in its own frame, before its scale. */
interface Sight {
  readonly solid: Solid;
  readonly source: vec3.Vec3;
  /** The axis that the face is square to. */
  readonly axis: number;
  readonly patch: vec3.Vec3;
}

/**
 * Sums the impulse of one blast over what it can see of solids. The faces of a solid's own box that are turned to the
 * charge are cut into patches; rays through a patch find how much of the shape is behind it, and how far away.
 */
export class Exposure {
  readonly #caster: Caster;
  readonly #ray = new Ray();
  #subject: Solid | undefined;

  constructor(
    solids: Solids,
    private readonly charge: vec3.ReadonlyVec3,
    /** Where shields are looked for from. */
    private readonly eye: vec3.ReadonlyVec3,
    private readonly scale: number,
    /** The entity that exploded, which shields nothing. */
    exploded: number,
  ) {
    this.#caster = new Caster(
      solids,
      (solid, inside) => !inside && solid !== this.#subject && !solid.lineage.includes(exploded),
    );
  }

  /** Adds to `load` what reaches a solid, if that is within `range` metres. */
  measure(solid: Solid, range: number, load: Load): void {
    const { form, pose } = solid;
    const { source, distance } = this.#sourceFor(solid);
    if (distance > range) return;
    this.#subject = solid;
    const size = vec3.subtract(form.max, form.min);
    const counts = size.map((side, axis) =>
      clamp(Math.ceil((2 * side * Math.abs(pose.scale[axis])) / distance), fewestPatches, mostPatches),
    ) as vec3.Vec3;
    const patch = vec3.divide(size, counts);
    for (let axis = 0; axis < 3; axis++) {
      const face = clamp(source[axis], form.min[axis], form.max[axis]);
      if (face === source[axis]) continue;
      const [across, along] = [(axis + 1) % 3, (axis + 2) % 3];
      const corner: vec3.Vec3 = [face, face, face];
      for (let column = 0; column < counts[across]; column++) {
        for (let row = 0; row < counts[along]; row++) {
          corner[across] = form.min[across] + column * patch[across];
          corner[along] = form.min[along] + row * patch[along];
          this.#measurePatch({ solid, source, axis, patch }, corner, load);
        }
      }
    }
  }

  /**
   * The charge in a solid's frame, and how far it is from the solid's box. It is held at the nearest scaled distance,
   * since one that touches a face would otherwise see that face edge on, and not push it.
   */
  #sourceFor({ form, pose }: Solid): { source: vec3.Vec3; distance: number } {
    const source = pointToLocal(pose, this.charge);
    const nearest = vec3.min(vec3.max(source, form.min), form.max);
    const distance = vec3.length(vec3.multiply(vec3.subtract(source, nearest), pose.scale));
    const least = nearestScaledDistance * this.scale;
    if (distance >= least) return { source, distance };
    if (distance > 1e-9) return { source: vec3.lerp(nearest, source, least / distance), distance: least };
    // From inside, it acts through the nearest face; from the very middle, through the bottom.
    const exits = [1, 0, 2].flatMap((axis) =>
      [form.min, form.max].map((corner, side) => {
        const stretch = Math.abs(pose.scale[axis]);
        const outside = corner[axis] + (side ? least : -least) / stretch;
        return { axis, outside, depth: Math.abs(corner[axis] - source[axis]) * stretch };
      }),
    );
    const exit = exits.reduce((best, other) => (other.depth < best.depth - 1e-9 ? other : best));
    source[exit.axis] = exit.outside;
    return { source, distance: least };
  }

  #measurePatch({ solid, source, axis, patch }: Sight, corner: vec3.ReadonlyVec3, load: Load): void {
    const { form, pose, kind } = solid;
    const [across, along] = [(axis + 1) % 3, (axis + 2) % 3];
    const rays = kind.fillsBounds ? 1 : outlineRays;
    const aim = vec3.subtract(corner, source);
    const stretch = Math.abs(pose.scale[0] * pose.scale[1] * pose.scale[2]);
    // Three times the volume of the pyramid from the charge to a ray's share of the patch.
    const pyramid = (Math.abs(aim[axis]) * patch[across] * patch[along] * stretch) / (rays * rays);
    let area = 0;
    let weighted: vec3.Vec3 = [0, 0, 0];
    for (let column = 0; column < rays; column++) {
      for (let row = 0; row < rays; row++) {
        aim[across] = corner[across] + ((column + 0.5) / rays) * patch[across] - source[across];
        aim[along] = corner[along] + ((row + 0.5) / rays) * patch[along] - source[along];
        if (!form.cast(this.#ray.aim(source, aim, 1e12))) continue;
        const { reach } = this.#ray;
        const seen = (pyramid * reach * reach) / vec3.length(vec3.multiply(aim, pose.scale));
        area += seen;
        weighted = vec3.addScaled(weighted, this.#ray.tip(), seen);
      }
    }
    if (!(area > 0)) return;
    const point = pointToWorld(pose, vec3.scale(weighted, 1 / area));
    if (this.#isShielded(point)) return;
    const path = vec3.subtract(point, pointToWorld(pose, source));
    const distance = vec3.length(path);
    load.add(point, area, vec3.scale(path, (impulsePerArea(this.scale, distance) * area) / distance));
  }

  #isShielded(point: vec3.ReadonlyVec3): boolean {
    const path = vec3.subtract(point, this.eye);
    const reach = vec3.length(path) - clearance;
    if (reach <= 0) return false;
    this.#caster.ray.aim(this.eye, vec3.normalize(path), reach);
    return this.#caster.cast() !== undefined;
  }
}
