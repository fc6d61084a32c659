import { mat4d } from 'wgpu-matrix';
import { vec3 } from '../../engine/math/index.ts';
import type { Shot } from '../common/shot.ts';

export interface Sphere {
  readonly center: vec3.ReadonlyVec3;
  readonly radius: number;
}

/** One square of the sun's shadow map. */
export interface Cascade {
  readonly clipFromWorld: Float64Array;
  /** Half its width, and its whole depth, in metres. */
  readonly radius: number;
  readonly depthRange: number;
  reaches(caster: Sphere): boolean;
}

export const cascadeCount = 4;
/** Each cascade reaches this many times as far as the one before. */
const growth = 2.6;
/** Metres towards the sun beyond which nothing casts a shadow; it keeps depth precise under an endless ceiling. */
const furthestCaster = 5000;

/** `vec3.dot` meets every kind of array, which makes it several times slower than one that meets only these. */
const along = (point: vec3.ReadonlyVec3, axis: vec3.ReadonlyVec3): number =>
  point[0] * axis[0] + point[1] * axis[1] + point[2] * axis[2];

/** The smallest sphere round a slice of the view. It keeps its size as the camera turns, so shadows do not crawl. */
function sliceSphere({ view }: Shot, from: number, to: number): Sphere {
  const corner = Math.hypot(...view.extent);
  if (view.orthographic)
    return { center: vec3.scale(view.forward, (from + to) / 2), radius: Math.hypot(corner, (to - from) / 2) };
  const depth = Math.min(((from + to) / 2) * (1 + corner * corner), to);
  return { center: vec3.scale(view.forward, depth), radius: Math.hypot(to * corner, to - depth) };
}

/** A map that is `shallow` has 16 bits, and whatever draws into it flattens casters that are nearer the sun than it reaches. */
export function fitCascades(
  shot: Shot,
  sunDirection: vec3.Vec3,
  casters: readonly Sphere[],
  shallow: boolean,
): Cascade[] {
  const { view, settings } = shot;
  const right = vec3.normalize(vec3.cross(Math.abs(sunDirection[1]) < 0.999 ? [0, 1, 0] : [1, 0, 0], sunDirection));
  const up = vec3.cross(sunDirection, right);
  const lightFromWorld = mat4d.lookAt([0, 0, 0], vec3.scale(sunDirection, -1), up);
  const highest = casters.reduce(
    (most, { center, radius }) => Math.max(most, along(center, sunDirection) + radius),
    -Infinity,
  );
  const end = (index: number): number =>
    index < 0
      ? 0
      : settings.shadowDistance *
        (view.orthographic ? (index + 1) / cascadeCount : growth ** (index + 1 - cascadeCount));
  return Array.from({ length: cascadeCount }, (_, index): Cascade => {
    const slice = sliceSphere(shot, end(index - 1), end(index));
    // The margin is where one cascade fades into the next.
    const radius = slice.radius * 1.1;
    const texel = (2 * radius) / settings.shadowResolution;
    // Texels are fixed in the world, not to the camera.
    const [x, y] = [right, up].map((axis) => {
      const camera = vec3.dot(view.position, axis);
      return Math.round((vec3.dot(slice.center, axis) + camera) / texel) * texel - camera;
    });
    const bottom = vec3.dot(slice.center, sunDirection) - radius;
    const deepest = shallow ? 5 * radius : furthestCaster;
    const depthRange = 2 ** Math.ceil(Math.log2(Math.max(Math.min(highest - bottom, deepest), 2 * radius)));
    const projection = mat4d.ortho(x - radius, x + radius, y - radius, y + radius, -bottom, -bottom - depthRange);
    const reaches = ({ center, radius: size }: Sphere): boolean =>
      Math.abs(along(center, right) - x) < radius + size &&
      Math.abs(along(center, up) - y) < radius + size &&
      along(center, sunDirection) + size > bottom;
    return { clipFromWorld: mat4d.multiply(projection, lightFromWorld), radius, depthRange, reaches };
  });
}
