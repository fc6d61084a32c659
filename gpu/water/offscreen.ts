import { hasTracedSolids } from '../bounce/feature.ts';
import { computePipeline } from '../core/device/pipelines.ts';
import { definePass } from '../core/graph/pass.ts';
import { type FoundLayer, waterProgress } from './feature.ts';
import offscreenShader from './offscreen.wesl';

const trace = computePipeline(offscreenShader);

export const traceOffscreen = definePass({
  name: 'water shading',
  pipelines: [trace],
  when: (frame) => frame.get(waterProgress).layer !== undefined && frame.get(hasTracedSolids),
  run(frame) {
    const offscreenOut = frame.texture('water offscreen', 'rgba16float');
    frame.dispatch(trace, frame.view.size, { offscreenOut });
    (frame.get(waterProgress).layer as FoundLayer).offscreen = offscreenOut;
  },
});
