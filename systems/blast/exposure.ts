import { netImpulse } from '../../components/explosion/shock.ts';
import { normalToWorld, pointToLocal, pointToWorld } from '../../components/transform.ts';
import { endless, Ray } from '../../engine/geometry/ray.ts';
import { clamp, vec3 } from '../../engine/math/index.ts';
import { isFragment, type Solid } from '../../queries/solids/solid.ts';
import type { Wave } from './wave.ts';

/** A patch is halved until its sides are no more than this share of its distance. Each is shielded as a whole. */
const widestPatch = 0.4;

/** Rays along a side of a patch, to find the outline of a shape that does not fill its box. */
const outlineRays = 4;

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

/** A face of a solid's box as a charge sees it. Points and sizes are in the solid's frame, before its scale. */
interface Sight {
  readonly solid: Solid;
  readonly source: vec3.Vec3;
  /** The axis that the face is square to. */
  readonly axis: number;
  /** Metres from the face's middle to the nearest edge of the wall that it is part of. */
  breadth(): number;
  readonly load: Load;
}

/**
 * Sums the impulse of one blast over what it can see of solids. The faces of a solid's own box that are turned to the
 * charge are cut into patches; rays through a patch find how much of the shape is behind it, and how that lies.
 */
export class Exposure {
  readonly #ray = new Ray();

  constructor(private readonly wave: Wave) {}

  /** Adds to `load` what reaches a solid. */
  measure(solid: Solid, load: Load): void {
    const { form } = solid;
    const { source, distance } = this.#sourceFor(solid);
    if (distance > this.wave.range) return;
    const size = vec3.subtract(form.max, form.min);
    for (let axis = 0; axis < 3; axis++) {
      const face = clamp(source[axis], form.min[axis], form.max[axis]);
      if (face === source[axis]) continue;
      const [corner, patch] = [form.min.with(axis, face), size.with(axis, 0)] as vec3.Vec3[];
      let known: number | undefined;
      const breadth = (): number => {
        known ??= this.#breadthOf(solid, corner, patch, axis);
        return known;
      };
      this.#divide({ solid, source, axis, breadth, load }, corner, patch, !isFragment(solid));
    }
  }

  /**
   * The charge in a solid's frame, and how far it is from the solid's box. It is held at the nearest scaled distance,
   * since one that touches a face would otherwise see that face edge on, and not push it.
   */
  #sourceFor({ form, pose }: Solid): { source: vec3.Vec3; distance: number } {
    const source = pointToLocal(pose, this.wave.origin);
    const nearest = vec3.min(vec3.max(source, form.min), form.max);
    const distance = vec3.length(vec3.multiply(vec3.subtract(source, nearest), pose.scale));
    const least = this.wave.core;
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

  /** A door in a wall, or a brick among others, is as broad as all of that. */
  #breadthOf(solid: Solid, corner: vec3.ReadonlyVec3, face: vec3.ReadonlyVec3, axis: number): number {
    const { id, pose } = solid;
    const center = pointToWorld(pose, vec3.addScaled(corner, face, 0.5));
    const ways = [(axis + 1) % 3, (axis + 2) % 3].map((own) => ({
      half: Math.abs(face[own] * pose.scale[own]) / 2,
      way: normalToWorld(pose, [0, 0, 0].with(own, 1) as vec3.Vec3),
    }));
    let breadth = Math.min(ways[0].half, ways[1].half);
    if (isFragment(solid)) return breadth;
    const isWalled = (reach: number): boolean =>
      ways.every(
        ({ half, way }) =>
          reach <= half ||
          [reach, -reach].every((side) => this.wave.isBacked(vec3.addScaled(center, way, side), breadth, id)),
      );
    while (breadth < this.wave.broadest && breadth > 0 && isWalled(2 * breadth)) breadth *= 2;
    return breadth;
  }

  /** A whole face is cut in four, unless it is a fragment's, so that a shield or a charge to one side of it turns it. */
  #divide(sight: Sight, corner: vec3.ReadonlyVec3, patch: vec3.ReadonlyVec3, isWhole: boolean): void {
    const { solid, source, axis } = sight;
    const { scale } = solid.pose;
    const nearest = vec3.min(vec3.max(source, corner), vec3.add(corner, patch));
    const distance = vec3.length(vec3.multiply(vec3.subtract(source, nearest), scale));
    if (distance > this.wave.range) return;
    const widest = widestPatch * Math.max(distance, this.wave.core);
    const [across, along] = [(axis + 1) % 3, (axis + 2) % 3];
    const [columns, rows] = [across, along].map((own) =>
      isWhole || Math.abs(patch[own] * scale[own]) > widest ? 2 : 1,
    );
    if (columns * rows === 1) {
      this.#measurePatch(sight, corner, patch);
      return;
    }
    const part = patch.with(across, patch[across] / columns).with(along, patch[along] / rows) as vec3.Vec3;
    for (let index = 0; index < columns * rows; index++) {
      const own: vec3.Vec3 = [...corner];
      own[across] += (index % columns) * part[across];
      own[along] += Math.floor(index / columns) * part[along];
      this.#divide(sight, own, part, false);
    }
  }

  #measurePatch(
    { solid, source, axis, breadth, load }: Sight,
    corner: vec3.ReadonlyVec3,
    patch: vec3.ReadonlyVec3,
  ): void {
    const { form, pose, kind } = solid;
    const [across, along] = [(axis + 1) % 3, (axis + 2) % 3];
    const rays = kind.fillsBounds ? 1 : isFragment(solid) ? outlineRays / 2 : outlineRays;
    const ray = this.#ray;
    const aim = vec3.subtract(corner, source);
    const stretch = Math.abs(pose.scale[0] * pose.scale[1] * pose.scale[2]);
    // Three times the volume of the pyramid from the charge to a ray's share of the patch.
    const pyramid = (Math.abs(aim[axis]) * patch[across] * patch[along] * stretch) / (rays * rays);
    let [area, facing] = [0, 0];
    let [weighted, inward]: vec3.Vec3[] = [
      [0, 0, 0],
      [0, 0, 0],
    ];
    for (let index = 0; index < rays * rays; index++) {
      aim[across] = corner[across] + (((index % rays) + 0.5) / rays) * patch[across] - source[across];
      aim[along] = corner[along] + ((Math.floor(index / rays) + 0.5) / rays) * patch[along] - source[along];
      if (!form.cast(ray.aim(source, aim, endless))) continue;
      const way = vec3.multiply(aim, pose.scale);
      const seen = (pyramid * ray.reach * ray.reach) / vec3.length(way);
      const normal: vec3.Vec3 = [ray.nx, ray.ny, ray.nz];
      area += seen;
      facing -= (seen * vec3.dot(vec3.normalize(vec3.divide(normal, pose.scale)), way)) / vec3.length(way);
      weighted = vec3.addScaled(weighted, ray.tip(), seen);
      inward = vec3.addScaled(inward, normalToWorld(pose, normal), -seen);
    }
    if (!(area > 0 && facing > 0)) return;
    const point = pointToWorld(pose, vec3.scale(weighted, 1 / area));
    const share = this.wave.shareAt(point, solid.id);
    if (!share) return;
    const path = vec3.subtract(point, pointToWorld(pose, source));
    const shock = this.wave.shockAt(
      point,
      vec3.length(path),
      breadth(),
      this.wave.arealMassOf(solid, vec3.normalize(path)),
    );
    const cosine = facing / area;
    if (shock) load.add(point, area, vec3.scale(inward, (share * netImpulse(shock, cosine)) / cosine));
  }
}
