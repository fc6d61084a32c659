import { vec3 } from '../../engine/math/index.ts';
import { computePipeline } from '../core/device/pipelines.ts';
import type { Frame } from '../core/graph/frame.ts';
import { definePass } from '../core/graph/pass.ts';
import type { TextureSet } from '../core/scene/texture-set.ts';
import { type Rectangle, relative, sphereOnScreen, type View } from '../core/view.ts';
import { culledScene } from '../solids/culling.ts';
import type { MeshDraw } from '../solids/draw-table.ts';
import { materialTextures, opaqueVisibility, type Visibility } from '../solids/drawing.ts';
import resolveShader from './resolve.wesl';
import seenModule from './seen.wesl';
import surfaceModule from './surface.wesl';

const resolve = computePipeline(resolveShader);
/** As in resolve.wesl's `layouts`. */
const laidOutSlots = ['normal', 'roughnessMetal', 'emissive', 'occlusion'] as const;

/** The pixels in which each set of textures may be seen. What has no textures may be anywhere. */
export function areasOf(view: View, draws: readonly MeshDraw[]): Map<TextureSet | undefined, Rectangle> {
  const areas = new Map<TextureSet | undefined, Rectangle>([[undefined, [0, 0, ...view.size]]]);
  for (const { batch } of draws) {
    const { textures } = batch.traits;
    if (!textures) continue;
    for (const { center, halfExtents } of batch.boxes) {
      const seen = sphereOnScreen(view, relative(view, center), vec3.length(halfExtents));
      const others = areas.get(textures) ?? seen;
      if (seen && others)
        areas.set(textures, seen.map((edge, at) => (at < 2 ? Math.min : Math.max)(edge, others[at])) as Rectangle);
    }
  }
  return areas;
}

/** Provides the surface and the depth at each pixel, given which of the triangles of `draws` it sees. */
export function resolveSurfaces(
  frame: Frame,
  { triangles }: Visibility,
  draws: readonly MeshDraw[],
  isLayer = false,
): void {
  const surfaceFirst = frame.texture('surface, first', 'rgba32uint');
  const surfaceSecond = frame.texture('surface, second', 'rgba32uint');
  const depthOut = frame.texture('surface depth', 'r32float');
  frame.provide(seenModule, { visibility: triangles });
  for (const [textures, [left, top, right, bottom]] of areasOf(frame.view, draws)) {
    // The corner is rounded down, so the area is made a little larger.
    frame.dispatch(resolve, [right - left + 2, bottom - top + 2], {
      ...frame.get(materialTextures).get(textures),
      batch: {
        corner: [left, top],
        textureSet: textures?.id ?? 0,
        isLayer,
        layouts: laidOutSlots.map((slot) => textures?.slots[slot]?.layout ?? 0),
      },
      firstOut: surfaceFirst,
      secondOut: surfaceSecond,
      depthOut,
    });
  }
  frame.provide(surfaceModule, { surfaceFirst, surfaceSecond });
  frame.depth = depthOut;
}

export const resolveOpaque = definePass({
  name: 'surfaces',
  pipelines: [resolve],
  run: (frame) => resolveSurfaces(frame, frame.get(opaqueVisibility), frame.get(culledScene).opaque),
});
