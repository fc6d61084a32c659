import { computePipeline, renderPipeline } from '../core/device/pipelines.ts';
import type { Frame } from '../core/graph/frame.ts';
import { definePass } from '../core/graph/pass.ts';
import { drawCall } from '../core/graph/recorder.ts';
import { effectLights, strongestFirst } from '../lights/lists.ts';
import { provideLights } from '../lights/passes.ts';
import { lightRecord } from '../lights/record.ts';
import { findSeen } from '../lights/seen.ts';
import { DepthWriter } from './depth-writer.ts';
import { type HostPicture, hostPicture } from './feature.ts';
import hostPictureModule from './host_picture.wesl';
import mergeShader from './merge.wesl';
import placementModule from './placement.wesl';
import readShader from './read.wesl';
import relightShader from './relight.wesl';
import { clearVeil, emptyVeil, hostDepth } from './transparent.ts';
import { hostViewOf } from './views.ts';
import writeShader from './write.wesl';

export { provideHostShadow } from './shadow.ts';
export { fillVeil, noteOpaqueDepth, writeHostDepth } from './transparent.ts';

const readSingleSampled = computePipeline(readShader, 'singleSampled');
const readMultisampled = computePipeline(readShader, 'multisampled');
const relightSurfaces = computePipeline(relightShader);
const merge = computePipeline(mergeShader);
const mergeDirectly = computePipeline(mergeShader, 'direct');

const writePipeline = ({ format, sampleCount }: GPUTexture) =>
  renderPipeline(writeShader, { vertex: 'cover', fragment: 'color' }, { colorFormat: format, sampleCount });

const isStorage = ({ color }: HostPicture): boolean =>
  color.format === 'rgba16float' && (color.usage & GPUTextureUsage.STORAGE_BINDING) !== 0;

/** The pipelines that draw into a host's texture. They depend on its format, so each is built when that is first seen. */
class WritePipelines {
  readonly #known = new Map<string, ReturnType<typeof writePipeline>>();

  get(frame: Frame): ReturnType<typeof writePipeline> {
    const { color } = frame.get(hostPicture);
    const key = `${color.format} ${color.sampleCount}`;
    const pipeline = this.#known.get(key) ?? writePipeline(color);
    this.#known.set(key, pipeline);
    frame.buildNow(pipeline);
    return pipeline;
  }
}

/** Ends a frame that has nothing to draw. It builds the pipelines first, so they are there before the first effect is. */
export const skipIfEmpty = definePass({
  name: 'from host',
  pipelines: [emptyVeil],
  run(frame) {
    const host = frame.get(hostPicture);
    if (!isStorage(host)) frame.state(WritePipelines).get(frame);
    frame.state(DepthWriter).pipelineFor(host);
    frame.isComplete = !frame.hasContent;
    if (frame.isComplete) clearVeil(frame);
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
    const [colorView, depthView] = [hostViewOf(frame, color), hostViewOf(frame, depth, 'depth')];
    const { size } = frame.view;
    if (color.sampleCount === 1)
      frame.dispatch(readSingleSampled, size, { singleColor: colorView, singleDepth: depthView, ...outputs });
    else frame.dispatch(readMultisampled, size, { sampledColor: colorView, sampledDepth: depthView, ...outputs });
    frame.provide(hostPictureModule, { hostRadiance: radianceOut, hostMetres: metresOut, hostEdges: edgesOut });
    frame.radiance = radianceOut;
    frame.depth = metresOut;
    frame.set(hostDepth, metresOut);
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
    provideLights(frame, findSeen(frame, lights.slice(applied)));
    frame.dispatch(relightSurfaces, frame.view.size, {
      appliedLights: lights.slice(0, applied).map((light) => lightRecord(light)),
      radianceOut,
    });
    frame.radiance = radianceOut;
  },
});

/** Writes what has changed back into the host's textures. */
export const writeHost = definePass({
  name: 'to host',
  pipelines: [merge, mergeDirectly],
  run(frame) {
    const host = frame.get(hostPicture);
    const { color, resolveTarget, placement } = host;
    const { x, y, width, height } = placement.viewport;
    if (isStorage(host)) {
      frame.dispatch(mergeDirectly, [width, height], { hostColor: hostViewOf(frame, color) });
      return;
    }
    const mergedColors = frame.texture('merged colours', 'rgba32uint');
    const mergedCoverage = frame.texture('merged coverage', 'r32uint');
    frame.dispatch(merge, frame.view.size, { colorsOut: mergedColors, coverageOut: mergedCoverage });
    const cover = drawCall(frame.state(WritePipelines).get(frame), { mergedColors, mergedCoverage }, (pass) => {
      pass.setScissorRect(x, y, width, height);
      // At the edges of a multisampled picture, a second layer is drawn for what is behind the nearest surface.
      pass.draw(3, color.sampleCount === 1 ? 1 : 2);
    });
    const resolved = resolveTarget && hostViewOf(frame, resolveTarget);
    frame.render({ color: hostViewOf(frame, color), resolveTarget: resolved }, [cover]);
  },
});
