import { vec3 } from '../../engine/math/index.ts';

/** The curve of heat.wesl, so that the light that an effect casts has the colour of its flames. */
export function flameRadiance(heat: number): vec3.Vec3 {
  const green = 0.04 + 0.32 * heat * (0.45 + 0.55 * heat);
  return vec3.scale([1, Math.min(green, 0.88), Math.min(green ** 3, 0.7)], 9 * heat ** 3);
}
