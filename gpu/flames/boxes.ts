// What the boxes of things and of ground have in common.
import type { vec3 } from '../../engine/math/index.ts';
import { pixelSize, type View } from '../core/view.ts';
import { clockPeriod, type Flame } from './field.wesl';

/** A box of flames, and the planes that it stays in front of. All is relative to the camera. */
export interface FlameBox extends Omit<Flame, 'planes' | 'low' | 'high' | 'depth'> {
  readonly low: vec3.Vec3;
  readonly high: vec3.Vec3;
  readonly depth: number;
  readonly walls: readonly (readonly number[])[];
}

/** The metres for each that flames rise that the air carries them, along X and Z. They rise at about 3√eddy m/s. */
export function leanIn([x, , z]: vec3.ReadonlyVec3, eddy: number): vec3.Vec2 {
  const pace = Math.hypot(0.75 * x, 0.75 * z, 4 * Math.sqrt(eddy));
  return [x / pace, z / pace];
}

/** Flames flicker more slowly by the root of their size, as the puffing of pool fires does. */
export const clockAt = (seconds: number, eddy: number): number => ((1.05 * seconds) / Math.sqrt(eddy)) % clockPeriod;

/** The metres between samples: a share of an eddy, which is larger where its finer octaves are too small to see. */
export function strideAt(view: View, distance: number, eddy: number): number {
  return Math.min(0.08 * eddy + 3.7 * pixelSize(view, distance), 0.55 * eddy);
}
