import { clamp, vec3 } from '../../engine/math/index.ts';
import type { Clearing } from '../../queries/clouds/burst.ts';
import { type Confinement, confinedCloud } from '../../queries/clouds/confine.ts';
import { grainOf, structureOf } from '../../queries/clouds/outline.ts';
import type { FrameInput } from '../core/graph/input.ts';
import { pixelSize, relative, sphereOnScreen } from '../core/view.ts';
import type { Brick } from './bricks.ts';
import type { ListedBurst } from './lists.ts';
import { smokeSettings } from './settings.ts';
import { fireStops, heatStep, type Volume } from './volume.wesl';

/** Where a cloud's stages and holes are in the frame's lists. */
export type Places = Pick<Volume, 'firstStage' | 'firstHole' | 'holeCount'>;

/** A cloud in one picture: all of its `Volume` but for its brick, and what the CPU needs to sort and bin it. */
export interface CloudVolume extends Omit<Volume, keyof Brick | keyof Places | 'low' | 'high' | 'scale'> {
  readonly scale: number;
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
  /** A point that a voxel must lie on, if its grid has to be that of a space. */
  readonly anchor: vec3.Vec3 | undefined;
  /** From the world to its own space. */
  localOf(point: vec3.ReadonlyVec3): vec3.Vec3;
  readonly confinement: Confinement | undefined;
  readonly clearings: readonly Clearing[];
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
/** The most voxels along a side of a box that the atlases have room for. */
const longestBrick = 140;

/** `undefined` if neither it nor its shadow can be seen. */
export function volumeOf(
  frame: FrameInput,
  burst: ListedBurst,
  sunDirection: vec3.Vec3 | undefined,
): CloudVolume | undefined {
  const { view } = frame;
  const settings = frame.settings(smokeSettings);
  const { id, seed, fire } = burst;
  const cloud = confinedCloud(frame.reader, burst);
  if (cloud.life >= 1) return undefined;
  const { size, radius, rise, confinement } = cloud;
  const origin = relative(view, cloud.origin);
  const center = vec3.addScaled(origin, vec3.lerp(cloud.low, cloud.high, 0.5), size);
  const halfSides = vec3.scale(vec3.subtract(cloud.high, cloud.low), size / 2);
  const reach = vec3.length(halfSides);
  const area = sphereOnScreen(view, center, reach);
  if (!area) {
    if (!sunDirection || !settings.smokeShadows) return undefined;
    const half =
      Math.min((center[1] + reach + view.position[1] - burst.ground) / Math.max(sunDirection[1], 0.01), 40 * reach) / 2;
    if (!sphereOnScreen(view, vec3.addScaled(center, sunDirection, -half), reach + half)) return undefined;
  }

  const scale = 1 / (radius * size);
  const own = ([x, y, z]: vec3.Vec3): vec3.Vec3 => [x / radius, (y - rise) / radius, z / radius];
  const side = 2 * scale * Math.cbrt(halfSides[0] * halfSides[1] * halfSides[2]);
  // The voxels shrink smoothly as the camera nears, so no change of grid shows.
  const wanted = cellsInVoxel * settings.volumeDownsample * pixelSize(view, vec3.length(center)) * scale;
  let detail =
    clamp(Math.max(wanted, finestVoxel), side / mostVoxels, side / fewestVoxels) *
    Math.cbrt(defaultSteps / settings.marchSteps);
  const localOf = (point: vec3.ReadonlyVec3): vec3.Vec3 =>
    own(vec3.scale(vec3.subtract(point, cloud.origin), 1 / size));
  const [low, high] = [own(cloud.low), own(cloud.high)];
  const space = confinement?.stages[0].space;
  const spacing = (space?.spacing ?? 0) * scale;
  if (space) {
    // Walls are kept exactly by a grid that divides the cells of the space evenly.
    const longest = Math.max(...vec3.subtract(high, low)) / spacing;
    detail = spacing / Math.max(Math.min(Math.round(spacing / detail), Math.floor(longestBrick / longest)), 1);
    for (let axis = 0; axis < 3; axis++) {
      const excess = Math.max(high[axis] - low[axis] - longestBrick * detail, 0) / 2;
      [low[axis], high[axis]] = [low[axis] + excess, high[axis] - excess];
    }
  }
  const isSpray = burst.form === 'water';
  return Object.assign(structureOf(cloud, burst), {
    anchor: space && localOf(space.corner),
    localOf,
    confinement,
    clearings: burst.screen?.clearings ?? [],
    isScreen: burst.screen !== undefined,
    spacing,
    lift: confinement?.lift ?? 0,
    sag: confinement?.sag ?? 0,
    steering: confinement?.steering ?? 0,
    blend: confinement?.stages[1] ? confinement.blend : 1,
    center,
    halfSides,
    nearest: vec3.dot(center, view.forward) - reach,
    area: area ?? [0, 0, 0, 0],
    isInView: area !== undefined,
    low,
    high,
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
    grain: grainOf(burst),
    step: (strideShare * Math.min(side, space ? 24 * spacing : side)) / settings.marchSteps,
    burns: !isSpray,
    heat: burst.heat,
    smokeColor: burst.smokeColor,
    dustColor: isSpray ? burst.smokeColor : burst.dustColor,
    hasOwnFire: fire !== undefined,
    fire: fire ? Array.from({ length: fireStops }, (_, stop) => [...fire(stop * heatStep), 0]).flat() : [],
  });
}
