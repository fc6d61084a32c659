import { lerp, type vec3 } from '../../engine/math/index.ts';
import { pixelSize, type Rectangle, type View } from '../core/view.ts';

/** How far one of a box's eight corners is along an axis. */
const along = (axis: vec3.Vec3, low: vec3.Vec3, high: vec3.Vec3, corner: number): number =>
  axis[0] * (corner & 1 ? high : low)[0] +
  axis[1] * (corner & 2 ? high : low)[1] +
  axis[2] * (corner & 4 ? high : low)[2];

/** The pixels that a box, given relative to the camera, may cover; `undefined` if none. */
export function boxOnScreen(view: View, low: vec3.Vec3, high: vec3.Vec3): Rectangle | undefined {
  const { right, up, forward, near, size } = view;
  let [left, top, furthestRight, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
  for (let corner = 0; corner < 8; corner++) {
    const depth = along(forward, low, high, corner);
    // A corner that is behind the near plane is brought to it along each of its edges that crosses it.
    for (let edge = 0; edge < (depth < near ? 3 : 1); edge++) {
      const other = corner ^ (1 << edge);
      const share = depth < near ? (near - depth) / (along(forward, low, high, other) - depth) : 0;
      if (!(share >= 0 && share <= 1)) continue;
      const metres = pixelSize(view, depth);
      const x = size[0] / 2 + lerp(along(right, low, high, corner), along(right, low, high, other), share) / metres;
      const y = size[1] / 2 - lerp(along(up, low, high, corner), along(up, low, high, other), share) / metres;
      left = Math.min(left, x);
      top = Math.min(top, y);
      furthestRight = Math.max(furthestRight, x);
      bottom = Math.max(bottom, y);
    }
  }
  if (left > size[0] || top > size[1] || furthestRight < 0 || bottom < 0) return undefined;
  return [Math.max(left, 0), Math.max(top, 0), Math.min(furthestRight, size[0]), Math.min(bottom, size[1])];
}
