import { body } from '../../components/body.ts';
import { breakable } from '../../components/breakable.ts';
import {
  airShock,
  farthestScaledDistance,
  groundReflection,
  nearestScaledDistance,
  type Shock,
  ventedShare,
  waterShock,
} from '../../components/explosion/shock.ts';
import { substances } from '../../components/shape/substances.ts';
import { normalToWorld } from '../../components/transform.ts';
import type { Component } from '../../engine/component.ts';
import type { Context } from '../../engine/context.ts';
import { endless } from '../../engine/geometry/ray.ts';
import { cbrt, quat, vec3 } from '../../engine/math/index.ts';
import { Caster } from '../../queries/solids/caster.ts';
import { depthAlong, holds } from '../../queries/solids/inside.ts';
import type { Solid } from '../../queries/solids/solid.ts';
import { type Solids, solidsOf } from '../../queries/solids/solids.ts';
import { type Waters, watersOf } from '../../queries/water/waters.ts';
import { massProperties } from '../bodies/forces.ts';
import { axes } from '../bodies/mass.ts';
import type { Detonation } from '../explosion/detonation.ts';

/** A blast looks for shields from this far over the ground, in m/kg^⅓, so that a bump is not one. */
const eyeHeight = 0.1;

/** Metres short of a surface at which a look for shields ends, so that one that merely touches it is not found. */
const clearance = 0.005;

/** kg/m³, of fixed solids that do not say. */
const earthDensity = 2000;

/** A loose shield lets half of a blast by if that gives it this speed, in m/s. */
const yieldingSpeed = 15;

/** A charge is followed out through this many solids, and its blast through this many loose shields. */
const mostLayers = 4;

/** Less of a blast than this counts as none. */
const leastShare = 0.05;

/** The blast of one explosion, as it reaches places in the world. */
export class Wave {
  /** The cube root of its kilograms, and whether earth, a solid or water holds it in. */
  readonly chargeScale: number;
  readonly isTamped: boolean;
  /** Where it spreads from: the charge, or the place at which that breaks out of its cover. */
  origin: vec3.Vec3;
  /** Metres beyond which it does nothing. */
  readonly range: number;
  /** The fixed solids that the charge is in. */
  readonly cover = new Set<number>();
  /** That of a ground burst with the same blast in the air. */
  #scale: number;
  /** Metres of water over it. */
  readonly #depth: number;
  readonly #waterScale: number;
  readonly #eye: vec3.Vec3;
  readonly #solids: Solids;
  readonly #waters: Waters | undefined;
  readonly #caster: Caster;
  readonly #passed = new Set<number>();
  readonly #exploded: number;
  readonly #masses = new Map<number, number>();

  constructor(
    private readonly context: Context<Component>,
    { event, charge }: Detonation,
  ) {
    const { chargeMass, burst, groundHeight = -Infinity, waterHeight = -Infinity } = charge;
    this.#solids = solidsOf(context);
    this.#exploded = event.source;
    this.#caster = new Caster(
      this.#solids,
      (solid, inside) => !inside && !this.#passed.has(solid.id) && !solid.lineage.includes(event.source),
    );
    this.chargeScale = cbrt(chargeMass);
    this.origin = [...event.position];
    this.#scale = burst === 'air' ? cbrt(chargeMass / groundReflection) : this.chargeScale;
    const share = this.#breakOut();
    this.#waterScale = share * this.chargeScale;
    this.#depth = burst === 'water' ? Math.max(waterHeight - this.origin[1], 0) : 0;
    this.#waters = this.#depth > 0 ? watersOf(context) : undefined;
    this.#scale *= share * ventedShare(this.chargeScale, 1000 * this.#depth);
    this.isTamped = this.cover.size > 0 || this.#depth > 0;
    const { air, water } = farthestScaledDistance;
    this.range = Math.max(air * this.#scale + this.#depth, this.#waters ? water * this.#waterScale : 0);
    const isLow = Math.abs(this.origin[1] - groundHeight) < this.chargeScale || this.cover.size > 0;
    this.#eye = isLow ? this.#raised(eyeHeight * this.#scale) : this.origin;
  }

