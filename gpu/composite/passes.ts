import { computePipeline } from '../core/device/pipelines.ts';
import { definePass } from '../core/graph/pass.ts';
import { hasFlames } from '../flames/lists.ts';
import { glassLayerCount } from '../glass/feature.ts';
import { hasSprites } from '../particles/lists.ts';
import { withOwnShaders } from '../particles/programs.ts';
import { smokeInView } from '../smoke/lists.ts';
import { visibleWater } from '../water/feature.ts';
import compositeShader from './composite.wesl';

export const layDry = computePipeline(compositeShader, 'main', { hasWater: false });
export const layWet = computePipeline(compositeShader, 'main', { hasWater: true });

/** Lays smoke, particles and glass over the picture, in order of depth. */
export const layTransparent = definePass({
  name: 'composite',
  pipelines: [layDry, layWet],
  when: (frame) =>
    frame.get(smokeInView) !== undefined ||
    frame.get(hasSprites) ||
    frame.get(hasFlames) ||
    frame.get(glassLayerCount) > 0,
  run(frame) {
    const radianceOut = frame.texture('composite', 'rgba16float');
    frame.dispatch(withOwnShaders(frame, frame.get(visibleWater) ? layWet : layDry), frame.view.size, { radianceOut });
    frame.radiance = radianceOut;
  },
});
