export type { Ring } from '../../components/water/ring.ts';
export { generateWaves, type Spectrum, type Wave } from '../../components/water/spectrum.ts';
export { maxWaveHeight, resolveWater, type WaterInput, type WaterSettings } from '../../components/water/water.ts';
export { type WaterBody, type WorldWave, waterBodies } from './bodies.ts';
export {
  sampleWater,
  sampleWaterBatch,
  type WaterSample,
  type WaterSamples,
  type WaterSource,
  waterAt,
} from './sample.ts';
