import { gravity, wavenumberOf, wrapAngle } from '../../components/water/dispersion.ts';
import { waterPresets } from '../../components/water/presets.ts';
import { type WindSpectrum, windSpectrumOf } from '../../components/water/sea.ts';
import { phaseAt, type WaterBody } from '../../queries/water/bodies.ts';
import type { View } from '../core/view.ts';
import { cascadeCount, rowsPerFourBreakers, type Water } from './body.wesl';
import { bandRatio, bandStart, type Cascade, loopSeconds } from './spectra.wesl';

/** The longest wave of the first cascade, in metres. */
const longestCascadeWave = 16;
/** Short waves have this much more energy than the tail of the spectrum, which brings slopes up to Cox and Munk's. */
const tailGain = 1.5;
/** Whitecaps follow from this many waves, the longest of which has this many times the peak's frequency. */
const breakerCount = 24;
const firstBreaker = 1.35;
/** The times at which crests are looked at, in each period of the peak. */
const lagsInPeriod = 14;

interface Wind extends WindSpectrum {
  readonly speed: number;
  /** In the world, from +X towards +Z. */
  readonly heading: number;
  readonly peakWavelength: number;
}

/** `undefined` for a body that is not a sea, and in a calm. */
export function windOf({ sea, yaw }: WaterBody): Wind | undefined {
  const spectrum = sea && windSpectrumOf(sea);
  if (!spectrum) return undefined;
  const peakWavelength = (2 * Math.PI) / wavenumberOf(spectrum.peakFrequency);
  return { ...spectrum, speed: sea.windSpeed, heading: -(yaw + sea.windAngleRadians), peakWavelength };
}

/** In metres. */
export const tileSizeOf = (cascade: number): number => (longestCascadeWave * bandStart) / bandRatio ** cascade;

const remainder = (value: number, period: number): number => value - Math.floor(value / period) * period;

type Band = Record<keyof Cascade, number>;

/** The bands of a sea's short waves; none for any other body. */
export function cascadesOf(body: WaterBody): Band[] {
  const wind = windOf(body);
  if (!wind) return [];
  return Array.from({ length: cascadeCount }, (_, index) => ({
    fundamental: (2 * Math.PI) / tileSizeOf(index),
    peak: wavenumberOf(wind.peakFrequency),
    cut: wavenumberOf(wind.cutFrequency),
    alpha: tailGain * wind.alpha * (body.rippleStrength / waterPresets.ocean.rippleStrength) ** 2,
    cycle: remainder(body.time / loopSeconds, 1),
    seed: ((body.sea?.seed ?? 0) * cascadeCount + index) >>> 0,
  }));
}

/** The root mean square slope of a band. */
function slopeOf({ fundamental, peak, cut, alpha }: Band): number {
  const start = fundamental * bandStart;
  return Math.sqrt(0.5 * alpha * Math.max(Math.log((start * bandRatio) / Math.max(start, cut, 1.5 * peak)), 0));
}

/** The rows that whitecaps.wesl describes, at `seconds` before the body's time. Their compression has a variance of 1. */
function breakerRows({ position }: View, body: WaterBody, wind: Wind, lag: number, seconds: number): number[] {
  const waves = body.waves
    .filter(({ angularFrequency }) => angularFrequency > firstBreaker * wind.peakFrequency)
    .slice(0, breakerCount);
  const weights = waves.map(
    ({ steepness }, index) => steepness * Math.sqrt(Math.sin((Math.PI * (index + 0.5)) / waves.length)),
  );
  const deviation = Math.hypot(...weights) / Math.SQRT2;
  const rows = new Array<number>(4 * rowsPerFourBreakers * Math.ceil(waves.length / 4)).fill(0);
  for (const [index, wave] of waves.entries()) {
    const { direction, wavenumber, angularFrequency } = wave;
    const at = 4 * rowsPerFourBreakers * (index >> 2) + (index % 4);
    rows[at] = direction[0] * wavenumber;
    rows[at + 4] = direction[1] * wavenumber;
    rows[at + 8] = wrapAngle(phaseAt(body, wave, position[0], position[2]) + angularFrequency * seconds);
    rows[at + 12] = weights[index] / deviation;
    rows[at + 16] = angularFrequency * lag;
  }
  return rows;
}

const noSea = {
  wind: [0, 0],
  whitecapCover: 0,
  whitecapThreshold: 0,
  lag: 0,
  sinceLag: 0,
  breakerRows: 0,
  firstCascade: 0,
  cascades: [],
  breakers: [],
};

export function seaRecord(view: View, body: WaterBody, firstCascade: number): Pick<Water, keyof typeof noSea> {
  const wind = windOf(body);
  if (!wind) return noSea;
  const [cosine, sine] = [Math.cos(wind.heading), Math.sin(wind.heading)];
  const [x, z] = [view.position[0] - body.center[0], view.position[2] - body.center[2]];
  // It is rounded to a power of √2, so that the fixed times stay as they are while the wind changes a little.
  const lag =
    2 ** (Math.round(2 * Math.log2(Math.sqrt((2 * Math.PI * wind.peakWavelength) / gravity) / lagsInPeriod)) / 2);
  const seconds = remainder(body.time, lag);
  const breakers = breakerRows(view, body, wind, lag, seconds);
  // Monahan and O'Muircheartaigh 1980.
  const cover = Math.min(
    (3.84e-6 * wind.speed ** 3.41 * body.crestFoamStrength) / waterPresets.ocean.crestFoamStrength,
    0.5,
  );
  return {
    wind: [wind.speed * cosine, wind.speed * sine],
    whitecapCover: cover,
    // A normal distribution's tail falls as exp(−z² / 2). The factors are fitted to the cover that is drawn.
    whitecapThreshold: 1.08 * Math.sqrt(-2 * Math.log(cover + 1e-12)) - 0.52,
    lag,
    sinceLag: seconds / lag,
    breakerRows: breakers.length / 4,
    firstCascade,
    cascades: cascadesOf(body).flatMap((cascade, index) => {
      const size = tileSizeOf(index);
      return [
        remainder((x * cosine + z * sine) / size, 1),
        remainder((z * cosine - x * sine) / size, 1),
        1 / size,
        slopeOf(cascade),
      ];
    }),
    breakers,
  };
}
