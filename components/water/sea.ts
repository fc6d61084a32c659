// A sea that the wind has raised: the JONSWAP spectrum (Hasselmann et al. 1973), with the spreading of Hasselmann et
// al. (1980), and a swell from afar.
import { field, type Values } from '../../engine/fields/field.ts';
import { cbrt, clamp, cos, exp, ln, pow, sin } from '../../engine/math/index.ts';
import { randomFrom } from '../../engine/random.ts';
import { gravity, wavenumberOf } from './dispersion.ts';
import type { Wave } from './spectrum.ts';

const angle = { min: -1e6, max: 1e6, unit: 'rad' };

export const seaFields = {
  windSpeed: field.number({ default: 8, min: 0, max: 50, unit: 'm/s', description: '10 m over the water' }),
  fetch: field.optional(
    field.number({
      min: 1,
      max: 2e6,
      unit: 'm',
      description: 'The open water upwind. By default 100 km, or less if that wind has fully raised its sea by then',
    }),
  ),
  windAngleRadians: field.number({ ...angle, default: 0, description: 'Where it blows to, from +X towards −Z' }),
  swell: field.number({ default: 0, min: 0, max: 20, unit: 'm', description: 'The significant height of a swell' }),
  swellPeriod: field.number({ default: 10, min: 2, max: 25, unit: 's' }),
  swellAngleRadians: field.optional(field.number({ ...angle, description: "By default the wind's" })),
  seed: field.integer({ default: 1, min: 0, max: 0xffffffff }),
};

export type Sea = Readonly<Values<typeof seaFields>>;

const windWaveCount = 56;
const swellWaveCount = 8;
export const mostSeaWaves = windWaveCount + swellWaveCount;

/**
 * Every sea takes its frequencies from one ladder, with this ratio from rung to rung. A wave keeps its frequency and
 * its phase as the wind changes, so the sea can rise or fall without a jump.
 */
const rungRatio = 1.036;
/** The lowest frequency that has any energy, over the peak's. */
const lowestFrequency = 0.68;
/** Waves that are shorter than this, in metres, are only drawn. */
const shortestWave = 0.2;

const defaultFetch = 1e5;
/** The fetch, over windSpeed² / g, at which a sea stops growing. */
const developedFetch = 1e4;
/** Crests are this much sharper than a trochoid's, for the harmonics that a sum of free waves lacks. */
const choppiness = 1.15;

export interface WindSpectrum {
  /** Phillips's constant: the tail of the spectrum is α g² / ω⁵. */
  readonly alpha: number;
  /** These are in rad/s. From `cutFrequency` up, waves are only drawn. */
  readonly peakFrequency: number;
  readonly cutFrequency: number;
  readonly firstRung: number;
  readonly rungs: number;
}

/** `undefined` in a calm. */
export function windSpectrumOf({ windSpeed, fetch }: Sea): WindSpectrum | undefined {
  if (windSpeed < 0.01) return undefined;
  const length = (windSpeed * windSpeed) / gravity;
  const reach = fetch === undefined ? Math.min(defaultFetch / length, developedFetch) : fetch / length;
  const peakFrequency = (22 * gravity) / (windSpeed * cbrt(reach));
  const rungOf = (frequency: number): number => Math.ceil(ln(frequency) / ln(rungRatio));
  const firstRung = rungOf(lowestFrequency * peakFrequency);
  const rungs = clamp(rungOf(Math.sqrt((2 * Math.PI * gravity) / shortestWave)) - firstRung, 0, windWaveCount);
  const cutFrequency = pow(rungRatio, firstRung + rungs - 0.5);
  return { alpha: 0.076 * pow(reach, -0.22), peakFrequency, cutFrequency, firstRung, rungs };
}

/** The variance of the height for each rad/s, in m²·s. */
function energyDensity({ alpha, peakFrequency }: WindSpectrum, frequency: number): number {
  const ratio = frequency / peakFrequency;
  const offPeak = (ratio - 1) / (ratio < 1 ? 0.07 : 0.09);
  const enhancement = pow(3.3, exp(-0.5 * offPeak * offPeak));
  return alpha * gravity * gravity * pow(frequency, -5) * exp(-1.25 * pow(ratio, -4)) * enhancement;
}

/** The standard deviation of the headings of waves, in radians, at a frequency over the peak's. */
function spreadAt(ratio: number): number {
  const exponent = ratio < 1 ? 6.97 * pow(ratio, 4.06) : 9.77 * pow(ratio, -2.33);
  return Math.sqrt(2 / (Math.max(exponent, 2.5) + 0.5));
}

function waveOf(frequency: number, amplitude: number, heading: number, turns: number): Wave {
  const wavenumber = wavenumberOf(frequency);
  return {
    direction: [cos(heading), 0 - sin(heading)],
    wavelength: (2 * Math.PI) / wavenumber,
    amplitude,
    steepness: Math.min(choppiness * amplitude * wavenumber, 1),
    phase: 2 * Math.PI * turns,
  };
}

/** Steps of the golden ratio spread any run of waves evenly over the headings. This gives about −3 to 3. */
function deviate(start: number, step: number): number {
  const place = start + step * 0.6180339887498949;
  const share = clamp(place - Math.floor(place), 0.01, 0.99);
  return 0.55 * ln(share / (1 - share));
}

function windWaves(sea: Sea): Wave[] {
  const spectrum = windSpectrumOf(sea);
  if (!spectrum) return [];
  const start = randomFrom(sea.seed)();
  return Array.from({ length: spectrum.rungs }, (_, index) => {
    const rung = spectrum.firstRung + index;
    const random = randomFrom(sea.seed ^ Math.imul(rung + 1000, 0x9e3779b9));
    const middle = pow(rungRatio, rung);
    const amplitude = Math.sqrt(2 * energyDensity(spectrum, middle) * middle * ln(rungRatio));
    const heading = sea.windAngleRadians + spreadAt(middle / spectrum.peakFrequency) * deviate(start, rung);
    return waveOf(middle * pow(rungRatio, 0.6 * (random() - 0.5)), amplitude, heading, random());
  });
}

/** A narrow band of long crests, whose frequencies have a standard deviation of 7%. */
function swellWaves({ swell, swellPeriod, windAngleRadians, swellAngleRadians = windAngleRadians, seed }: Sea): Wave[] {
  if (swell === 0) return [];
  const random = randomFrom(~seed);
  const offsets = Array.from({ length: swellWaveCount }, (_, index) => 0.5 * (index - 3.8 + 0.6 * random()));
  const energies = offsets.map((offset) => exp(-0.5 * offset * offset));
  const total = energies.reduce((sum, energy) => sum + energy);
  return offsets.map((offset, index) =>
    waveOf(
      ((2 * Math.PI) / swellPeriod) * (1 + 0.07 * offset),
      swell * Math.sqrt(energies[index] / (8 * total)),
      swellAngleRadians + 0.1 * deviate(0.25, index),
      random(),
    ),
  );
}

/** The waves of a sea that are long enough to move its surface, longest first. */
export function seaWaves(sea: Sea): Wave[] {
  return [...windWaves(sea), ...swellWaves(sea)].sort((a, b) => b.wavelength - a.wavelength);
}
