import type { depthFormat } from '../core/device/resources.ts';
import { boxInFrustum } from '../core/frustum.ts';
import { defineChannel } from '../core/graph/channel.ts';
import type { Frame } from '../core/graph/frame.ts';
import { definePass } from '../core/graph/pass.ts';
import type { TransientTexture } from '../core/graph/transient.ts';
import { relative } from '../core/view.ts';
import { shadeLayer } from '../lighting/passes.ts';
import { culledScene } from '../solids/culling.ts';
import {
  castPartly,
  castShadows,
  createVisibility,
  opaqueVisibility,
  solidDrawCalls,
  visibilityPipelines,
} from '../solids/drawing.ts';
import { resolveSurfaces } from '../surfaces/passes.ts';
import { glassLayerCount } from './feature.ts';
import layerModule from './layers.wesl';
import { glassSettings } from './settings.ts';

const peelFirst = visibilityPipelines('place', 'peelFirst');
const peel = visibilityPipelines('place', 'peel');

/** The layers, and how far peeling has got. */
interface Peeling {
  readonly radiance: TransientTexture<'rgba16float'>;
  readonly depth: TransientTexture<'r32float'>;
  readonly isTinted: boolean;
  /** The layer that is being drawn. */
  layer: number;
  /** The depth buffer of the last layer that was peeled. */
  peeledDepth?: TransientTexture<typeof depthFormat>;
}

const peeling = defineChannel('glass peeling', (): Peeling => {
  throw new Error('the layers of glass have not been counted yet');
});

/** The most transparent surfaces that a ray can meet. It meets the front of a convex solid at most once. */
function mostLayers(frame: Frame): number {
  const { view } = frame;
  let count = 0;
  for (const batch of new Set(frame.get(culledScene).camera.transparent.map((draw) => draw.batch))) {
    for (const box of batch.boxes) {
      const isSeen = boxInFrustum(view.frustum, relative(view, box.center), box.halfExtents);
      if (isSeen) count += batch.traits.isConvex && box !== batch ? 1 : Infinity;
    }
  }
  return count;
}

export const castGlassShadows = definePass({
  name: 'shadows',
  pipelines: [castPartly],
  run: (frame) => castShadows(frame, 'transparent'),
});

/** Decides how many layers to draw, and provides the textures that the next passes fill. */
export const countGlassLayers = definePass({
  name: 'transparency',
  run(frame) {
    const count = Math.min(mostLayers(frame), frame.settings(glassSettings).transparentLayers);
    if (count === 0) return;
    const size = [...frame.view.size, count];
    const isTinted = frame
      .get(culledScene)
      .camera.transparent.some(({ batch }) => batch.traits.textures?.finish?.transmission);
    const radiance = frame.texture(
      'layer radiance',
      'rgba16float',
      size.with(2, isTinted ? 2 * count : count),
      '2d-array',
    );
    const depth = frame.texture('layer depth', 'r32float', size, '2d-array');
    frame.set(glassLayerCount, count);
    frame.set(peeling, { radiance, depth, isTinted, layer: 0 });
    frame.provide(layerModule, { layers: { count, isTinted }, layerRadiance: radiance, layerDepth: depth });
  },
});

/** Provides the next transparent surface at each pixel, behind the last one and in front of what is opaque. */
export const peelLayer = definePass({
  name: 'transparency',
  pipelines: [...peelFirst, ...peel],
  run(frame) {
    const state = frame.get(peeling);
    const { peeledDepth } = state;
    const { camera } = frame.get(culledScene);
    const opaqueDepth = frame.get(opaqueVisibility).depth;
    const visibility = createVisibility(frame);
    const calls = peeledDepth
      ? solidDrawCalls(frame, camera, camera.transparent, peel, { opaqueDepth, peeledDepth })
      : solidDrawCalls(frame, camera, camera.transparent, peelFirst, { opaqueDepth });
    frame.render({ color: visibility.triangles, depth: visibility.depth }, calls);
    resolveSurfaces(frame, visibility, camera.transparent, true);
    state.peeledDepth = visibility.depth;
  },
});

export const lightLayer = definePass({
  name: 'transparency',
  run(frame) {
    const state = frame.get(peeling);
    const tint = state.isTinted ? state.radiance.layer(frame.get(glassLayerCount) + state.layer) : undefined;
    shadeLayer(frame, state.radiance.layer(state.layer), state.depth.layer(state.layer), tint);
    state.layer++;
  },
});
