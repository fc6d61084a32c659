// What a stylised explosion and a scorch mark agree on: its size, and the ground or the water that it bursts from.
import type { Explosion } from '../../components/explosion/explosion.ts';
import { chargeScale } from '../../components/explosion/scaling.ts';
import type { FrameInput } from '../core/graph/input.ts';
import type { ActiveExplosion } from './active.ts';

/** The metres that stand for one in the explosion of 1 kg. */
export function explosionSize(charge: Explosion): number {
  return chargeScale(charge) * charge.sizeScale;
}

/**
 * The height of the ground, or for a water burst of the surface, relative to the camera. With no ground known, a ground
 * burst stands on its own height.
 */
export function groundLevel({ view }: FrameInput, { fields, position }: ActiveExplosion): number {
  const height = fields.burst === 'water' ? fields.waterHeight : fields.groundHeight;
  if (height !== undefined) return height - view.position[1];
  return fields.burst === 'air' ? -Infinity : position[1];
}
