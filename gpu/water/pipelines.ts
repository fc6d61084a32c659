import { computePipeline } from '../core/device/pipelines.ts';
import { defineChannel } from '../core/graph/channel.ts';
import bottomShader from './bottom.wesl';
import findShader from './find.wesl';
import meshShader from './mesh.wesl';

/** The pipelines that work out the surface. Those that can draw rough water take more registers, and so more time. */
export const surfacePipelinesFor = (hasRoughWater: boolean) => ({
  lightBottom: computePipeline(bottomShader, 'main', { hasRoughWater }),
  placeVertices: computePipeline(meshShader, 'main', { hasRoughWater }),
  findSurface: computePipeline(findShader, 'main', { hasRoughWater }),
});

export const plainPipelines = surfacePipelinesFor(false);

/** The set that this frame uses. */
export const surfacePipelines = defineChannel('water pipelines', () => plainPipelines);
