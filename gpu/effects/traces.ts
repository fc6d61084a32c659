import { vec3 } from '../../engine/math/index.ts';
import { type Decal, type PointLight, visibleRange } from '../lighting/local.ts';
import type { Emitter } from '../particles/emitters.ts';
import type { Plume } from '../smoke/shadow.ts';

/** What effects add to a picture, apart from volumes. */
export interface Traces {
  readonly emitters: Emitter[];
  readonly lights: PointLight[];
  readonly decals: Decal[];
  readonly plumes: Plume[];
}

const faintest = 0.01;

/** The light of a ball of flame. It ends where it has fallen to `faintest`, or at `furthest` radii if that is nearer. */
export function glowingBall(
  position: vec3.Vec3,
  radius: number,
  radiance: vec3.ReadonlyVec3,
  furthest = 24,
): PointLight {
  const intensity = vec3.scale(radiance, Math.PI * radius * radius);
  return { position, intensity, radius, range: Math.min(visibleRange(intensity, faintest), furthest * radius) };
}
