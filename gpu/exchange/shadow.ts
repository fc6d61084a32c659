import { vec3 } from '../../engine/math/index.ts';
import { definePass } from '../core/graph/pass.ts';
import hostShadowModule from '../shadows/host_shadow.wesl';
import { skyDescription, sunDirectionOf } from '../sky/description.ts';
import { hostPicture } from './feature.ts';
import { hostViewOf } from './views.ts';

const rowOf = (matrix: ArrayLike<number>, row: number): vec3.Vec3 => [matrix[row], matrix[row + 4], matrix[row + 8]];

/** Lets later passes look up the shadows that the host's solids cast. */
export const provideHostShadow = definePass({
  name: 'shadows',
  run(frame) {
    const { sunShadow } = frame.get(hostPicture);
    const sunDirection = sunDirectionOf(frame.get(skyDescription));
    if (!sunShadow || !sunDirection) return;
    const { map, cascades } = sunShadow;
    frame.provide(hostShadowModule, {
      hostShadowMap: hostViewOf(frame, map, 'depth layers'),
      hostShadow: {
        mapFromWorld: cascades.flatMap(({ mapFromWorld }) => Array.from(mapFromWorld)),
        regions: cascades.flatMap(({ region }) => region),
        layers: cascades.map(({ layer }) => layer),
        texels: cascades.map(({ mapFromWorld }) => 1 / (map.width * vec3.length(rowOf(mapFromWorld, 0)))),
        slopes: cascades.map(({ mapFromWorld }) => vec3.dot(rowOf(mapFromWorld, 2), sunDirection)),
        count: cascades.length,
      },
    });
  },
});
