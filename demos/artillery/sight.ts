import { type Camera, math, raycast, sampleWater, type Vec3, type World } from 'reprise';
import { cameraRay } from 'reprise/gpu';
import type { Own } from './components.ts';

const { vec3 } = math;

/** Metres from the camera. */
const farthest = 85;

/** The ground, wall or water that shows at a point of a picture, given in pixels. */
export function sightedPoint(world: World<Own>, camera: Camera, [width, height]: number[], [x, y]: number[]): Vec3 {
  const { origin, direction } = cameraRay(camera, width, height, x, y);
  const point = vec3.addScaled(origin, direction, raycast(world, origin, direction, farthest)?.distance ?? farthest);
  const water = sampleWater(world, [point[0], point[2]]);
  const isSubmerged = water.wet && water.height > point[1] && direction[1] < 0;
  return isSubmerged ? vec3.addScaled(origin, direction, (water.height - origin[1]) / direction[1]) : point;
}
