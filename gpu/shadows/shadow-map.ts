import type { vec3 } from '../../engine/math/index.ts';
import type { Shot } from '../common/shot.ts';
import type { Bindings, Frame } from '../device/frame.ts';
import { depthFormat } from '../device/pipelines.ts';
import type { Target } from '../device/scratch.ts';
import shader from '../lighting/shade.wesl';
import { type Cascade, cascadeCount, fitCascades, type Sphere } from './cascades.ts';

/** Has `fill` draw the sun's shadow map, and gives the bindings of cascades.wesl. With no sun or no casters, all is lit. */
export function makeShadowMap(
  frame: Frame,
  shot: Shot,
  sunDirection: vec3.Vec3 | undefined,
  casters: readonly Sphere[],
  format: GPUTextureFormat,
  fill: (map: Target, cascades: readonly Cascade[]) => void,
): Bindings {
  const { shadows, shadowResolution, shadowSoftness, shadowDistance } = shot.settings;
  const isCast = shadows && sunDirection && casters.length;
  const cascades = isCast ? fitCascades(shot, sunDirection, casters, format !== depthFormat) : [];
  const side = isCast ? shadowResolution : 1;
  const map = frame.scratch.target('shadow map', {
    format,
    size: [side, side, cascadeCount],
    dimension: '2d-array',
    attachment: true,
  });
  if (isCast) fill(map, cascades);
  const values = {
    clipFromWorld: cascades.flatMap(({ clipFromWorld }) => [...clipFromWorld]),
    radii: cascades.map(({ radius }) => radius),
    depthRanges: cascades.map(({ depthRange }) => depthRange),
    count: cascades.length,
    spread: Math.tan((shadowSoftness * Math.PI) / 360),
    distance: shadowDistance,
  };
  return { shadowMap: map.view, cascades: frame.uploads.struct(shader.structs.Cascades, values) };
}

/** The same, where all casters are drawn in render passes. */
export function drawShadowMap(
  frame: Frame,
  shot: Shot,
  sunDirection: vec3.Vec3 | undefined,
  casters: readonly Sphere[],
  draw: (pass: GPURenderPassEncoder, cascade: Cascade) => void,
): Bindings {
  return makeShadowMap(frame, shot, sunDirection, casters, depthFormat, (map, cascades) => {
    for (const [layer, cascade] of cascades.entries())
      frame.rasterise('shadows', map.layers[layer], undefined, (pass) => draw(pass, cascade));
  });
}
