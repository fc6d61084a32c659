import { refuseValue } from '../../engine/error.ts';
import { type Field, field, type Inputs, type Values } from '../../engine/fields/field.ts';
import { parseFields } from '../../engine/fields/parse.ts';
import { cos, lerp, pow, sin } from '../../engine/math/index.ts';
import { refuseExtraArguments } from '../../engine/misuse.ts';
import { randomFrom } from '../../engine/random.ts';

export const mostWaves = 32;

const length = { min: 0.01, max: 1e4, unit: 'm' };
const height = { min: 0, max: 1000, unit: 'm' };
const share = { min: 0, max: 1 };
const angle = { min: -1e6, max: 1e6, unit: 'rad' };

export const waveFields = {
  direction: field.vec2({
    default: [1, 0],
    min: -1e9,
    max: 1e9,
    nonZero: 'any',
    description: "Of travel, in the water's own frame; of any length",
  }),
  wavelength: field.number({ ...length, default: 10, description: 'From crest to crest' }),
  amplitude: field.number({ ...height, default: 0.1, description: 'Of a crest over the mean level' }),
  steepness: field.number({ ...share, default: 0, description: '0 is a sine, and 1 has cusps' }),
  phase: field.number({ ...angle, default: 0 }),
};

export type Wave = Values<typeof waveFields>;

const optional = (options: Parameters<typeof field.number>[0]): Field<number | undefined, number | null> =>
  field.optional(field.number(options));
const falloff = optional({ min: 0.01, max: 100, description: 'An exponent; more gives more waves like the shortest' });

/** Each is optional, so that a preset can fill in those that are left out. */
export const spectrumFields = {
  seed: field.optional(field.integer({ min: 0, max: 0xffffffff })),
  waveCount: field.optional(field.integer({ min: 1, max: mostWaves })),
  windAngleRadians: optional({ ...angle, description: 'Where the longest wave travels, from +X towards −Z' }),
  directionSpreadRadians: optional({ min: 0, max: 2 * Math.PI, description: 'The most that others turn from it' }),
  maxWavelength: optional(length),
  minWavelength: optional(length),
  maxAmplitude: optional(height),
  minAmplitude: optional(height),
  longWaveSteepness: optional(share),
  shortWaveSteepness: optional(share),
  wavelengthFalloff: falloff,
  amplitudeFalloff: falloff,
  steepnessFalloff: falloff,
  randomness: optional({ ...share, description: "Jitters each wave's place between its neighbours" }),
  maxSteepnessSum: optional({ min: 0, max: mostWaves, description: 'Up to 1, the surface never folds' }),
};

export type Spectrum = Readonly<Record<keyof typeof spectrumFields, number>>;

export const oceanSpectrum: Spectrum = {
  seed: 1,
  waveCount: 16,
  windAngleRadians: 0,
  directionSpreadRadians: 1,
  maxWavelength: 24,
  minWavelength: 0.8,
  maxAmplitude: 0.3,
  minAmplitude: 0.006,
  longWaveSteepness: 0.06,
  shortWaveSteepness: 0.08,
  wavelengthFalloff: 2.5,
  amplitudeFalloff: 3.5,
  steepnessFalloff: 1,
  randomness: 0.7,
  maxSteepnessSum: 1,
};

/** `given`, with what it leaves out taken from `base`. An end of a range that is left out gives way to the other. */
export function completeSpectrum(given: Partial<Spectrum>, base: Spectrum): Spectrum {
  const whole = { ...base, ...given };
  for (const [low, high, least] of [
    ['minWavelength', 'maxWavelength', length.min],
    ['minAmplitude', 'maxAmplitude', height.min],
  ] as const) {
    if (whole[low] <= whole[high]) continue;
    if (given[low] === undefined) whole[low] = Math.max((whole[high] * base[low]) / base[high], least);
    else if (given[high] === undefined) whole[high] = whole[low];
    else throw refuseValue(['water', 'spectrum', low], whole[low], `at most ${high}, which is ${whole[high]}`);
  }
  return whole;
}

/** Wind waves, longest first. What is left out is as in the ocean preset. */
export function generateWaves(given: Inputs<typeof spectrumFields> = {}): Wave[] {
  refuseExtraArguments('generateWaves', 1, arguments);
  const spectrum = completeSpectrum(parseFields(spectrumFields, given, ['spectrum']), oceanSpectrum);
  const { waveCount: count, maxSteepnessSum } = spectrum;
  const random = randomFrom(spectrum.seed);
  const waves = Array.from({ length: count }, (_, index): Wave => {
    const [jitter, turn, phase] = [random() - 0.5, 2 * random() - 1, random()];
    const isEnd = index === 0 || index === count - 1;
    const place = (index + (isEnd ? 0 : jitter * spectrum.randomness)) / Math.max(count - 1, 1);
    const fall = (long: number, short: number, exponent: number): number =>
      place === 0 ? long : lerp(short, long, pow(1 - place, exponent));
    const heading = spectrum.windAngleRadians + (index ? turn * spectrum.directionSpreadRadians : 0);
    return {
      direction: [cos(heading), 0 - sin(heading)],
      wavelength: fall(spectrum.maxWavelength, spectrum.minWavelength, spectrum.wavelengthFalloff),
      amplitude: fall(spectrum.maxAmplitude, spectrum.minAmplitude, spectrum.amplitudeFalloff),
      steepness: fall(spectrum.longWaveSteepness, spectrum.shortWaveSteepness, spectrum.steepnessFalloff),
      phase: 2 * Math.PI * phase,
    };
  });
  const sum = waves.reduce((total, wave) => total + wave.steepness, 0);
  // A hair under the cap, so that rounding cannot carry the sum past it.
  if (sum > maxSteepnessSum) for (const wave of waves) wave.steepness *= (maxSteepnessSum / sum) * (1 - 1e-14);
  return waves;
}
