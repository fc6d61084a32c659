import { computePipeline } from '../core/device/pipelines.ts';
import { definePass } from '../core/graph/pass.ts';
import { skyDepth } from '../core/view.wesl';
import { type SensorOutputs, sensorReading, sensorRequest } from './feature.ts';
import shader from './sensors.wesl';

const senseRadiance = computePipeline(shader, 'radiance');
const senseGeometry = computePipeline(shader, 'geometry');

const conversions: { [Output in keyof SensorOutputs]: (bytes: ArrayBuffer) => SensorOutputs[Output] } = {
  hdr: (bytes) => new Float32Array(bytes),
  depth: (bytes) => new Float32Array(bytes).map((metres) => (metres > skyDepth / 2 ? Infinity : metres)),
  id: (bytes) => new Uint32Array(bytes).filter((_, index) => index % 4 === 3),
  normal: (bytes) => new Float32Array(bytes).filter((_, index) => index % 4 < 3),
};

export const readSensors = definePass({
  name: 'sensors',
  pipelines: [senseRadiance, senseGeometry],
  run(frame) {
    const output = frame.get(sensorRequest);
    if (!output) return;
    const valuesOut = frame.texture('sensor', 'rgba32uint');
    const depthOut = frame.texture('sensor depth', 'r32float');
    if (output === 'hdr') frame.dispatch(senseRadiance, frame.view.size, { valuesOut });
    else frame.dispatch(senseGeometry, frame.view.size, { valuesOut, depthOut });
    const read = output === 'depth' ? frame.readBack(depthOut, 4) : frame.readBack(valuesOut, 16);
    frame.set(sensorReading, async () => conversions[output](await read()));
  },
});
