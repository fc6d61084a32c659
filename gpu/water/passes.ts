import { watersOf } from '../../queries/water/waters.ts';
import { computePipeline } from '../core/device/pipelines.ts';
import type { Frame } from '../core/graph/frame.ts';
import type { FrameInput } from '../core/graph/input.ts';
import { definePass } from '../core/graph/pass.ts';
import { mirroredSky } from '../sky/passes.ts';
import { forEachBand, mistByBand } from './bands.ts';
import bottomShader from './bottom.wesl';
import { type DrawnBody, drawnBodies, isInView } from './bounds.ts';
import { noWater, type WaterDiagnostics, waterDiagnostics } from './diagnostics.ts';
import { depthWithWater, offscreenSolids, type VisibleWater, visibleWater } from './feature.ts';
import findShader from './find.wesl';
import hitModule from './hit.wesl';
import { provideBeds, provideWater } from './lists.ts';
import { drawMesh, meshPipelines } from './mesh.ts';
import mirrorModule from './mirror.wesl';
import { waterSettings } from './settings.ts';
import shadeShader from './shade.wesl';
import solidHeightModule from './solid_heights.wesl';
import throughModule from './through.wesl';
import { quadsPerTile, tilingOf } from './tiles.ts';
import underwaterLightModule from './underwater_light.wesl';

const lightBottom = computePipeline(bottomShader);
const findSurface = computePipeline(findShader);
const shade = computePipeline(shadeShader);

const hasWater = (frame: Frame): boolean => frame.get(visibleWater) !== undefined;

function overheadOf(
  { reader, view: { position } }: FrameInput,
  bodies: readonly DrawnBody[],
): VisibleWater['overhead'] {
  if (bodies.every(({ center, crest }) => position[1] > center[1] + crest)) return undefined;
  const waters = watersOf(reader);
  const around = waters.around(position);
  const holding = bodies.find(({ id }) => id === around?.id);
  return holding && [waters.found.height - position[1], holding.indexOfRefraction];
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
    const bodies = isShown ? all.filter((body) => isInView(frame, body)) : [];
    const visible = {
      bodies,
      tilings: bodies.map((body) => tilingOf(frame, body)),
      overhead: overheadOf(frame, bodies),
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
  pipelines: [lightBottom],
  when: hasWater,
  run(frame) {
    // Only textures of one format can share memory, and these two are formats that the frame has free at this point.
    const sunOut = frame.texture('sun under water', 'rgba16float');
    const skyOut = frame.texture('sky under water', 'rg32uint');
    provideBeds(frame);
    frame.dispatch(lightBottom, frame.view.size, { sunOut, skyOut });
    frame.provide(underwaterLightModule, { underwaterSunMap: sunOut, underwaterSkyMap: skyOut });
  },
});

/** Provides where each pixel's ray meets the water. */
export const findWater = definePass({
  name: 'water surface',
  pipelines: [...meshPipelines, findSurface],
  when: hasWater,
  run(frame) {
    const { tilings } = frame.get(visibleWater) as VisibleWater;
    const firstOut = frame.texture('water hit, first', 'rgba32uint');
    const secondOut = frame.texture('water hit, second', 'rgba32uint');
    const depthOut = frame.texture('depth with water', 'r32float');
    const solidBounds = frame.zeroedBuffer('solid heights', 8);
    frame.provide(solidHeightModule, { solidBounds, notedBounds: solidBounds });
    provideBeds(frame);
    forEachBand(frame, (size, bytes) => {
      const meshSamples = frame.zeroedBuffer('water mesh samples', bytes);
      frame.section = 'water mesh';
      drawMesh(frame, tilings, meshSamples);
      frame.section = 'water surface';
      frame.dispatch(findSurface, size, { meshSamples, firstOut, secondOut, depthOut });
    });
    frame.provide(hitModule, { waterHitFirst: firstOut, waterHitSecond: secondOut });
    frame.set(depthWithWater, depthOut);
  },
});

/** Lights the surface, draws the picture through it, and adds it to the picture's depth. */
export const shadeWater = definePass({
  name: 'water shading',
  pipelines: [shade],
  run(frame) {
    const depth = frame.get(depthWithWater);
    if (!depth) return;
    const radianceOut = frame.texture('radiance with water', 'rgba16float');
    const sheenOut = frame.texture('water sheen', 'rg32uint');
    const offscreen = frame.get(offscreenSolids) ?? null;
    forEachBand(frame, (size, _, band) => {
      const mist = frame.get(mistByBand)[band] ?? null;
      const extras = { hasMist: mist !== null, hasOffscreen: offscreen !== null };
      frame.dispatch(shade, size, { extras, mist, offscreen, radianceOut, sheenOut });
    });
    frame.provide(throughModule, { waterSheen: sheenOut, depthBehindWater: frame.depth });
    frame.radiance = radianceOut;
    frame.depth = depth;
  },
});
