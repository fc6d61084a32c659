import { type RenderPipeline, renderPipeline } from '../core/device/pipelines.ts';
import { depthFormat } from '../core/device/resources.ts';
import { defineChannel } from '../core/graph/channel.ts';
import type { Frame } from '../core/graph/frame.ts';
import { type DrawCall, drawCall } from '../core/graph/recorder.ts';
import type { TransientTexture } from '../core/graph/transient.ts';
import { Projection } from '../core/projection.wesl';
import type { BatchTraits } from '../core/scene/batch.ts';
import { RenderScene } from '../core/scene/render-scene.ts';
import type { TextureSet } from '../core/scene/texture-set.ts';
import { shadowMap } from '../shadows/cascades.ts';
import { culledScene, type ViewDraws } from './culling.ts';
import { DrawTable, type MeshDraw } from './draw-table.ts';
import { candidatesPerWord, DrawArguments } from './draws.wesl';
import rasterShader from './raster.wesl';
import type textureModule from './textures.wesl';

export const visibilityFormat = 'rg32uint';

/** Which triangle is nearest at each pixel, and its value in the depth buffer. */
export interface Visibility {
  readonly triangles: TransientTexture<typeof visibilityFormat>;
  readonly depth: TransientTexture<typeof depthFormat | 'r32float'>;
}

export const opaqueVisibility = defineChannel('opaque visibility', (): Visibility => {
  throw new Error('no pass has rasterised the opaque solids yet');
});

export type TextureBindings = Parameters<NonNullable<typeof textureModule.takes>>[0];

/** The textures of each material that has any. */
export const materialTextures = defineChannel<ReadonlyMap<TextureSet | undefined, TextureBindings>>(
  'textures',
  () => new Map(),
);

export function createVisibility(frame: Frame): Visibility & { readonly depth: TransientTexture<typeof depthFormat> } {
  return { triangles: frame.texture('visibility', visibilityFormat), depth: frame.texture('depth', depthFormat) };
}

/** The number of each instance that is drawn comes from a vertex buffer, which culling has filled. */
const vertexBuffers: GPUVertexBufferLayout[] = [
  { arrayStride: 4, stepMode: 'instance', attributes: [{ shaderLocation: 0, offset: 0, format: 'uint32' }] },
];

type EntryName = keyof typeof rasterShader.entries;

/** Pipelines that write which triangle is seen: for solids with one side, and then for those with two. */
export function visibilityPipelines<Vertex extends EntryName, Fragment extends EntryName>(
  vertex: Vertex,
  fragment: Fragment,
) {
  return (['back', 'none'] as const).map((cullMode) =>
    renderPipeline(
      rasterShader,
      { vertex, fragment },
      { cullMode, colorFormat: visibilityFormat, depthFormat, vertexBuffers },
    ),
  );
}

export const castWhole = renderPipeline(rasterShader, { vertex: 'placeCaster' }, ({ shadowFormat }) => ({
  depthFormat: shadowFormat,
  vertexBuffers,
}));

/** For solids that have holes, or that are transparent. */
export const castPartly = renderPipeline(
  rasterShader,
  { vertex: 'placeCutCaster', fragment: 'castCut' },
  ({ shadowFormat }) => ({
    depthFormat: shadowFormat,
    vertexBuffers,
  }),
);

/** The calls that draw solids into a view with the GPU's own rasteriser. `pipelines` are for one side and for two. */
export function solidDrawCalls<Bindings extends object>(
  frame: Frame,
  { index: viewIndex, clipFromWorld }: ViewDraws,
  draws: readonly MeshDraw[],
  pipelines: readonly RenderPipeline<Bindings>[],
  bindings: NoInfer<Bindings>,
): DrawCall[] {
  if (draws.length === 0) return [];
  const { visible, drawArguments } = frame.get(culledScene);
  const { wordCount, draws: all } = frame.state(DrawTable);
  const indices = frame.state(RenderScene).meshes.indices.buffer;
  const projection = frame.upload(Projection, [{ clipFromWorld }]);
  const isTextured = 'baseColorMap' in pipelines[0].bindings;
  const pipelineOf = ({ doubleSided }: BatchTraits): RenderPipeline<Bindings> =>
    pipelines[+doubleSided] ?? pipelines[0];
  const calls: DrawCall[] = [];
  for (let first = 0, end = 1; end <= draws.length; end++) {
    const { traits } = draws[first].batch;
    const next = draws[end]?.batch.traits;
    if (next && pipelineOf(next) === pipelineOf(traits) && (!isTextured || next.textures === traits.textures)) continue;
    const run = draws.slice(first, end);
    const { baseColorMap, baseColorSampler } = frame.get(materialTextures).get(traits.textures) ?? {};
    const call = drawCall(pipelineOf(traits), { ...bindings, baseColorMap, baseColorSampler, projection }, (pass) => {
      if (viewIndex > 0) pass.setIndexBuffer(indices, 'uint32');
      for (const { index, firstWord } of run) {
        pass.setVertexBuffer(0, visible, 4 * (viewIndex * wordCount + firstWord) * candidatesPerWord);
        const offset = (viewIndex * all.length + index) * DrawArguments.size;
        if (viewIndex > 0) pass.drawIndexedIndirect(drawArguments, offset);
        else pass.drawIndirect(drawArguments, offset);
      }
    });
    calls.push(call);
    first = end;
  }
  return calls;
}

/** Draws one kind of solid into every cascade of the shadow map. */
export function castShadows(frame: Frame, kind: 'plain' | 'cut' | 'transparent'): void {
  const map = frame.get(shadowMap);
  if (!map) return;
  for (const [layer, view] of frame.get(culledScene).cascades.entries()) {
    const calls = solidDrawCalls(frame, view, view[kind], [kind === 'plain' ? castWhole : castPartly], {});
    frame.render({ depth: map.texture.layer(layer) }, calls);
  }
}
