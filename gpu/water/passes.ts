import { watersOf } from '../../queries/water/waters.ts';
import { computePipeline } from '../core/device/pipelines.ts';
import type { Frame } from '../core/graph/frame.ts';
import type { FrameInput } from '../core/graph/input.ts';
import { definePass } from '../core/graph/pass.ts';
import { mirroredSky } from '../sky/passes.ts';
import { forEachBand } from './bands.ts';
import { type DrawnBody, drawnBodies, isInView } from './bounds.ts';
import { noWater, type WaterDiagnostics, waterDiagnostics } from './diagnostics.ts';
import { type VisibleWater, visibleWater, waterProgress } from './feature.ts';
import hitModule from './hit.wesl';
import { nearLayerOf } from './layers.ts';
import { provideBeds, provideWater } from './lists.ts';
import { drawMesh, meshPipelines } from './mesh.ts';
import mirrorModule from './mirror.wesl';
import { plainPipelines, surfacePipelines } from './pipelines.ts';
import { waterSettings } from './settings.ts';
import shadeShader from './shade.wesl';
import solidHeightModule from './solid_heights.wesl';
import throughModule from './through.wesl';
import { quadsPerTile, type Tiling, tilingOf } from './tiles.ts';
import underwaterLightModule from './underwater_light.wesl';

const shade = computePipeline(shadeShader);

const hasWater = (frame: Frame): boolean => frame.get(visibleWater) !== undefined;

/** The body that the camera is in, and the metres of it overhead. */
function holderOf(
  { reader, view: { position } }: FrameInput,
  bodies: readonly DrawnBody[],
): [DrawnBody, number] | undefined {
  if (bodies.every(({ center, crest }) => position[1] > center[1] + crest)) return undefined;
  const waters = watersOf(reader);
  const around = waters.around(position);
  const holding = bodies.find(({ id }) => id === around?.id);
  return holding && [holding, waters.found.height - position[1]];
}

function diagnosticsOf(
  frame: FrameInput,
  bodyCount: number,
  { bodies, tilings, overhead }: VisibleWater,
): WaterDiagnostics {
  if (bodies.length === 0) return { ...noWater, bodyCount };
  const settings = frame.settings(waterSettings);
  const tilesDrawn = tilings.reduce((sum, { tiles }) => sum + tiles.length, 0);
  return {
    bodyCount,
    bodiesDrawn: bodies.length,
    tilesDrawn,
    trianglesDrawn: tilesDrawn * 2 * quadsPerTile(frame) ** 2,
    sceneCaptured: true,
    screenSpaceReflections: settings.waterScreenSpaceReflections,
    cameraUnderwater: overhead !== undefined,
    underwaterFogDrawn: overhead !== undefined && settings.waterUnderwaterView,
    skyCaptureFaceSize: settings.waterSkyCaptureResolution,
    timeSeconds: frame.snapshot.time,
    flowBodies: bodies.filter(({ flow }) => flow).length,
  };
}

/** Finds the bodies of water that are in view, and the tiles of their meshes. */
export const listWater = definePass({
  name: 'water',
  run(frame) {
    const all = drawnBodies(frame);
    const isShown = frame.shown.water && frame.settings(waterSettings).waterEnabled;
    const inView = isShown ? all.filter((body) => isInView(frame, body)) : [];
    const holder = holderOf(frame, inView);
    const near = nearLayerOf(frame.view, inView, holder?.[0]);
    const bodies = [...inView.filter((body) => !near.includes(body)), ...near];
    const visible: VisibleWater = {
      bodies,
      farCount: bodies.length - near.length,
      tilings: bodies.map((body) => tilingOf(frame, body)),
      overhead: holder && [holder[1], holder[0].indexOfRefraction],
    };
    frame.set(waterDiagnostics, diagnosticsOf(frame, all.length, visible));
    if (bodies.length === 0) return;
    frame.set(visibleWater, visible);
    frame.hasContent = true;
  },
});

export const uploadWater = definePass({
  name: 'sky',
  run(frame) {
    const visible = frame.get(visibleWater);
    if (!visible) return;
    provideWater(frame, visible);
    frame.provide(mirrorModule, {
      mirrorCube: mirroredSky(frame, frame.settings(waterSettings).waterSkyCaptureResolution),
    });
  },
});

