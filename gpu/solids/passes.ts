import { definePass } from '../core/graph/pass.ts';
import { scatterRecords } from '../core/scene/record-buffer.ts';
import { RenderScene } from '../core/scene/render-scene.ts';
import { hasShadowCasters } from '../shadows/cascades.ts';
import { culledScene, cullingPipelines, cullScene, hasCasters } from './culling.ts';
import { listDepthSpans } from './depth-spans.ts';
import {
  castShadows,
  castWhole,
  createVisibility,
  opaqueVisibility,
  solidDrawCalls,
  visibilityPipelines,
} from './drawing.ts';

const identify = visibilityPipelines('place', 'identify');

/** Sends the GPU what has changed among the solids. */
export const updateScene = definePass({
  name: 'scene',
  pipelines: [scatterRecords],
  run(frame) {
    const scene = frame.state(RenderScene);
    scene.update(frame);
    frame.counts.solids = scene.instanceCount;
    if (!hasCasters(frame)) return;
    frame.set(hasShadowCasters, true);
    if (frame.view.orthographic) listDepthSpans(frame);
  },
});

export const cull = definePass({
  name: 'culling',
  pipelines: cullingPipelines,
  run: (frame) => frame.set(culledScene, cullScene(frame)),
});

export const castSolidShadows = definePass({
  name: 'shadows',
  pipelines: [castWhole],
  run: (frame) => castShadows(frame, 'plain'),
});

/** Finds which triangle each pixel sees. */
export const rasterizeSolids = definePass({
  name: 'visibility',
  pipelines: identify,
  run(frame) {
    const { camera } = frame.get(culledScene);
    const visibility = createVisibility(frame);
    frame.render(
      { color: visibility.triangles, depth: visibility.depth },
      solidDrawCalls(frame, camera, camera.plain, identify, {}),
    );
    frame.set(opaqueVisibility, visibility);
  },
});
