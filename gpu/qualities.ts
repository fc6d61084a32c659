import { field } from '../engine/fields/field.ts';
import { waterQualities } from './water/settings.ts';

export const qualitySettings = {
  quality: field.choice(['fast', 'balanced', 'high', 'ultra'], {
    default: 'high',
    description: 'Sets every setting that trades quality for time, but for any that is given with it',
  }),
};

/** What each level sets. `high` has the defaults. */
export const qualities = {
  fast: {
    resolutionScale: 0.5,
    ambientOcclusion: false,
    shadowResolution: 512,
    sharpLightShadows: 2,
    transparentLayers: 2,
    plantSamples: 1,
    marchSteps: 16,
    volumeDownsample: 2,
    ...waterQualities.fast,
  },
  balanced: {
    resolutionScale: 0.75,
    ambientOcclusion: true,
    shadowResolution: 1024,
    sharpLightShadows: 4,
    transparentLayers: 3,
    plantSamples: 2,
    marchSteps: 24,
    volumeDownsample: 2,
    ...waterQualities.balanced,
  },
  high: {
    resolutionScale: 1,
    ambientOcclusion: true,
    shadowResolution: 2048,
    sharpLightShadows: 8,
    transparentLayers: 4,
    plantSamples: 4,
    marchSteps: 32,
    volumeDownsample: 2,
    ...waterQualities.high,
  },
  ultra: {
    resolutionScale: 1,
    ambientOcclusion: true,
    shadowResolution: 4096,
    sharpLightShadows: 16,
    transparentLayers: 6,
    plantSamples: 4,
    marchSteps: 48,
    volumeDownsample: 1,
    ...waterQualities.ultra,
  },
} as const;
