import { mat4d } from 'wgpu-matrix';
import { RepriseError, refuseValue } from '../../../engine/error.ts';
import { field } from '../../../engine/fields/field.ts';
import { parseField } from '../../../engine/fields/parse.ts';
import type { vec3 } from '../../../engine/math/index.ts';
import { viewportIn } from '../../core/viewport.ts';
import type { HostShadow } from '../../exchange/feature.ts';
import { mostHostCascades } from '../../shadows/host_shadow.wesl';
import { readConventions, readMatrix, webGpuFromClip } from './conventions.ts';
import { checkTexture } from './host-textures.ts';
import type { HostFrame } from './types.ts';

/** Checks the shadow map that a host gives, and describes it for points that are relative to `eye`. */
export function readHostShadow(host: HostFrame, eye: vec3.ReadonlyVec3): HostShadow | undefined {
  if (host.sunShadow === undefined) return undefined;
  const { map, cascades } = host.sunShadow ?? {};
  checkTexture(['sunShadow', 'map'], map, /^depth/, 'a depth format', ['TEXTURE_BINDING']);
  if (map.sampleCount !== 1) throw refuseValue(['sunShadow', 'map', 'sampleCount'], map.sampleCount, '1');
  if (!Array.isArray(cascades) || cascades.length < 1 || cascades.length > mostHostCascades)
    throw refuseValue(['sunShadow', 'cascades'], cascades, `a list of 1 to ${mostHostCascades} cascades`);
  const standardFromClip = webGpuFromClip(readConventions(host));
  const layerField = field.integer({ min: 0, max: map.depthOrArrayLayers - 1 });
  return {
    map,
    cascades: cascades.map((cascade, index) => {
      const path = ['sunShadow', 'cascades', index];
      const matrix = readMatrix([...path, 'matrix'], cascade?.matrix);
      if ([3, 7, 11].some((at) => Math.abs(matrix[at]) > 1e-6))
        throw new RepriseError(`sunShadow.cascades[${index}].matrix must be orthographic, and given column by column`, {
          path: [...path, 'matrix'],
        });
      const { x, y, width, height } = viewportIn(map, cascade.viewport);
      const [left, top, across, down] = [x / map.width, y / map.height, width / map.width, height / map.height];
      const middle = mat4d.translation([left + across / 2, top + down / 2, 0]);
      const mapFromStandard = mat4d.scale(middle, [across / 2, -down / 2, 1]);
      const steps = [mapFromStandard, standardFromClip, matrix, mat4d.translation([...eye])];
      return {
        mapFromWorld: steps.reduce((product, next) => mat4d.multiply(product, next)),
        layer: parseField(layerField, cascade.layer ?? 0, [...path, 'layer']) as number,
        region: [left, top, left + across, top + down],
      };
    }),
  };
}
