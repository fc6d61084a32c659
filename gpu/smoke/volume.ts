import type { Explosion } from '../../components/explosion/explosion.ts';
import { clamp, vec3 } from '../../engine/math/index.ts';
import type { Shot } from '../common/shot.ts';
import { pixelSize, sphereOnScreen } from '../common/view.ts';
import { type Moment, scatter } from '../effects/moment.ts';
import { cloudOf, groundLevel, sprayColor, type Texture, textureOf } from './cloud.ts';

/** A cloud in one picture, with what volume.wesl takes from it. All but the first four are in its own space. */
export interface Volume extends Texture {
  readonly center: vec3.Vec3;
  readonly halfSides: vec3.Vec3;
  /** The least depth that it may be at. */
  readonly nearest: number;
  readonly area: readonly number[] | undefined;
  readonly low: vec3.Vec3;
  readonly high: vec3.Vec3;
  /** The side of voxel that the picture asks for, and the count of them that the box then holds. */
  readonly detail: number;
  readonly voxels: number;
}

/** Voxels along the mean side of a box, at the least and at the most, with the default steps. */
const [fewestVoxels, mostVoxels] = [14, 31];
/** No finer voxel is needed for the lobes; the noise has the rest. */
const finestVoxel = 0.1;
/** The cells of the march that a voxel may span. */
const cellsInVoxel = 3;
/** The longest stride through smoke is this share of its box over `marchSteps`. */
const strideShare = 0.8;
export const defaultSteps = 32;

/** `undefined` if neither it nor its shadow can be seen. */
export function volumeOf(
  shot: Shot,
  moment: Moment<Explosion>,
  sunDirection: vec3.Vec3 | undefined,
): Volume | undefined {
  const { view, settings } = shot;
  const { id, fields } = moment;
  const cloud = cloudOf(shot, moment);
  if (cloud.life >= 1) return undefined;
  const { origin, size, radius, rise } = cloud;
  const center = vec3.addScaled(origin, vec3.lerp(cloud.low, cloud.high, 0.5), size);
  const halfSides = vec3.scale(vec3.subtract(cloud.high, cloud.low), size / 2);
  const reach = vec3.length(halfSides);
  const area = sphereOnScreen(view, center, reach);
  if (!area) {
    if (!sunDirection || !settings.smokeShadows) return undefined;
    const half =
      Math.min((center[1] + reach - groundLevel(shot, moment)) / Math.max(sunDirection[1], 0.01), 40 * reach) / 2;
    if (!sphereOnScreen(view, vec3.addScaled(center, sunDirection, -half), reach + half)) return undefined;
  }

  const scale = 1 / (radius * size);
  const own = ([x, y, z]: vec3.Vec3): vec3.Vec3 => [x / radius, (y - rise) / radius, z / radius];
  const side = 2 * scale * Math.cbrt(halfSides[0] * halfSides[1] * halfSides[2]);
  // The voxels shrink smoothly as the camera nears, so no change of grid shows.
  const wanted = cellsInVoxel * settings.volumeDownsample * pixelSize(view, vec3.length(center)) * scale;
  const detail =
    clamp(Math.max(wanted, finestVoxel), side / mostVoxels, side / fewestVoxels) *
    Math.cbrt(defaultSteps / settings.marchSteps);
  const { seed } = fields;
  const isSpray = fields.burst === 'water';
  return Object.assign(textureOf(cloud, isSpray), {
    center,
    halfSides,
    nearest: vec3.dot(center, view.forward) - reach,
    area,
    low: own(cloud.low),
    high: own(cloud.high),
    detail,
    voxels: (side / detail + 3) ** 3,
    head: vec3.addScaled(origin, [0, rise, 0], size),
    scale,
    foot: own(cloud.foot),
    slope: cloud.slope,
    skirt: cloud.skirt / radius,
    spikes: cloud.spikes / radius,
    time: cloud.time,
    life: cloud.life,
    id,
    seed,
    grain: [8 * scatter(seed, 0), 8 * scatter(seed, 1), 8 * scatter(seed, 2)],
    step: (strideShare * side) / settings.marchSteps,
    burns: !isSpray,
    smokeColor: fields.smokeColor,
    dustColor: isSpray ? sprayColor : fields.dustColor,
  });
}
