import { cbrt } from '../../engine/math/index.ts';

/** For 1 kg at the surface, in metres: to the crest of the rim, and down to the floor. */
const unitRadius = 0.8;
const unitDepth = 0.35;

/** The rim's height, as a share of the depth. */
const rimShare = 0.2;

/** Thrown earth lies out to this many radii. */
export const craterExtent = 2;

export interface Crater {
  readonly radius: number;
  readonly depth: number;
}

/**
 * The crater of a charge that is `clearance` metres over or under the surface; none from a radius away. One that would
 * fall between a terrain's vertices, `spacing` apart, is spread over them and keeps its volume.
 */
export function craterOf(chargeMass: number, clearance: number, spacing: number): Crater | undefined {
  const scale = cbrt(chargeMass);
  const natural = unitRadius * scale;
  const away = clearance / natural;
  if (away >= 1 || away <= -1) return undefined;
  const radius = Math.max(natural, spacing);
  return { radius, depth: unitDepth * scale * (1 - away * away) * (natural / radius) * (natural / radius) };
}

/** How far the ground moves up at a distance from the middle: a parabolic bowl, and a rim that thins outward. */
export function craterRise({ radius, depth }: Crater, distance: number): number {
  const out = distance / radius;
  if (out < 1) return depth * ((1 + rimShare) * out * out - 1);
  const left = Math.max(craterExtent - out, 0) / (craterExtent - 1);
  return depth * rimShare * left * left * left;
}
