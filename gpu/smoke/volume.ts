import { clamp, vec3 } from '../../engine/math/index.ts';
import type { FrameInput } from '../core/graph/input.ts';
import { pixelSize, sphereOnScreen } from '../core/view.ts';
import { seededRandom } from '../effects/active.ts';
import type { Brick } from './bricks.ts';
import { cloudOf, structureOf } from './cloud.ts';
import type { Burst } from './lists.ts';
import { smokeSettings } from './settings.ts';
import { fireStops, heatStep, type Volume } from './volume.wesl';

/** A cloud in one picture: all of its `Volume` but for its brick, and what the CPU needs to sort and bin it. */
export interface CloudVolume extends Omit<Volume, keyof Brick | 'low' | 'high'> {
  /** The box that holds it, in metres and relative to the camera. */
  readonly center: vec3.Vec3;
  readonly halfSides: vec3.Vec3;
  /** The least depth that it may be at. */
  readonly nearest: number;
  /** False if only its shadow may be seen. */
  readonly isInView: boolean;
  /** The same box in its own space. */
  readonly low: vec3.Vec3;
  readonly high: vec3.Vec3;
  /** The side of voxel that the picture asks for, and the number of them that the box then holds. */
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
  frame: FrameInput,
  burst: Burst,
  sunDirection: vec3.Vec3 | undefined,
): CloudVolume | undefined {
  const { view } = frame;
  const settings = frame.settings(smokeSettings);
  const { id, seed, fire } = burst;
  const cloud = cloudOf(burst);
  if (cloud.life >= 1) return undefined;
  const { origin, size, radius, rise } = cloud;
  const center = vec3.addScaled(origin, vec3.lerp(cloud.low, cloud.high, 0.5), size);
  const halfSides = vec3.scale(vec3.subtract(cloud.high, cloud.low), size / 2);
  const reach = vec3.length(halfSides);
  const area = sphereOnScreen(view, center, reach);
  if (!area) {
    if (!sunDirection || !settings.smokeShadows) return undefined;
    const half = Math.min((center[1] + reach - burst.ground) / Math.max(sunDirection[1], 0.01), 40 * reach) / 2;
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
  const isSpray = burst.form === 'water';
  return Object.assign(structureOf(cloud, isSpray), {
    center,
    halfSides,
    nearest: vec3.dot(center, view.forward) - reach,
    area: area ?? [0, 0, 0, 0],
    isInView: area !== undefined,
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
    grain: [8 * seededRandom(seed, 0), 8 * seededRandom(seed, 1), 8 * seededRandom(seed, 2)],
    step: (strideShare * side) / settings.marchSteps,
    burns: !isSpray,
    heat: burst.heat,
    smokeColor: burst.smokeColor,
    dustColor: isSpray ? burst.smokeColor : burst.dustColor,
    hasOwnFire: fire !== undefined,
    fire: fire ? Array.from({ length: fireStops }, (_, stop) => [...fire(stop * heatStep), 0]).flat() : [],
  });
}
