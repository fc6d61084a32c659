import { vec3 } from '../../engine/math/index.ts';
import type { SkyDescription } from './description.ts';
import type { MapLight } from './map_light.wesl';
import type { SkyTexture } from './sky-map.ts';

/** A sun that casts no shadow is spread over 1/64 radians, which the sky's cube can sample, or until half floats hold it. */
const [sharpestGlow, brightestGlow] = [64 ** 2, 30_000];

/** `tint` is the sky's colour. */
export function mapLightOf(
  map: SkyTexture | undefined,
  sun?: SkyDescription['mapSun'],
  tint: vec3.ReadonlyVec3 = [1, 1, 1],
): MapLight {
  const [scale, none] = [map?.scale ?? 1, [0, 0, 0]];
  if (!sun) return { scale, center: none, leastCosine: 1, ceiling: none, direction: none, glow: none, sharpness: 0 };
  const { center, radius, ceiling, direction, irradiance, castsShadow } = sun;
  const brightest = Math.max(...vec3.multiply(irradiance, tint));
  const sharpness = Math.min(sharpestGlow, (2 * Math.PI * brightestGlow) / brightest);
  const glow = vec3.scale(irradiance, castsShadow ? 0 : sharpness / (2 * Math.PI));
  return { scale, center, leastCosine: Math.cos(radius), ceiling, direction, glow, sharpness };
}
