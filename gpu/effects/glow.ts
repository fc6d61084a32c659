import { vec3 } from '../../engine/math/index.ts';
import type { Frame } from '../core/graph/frame.ts';
import { effectLights, visibleRange } from '../lights/lists.ts';
import { effectSettings } from './settings.ts';

/** The irradiance at which the light of an effect ends. */
const faintest = 0.01;

/** Adds the light of a ball of flame. It ends where it has fallen to `faintest`, or at `furthest` radii if that is nearer. */
export function addGlow(
  frame: Frame,
  position: vec3.Vec3,
  radius: number,
  radiance: vec3.ReadonlyVec3,
  furthest = 24,
): void {
  if (!frame.settings(effectSettings).flashLight) return;
  const intensity = vec3.scale(radiance, Math.PI * radius * radius);
  frame.add(effectLights, {
    position,
    intensity,
    radius,
    range: Math.min(visibleRange(intensity, faintest), furthest * radius),
  });
}
