import { type Camera, math, type Vec3 } from 'reprise';
import { cameraRay } from 'reprise/gpu';

const { vec3 } = math;

/** The games' cameras are set for a window at least this much wider than it is tall. */
const narrowest = 1.4;

/** A camera that shows as much from side to side in a narrow window as in a wide one. */
export function framed(camera: Camera, [width, height]: readonly number[]): Camera {
  const widening = (narrowest * height) / width;
  if (widening <= 1 || camera.fov === undefined) return camera;
  const radiansPerDegree = Math.PI / 180;
  return {
    ...camera,
    fov: (2 * math.atan2(widening * math.tan((camera.fov / 2) * radiansPerDegree), 1)) / radiansPerDegree,
  };
}

/** Where a point shows, as shares of the picture's width and height; `undefined` if it is behind the camera. */
export function pointOnScreen(
  camera: Camera,
  [width, height]: readonly number[],
  point: Vec3,
): [number, number] | undefined {
  const ray = (x: number, y: number): Vec3 => cameraRay(camera, width, height, x * width, y * height).direction;
  const [ahead, offset] = [ray(0.5, 0.5), vec3.subtract(point, camera.position as Vec3)];
  if (vec3.dot(offset, ahead) <= 0) return undefined;
  const onPlane = (direction: Vec3): Vec3 =>
    vec3.addScaled(vec3.scale(direction, 1 / vec3.dot(direction, ahead)), ahead, -1);
  const share = (edge: Vec3): number => 0.5 + (0.5 * vec3.dot(onPlane(offset), edge)) / vec3.dot(edge, edge);
  return [share(onPlane(ray(1, 0.5))), share(onPlane(ray(0.5, 1)))];
}
