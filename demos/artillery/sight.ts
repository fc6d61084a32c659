import { math, raycast, sampleWater, type Vec3, type World } from 'reprise';
import { cameraRay } from 'reprise/gpu';
import { framed } from '../page/framing.ts';
import type { Own } from './components.ts';
import { gunnerView } from './level.ts';

const { vec3 } = math;

/** Metres from the camera. */
const farthest = 85;

/** The ground, wall or water that shows to the gunner at a point of the picture, given as shares of its width and height. */
export function sightedPoint(world: World<Own>, size: number[], [across, down]: number[]): Vec3 {
  const [width, height] = size;
  const { origin, direction } = cameraRay(framed(gunnerView, size), width, height, across * width, down * height);
  const point = vec3.addScaled(origin, direction, raycast(world, origin, direction, farthest)?.distance ?? farthest);
  const water = sampleWater(world, [point[0], point[2]]);
  const isSubmerged = water.wet && water.height > point[1] && direction[1] < 0;
  return isSubmerged ? vec3.addScaled(origin, direction, (water.height - origin[1]) / direction[1]) : point;
}
