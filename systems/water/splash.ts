import { worldExtent } from '../../components/transform.ts';
import { clamp, type vec3 } from '../../engine/math/index.ts';

/** Something going into water. */
export interface WaterEntry {
  /** The round or the body, and the water. */
  readonly id: number;
  readonly water: number;
  /** On the surface. */
  readonly point: vec3.ReadonlyVec3;
  /** The energy that it gives to the water, in joules. */
  readonly energy: number;
}

export function placeAt(point: vec3.ReadonlyVec3): { position: number[] } {
  return { position: point.map((part) => clamp(part, -worldExtent, worldExtent)) };
}

/** The entity that shows an entry, with any `more` fields of its hit. Its spray falls back on the surface. */
export function splashOf({ id, water, point, energy }: WaterEntry, more: object = {}): Record<string, object> {
  const hit = { onWater: true, water, target: water, projectile: id, groundHeight: point[1] };
  return { transform: placeAt(point), hit: { ...hit, energy: Math.min(energy, 1e24), ...more } };
}
