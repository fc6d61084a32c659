import { vec3 } from '../../engine/math/index.ts';
import { computePipeline } from '../core/device/pipelines.ts';
import type { Frame } from '../core/graph/frame.ts';
import type { TransientBuffer } from '../core/graph/transient.ts';
import { relative } from '../core/view.ts';
import { shadowSettings } from '../shadows/settings.ts';
import { axesAcross } from '../smoke/shadow.ts';
import sunMapModule from '../smoke/sun_map.wesl';
import castShader, { castersInRow, lanes } from './cast.wesl';
import type { Gathering } from './gathering.ts';

export const cast = computePipeline(castShader);

const longestSide = 512;
const texelBytes = 16;
/** The texels that all particles together may cover. */
const mostTexels = 2 ** 28;
/** The map is at its finest within about this many metres of its middle, plus a share of the way to the camera. */
const [fineRadius, fineShare] = [6, 0.15];

/** Draws the particles that cast shadows into a map, and provides it. */
export function castShadows(
  frame: Frame,
  { casters, casterSlots: count }: Gathering,
  particles: TransientBuffer,
  sunward: vec3.Vec3,
): void {
  // The map's middle is among the nearest effects, and moves smoothly with them and with the camera.
  let [center, total]: [vec3.Vec3, number] = [[0, 0, 0], 0];
  for (const { position } of casters) {
    const place = relative(frame.view, position);
    const weight = 1 / (vec3.dot(place, place) + fineRadius ** 2) ** 2;
    total += weight;
    center = vec3.lerp(center, place, weight / total);
  }
  const side = Math.min(frame.settings(shadowSettings).shadowResolution, longestSide);
  const [across, upward] = axesAcross(sunward);
  const doubling = fineRadius + fineShare * vec3.length(center);
  const widest = Math.max(Math.sqrt(mostTexels / count) / 2, 2);
  const sunDepths = frame.zeroedBuffer('particle shadows', side * side * texelBytes);
  frame.provide(sunMapModule, { sunMap: { across, upward, sunward, center, side, doubling, widest }, sunDepths });
  const size = [Math.min(count, castersInRow) * lanes, Math.ceil(count / castersInRow)];
  frame.dispatch(cast, size, { casters: { count }, particles, sunDepthsOut: sunDepths });
}
