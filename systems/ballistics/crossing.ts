import type { Ray } from '../../engine/geometry/ray.ts';
import type { vec3 } from '../../engine/math/index.ts';
import type { WaterSurface } from '../../queries/water/surface.ts';
import type { Waters } from '../../queries/water/waters.ts';

/** Metres between the points at which a path is tried, so that it misses no crest or tank that is wider. */
const stride = 0.5;
const mostStrides = 64;

/** Halvings of a stride, which leave 0.1 mm. */
const halvings = 12;

/** Finds where a straight stretch of flight goes into water or comes out of it. */
export class Crossing {
  /** The share of the stretch that reaches just past the last crossing found, and the point there. */
  share = 1;
  readonly point: vec3.Vec3 = [0.5, 0.5, 0.5];

  constructor(private readonly waters: Waters) {}

  /** The water at a share of the way along a ray. */
  at(ray: Ray, share: number): WaterSurface | undefined {
    const { point } = this;
    point[0] = ray.x + ray.dx * share;
    point[1] = ray.y + ray.dy * share;
    point[2] = ray.z + ray.dz * share;
    return this.waters.around(point);
  }

  /** Whether a ray, which starts in water if `inWater`, changes sides within its reach. */
  find(ray: Ray, inWater: boolean): boolean {
    const { top } = this.waters;
    const { y, dx, dy, dz, reach } = ray;
    if (!inWater && y > top && y + dy * reach > top) return false;
    const from = inWater || y <= top ? 0 : (top - y) / dy;
    const count = Math.min(
      Math.ceil((Math.sqrt(dx * dx + dy * dy + dz * dz) * (reach - from)) / stride) || 1,
      mostStrides,
    );
    const width = (reach - from) / count;
    for (let index = 1; index <= count; index++) {
      let after = from + index * width;
      if (Boolean(this.at(ray, after)) === inWater) continue;
      for (let back = width / 2, left = halvings; left > 0; back /= 2, left--)
        if (Boolean(this.at(ray, after - back)) !== inWater) after -= back;
      this.share = after;
      return true;
    }
    return false;
  }
}
