import { vec3 } from '../../../engine/math/index.ts';
import type { HostLight } from '../neutral/types.ts';

/** An engine's colour, times a factor, with no part below 0. */
export const scaled = ({ r, g, b }: Readonly<Record<'r' | 'g' | 'b', number>>, factor = 1): vec3.Vec3 =>
  vec3.max(vec3.scale([r, g, b], factor), [0, 0, 0]);

/** One of an engine's directional lights. */
export interface DistantLight<Light> {
  readonly light: Light;
  /** Towards the light. */
  readonly direction: vec3.Vec3;
  readonly irradiance: vec3.Vec3;
}

/** The brightest of them is the sun. */
export function brightestOf<Light>(
  lights: readonly DistantLight<Light>[],
): { light: Light; sun: HostLight['sun'] } | undefined {
  const strengthOf = ({ irradiance }: DistantLight<Light>): number => Math.max(...irradiance);
  const [brightest] = lights
    .filter((one) => strengthOf(one) > 0 && vec3.length(one.direction) > 0)
    .sort((a, b) => strengthOf(b) - strengthOf(a));
  if (!brightest) return undefined;
  const intensity = strengthOf(brightest);
  const color = brightest.irradiance.map((part) => part / intensity);
  return { light: brightest.light, sun: { direction: vec3.normalize(brightest.direction), color, intensity } };
}

/** The three laws of fog that engines have. */
export type FogLaw =
  | { readonly kind: 'linear'; readonly start: number; readonly end: number }
  | { readonly kind: 'exponential' | 'squared'; readonly density: number };

/** Our fog is exponential, so another is made to agree with it where half is hidden. */
export function fogOf(color: vec3.Vec3, law: FogLaw): HostLight['fog'] {
  const halfway =
    law.kind === 'linear'
      ? (law.start + law.end) / 2
      : (law.kind === 'squared' ? Math.sqrt(Math.LN2) : Math.LN2) / law.density;
  return { color, density: Math.LN2 / Math.max(halfway, 0.1) };
}

/** Adds up ambient lights, each given as its radiance over the horizon and under it. */
export function sumOfHalves(lights: readonly (readonly vec3.Vec3[])[]): { color: vec3.Vec3; below: vec3.Vec3 } {
  const [color, below] = [0, 1].map((half) =>
    lights.reduce<vec3.Vec3>((sum, halves) => vec3.add(sum, halves[half] ?? [0, 0, 0]), [0, 0, 0]),
  );
  return { color, below };
}
