import { angularFrequencyOf } from '../../components/water/dispersion.ts';
import type { vec3 } from '../../engine/math/index.ts';
import type { WaterBody } from '../../queries/water/bodies.ts';
import type { View } from '../core/view.ts';
import { foamPattern, gustPattern, patchPattern, streakPattern, wavePattern } from './ripples.wesl';
import { tileSizeOf, windOf } from './seas.ts';

/** Cells after which the noise repeats, even where it is read at an eighth of the scale. */
const noisePeriod = 64;

/** Size as a share of `rippleScale`, heading from `rippleDirection` in radians, and slope at a strength of 1. */
const rippleOctaves = [
  { size: 0.43, heading: 0.3, slope: 0.08 },
  { size: 0.19, heading: -0.55, slope: 0.11 },
  { size: 0.083, heading: 0.75, slope: 0.115 },
  { size: 0.033, heading: -0.2, slope: 0.08 },
  { size: 0.013, heading: 0.4, slope: 0.05 },
];
/** Fewer waves than this are a regular train, and not a sea. */
const fewestInSea = 6;

interface Pattern {
  /** Metres across a cell of the noise, along `heading`; across it they are `stretch` times that. */
  readonly size: number;
  readonly stretch: number;
  readonly heading: number;
  /** Metres a second that it travels, and cells a second that it changes by. */
  readonly speed: number;
  readonly change: number;
  readonly slope: number;
}

/** Stands in for the longer waves of a sea, far off. A train of a few is meant to be regular, and is left so. */
function distantWaves({ waves, rippleDirection }: WaterBody): Pattern {
  if (waves.length < fewestInSea) return { size: 1, stretch: 1, heading: 0, speed: 0, change: 0, slope: 0 };
  const { direction, wavenumber, angularFrequency } = waves.reduce((a, b) => (b.amplitude > a.amplitude ? b : a));
  const slopes = waves.map((wave) => (wave.wavenumber < 6 * wavenumber ? wave.amplitude * wave.wavenumber : 0));
  return {
    size: 2.4 / wavenumber,
    stretch: 2,
    heading: Math.atan2(direction[1], direction[0]) - Math.atan2(rippleDirection[1], rippleDirection[0]),
    speed: (0.6 * angularFrequency) / wavenumber,
    change: 0.1 * angularFrequency,
    slope: 0.6 * Math.hypot(...slopes),
  };
}

/** Ripples, gusts, foam, distant waves and whitecaps. A sea has cascades for ripples, and their patterns shuffle those. */
function patternsOf(body: WaterBody): Pattern[] {
  const wind = windOf(body);
  const fixed = { stretch: 1, heading: 0, speed: 0, change: 0, slope: 0 };
  const patterns = rippleOctaves.map(({ size: share, heading, slope }, octave): Pattern => {
    if (wind) return { ...fixed, size: 1.3 * tileSizeOf(octave) };
    const size = share * body.rippleScale;
    // A cell is about half a wavelength. What the eye follows is the groups, which go at half the speed of the crests.
    const frequency = angularFrequencyOf(Math.PI / size);
    return {
      size,
      stretch: 1.7,
      heading,
      speed: (0.5 * frequency * size) / Math.PI,
      change: 0.13 * frequency,
      slope: slope * body.rippleStrength,
    };
  });
  const { rippleScale } = body;
  patterns[gustPattern] = {
    size: (body.sea ? 12 : 6) * rippleScale,
    stretch: 0.6,
    heading: 0,
    speed: 1.2,
    change: 0.05,
    slope: 0,
  };
  patterns[foamPattern] = {
    size: 0.4 * Math.sqrt(rippleScale),
    stretch: 1,
    heading: 1,
    speed: 0,
    change: 0.06,
    slope: 0,
  };
  patterns[wavePattern] = distantWaves(body);
  // Sizes are rounded, or far from the body's centre the patterns would race as the wind changed.
  const capSize = wind ? 2 ** Math.round(Math.log2(0.05 * wind.peakWavelength)) : 1;
  const heading = wind ? wind.heading - Math.atan2(body.rippleDirection[1], body.rippleDirection[0]) : 0;
  patterns[patchPattern] = { ...fixed, size: capSize, stretch: 1.3, heading, change: 0.02 };
  patterns[streakPattern] = { ...fixed, size: 9 * capSize, stretch: 0.1, heading, change: 0.01 };
  return patterns;
}

/**
 * The slices of noise that ripples.wesl reads. Three rows each: cells for each metre along X, with the size; the same
 * along Z; and the cell under the camera, with the slope.
 */
export function patternRows({ position }: View, body: WaterBody): number[] {
  const rows: number[] = [];
  for (const { size, stretch, heading, speed, change, slope } of patternsOf(body)) {
    const angle = Math.atan2(body.rippleDirection[1], body.rippleDirection[0]) + heading;
    const [cosine, sine] = [Math.cos(angle), Math.sin(angle)];
    const cellOf = (x: number, z: number, travelled = 0): vec3.Vec3 => {
      const along = (x * cosine + z * sine - travelled) / size;
      const across = (z * cosine - x * sine) / (size * stretch);
      return [0.94 * along + 0.13 * across, 0.31 * along - 0.37 * across, 0.92 * across];
    };
    const [x, y, z] = cellOf(position[0] - body.center[0], position[2] - body.center[2], speed * body.time);
    rows.push(...cellOf(1, 0), size, ...cellOf(0, 1), 0);
    rows.push(x % noisePeriod, (y + change * body.time) % noisePeriod, z % noisePeriod, slope);
  }
  return rows;
}
