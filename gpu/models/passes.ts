import { textureSlots } from '../../components/shape/model.ts';
import { definePass } from '../core/graph/pass.ts';
import { RenderScene } from '../core/scene/render-scene.ts';
import type { TextureSet } from '../core/scene/texture-set.ts';
import { culledScene } from '../solids/culling.ts';
import {
  castPartly,
  castShadows,
  materialTextures,
  opaqueVisibility,
  solidDrawCalls,
  type TextureBindings,
  visibilityPipelines,
} from '../solids/drawing.ts';
import { ImageTextures, mipmapPipelines } from '../textures/image-textures.ts';

const identifyCut = visibilityPipelines('placeCut', 'identifyCut');

/** Uploads the textures that the scene needs, and has not had. */
export const uploadTextures = definePass({
  name: 'textures',
  pipelines: mipmapPipelines,
  run(frame) {
    const textures = frame.state(ImageTextures);
    const bindings = new Map<TextureSet, TextureBindings>();
    for (const { traits } of frame.state(RenderScene).batches)
      if (traits.textures && !bindings.has(traits.textures))
        bindings.set(traits.textures, textures.bindingsOf(frame, traits.textures, textureSlots));
    frame.set(materialTextures, bindings);
  },
});

export const castCutShadows = definePass({
  name: 'shadows',
  pipelines: [castPartly],
  run: (frame) => castShadows(frame, 'cut'),
});

/** Adds the solids that have holes in them to those that each pixel may see. */
export const rasterizeCutOuts = definePass({
  name: 'visibility',
  pipelines: identifyCut,
  run(frame) {
    const { camera } = frame.get(culledScene);
    const { triangles, depth } = frame.get(opaqueVisibility);
    frame.render({ color: triangles, depth }, solidDrawCalls(frame, camera, camera.cut, identifyCut, {}));
  },
});