/** Provides what the water does to the light on the surfaces at the picture's depth, before those are lit. */
export const lightUnderWater = definePass({
  name: 'water light',
  pipelines: [plainPipelines.lightBottom],
  when: hasWater,
  run(frame) {
    // Only textures of one format can share memory, and these two are formats that the frame has free at this point.
    const sunOut = frame.texture('sun under water', 'rgba16float');
    const skyOut = frame.texture('sky under water', 'rg32uint');
    provideBeds(frame);
    frame.dispatch(frame.get(surfacePipelines).lightBottom, frame.view.size, { sunOut, skyOut });
    frame.provide(underwaterLightModule, { underwaterSunMap: sunOut, underwaterSkyMap: skyOut });
  },
});

/** Provides where each pixel's ray meets one layer's bodies. */
function findLayer(frame: Frame, tilings: readonly Tiling[], layer: { first: number; end: number }): void {
  const firstOut = frame.texture('water hit, first', 'rgba32uint');
  const secondOut = frame.texture('water hit, second', 'rgba32uint');
  const depthOut = frame.texture('depth with water', 'r32float');
  const solidBounds = frame.zeroedBuffer('solid heights', 8);
  const own = tilings.map((tiling, body) =>
    body >= layer.first && body < layer.end ? tiling : { ...tiling, tiles: [] },
  );
  frame.provide(solidHeightModule, { solidBounds, notedBounds: solidBounds });
  if (layer.first === 0) {
    // No earlier layer lies behind this one.
    frame.provide(hitModule, { waterHitFirst: null, waterHitSecond: null });
    frame.provide(throughModule, { waterSheen: null, depthBehindWater: null });
  }
  provideBeds(frame);
  forEachBand(frame, (size, bytes) => {
    const meshSamples = frame.zeroedBuffer('water mesh samples', bytes);
    frame.section = 'water mesh';
    drawMesh(frame, own, meshSamples);
    frame.section = 'water surface';
    frame.dispatch(frame.get(surfacePipelines).findSurface, size, {
      layer,
      meshSamples,
      firstOut,
      secondOut,
      depthOut,
    });
  });
  frame.provide(hitModule, { waterHitFirst: firstOut, waterHitSecond: secondOut });
  frame.get(waterProgress).layer = { firstBody: layer.first, depth: depthOut };
}

/** Finds the water that may lie behind other water. */
export const findFarWater = definePass({
  name: 'water surface',
  run(frame) {
    const visible = frame.get(visibleWater);
    if (visible?.farCount) findLayer(frame, visible.tilings, { first: 0, end: visible.farCount });
  },
});

export const findWater = definePass({
  name: 'water surface',
  pipelines: [...meshPipelines, plainPipelines.placeVertices, plainPipelines.findSurface],
  run(frame) {
    const visible = frame.get(visibleWater);
    if (visible) findLayer(frame, visible.tilings, { first: visible.farCount, end: visible.bodies.length });
  },
});

/** Lights the layer that was last found, draws the picture through it, and adds it to the picture's depth. */
export const shadeWater = definePass({
  name: 'water shading',
  pipelines: [shade],
  run(frame) {
    const progress = frame.get(waterProgress);
    const { layer } = progress;
    if (!layer) return;
    const radianceOut = frame.texture('radiance with water', 'rgba16float');
    const sheenOut = frame.texture('water sheen', 'rgba32uint');
    const offscreen = layer.offscreen ?? null;
    forEachBand(frame, (size, _, band) => {
      const mist = layer.mist?.[band] ?? null;
      const extras = { hasMist: mist !== null, hasOffscreen: offscreen !== null, firstBody: layer.firstBody };
      frame.dispatch(shade, size, { extras, mist, offscreen, radianceOut, sheenOut });
    });
    progress.layer = undefined;
    progress.solidDepth ??= frame.depth;
    frame.provide(throughModule, { waterSheen: sheenOut, depthBehindWater: progress.solidDepth });
    frame.radiance = radianceOut;
    frame.depth = layer.depth;
  },
});
