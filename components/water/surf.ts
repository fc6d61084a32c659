// What shallow water does to a train of waves. gpu/water/surf.wesl draws the same formulas.
import { smoothstep, type vec3 } from '../../engine/math/index.ts';
import { wavenumberOf } from './dispersion.ts';

/** A body's waves, taken together as one train. */
export interface Surf {
  /** The means over its energy, in rad/s and as a unit `[x, z]` in the world. */
  readonly angularFrequency: number;
  readonly direction: vec3.Vec2;
  /** Metres over the mean level that its higher waves run up to. */
  readonly runUp: number;
  /** Still water that is deeper than this leaves its height and its shape alone. */
  readonly depth: number;
}

interface TrainWave {
  readonly direction: vec3.Vec2;
  readonly angularFrequency: number;
  readonly amplitude: number;
  readonly shoalDepth: number;
}

/** Half of McCowan's limit of 0.78 on a breaker's height over its depth. */
const breakerAmplitude = 0.39;
/** At the shore, a wave has this share of its amplitude in deep water, and lifts the mean level by half as much. */
const swashShare = 0.45;
/** The most that each harmonic of a steepened wave has of the one before. */
const mostHarmonics = 0.62;

/** `undefined` if the waves have no height. */
export function surfOf(waves: readonly TrainWave[]): Surf | undefined {
  const sumOf = (value: (wave: TrainWave) => number): number =>
    waves.reduce((sum, wave) => sum + wave.amplitude * wave.amplitude * value(wave), 0);
  const energy = sumOf(() => 1);
  if (energy < 1e-12) return undefined;
  const angularFrequency = sumOf((wave) => wave.angularFrequency) / energy;
  const [x, z] = [0, 1].map((axis) => sumOf(({ direction }) => direction[axis]));
  const length = Math.sqrt(x * x + z * z);
  const amplitude = Math.sqrt(energy);
  return {
    angularFrequency,
    direction: length > 0 ? [x / length, z / length] : [1, 0],
    runUp: 1.2 * amplitude,
    depth: Math.max(1 / wavenumberOf(angularFrequency), 14 * amplitude, ...waves.map((wave) => wave.shoalDepth)),
  };
}

/** How much of a wave goes with the train. Those that are much shorter die down in shallows, as without surf. */
export function surfShareOf(surf: Surf, angularFrequency: number): number {
  return 1 - smoothstep(1.7, 2.5, angularFrequency / surf.angularFrequency);
}

/**
 * The height of a train over still water that is `still` metres deep. `height` is what it would have in deep water, and
 * `lead` what it would have a quarter of a period later. It grows by Green's law, peaks, leans into a bore (Abreu et
 * al. 2010), and is held to the height that its depth can bear.
 */
export function breakerHeight(surf: Surf, height: number, lead: number, still: number): number {
  const depth = Math.max(still, 0);
  const offshore = Math.sqrt(height * height + lead * lead) + 1e-9;
  const relative = wavenumberOf(surf.angularFrequency) * (depth + 0.25 * surf.runUp);
  const shallowness = Math.max(1 - 2 * relative, 0);
  const shoaled = offshore * Math.sqrt(Math.sqrt(1 + (shallowness * shallowness) / (4 * relative)));
  const swash = (swashShare * offshore) / (1 + depth / surf.runUp);
  const strain = shoaled / (breakerAmplitude * depth + swash);
  const fourth = strain * strain * strain * strain;
  const amplitude = shoaled / Math.sqrt(Math.sqrt(Math.sqrt(1 + fourth * fourth)));
  const harmonics = mostHarmonics * smoothstep(0.1, 0.8, strain);
  const lean = 0.92 * smoothstep(0.4, 1.1, strain);
  const peak = harmonics * Math.sqrt(1 - lean * lean);
  const sharpening = 1 + harmonics * harmonics - (2 * (peak * height + harmonics * lean * lead)) / offshore;
  const steepened = (amplitude * (1 - harmonics * harmonics) * (height / offshore - peak)) / sharpening;
  const nearness = 1 - smoothstep(0.5 * surf.depth, surf.depth, still);
  return height + nearness * (steepened + 0.5 * swash * smoothstep(0.8, 2, strain) - height);
}

/** Metres that a train can lift the surface at any depth, if its amplitudes add up to `stacked`. */
export function highestBreaker(surf: Surf, stacked: number): number {
  let highest = stacked;
  for (let still = surf.depth; still > 0.5 * stacked; still *= 0.8)
    highest = Math.max(highest, 1.15 * breakerHeight(surf, stacked, 0, still));
  return highest;
}
