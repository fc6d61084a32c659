import type { vec3 } from '../../engine/math/index.ts';
import type { Shot } from '../common/shot.ts';
import type { Bindings, Frame } from '../device/frame.ts';
import { depthFormat } from '../device/pipelines.ts';
import shader from '../lighting/shade.wesl';
import { type Cascade, cascadeCount, fitCascades, type Sphere } from './cascades.ts';

/** Draws the sun's shadow map, and gives the bindings of cascades.wesl. With no sun or no casters, all is lit. */
export function drawShadowMap(
  frame: Frame,
  shot: Shot,
  sunDirection: vec3.Vec3 | undefined,
  casters: readonly Sphere[],
  draw: (pass: GPURenderPassEncoder, cascade: Cascade) => void,
): Bindings {
  const { shadows, shadowResolution, shadowSoftness, shadowDistance } = shot.settings;
  const cascades = shadows && sunDirection && casters.length ? fitCascades(shot, sunDirection, casters) : [];
  const side = cascades.length ? shadowResolution : 1;
  const map = frame.scratch.target('shadow map', {
    format: depthFormat,
    size: [side, side, cascadeCount],
    dimension: '2d-array',
    attachment: true,
  });
  for (const [index, cascade] of cascades.entries())
    frame.rasterise('shadows', map.layers[index], undefined, (pass) => draw(pass, cascade));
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
