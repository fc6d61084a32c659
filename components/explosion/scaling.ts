import { cbrt, clamp } from '../../engine/math/index.ts';
import type { Explosion } from './explosion.ts';

/** Hopkinson–Cranz scaling: every length and every duration is that of 1 kg times this. */
export function chargeScale({ chargeMass }: Pick<Explosion, 'chargeMass'>): number {
  return cbrt(chargeMass);
}

/** Seconds, for 1 kg, until the last thrown piece is gone. */
export const debrisDuration = 6;

/** In metres. */
export function scorchRadius(charge: Explosion): number {
  return 2.3 * chargeScale(charge) * charge.sizeScale;
}

/** A scorch mark fades over this share of its lifetime, after that has passed. */
export const scorchFade = 0.25;

/** How much of the scorch mark is left, from 1 to 0. */
export function scorchStrength({ burst, scorchLifetime }: Explosion, age: number): number {
  if (burst !== 'ground' || scorchLifetime === 0 || age < 0) return 0;
  return clamp(1 - (age - scorchLifetime) / (scorchLifetime * scorchFade), 0, 1);
}

/** Seconds until nothing of it shows. */
export function explosionDuration(
  charge: Pick<Explosion, 'chargeMass' | 'smokeLifetime' | 'scorchLifetime' | 'burst'>,
): number {
  const scorch = charge.burst === 'ground' ? charge.scorchLifetime * (1 + scorchFade) : 0;
  return Math.max(Math.max(charge.smokeLifetime, debrisDuration) * chargeScale(charge), scorch);
}
