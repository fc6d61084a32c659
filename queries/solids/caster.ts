import { normalToWorld, pointToWorld } from '../../components/transform.ts';
import { type Form, Ray } from '../../engine/geometry/ray.ts';
import type { Visitor } from '../../engine/geometry/ray-probe.ts';
import { vec3 } from '../../engine/math/index.ts';
import type { Solid } from './solid.ts';
import type { Solids } from './solids.ts';

export interface RayHit {
  /** The entity whose shape was struck. */
  readonly entity: number;
  readonly point: vec3.Vec3;
  /** A unit vector, turned against the ray. */
  readonly normal: vec3.Vec3;
  /** Metres from the ray's origin. */
  readonly distance: number;
}

/** Finds the first solid that collides along `ray`. It is valid for as long as its `Solids` are. */
export class Caster implements Visitor {
  readonly ray = new Ray();
  struck: Solid | undefined;
  /** Whether the ray began inside what it struck. */
  buried = false;
  #fullReach = 0;
  readonly #local = new Ray();
  readonly #best = new Ray();

  constructor(
    private readonly solids: Solids,
    /** Whether a solid that the ray meets, or begins `inside`, stops it. */
    private readonly stops: (solid: Solid, inside: boolean) => boolean,
  ) {}

  cast(): Solid | undefined {
    this.struck = undefined;
    this.#fullReach = this.ray.reach;
    this.solids.posed.cast(this.ray, this.#visitPosed);
    this.solids.cast(this.ray, this);
    return this.struck;
  }

  visit(id: number, enter: number): void {
    const solid = this.solids.get(id) as Solid;
    if (!this.solids.posed.has(id)) this.#meet(solid, solid.form, enter);
  }

  readonly #visitPosed: Visitor = {
    visit: (id) => this.#meet(this.solids.get(id) as Solid, this.solids.posed.formOf(id), 0),
  };

  /** The order of visits depends on the tree's past, so what one solid answers must not depend on the others. */
  #meet(solid: Solid, form: Form, enter: number): void {
    if (!solid.shape.collides) return;
    const { ray, struck } = this;
    const local = this.#local;
    solid.localize(ray, local);
    local.reach = this.#fullReach;
    const inside = form.contains(local);
    if (inside) local.reach = 0;
    else if (!form.cast(local)) return;
    const reach = Math.max(local.reach, enter);
    if (reach > ray.reach || (struck && reach === ray.reach && struck.id < solid.id)) return;
    if (!this.stops(solid, inside)) return;
    ray.reach = reach;
    this.struck = solid;
    this.buried = inside;
    Object.assign(this.#best, local);
  }

  /** The point and the normal of the last cast, on the solid where it stands now. */
  surface(): Pick<RayHit, 'point' | 'normal'> {
    const { ray } = this;
    const { pose } = this.struck as Solid;
    const best = this.#best;
    if (this.buried) return { point: ray.tip(), normal: vec3.normalize([0 - ray.dx, 0 - ray.dy, 0 - ray.dz]) };
    return {
      point: ray.from < 1 ? pointToWorld(pose, best.tip()) : ray.tip(),
      // Adding 0 turns −0 into 0.
      normal: vec3.add(normalToWorld(pose, [best.nx, best.ny, best.nz]), [0, 0, 0]),
    };
  }
}
