import { vec3 } from '../../engine/math/index.ts';

/**
 * The planes round what a camera or a light can see, relative to the camera. Each has four numbers: its inward unit
 * normal, and how far inside it the camera is.
 */
export type Frustum = readonly number[];

/** A camera's axes and lens, as in `View`. */
interface Lens {
  readonly right: vec3.Vec3;
  readonly up: vec3.Vec3;
  readonly forward: vec3.Vec3;
  readonly extent: vec3.Vec2;
  readonly orthographic: boolean;
  readonly near: number;
  readonly far: number;
}

export function frustumOf({ right, up, forward, extent, orthographic, near, far }: Lens): Frustum {
  const planes = [...forward, -near, ...vec3.scale(forward, -1), far];
  for (const [index, axis] of [right, up].entries()) {
    for (const inward of [axis, vec3.scale(axis, -1)]) {
      if (orthographic) planes.push(...inward, extent[index]);
      else planes.push(...vec3.normalize(vec3.addScaled(inward, forward, extent[index])), 0);
    }
  }
  return planes;
}

/** How far inside the plane that starts at `at` a point is. */
const insideBy = (planes: Frustum, at: number, point: vec3.ReadonlyVec3): number =>
  planes[at] * point[0] + planes[at + 1] * point[1] + planes[at + 2] * point[2] + planes[at + 3];

/** Whether a sphere may be seen. */
export function sphereInFrustum(planes: Frustum, center: vec3.ReadonlyVec3, radius: number): boolean {
  for (let at = 0; at < planes.length; at += 4) if (insideBy(planes, at, center) < -radius) return false;
  return true;
}

/** Whether a box that lies along the world's axes may be seen. */
export function boxInFrustum(planes: Frustum, center: vec3.ReadonlyVec3, half: vec3.ReadonlyVec3): boolean {
  for (let at = 0; at < planes.length; at += 4) {
    const reach =
      Math.abs(planes[at]) * half[0] + Math.abs(planes[at + 1]) * half[1] + Math.abs(planes[at + 2]) * half[2];
    if (insideBy(planes, at, center) < -reach) return false;
  }
  return true;
}

/** Whether a turned box may be seen, given the vectors from its centre to the middles of three faces. */
export function turnedBoxInFrustum(
  planes: Frustum,
  center: vec3.ReadonlyVec3,
  sides: readonly vec3.ReadonlyVec3[],
): boolean {
  for (let at = 0; at < planes.length; at += 4) {
    const reach = sides.reduce((sum, side) => sum + Math.abs(insideBy(planes, at, side) - planes[at + 3]), 0);
    if (insideBy(planes, at, center) < -reach) return false;
  }
  return true;
}
