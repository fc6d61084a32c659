import { computePipeline, type RenderState, renderPipeline } from '../core/device/pipelines.ts';
import type { Frame } from '../core/graph/frame.ts';
import { definePass } from '../core/graph/pass.ts';
import { drawCall } from '../core/graph/recorder.ts';
import { effectLights, strongestFirst } from '../lights/lists.ts';
import { provideLights } from '../lights/passes.ts';
import { hostPicture } from './feature.ts';
import hostPictureModule from './host_picture.wesl';
import mergeShader from './merge.wesl';
import placementModule from './placement.wesl';
import readShader from './read.wesl';
import relightShader from './relight.wesl';
import writeShader from './write.wesl';

const readSingleSampled = computePipeline(readShader, 'singleSampled');
const readMultisampled = computePipeline(readShader, 'multisampled');
const relightSurfaces = computePipeline(relightShader);
const merge = computePipeline(mergeShader);

const firstLevel = { label: 'host', dimension: '2d', mipLevelCount: 1 } as const;

const writePipeline = (fragment: 'color' | 'depth', state: RenderState) =>
  renderPipeline(writeShader, { vertex: 'cover', fragment }, state);

/** The pipelines that write to a host's textures. They depend on its formats, so each is built when those are first seen. */
class WritePipelines {
  readonly #known = new Map<string, ReturnType<typeof writePipeline>>();

  get(frame: Frame, target: 'color' | 'depth'): ReturnType<typeof writePipeline> {
    const { placement, ...textures } = frame.get(hostPicture);
    const { format, sampleCount } = textures[target];
    const depthCompare = placement.reversed ? 'greater' : 'less';
    const key = `${format} ${sampleCount} ${target === 'depth' && depthCompare}`;
    const state: RenderState =
      target === 'color' ? { colorFormat: format, sampleCount } : { depthFormat: format, depthCompare, sampleCount };
    const pipeline = this.#known.get(key) ?? writePipeline(target, state);
    this.#known.set(key, pipeline);
    frame.buildNow(pipeline);
    return pipeline;
  }
}

/** Ends a frame that has nothing to draw. It builds the pipelines first, so they are there before the first effect is. */
export const skipIfEmpty = definePass({
  name: 'from host',
  run(frame) {
    for (const target of ['color', 'depth'] as const) frame.state(WritePipelines).get(frame, target);
    frame.isComplete = !frame.hasContent;
  },
});

/** Takes the host's picture as the frame's radiance and depth. */
export const readHost = definePass({
  name: 'from host',
  pipelines: [readSingleSampled, readMultisampled],
  run(frame) {
    const { color, depth, placement } = frame.get(hostPicture);
    const { x, y, width, height } = placement.viewport;
    frame.provide(placementModule, {
      placement: { ...placement, first: [x, y], last: [x + width - 1, y + height - 1] },
    });
    const radianceOut = frame.texture('host radiance', 'rgba16float');
    const metresOut = frame.texture('host depth', 'r32float');
    const edgesOut = frame.texture('host edges', 'rg32uint');
    const outputs = { radianceOut, metresOut, edgesOut };
    const [colorView, depthView] = [
      color.createView(firstLevel),
      depth.createView({ ...firstLevel, aspect: 'depth-only' }),
    ];
    const { size } = frame.view;
    if (color.sampleCount === 1)
      frame.dispatch(readSingleSampled, size, { singleColor: colorView, singleDepth: depthView, ...outputs });
    else frame.dispatch(readMultisampled, size, { sampledColor: colorView, sampledDepth: depthView, ...outputs });
    frame.provide(hostPictureModule, { hostRadiance: radianceOut, hostMetres: metresOut, hostEdges: edgesOut });
    frame.radiance = radianceOut;
    frame.depth = metresOut;
  },
});

/** Adds the shadows, decals and lights that the host has not applied to its own surfaces. */
export const relight = definePass({
  name: 'relighting',
  pipelines: [relightSurfaces],
  run(frame) {
    const { eye, appliedLights: applied } = frame.get(hostPicture);
    const lights = strongestFirst(frame.get(effectLights), eye);
    const radianceOut = frame.texture('host relit', 'rgba16float');
    provideLights(frame, lights.slice(applied));
    frame.dispatch(relightSurfaces, frame.view.size, { appliedLights: lights.slice(0, applied), radianceOut });
    frame.radiance = radianceOut;
  },
});

/** Writes what has changed back into the host's textures. */
export const writeHost = definePass({
  name: 'to host',
  pipelines: [merge],
  run(frame) {
    const { color, depth, resolveTarget, placement, writeDepth } = frame.get(hostPicture);
    const mergedColors = frame.texture('merged colours', 'rgba32uint');
    const mergedCoverage = frame.texture('merged coverage', 'rg32uint');
    frame.dispatch(merge, frame.view.size, { colorsOut: mergedColors, coverageOut: mergedCoverage });
    const { x, y, width, height } = placement.viewport;
    const cover = (target: 'color' | 'depth', layers: number) =>
      drawCall(frame.state(WritePipelines).get(frame, target), { mergedColors, mergedCoverage }, (pass) => {
        pass.setScissorRect(x, y, width, height);
        pass.draw(3, layers);
      });
    // At the edges of a multisampled picture, a second layer is drawn for what is behind the nearest surface.
    const attachments = { color: color.createView(firstLevel), resolveTarget: resolveTarget?.createView(firstLevel) };
    frame.render(attachments, [cover('color', color.sampleCount === 1 ? 1 : 2)]);
    if (writeDepth)
      frame.render({ depth: depth.createView(firstLevel), hasStencil: depth.format.includes('stencil') }, [
        cover('depth', 1),
      ]);
  },
});
