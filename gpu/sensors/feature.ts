import { defineChannel } from '../core/graph/channel.ts';
import { defineFeature, onRequest, onStage } from '../core/graph/feature.ts';

export interface SensorOutputs {
  /** RGBA linear radiance, before exposure and post effects. */
  hdr: Float32Array;
  /** Metres along the view axis; `Infinity` for the sky. */
  depth: Float32Array;
  /** Entity ids; 0 for the sky. */
  id: Uint32Array;
  /** World-space unit x, y, z; zeros for the sky. */
  normal: Float32Array;
}

/** What a host wants to read of the frame. */
export const sensorRequest = defineChannel<keyof SensorOutputs>('sensor request');
/** Call this after the frame has been submitted, for what was asked. */
export const sensorReading = defineChannel<() => Promise<Float32Array | Uint32Array>>('sensor reading');

/** Reads a picture as numbers, for every output of `capture` but `color`. */
export const sensors = defineFeature({
  name: 'sensors',
  runsOn: onStage,
  isUsed: onRequest,
  load: () => import('./passes.ts'),
});
