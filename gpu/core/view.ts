import { mat4d } from 'wgpu-matrix';
import { type Camera, cameraFields, checkClipRange } from '../../components/camera.ts';
import { refuseValue } from '../../engine/error.ts';
import { parseFields } from '../../engine/fields/parse.ts';
import { quat, vec3 } from '../../engine/math/index.ts';
import { type Frustum, frustumOf } from './frustum.ts';
import { skyDepth } from './view.wesl';

/** A camera on a picture of some size. Everything on the GPU is relative to `position`, with the world's axes. */
export interface View {
  readonly position: vec3.Vec3;
  readonly right: vec3.Vec3;
  readonly up: vec3.Vec3;
  readonly forward: vec3.Vec3;
  /** Half the picture's width and height: in metres if orthographic, and otherwise at a depth of 1 m. */
  readonly extent: vec3.Vec2;
  readonly size: vec3.Vec2;
  readonly orthographic: boolean;
  readonly near: number;
  readonly far: number;
  readonly clipFromWorld: ArrayLike<number>;
  readonly frustum: Frustum;
}

/** Left, top, right and bottom, in pixels. */
export type Rectangle = [number, number, number, number];

function orient(forward: vec3.Vec3, upward: vec3.Vec3): Pick<View, 'right' | 'up' | 'forward'> {
  let side = vec3.cross(forward, vec3.normalize(upward));
  // Looking straight along `up`, the top of the picture is −Z, as on a map.
  if (vec3.length(side) < 1e-9) side = vec3.cross(forward, Math.abs(forward[2]) < 0.9 ? [0, 0, -1] : [0, 1, 0]);
  const right = vec3.normalize(side);
  return { right, up: vec3.cross(right, forward), forward };
}

export function makeView(camera: Camera, width: number, height: number): View {
  const lens = parseFields(cameraFields, camera, ['camera']);
  const { position, target, rotation = [0, 0, 0, 1], orthoHeight } = lens;
  if (target && vec3.distance(target, position) === 0)
    throw refuseValue(['camera', 'target'], target, 'somewhere other than its position');
  if (target && lens.rotation) throw refuseValue(['camera', 'rotation'], rotation, 'left out when there is a target');
  const basis = target
    ? orient(vec3.normalize(vec3.subtract(target, position)), lens.up)
    : orient(vec3.normalize(quat.rotate(rotation, [0, 0, -1])), quat.rotate(rotation, [0, 1, 0]));
  const orthographic = orthoHeight !== undefined;
  const near = orthographic ? (lens.near ?? 0) : Math.max(lens.near ?? 0.05, 1e-4);
  const far = lens.far ?? (orthographic ? near + 1e4 : Infinity);
  checkClipRange({ near, far });
  const half = orthographic ? orthoHeight / 2 : Math.tan((lens.fov * Math.PI) / 360);
  const extent: vec3.Vec2 = [(half * width) / height, half];
  const projection = orthographic
    ? mat4d.ortho(-extent[0], extent[0], -half, half, far, near)
    : mat4d.perspectiveReverseZ((lens.fov * Math.PI) / 180, width / height, near, far);
  const clipFromWorld = mat4d.multiply(projection, mat4d.lookAt([0, 0, 0], basis.forward, basis.up));
  const bounds = { ...basis, extent, orthographic, near, far: Math.min(far, skyDepth) };
  return { ...bounds, position, size: [width, height], clipFromWorld, frustum: frustumOf(bounds) };
}

/** A point of the world, relative to the camera. */
export function relative(view: View, point: vec3.ReadonlyVec3): vec3.Vec3 {
  return vec3.subtract(point, view.position);
}

/** Metres that one pixel spans at a depth. */
export function pixelSize(view: View, depth: number): number {
  return ((2 * view.extent[1]) / view.size[1]) * (view.orthographic ? 1 : Math.max(depth, view.near));
}

/** Where a sphere lies along one axis of the picture, from −1 to 1. In perspective these are its tangents. */
function span(view: View, axis: 0 | 1, offset: number, depth: number, radius: number): vec3.Vec2 {
  const extent = view.extent[axis];
  if (view.orthographic) return [(offset - radius) / extent, (offset + radius) / extent];
  const distance = Math.hypot(offset, depth);
  if (distance <= radius) return [-1, 1];
  const [middle, half] = [Math.atan2(offset, depth), Math.asin(radius / distance)];
  const edge = (angle: number): number => Math.tan(Math.max(Math.min(angle, 1.57), -1.57)) / extent;
  return [edge(middle - half), edge(middle + half)];
}

/** The pixels that a sphere, given relative to the camera, may cover; `undefined` if none. */
export function sphereOnScreen(view: View, center: vec3.ReadonlyVec3, radius: number): Rectangle | undefined {
  const depth = vec3.dot(center, view.forward);
  if (depth + radius < view.near || depth - radius > view.far) return undefined;
  const [left, right] = span(view, 0, vec3.dot(center, view.right), depth, radius);
  const [top, bottom] = span(view, 1, -vec3.dot(center, view.up), depth, radius);
  if (left > 1 || right < -1 || top > 1 || bottom < -1) return undefined;
  const pixel = (place: number, axis: 0 | 1): number => (Math.max(Math.min(place, 1), -1) + 1) * 0.5 * view.size[axis];
  return [pixel(left, 0), pixel(top, 1), pixel(right, 0), pixel(bottom, 1)];
}

/** The ray through a point of the picture, given in pixels from its top left corner. */
export function cameraRay(
  camera: Camera,
  width: number,
  height: number,
  x: number,
  y: number,
): { origin: vec3.Vec3; direction: vec3.Vec3 } {
  const { position, right, up, forward, extent, orthographic } = makeView(camera, width, height);
  const across = vec3.addScaled(
    vec3.scale(right, ((2 * x) / width - 1) * extent[0]),
    up,
    (1 - (2 * y) / height) * extent[1],
  );
  return orthographic
    ? { origin: vec3.add(position, across), direction: forward }
    : { origin: position, direction: vec3.normalize(vec3.add(forward, across)) };
}
