import { vec3 } from '../../engine/math/index.ts';
import { computePipeline } from '../core/device/pipelines.ts';
import { boxInFrustum, type Frustum } from '../core/frustum.ts';
import { defineChannel } from '../core/graph/channel.ts';
import type { Frame } from '../core/graph/frame.ts';
import type { Batch } from '../core/scene/batch.ts';
import { splitPosition } from '../core/scene/instance.ts';
import { RenderScene } from '../core/scene/render-scene.ts';
import { relative } from '../core/view.ts';
import { shadowMap } from '../shadows/cascades.ts';
import { skyDescription, sunDirectionOf } from '../sky/description.ts';
import cullShader, { planesPerView, wordsPerBlock } from './cull.wesl';
import { DrawTable, type MeshDraw } from './draw-table.ts';
import drawModule, { candidatesPerWord, DrawArguments } from './draws.wesl';
import instanceModule, { Instance } from './instance.wesl';

/** The draws that one view may see. A pass that draws some of them in a way of its own takes them off their list. */
export interface ViewDraws {
  /** 0 for the camera, and from 1 up for the cascades. */
  readonly index: number;
  readonly clipFromWorld: ArrayLike<number>;
  readonly plain: MeshDraw[];
  readonly cut: MeshDraw[];
  readonly transparent: MeshDraw[];
}

/** What culling has left of the scene. */
export interface CulledScene {
  readonly camera: ViewDraws;
  readonly cascades: readonly ViewDraws[];
  /** All that the camera draws as opaque, whichever pass draws it. */
  readonly opaque: readonly MeshDraw[];
  /** The lists of instances, and the arguments of each view's draws, as draws.wesl describes them. */
  readonly visible: GPUBuffer;
  readonly drawArguments: GPUBuffer;
}

export const culledScene = defineChannel('culled scene', (): CulledScene => {
  throw new Error('solids cannot be drawn before they have been culled');
});

const placeInstances = computePipeline(cullShader, 'place');
const listInstances = computePipeline(cullShader, 'list');
export const cullingPipelines = [placeInstances, listInstances];

/** An endless plane can shade only what is on its far side from the sun, and that is seen only from that side. */
function castsShadow({ traits, planeNormal }: Batch, center: vec3.Vec3, sunDirection: vec3.Vec3): boolean {
  if (!planeNormal || !traits.castsShadow) return traits.castsShadow;
  return vec3.dot(planeNormal, sunDirection) * vec3.dot(planeNormal, center) > 0;
}

export function hasCasters(frame: Frame): boolean {
  const sunDirection = sunDirectionOf(frame.get(skyDescription));
  const casts = (batch: Batch): boolean =>
    !!sunDirection && castsShadow(batch, relative(frame.view, batch.center), sunDirection);
  return frame.state(RenderScene).batches.some(casts);
}

/** Leaves out each batch that a view sees nothing of. The GPU then culls the instances of the rest one by one. */
function listDraws(
  frame: Frame,
  draws: readonly MeshDraw[],
  views: readonly ViewDraws[],
  frusta: readonly Frustum[],
): void {
  const sunDirection = sunDirectionOf(frame.get(skyDescription)) ?? [0, 1, 0];
  const { glass } = frame.shown;
  for (const draw of draws) {
    const { batch } = draw;
    const { isTransparent, isCut } = batch.traits;
    const center = relative(frame.view, batch.center);
    const viewCount = castsShadow(batch, center, sunDirection) ? views.length : 1;
    for (let index = isTransparent && glass === 'hidden' ? 1 : 0; index < viewCount; index++) {
      if (!boxInFrustum(frusta[index], center, batch.halfExtents)) continue;
      const view = views[index];
      const isBlended = isTransparent && (index > 0 || glass === 'blended');
      (isBlended ? view.transparent : isCut ? view.cut : view.plain).push(draw);
    }
  }
}

/** Works out which instances the camera and each cascade may see, and provides every instance's matrix. */
export function cullScene(frame: Frame): CulledScene {
  const scene = frame.state(RenderScene);
  const table = frame.state(DrawTable);
  table.update(scene);
  const { draws, wordCount, memberBuffer: members } = table;
  const sources = [frame.view, ...(frame.get(shadowMap)?.cascades ?? [])];
  const views = sources.map(
    ({ clipFromWorld }, index): ViewDraws => ({ index, clipFromWorld, plain: [], cut: [], transparent: [] }),
  );
  const frusta = sources.map(({ frustum }) => frustum);
  listDraws(frame, draws, views, frusta);

  const viewCount = views.length;
  const visible = table.visible.reserve(4 * viewCount * wordCount * candidatesPerWord);
  const drawArguments = table.drawArguments.reserve(viewCount * draws.length * DrawArguments.size);
  const instances = draws.length > 0 ? frame.buffer('instances', scene.slotCount * Instance.size) : null;
  frame.provide(drawModule, { drawList: { drawCount: draws.length, wordCount }, draws: table.drawBuffer });
  frame.provide(instanceModule, { instances });
  if (instances) {
    const blockCount = Math.ceil(wordCount / wordsPerBlock);
    const planes = new Float32Array(4 * planesPerView * viewCount);
    for (const [index, frustum] of frusta.entries()) planes.set(frustum, 4 * planesPerView * index);
    const culling = { ...splitPosition(frame.view.position), viewCount, blockCount, planes };
    const seen = frame.zeroedBuffer('seen instances', 4 * viewCount * (wordCount + blockCount));
    frame.dispatch(placeInstances, [wordCount * candidatesPerWord], {
      culling,
      members,
      instancesOut: instances,
      seenOut: seen,
    });
    frame.dispatch(listInstances, [wordCount, viewCount], {
      culling,
      members,
      seen,
      visibleOut: visible,
      argumentsOut: drawArguments,
    });
  }
  const [camera, ...cascades] = views;
  return { camera, cascades, opaque: [...camera.plain, ...camera.cut], visible, drawArguments };
}
