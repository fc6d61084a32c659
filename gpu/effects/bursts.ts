// What every part of an explosion's picture agrees on: its size, and the ground or the water that it bursts from.
import type { Explosion } from '../../components/explosion/explosion.ts';
import { chargeScale } from '../../components/explosion/scaling.ts';
import type { vec3 } from '../../engine/math/index.ts';
import type { FrameInput } from '../core/graph/input.ts';
import type { ActiveEffect } from './active.ts';
import { effectSettings } from './settings.ts';

export const sprayColor: vec3.Vec3 = [0.85, 0.88, 0.9];
/** How long thrown water lasts, in seconds, for a charge of 1 kg. */
export const sprayDuration = 2.6;
/** The steepest ground that a burst leans with, as a tangent. */
const steepestGround = 0.8;

/** The metres that stand for one in the explosion of 1 kg. */
export function explosionSize({ settings }: FrameInput, charge: Explosion): number {
  return chargeScale(charge) * charge.sizeScale * settings(effectSettings).sizeScale;
}

/**
 * The height of the ground, or for a water burst of the surface, relative to the camera. With no ground known, a ground
 * burst stands on its own height.
 */
export function groundLevel({ view }: FrameInput, { fields, position }: ActiveEffect<Explosion>): number {
  const height = fields.burst === 'water' ? fields.waterHeight : fields.groundHeight;
  if (height !== undefined) return height - view.position[1];
  return fields.burst === 'air' ? -Infinity : position[1];
}

/** The size of the column that a water burst throws up. A deep charge throws up less. */
export function spraySize(frame: FrameInput, effect: ActiveEffect<Explosion>): number {
  const depth = Math.max(groundLevel(frame, effect) - effect.position[1], 0);
  return explosionSize(frame, effect.fields) / Math.hypot(1, depth / (4 * chargeScale(effect.fields)));
}

/** The ground's rise along X and Z. */
export function groundSlope({ burst, groundNormal: [x, y, z] }: Explosion): vec3.Vec2 {
  if (burst === 'water') return [0, 0];
  const run = Math.max(Math.abs(y), Math.hypot(x, z) / steepestGround);
  return [-x / run, -z / run];
}
