import { field } from '../../engine/fields/field.ts';
import { qualitySetting } from '../core/graph/input.ts';

export const waterSettings = {
  waterTileResolution: qualitySetting(
    field.integer({
      default: 32,
      min: 8,
      max: 64,
      description: 'Quads along a side of each tile of the surface; rounded to a multiple of 4',
    }),
  ),
  waterLodDistanceScale: qualitySetting(
    field.number({
      default: 1,
      min: 1,
      max: 8,
      description: 'Multiplies how far each level of tiles reaches',
    }),
  ),
  waterReflectionSteps: qualitySetting(
    field.integer({
      default: 32,
      min: 4,
      max: 96,
      description: 'Samples in the search for what water mirrors; that for what lies under it has half as many',
    }),
  ),
  waterReflectionMaxDistance: qualitySetting(
    field.number({
      default: 60,
      min: 1,
      max: 1000,
      unit: 'm',
      description: 'How far that search goes',
    }),
  ),
  waterSkyCaptureResolution: qualitySetting(
    field.integer({
      default: 128,
      min: 16,
      max: 256,
      description: 'Texels along a side of each face of the sky that water mirrors',
    }),
  ),
  waterEnabled: field.boolean({ default: true, description: 'Draws water' }),
  waterScreenSpaceReflections: field.boolean({
    default: true,
    description: 'Water mirrors solids that are in the picture',
  }),
  waterCaustics: field.boolean({ default: true, description: 'Waves gather sunlight on the floor' }),
  waterUnderwaterView: field.boolean({ default: true, description: 'Water dims the view of a camera that is in it' }),
};

const high = {
  waterTileResolution: 32,
  waterLodDistanceScale: 1,
  waterScreenSpaceReflections: true,
  waterReflectionSteps: 32,
  waterReflectionMaxDistance: 60,
  waterCaustics: true,
  waterSkyCaptureResolution: 128,
};

/** Settings for each level of quality, to give to `configure`. `high` is the default. */
export const waterQualities = {
  fast: {
    ...high,
    waterTileResolution: 16,
    waterScreenSpaceReflections: false,
    waterCaustics: false,
    waterSkyCaptureResolution: 32,
  },
  balanced: { ...high, waterTileResolution: 24, waterReflectionSteps: 16, waterSkyCaptureResolution: 64 },
  high,
  ultra: {
    ...high,
    waterTileResolution: 48,
    waterLodDistanceScale: 1.5,
    waterReflectionSteps: 48,
    waterReflectionMaxDistance: 120,
    waterSkyCaptureResolution: 256,
  },
} as const;
