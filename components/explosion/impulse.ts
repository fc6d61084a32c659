import { cbrt } from '../../engine/math/index.ts';
import type { Explosion } from './explosion.ts';

/** The scaled distance, in m/kg^⅓, within which the impulse grows no further. */
export const nearestScaledDistance = 0.25;

/** The scaled distance beyond which a blast does nothing. It is down to about 2 kPa there. */
export const farthestScaledDistance = 40;

/** The ground throws back most of what would have gone down. */
const groundReflection = 1.8;

/** The cube root of the charge that would give the same blast in free air. */
export function blastScale({ chargeMass, burst }: Pick<Explosion, 'chargeMass' | 'burst'>): number {
  return cbrt(chargeMass * (burst === 'ground' ? groundReflection : 1));
}

/** Pa·s at a distance in metres: Kinney and Graham's free-air fit (Explosive Shocks in Air, 1985). */
export function impulsePerArea(scale: number, distance: number): number {
  const z = Math.max(distance / scale, nearestScaledDistance);
  const near = z / 0.23;
  const far = z / 1.55;
  return (scale * 6.7 * Math.sqrt(1 + near * near * near * near)) / (z * z * cbrt(1 + far * far * far));
}
