import { computePipeline } from '../core/device/pipelines.ts';
import type { StorageTexture } from '../core/graph/binding-types.ts';
import type { Frame } from '../core/graph/frame.ts';
import { definePass } from '../core/graph/pass.ts';
import occlusionShader from './occlusion.wesl';
import { lightingSettings } from './settings.ts';
import shadeShader from './shade.wesl';

const findOcclusion = computePipeline(occlusionShader);
const shade = computePipeline(shadeShader);

const eyeOf = ({ view: { position } }: Frame): number[] => [position[0], position[2]];
const unusedTint = (frame: Frame): StorageTexture<'rgba16float'> =>
  frame.texture('unused layer tint', 'rgba16float', [1, 1]);

/** Lights the surfaces that have been provided as a transparent layer, which is empty where there is none. */
export function shadeLayer(
  frame: Frame,
  radianceOut: StorageTexture<'rgba16float'>,
  layerDepthOut: StorageTexture<'r32float'>,
  tint: StorageTexture<'rgba16float'> | undefined,
): void {
  const shading = { occludes: false, isLayer: true, isTinted: !!tint, eye: eyeOf(frame) };
  frame.dispatch(shade, frame.view.size, {
    shading,
    opennessMap: null,
    radianceOut,
    layerDepthOut,
    layerTintOut: tint ?? unusedTint(frame),
  });
}

/** Lights the opaque surfaces, and draws the sky behind them. */
export const shadeOpaque = definePass({
  name: 'occlusion',
  pipelines: [findOcclusion, shade],
  run(frame) {
    const { size } = frame.view;
    const occludes = frame.settings(lightingSettings).ambientOcclusion;
    const opennessMap = occludes ? frame.texture('openness', 'r32float') : null;
    if (opennessMap) frame.dispatch(findOcclusion, size, { opennessOut: opennessMap });
    frame.section = 'lighting';
    const radianceOut = frame.texture('lit solids', 'rgba16float');
    frame.dispatch(shade, size, {
      shading: { occludes, isLayer: false, isTinted: false, eye: eyeOf(frame) },
      opennessMap,
      radianceOut,
      layerDepthOut: frame.texture('unused layer depth', 'r32float', [1, 1]),
      layerTintOut: unusedTint(frame),
    });
    frame.radiance = radianceOut;
  },
});
