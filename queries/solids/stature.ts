import { pointToWorld } from '../../components/transform.ts';
import type { vec3 } from '../../engine/math/index.ts';
import type { Solid } from './solid.ts';

/** The most of a character's height that may be left to its legs. */
const longestLegs = 0.75;

/** A character as an upright cylinder, in its body's frame. Its legs are rays, and only its trunk collides. */
export interface Stature {
  /** The middle of its soles. */
  readonly feet: vec3.Vec3;
  readonly radius: number;
  readonly height: number;
  readonly legs: number;
}

export function statureOf({ form, fit }: Solid, stepHeight: number): Stature {
  const { min, max } = form;
  const { scale } = fit;
  const height = Math.abs((max[1] - min[1]) * scale[1]);
  const radius = Math.max(Math.abs((max[0] - min[0]) * scale[0]), Math.abs((max[2] - min[2]) * scale[2])) / 2;
  const feet = pointToWorld(fit, [(min[0] + max[0]) / 2, scale[1] > 0 ? min[1] : max[1], (min[2] + max[2]) / 2]);
  // A step of exactly `stepHeight` must pass under the trunk.
  const clearance = 0.025;
  return { feet, radius, height, legs: Math.min(stepHeight + clearance, longestLegs * height) };
}
