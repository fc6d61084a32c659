import { definePass } from '../core/graph/pass.ts';
import { skyDepth } from '../core/view.wesl';
import { skyDescription, sunDirectionOf } from '../sky/description.ts';
import { fitCascades, hasShadowCasters, shadowMap } from './cascades.ts';
import cascadeModule, { cascadeCount } from './cascades.wesl';
import { shadowSettings } from './settings.ts';

/** Fits the sun's cascades to the view, and provides a map for later passes to draw their casters into. */
export const fitShadowMap = definePass({
  name: 'shadows',
  run(frame) {
    const { shadows, shadowResolution: side, shadowSoftness, shadowDistance } = frame.settings(shadowSettings);
    const sunDirection = sunDirectionOf(frame.get(skyDescription));
    if (!shadows || !sunDirection || !frame.get(hasShadowCasters)) return;
    const format = frame.variant.shadowFormat;
    const cascades = fitCascades(frame, sunDirection, format);
    const texture = frame.texture('shadow map', format, [side, side, cascadeCount], '2d-array');
    const clipFromWorld = new Float32Array(16 * cascadeCount);
    for (const [index, cascade] of cascades.entries()) clipFromWorld.set(cascade.clipFromWorld, 16 * index);
    frame.set(shadowMap, { texture, cascades });
    frame.provide(cascadeModule, {
      shadowMap: texture,
      cascades: {
        clipFromWorld,
        radii: cascades.map(({ radius }) => radius),
        depthRanges: cascades.map(({ depthRange }) => depthRange),
        count: cascadeCount,
        spread: Math.tan((shadowSoftness * Math.PI) / 360),
        distance: frame.view.orthographic ? skyDepth : shadowDistance,
      },
    });
  },
});
