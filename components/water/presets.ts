import type { Vec2, Vec3 } from '../../engine/math/vec3.ts';
import { oceanSpectrum, type Spectrum } from './spectrum.ts';

/** The fields in which presets differ. */
export interface WaterPreset {
  readonly shape: 'ocean' | 'rectangle';
  readonly halfExtents: Vec2;
  readonly depth: number;
  readonly absorption: Vec3;
  readonly scattering: Vec3;
  readonly roughness: number;
  readonly rippleStrength: number;
  readonly rippleScale: number;
  readonly shorelineFoamDepth: number;
  readonly crestFoamStrength: number;
  readonly causticStrength: number;
  readonly causticScale: number;
  readonly spectrum: Spectrum;
}

const ocean: WaterPreset = {
  shape: 'ocean',
  halfExtents: [5, 2.5],
  depth: 2,
  absorption: [0.45, 0.07, 0.035],
  scattering: [0.02, 0.045, 0.07],
  roughness: 0.04,
  rippleStrength: 0.7,
  rippleScale: 2.5,
  shorelineFoamDepth: 0.25,
  crestFoamStrength: 0.6,
  causticStrength: 0.6,
  causticScale: 1.5,
  spectrum: oceanSpectrum,
};

/** Low waves from many sides, which move the water about as far sideways as up. */
function lightAir(longest: number, shortest: number, amplitude: number, spread: number): Spectrum {
  const steepness = (2 * Math.PI * amplitude) / longest;
  return {
    ...oceanSpectrum,
    waveCount: 8,
    directionSpreadRadians: spread,
    maxWavelength: longest,
    minWavelength: shortest,
    maxAmplitude: amplitude,
    minAmplitude: (0.6 * amplitude * shortest) / longest,
    longWaveSteepness: steepness,
    shortWaveSteepness: steepness,
    wavelengthFalloff: 1.6,
    amplitudeFalloff: 2,
  };
}

export const waterPresets = {
  ocean,
  calmLake: {
    ...ocean,
    absorption: [0.55, 0.11, 0.2],
    scattering: [0.06, 0.1, 0.07],
    roughness: 0.03,
    rippleStrength: 0.4,
    rippleScale: 1.8,
    shorelineFoamDepth: 0.04,
    crestFoamStrength: 0,
    causticStrength: 0.5,
    causticScale: 1.2,
    spectrum: lightAir(5, 0.5, 0.02, 0.9),
  },
  pool: {
    ...ocean,
    shape: 'rectangle',
    depth: 1.5,
    absorption: [0.38, 0.055, 0.02],
    scattering: [0.002, 0.003, 0.004],
    roughness: 0.02,
    rippleStrength: 0.3,
    rippleScale: 1.2,
    shorelineFoamDepth: 0,
    crestFoamStrength: 0,
    causticStrength: 0.9,
    causticScale: 0.8,
    spectrum: lightAir(2, 0.4, 0.006, Math.PI),
  },
  murkyPond: {
    ...ocean,
    absorption: [0.9, 0.7, 1.3],
    scattering: [0.35, 0.42, 0.22],
    roughness: 0.03,
    rippleStrength: 0.25,
    rippleScale: 1.5,
    shorelineFoamDepth: 0.02,
    crestFoamStrength: 0,
    causticStrength: 0.2,
    causticScale: 1,
    spectrum: lightAir(2.5, 0.4, 0.006, 1.2),
  },
} satisfies Record<string, WaterPreset>;
