import { vec3 } from '../math/index.ts';
import { endless, type Form, type Ray, slack } from './ray.ts';

export class PlaneForm implements Form {
  readonly min = [-endless, -endless, -endless] as const;
  readonly max = [endless, 0, endless] as const;

  cast(ray: Ray): boolean {
    return ray.dy < 0 && ray.strike(-ray.y / ray.dy, 0, 1, 0);
  }

  contains({ y }: Ray): boolean {
    return y < -slack;
  }
}

export class BoxForm implements Form {
  readonly min: vec3.Vec3;

  constructor(readonly max: vec3.ReadonlyVec3) {
    this.min = vec3.scale(max, -1);
  }

  cast(ray: Ray): boolean {
    return this.#castFaces(ray, slack) || (ray.girth > 0 && this.#castFaces(ray, ray.girth));
  }

  contains({ x, y, z }: Ray): boolean {
    const { max } = this;
    return Math.abs(x) < max[0] - slack && Math.abs(y) < max[1] - slack && Math.abs(z) < max[2] - slack;
  }

  /** Tries the three faces that are turned to the ray, each widened by `margin`. */
  #castFaces(ray: Ray, margin: number): boolean {
    const { x, y, z, dx, dy, dz } = ray;
    const { max } = this;
    const wide = max[0] + margin;
    const tall = max[1] + margin;
    const deep = max[2] + margin;
    let struck = false;
    let t = (-Math.sign(dx) * max[0] - x) / dx;
    if (Math.abs(y + dy * t) <= tall && Math.abs(z + dz * t) <= deep) struck = ray.strike(t, -dx, 0, 0);
    t = (-Math.sign(dy) * max[1] - y) / dy;
    if (Math.abs(x + dx * t) <= wide && Math.abs(z + dz * t) <= deep) struck = ray.strike(t, 0, -dy, 0) || struck;
    t = (-Math.sign(dz) * max[2] - z) / dz;
    if (Math.abs(x + dx * t) <= wide && Math.abs(y + dy * t) <= tall) struck = ray.strike(t, 0, 0, -dz) || struck;
    return struck;
  }
}

/**
 * Where a line first comes within `radius` of the origin; NaN if it never does. Working from the nearest point keeps
 * the precision that the quadratic formula loses far away.
 */
function entry(x: number, y: number, z: number, dx: number, dy: number, dz: number, radius: number): number {
  const squared = dx * dx + dy * dy + dz * dz;
  const nearest = -(x * dx + y * dy + z * dz) / squared;
  const px = x + dx * nearest;
  const py = y + dy * nearest;
  const pz = z + dz * nearest;
  return nearest - Math.sqrt((radius * radius - px * px - py * py - pz * pz) / squared);
}

/** A tube along Y with round ends (a capsule; a sphere if it has no length) or flat ones (a cylinder). */
export class RoundForm implements Form {
  readonly min: vec3.Vec3;
  readonly max: vec3.Vec3;

  constructor(
    private readonly radius: number,
    private readonly halfHeight: number,
    private readonly ends: 'round' | 'flat',
  ) {
    this.max = [radius, ends === 'round' ? halfHeight + radius : halfHeight, radius];
    this.min = vec3.scale(this.max, -1);
  }

  cast(ray: Ray): boolean {
    const { x, y, z, dx, dy, dz } = ray;
    const { radius, halfHeight } = this;
    const side = entry(x, 0, z, dx, 0, dz, radius);
    if (Math.abs(y + dy * side) <= halfHeight) return ray.strike(side, x + dx * side, 0, z + dz * side);
    if (this.ends === 'round') {
      const top = this.#castCap(ray, 1);
      return this.#castCap(ray, -1) || top;
    }
    const t = (-Math.sign(dy) * halfHeight - y) / dy;
    const px = x + dx * t;
    const pz = z + dz * t;
    return px * px + pz * pz <= radius * radius + slack && ray.strike(t, 0, -dy, 0);
  }

  contains({ x, y, z }: Ray): boolean {
    const beyond = Math.abs(y) - this.halfHeight;
    if (this.ends === 'flat' && beyond > -slack) return false;
    return Math.sqrt(x * x + z * z + (beyond > 0 ? beyond * beyond : 0)) < this.radius - slack;
  }

  #castCap(ray: Ray, sign: number): boolean {
    const { x, z, dx, dy, dz } = ray;
    const y = ray.y - sign * this.halfHeight;
    const t = entry(x, y, z, dx, dy, dz, this.radius);
    return (y + dy * t) * sign >= -slack && ray.strike(t, x + dx * t, y + dy * t, z + dz * t);
  }
}
