export { type WaterBody, type WorldWave, waterBodies } from './bodies.ts';
export type { Ring } from './ring.ts';
export {
  sampleWater,
  sampleWaterBatch,
  type WaterSample,
  type WaterSamples,
  type WaterSource,
  waterAt,
} from './sample.ts';
export { generateWaves, type Spectrum, type Wave } from './spectrum.ts';
export { maxWaveHeight, resolveWater, type WaterInput, type WaterSettings } from './water.ts';
