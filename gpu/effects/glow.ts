import { vec3 } from '../../engine/math/index.ts';
import type { Frame } from '../core/graph/frame.ts';
import { effectLights, visibleRange } from '../lights/lists.ts';
import { flameShare, flameStrength } from './heat.wesl';
import { effectSettings } from './settings.ts';

/** The irradiance at which the light of an effect ends. */
const faintest = 0.01;

export type Gradient = readonly { readonly at: number; readonly color: vec3.ReadonlyVec3 }[];

/** The colour at a place in a gradient, whose stops may be in any order. */
export function gradientAt(gradient: Gradient, share: number): vec3.ReadonlyVec3 {
  let before: Gradient[number] | undefined;
  let after: Gradient[number] | undefined;
  for (const stop of gradient) {
    if (stop.at <= share && !(before && before.at > stop.at)) before = stop;
    if (stop.at > share && !(after && after.at <= stop.at)) after = stop;
  }
  if (before && after) return vec3.lerp(before.color, after.color, (share - before.at) / (after.at - before.at));
  return ((before ?? after) as Gradient[number]).color;
}

/** `tintedFlame` of heat.wesl. */
export function flameOf(heat: number, hue: vec3.ReadonlyVec3): vec3.Vec3 {
  const brightest = Math.max(...hue, 1e-9);
  return hue.map((part) =>
    heat > 0 ? flameStrength(heat) * brightest * flameShare(heat, part / brightest) : 0,
  ) as vec3.Vec3;
}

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
