import { type Body, body } from '../../components/body.ts';
import { layersMeet } from '../../components/layers.ts';
import { worldPose } from '../../components/transform.ts';
import type { Component } from '../../engine/component.ts';
import type { Context } from '../../engine/context.ts';
import type { Bounds } from '../../engine/geometry/bounds.ts';
import { vec3 } from '../../engine/math/index.ts';
import { Caster } from '../../queries/solids/caster.ts';
import type { Solid } from '../../queries/solids/solid.ts';
import { type Solids, solidsOf } from '../../queries/solids/solids.ts';
import { addLoad, massProperties } from './forces.ts';

/** What a foot or a wheel has found under it. */
export interface Foothold {
  readonly solid: Solid;
  readonly point: vec3.Vec3;
  readonly normal: vec3.Vec3;
  /** Metres along the ray. */
  readonly distance: number;
}

/** A body that is stood on. */
interface Carrier extends Pick<Body, 'velocity' | 'angularVelocity'> {
  /** Infinite if it is kinematic. */
  readonly mass: number;
  readonly center: vec3.Vec3;
}

/** Metres. A foot does not slip through a joint between two boxes that is narrower than twice this. */
const footGirth = 0.002;

/** Finds the ground under characters and vehicles, and passes their loads on to it. It is valid for one tick. */
export class Footing {
  readonly #caster: Caster;
  readonly #carriers = new Map<number, Carrier>();
  #walker: Solid | undefined;
  #walkerId = 0;
  readonly #solids: Solids;
  /** A landscape that rays also pass through, until the next `use`. */
  passed: Solid | undefined;

  constructor(private readonly context: Context<Component>) {
    this.#solids = solidsOf(context);
    this.#caster = new Caster(
      this.#solids,
      (solid, inside) =>
        !inside &&
        solid !== this.passed &&
        solid.body !== this.#walkerId &&
        (!this.#walker || layersMeet(this.#walker.shape, solid.shape)),
    );
    this.#caster.ray.girth = footGirth;
  }

  /** From now on rays pass through the body `id`, and through all that its `solid` does. */
  use(id: number, solid: Solid | undefined): void {
    this.#walkerId = id;
    this.#walker = solid;
    this.passed = undefined;
  }

  /** Whether a box meets no solid but the ground and the walker's own. */
  isOpen(box: Bounds, ground: Solid): boolean {
    return this.#solids.idsWithin(box).every((id) => id === ground.id || id === this.#walkerId);
  }

  probe(origin: vec3.ReadonlyVec3, direction: vec3.ReadonlyVec3, reach: number): Foothold | undefined {
    const caster = this.#caster;
    caster.ray.aim(origin, direction, reach);
    const solid = caster.cast();
    if (!solid) return undefined;
    const { point, normal } = caster.surface();
    return { solid, point, normal, distance: caster.ray.reach };
  }

  /** Infinite for what nothing moves. */
  massOf({ solid }: Foothold): number {
    return solid.body ? this.#carrier(solid.body).mass : Infinity;
  }

  /** The mean velocity of the ground there over the coming tick, in which a turning point follows an arc. */
  velocityOf({ solid, point }: Foothold): vec3.Vec3 {
    if (!solid.body) return [0, 0, 0];
    const { velocity, angularVelocity, center } = this.#carrier(solid.body);
    const turning = vec3.cross(angularVelocity, vec3.subtract(point, center));
    return vec3.addScaled(vec3.add(velocity, turning), vec3.cross(angularVelocity, turning), this.context.dt / 2);
  }

  /** Newtons. */
  press(foothold: Foothold, force: vec3.ReadonlyVec3): void {
    if (this.massOf(foothold) === Infinity) return;
    const { solid, point } = foothold;
    addLoad(this.context, solid.body, force, vec3.cross(vec3.subtract(point, this.#carrier(solid.body).center), force));
  }

  #carrier(id: number): Carrier {
    const { context } = this;
    const known = this.#carriers.get(id);
    if (known) return known;
    const { type, velocity, angularVelocity } = context.view(id, body) as Body;
    const { mass, center } =
      type === 'dynamic' ? massProperties(context, id) : { mass: Infinity, center: worldPose(context, id).position };
    const carrier = { mass, center, velocity, angularVelocity };
    this.#carriers.set(id, carrier);
    return carrier;
  }
}
