import type { Ray } from '../../engine/geometry/ray.ts';
import type { vec3 } from '../../engine/math/index.ts';
import type { WaterSurface } from './surface.ts';
import type { Waters } from './waters.ts';

/** Far along a ray, points are tried this share of the way apart, so that an endless one is soon done. */
const coarsest = 1 / 256;

/** Metres to within which a crossing is found. Points are also tried this far to each side of a water's bounds. */
const precision = 1e-4;

/** Finds where a straight stretch of flight goes into water or comes out of it. */
export class Crossing {
  /** The share of the stretch that reaches just past the last crossing found, and the point there. */
  share = 1;
  readonly point: vec3.Vec3 = [0.5, 0.5, 0.5];
  #enter = 0;
  #leave = 0;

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
    const { top, surfaces } = this.waters;
    const { y, dx, dy, dz, reach } = ray;
    if (!inWater && y > top && y + dy * reach > top) return false;
    const perMetre = 1 / (Math.sqrt(dx * dx + dy * dy + dz * dz) || 1);
    const nudge = precision * perMetre;
    this.share = Infinity;
    for (const surface of surfaces) {
      if (!this.#clip(ray, surface, Math.min(reach, this.share))) continue;
      const [enter, leave] = [this.#enter, this.#leave];
      const last = Math.min(leave + nudge, reach);
      const inner = Math.max(leave - nudge, (enter + leave) / 2);
      let before = Math.max(enter - nudge, 0);
      // The first point is just inside its bounds and the last two are either side of them, so no thin water is missed.
      for (let next = enter > 0 ? Math.min(enter + nudge, inner) : 0; ; ) {
        if (next > 0 && Boolean(this.at(ray, next)) !== inWater) {
          this.share = Math.min(this.share, this.#narrow(ray, inWater, before, next, nudge));
          break;
        }
        if (next >= last) break;
        before = next;
        const stride = Math.max(surface.grain * perMetre, (next - enter) * coarsest, next * 1e-9);
        next = next < inner && leave < reach ? Math.min(next + stride, inner) : Math.min(next + stride, last);
      }
    }
    // Water that has gone since the last tick leaves it at once.
    if (this.share === Infinity && inWater && !this.at(ray, reach))
      this.share = this.#narrow(ray, true, 0, reach, nudge);
    return this.share !== Infinity;
  }

  #narrow(ray: Ray, inWater: boolean, from: number, to: number, nudge: number): number {
    let after = to;
    for (let back = (to - from) / 2; back > nudge / 2; back /= 2)
      if (Boolean(this.at(ray, after - back)) !== inWater) after -= back;
    return after;
  }

  /** Finds the stretch of a ray that is within the box round a water, and says whether there is one. */
  #clip({ x, y, z, dx, dy, dz }: Ray, { outline, top, bottom }: WaterSurface, reach: number): boolean {
    const { shape, center, axis, halfExtents } = outline;
    this.#enter = 0;
    this.#leave = reach;
    this.#clipAxis(y, dy, bottom, top);
    if (shape === 'rectangle') {
      const [awayX, awayZ] = [x - center[0], z - center[2]];
      this.#clipAxis(awayX * axis[0] + awayZ * axis[1], dx * axis[0] + dz * axis[1], -halfExtents[0], halfExtents[0]);
      this.#clipAxis(awayZ * axis[0] - awayX * axis[1], dz * axis[0] - dx * axis[1], -halfExtents[1], halfExtents[1]);
    }
    return this.#enter <= this.#leave;
  }

  #clipAxis(start: number, pace: number, low: number, high: number): void {
    if (pace === 0) {
      if (start < low || start > high) this.#enter = Infinity;
      return;
    }
    this.#enter = Math.max(this.#enter, ((pace > 0 ? low : high) - start) / pace);
    this.#leave = Math.min(this.#leave, ((pace > 0 ? high : low) - start) / pace);
  }
}
