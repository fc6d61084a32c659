import { type Bounds, cornersOf } from '../../engine/geometry/bounds.ts';
import { clamp, vec3 } from '../../engine/math/index.ts';
import { pixelSize, type Rectangle, type View } from '../core/view.ts';

/** The pixels that a box, given relative to the camera, may cover; `undefined` if none. */
export function boxOnScreen(view: View, box: Bounds): Rectangle | undefined {
  const { right, up, forward, near, size } = view;
  const corners = cornersOf(box);
  const depths = corners.map((corner) => vec3.dot(corner, forward));
  const area: Rectangle = [Infinity, Infinity, -Infinity, -Infinity];
  const include = (point: vec3.Vec3, depth: number): void => {
    const x = vec3.dot(point, right) / pixelSize(view, depth) + size[0] / 2;
    const y = size[1] / 2 - vec3.dot(point, up) / pixelSize(view, depth);
    area[0] = Math.min(area[0], x);
    area[1] = Math.min(area[1], y);
    area[2] = Math.max(area[2], x);
    area[3] = Math.max(area[3], y);
  };
  for (let index = 0; index < 8; index++) {
    if (depths[index] >= near) include(corners[index], depths[index]);
    // A corner that is behind the near plane is brought to it along each of its edges that crosses it.
    else
      for (const other of [index ^ 1, index ^ 2, index ^ 4])
        if (depths[other] >= near)
          include(
            vec3.lerp(corners[index], corners[other], (near - depths[index]) / (depths[other] - depths[index])),
            near,
          );
  }
  if (area[0] > size[0] || area[1] > size[1] || area[2] < 0 || area[3] < 0) return undefined;
  return area.map((edge, at) => clamp(edge, 0, size[at % 2])) as Rectangle;
}
