import type { Layer } from '../../components/effects/layer-types.ts';
import type { LayerPlan } from '../../components/effects/plan.ts';
import type { vec3 } from '../../engine/math/index.ts';
import type { Cause } from '../effects/causes.ts';
import type { Particle } from '../effects/kernel/particle.wesl';

/** A capsule that is clear of smoke, in the world. */
export interface Clearing {
  readonly from: vec3.ReadonlyVec3;
  readonly to: vec3.ReadonlyVec3;
  readonly radius: number;
}

/** Smoke that has no form but that of the space which it fills. */
export interface Screen {
  /** The share of its volume that it has now. */
  readonly filled: number;
  /** In 1/m. */
  readonly extinction: number;
  /** The share of it that is left only as wisps. */
  readonly wisps: number;
  /** Hot smoke gathers under a ceiling, and there is none without one. Cold smoke lies low. */
  readonly isHot: boolean;
  readonly clearings: readonly Clearing[];
}

/** What a cloud follows from: one particle of a layer of the kind `volume`, or a screen. */
export interface Burst {
  readonly id: number;
  readonly seed: number;
  readonly form: Layer['form'];
  /** In the world. */
  readonly position: vec3.ReadonlyVec3;
  /** How far the wind has blown since it started. */
  readonly drift: vec3.ReadonlyVec3;
  /** The metres that stand for one in the explosion of 1 kg. For a screen, the radius of a dome of its volume. */
  readonly size: number;
  /** The seconds that stand for one in that explosion, and its age and its lifetime in those. */
  readonly pace: number;
  readonly age: number;
  readonly lifetime: number;
  /** The height of the ground under it, which is `-Infinity` if there is none, and its rise along X and Z. */
  readonly ground: number;
  readonly slope: vec3.Vec2;
  readonly smokeColor: vec3.ReadonlyVec3;
  readonly dustColor: vec3.ReadonlyVec3;
  /** Multiplies the heat of its fire. */
  readonly heat: number;
  readonly screen?: Screen;
}

/** The size of a volume that looks like the explosion of 1 kg, in metres. */
const unitVolume = 4;
/** The steepest ground that a volume leans with, as a tangent. */
const steepestGround = 0.8;

export const vectorOf = (parts: ArrayLike<number>): vec3.Vec3 => [parts[0], parts[1], parts[2]];

export function slopeOf([x, y, z]: vec3.ReadonlyVec3): vec3.Vec2 {
  const run = Math.max(Math.abs(y), Math.sqrt(x * x + z * z) / steepestGround);
  return [-x / run, -z / run];
}

export function burstOfParticle(cause: Cause, plan: LayerPlan, particle: Particle, drift: vec3.Vec3): Burst {
  const { form, burnTime, dustColor } = plan.layer;
  const { id, floor, seed, pose } = cause;
  const pace = burnTime * plan.timeScale;
  const position = vectorOf(pose.position.map((part, axis) => part + particle.position[axis]));
  return {
    id,
    // An effect's only volume has the effect's own seed.
    seed: plan.particles === 1 && plan.index === 0 ? seed : particle.seed,
    form: form as Burst['form'],
    position,
    drift,
    size: particle.size / unitVolume,
    pace,
    age: particle.age / pace,
    lifetime: particle.lifetime / pace,
    ground: floor ? floor.height : form === 'air' ? -Infinity : position[1],
    slope: slopeOf(floor?.normal ?? [0, 1, 0]),
    smokeColor: vectorOf(particle.color),
    dustColor,
    heat: particle.heat,
  };
}

/** A number in [0, 1) from a seed, for each of a few draws. They are multiples of square roots, which never fall into step. */
export function seededRandom(seed: number, draw: number): number {
  return ((seed + 1) * Math.sqrt(997.3 + 211.7 * draw)) % 1;
}