  /** Metres within which it grows no stronger. */
  get core(): number {
    return nearestScaledDistance * Math.max(this.#scale, this.#waters ? this.#waterScale : 0);
  }

  /** Metres from its middle to its edges beyond which a face loses nothing to clearing. */
  get broadest(): number {
    return this.#scale;
  }

  /** Whether it meets any solid but `own` on its way to a point, or within `margin` metres past that. */
  isBacked(point: vec3.ReadonlyVec3, margin: number, own: number): boolean {
    const path = vec3.subtract(point, this.#eye);
    this.#passed.clear();
    this.#passed.add(own);
    this.#caster.ray.aim(this.#eye, vec3.normalize(path), vec3.length(path) + margin);
    return this.#caster.cast() !== undefined;
  }

  /**
   * What it would do to a face at a point, `distance` metres from its origin, if nothing were in the way. The face is
   * `breadth` metres from its middle to its nearest edge, and has `arealMass` kg/m² behind it.
   */
  shockAt(point: vec3.ReadonlyVec3, distance: number, breadth: number, arealMass: number): Shock | undefined {
    const { origin } = this;
    const surface = origin[1] + this.#depth;
    // Flowing water is dry in the cells that a solid stands in.
    if (point[1] < surface && this.#waters?.around(vec3.lerp(point, origin, 0.5))) {
      const detour = vec3.distance(point, [origin[0], surface + this.#depth, origin[2]]) - vec3.distance(point, origin);
      return waterShock(this.#waterScale, distance, detour, arealMass);
    }
    const away = this.#depth ? vec3.distance(point, [origin[0], surface, origin[2]]) : distance;
    return away < farthestScaledDistance.air * this.#scale ? airShock(this.#scale, away, breadth) : undefined;
  }

  /** The share of it that reaches a point past all solids but `own`. */
  shareAt(point: vec3.ReadonlyVec3, own: number): number {
    const path = vec3.subtract(point, this.#eye);
    const [direction, reach] = [vec3.normalize(path), vec3.length(path) - clearance];
    this.#passed.clear();
    this.#passed.add(own);
    let share = 1;
    for (let layer = 0; reach > 0; layer++) {
      this.#caster.ray.aim(this.#eye, direction, reach);
      const shield = this.#caster.cast();
      if (!shield) break;
      share *= layer < mostLayers ? this.#sharePast(shield, direction, share) : 0;
      if (share < leastShare) return 0;
      this.#passed.add(shield.id);
    }
    return share;
  }

  /** The kg of a body for each m² that one of its solids shows along a direction. Infinity if nothing can move it. */
  arealMassOf({ body: id, form, pose }: Solid, direction: vec3.ReadonlyVec3): number {
    if (!this.#masses.has(id)) {
      const settings = this.context.view(id, body);
      const isLoose = settings?.type === 'dynamic' && settings.lockPosition !== true;
      this.#masses.set(id, isLoose ? massProperties(this.context, id).mass : Infinity);
    }
    const [x, y, z] = vec3.multiply(vec3.subtract(form.max, form.min), pose.scale).map(Math.abs);
    const along = quat.rotate(quat.conjugate(pose.rotation), direction).map(Math.abs) as vec3.Vec3;
    return (this.#masses.get(id) as number) / vec3.dot(along, [y * z, z * x, x * y]);
  }

  /** A shield that is loose, or that the blast breaks, lets more by the faster it is thrown. */
  #sharePast(shield: Solid, direction: vec3.ReadonlyVec3, share: number): number {
    const point = this.#caster.ray.tip();
    const impulse = share * (this.shockAt(point, vec3.distance(point, this.origin), Infinity, Infinity)?.impulse ?? 0);
    let arealMass = this.arealMassOf(shield, direction);
    const settings = this.context.view(shield.id, breakable);
    if (settings && arealMass === Infinity) {
      const { density, crackingSpeed } = substances[settings.material];
      const own = density * depthAlong(shield, point, direction);
      if (impulse > own * crackingSpeed * settings.strength) arealMass = own;
    }
    return impulse && impulse / (impulse + yieldingSpeed * arealMass);
  }

  /** Moves the origin out of the fixed solids that it is in, by the least cover, and gives the share of its reach that is left. */
  #breakOut(): number {
    let share = 1;
    for (let layer = 0; layer < mostLayers; layer++) {
      const { origin } = this;
      const cover = this.#solids
        .fixedWithin([...origin, ...origin])
        .sort((a, b) => a.id - b.id)
        .find((solid) => solid.shape.collides && !solid.lineage.includes(this.#exploded) && holds(solid, origin));
      if (!cover) return share;
      const ways = cover.kind.isLandscape ? [axes[1]] : [...axes, ...axes.map((axis) => vec3.scale(axis, -1))];
      const exits = ways
        .map((way) => normalToWorld(cover.pose, way))
        .map((way) => {
          const depth = depthAlong(cover, origin, way);
          const point = vec3.addScaled(origin, way, Math.min(depth, endless) + clearance);
          const isBlocked = this.#solids
            .fixedWithin([...point, ...point])
            .some((solid) => solid.shape.collides && holds(solid, point));
          return { depth, point, isBlocked };
        });
      const open = exits.filter(({ isBlocked, depth }) => !isBlocked && depth < Infinity);
      const { depth, point } = (open.length ? open : exits).reduce((best, exit) =>
        exit.depth < best.depth ? exit : best,
      );
      const material = this.context.view(cover.id, breakable)?.material;
      const density = cover.shape.density ?? (material ? substances[material].density : earthDensity);
      share *= ventedShare(this.chargeScale, density * depth);
      this.cover.add(cover.id);
      this.origin = point;
    }
    return 0;
  }

  /** A point over the origin, but no more than halfway to a ceiling. */
  #raised(height: number): vec3.Vec3 {
    const { ray } = this.#caster;
    ray.aim(vec3.add(this.origin, [0, clearance, 0]), [0, 1, 0], 2 * height);
    this.#caster.cast();
    return vec3.add(this.origin, [0, ray.reach / 2, 0]);
  }
}
