import { type Bed, BedSampler } from '../bed.ts';
import type { WaterBody } from '../bodies.ts';
import type { SurfaceQuery, SurfaceSample, WaterSurface } from '../surface.ts';
import { type Geometry, WaveField } from './wave-field.ts';

/** Metres by which the point found may miss the one asked for. The slope then makes up for the miss. */
const queryTolerance = 1e-7;

/** The same for a floating thing, in radii of gyration of its footprint, over which the surface is nearly a plane. */
const floatingTolerance = 0.75;

const mostEvaluations = 60;

/** At a cusp the surface has no area and no one slope. It is taken to have this much of its area at rest. */
const leastArea = 1e-6;

/** Water whose surface is a sum of waves and rings. */
export class WaveSurface implements WaterSurface {
  readonly id: number;
  readonly density: number;
  readonly top: number;
  readonly bottom: number;
  readonly #body: Geometry;
  readonly #surface: WaveField;
  readonly #bed: BedSampler;

  constructor(body: WaterBody, beds: readonly Bed[]) {
    this.#bed = new BedSampler(beds, body.center[1]);
    this.id = body.id;
    this.density = body.density;
    this.top = body.center[1] + body.maxHeight;
    this.bottom = body.shape === 'ocean' ? -Infinity : body.center[1] - body.depth;
    // A body is made by spreading, which leaves its fields slow to read.
    const { center, axis, halfExtents, shape, edgeFadeDistance, waves, rings, maxSway } = body;
    this.#body = { center, axis, halfExtents, shape, edgeFadeDistance, waves, rings, maxSway };
    this.#surface = new WaveField(this.#body, beds);
  }

  read(place: SurfaceQuery, out: SurfaceSample): boolean {
    const { center, axis, halfExtents, shape } = this.#body;
    const x = place.x - center[0];
    const z = place.z - center[2];
    if (
      shape === 'rectangle' &&
      (Math.abs(x * axis[0] + z * axis[1]) > halfExtents[0] || Math.abs(z * axis[0] - x * axis[1]) > halfExtents[1])
    )
      return false;
    const surface = this.#surface;
    surface.feel(place);
    const hasArrived = this.#findRest(place);
    const { xByX, xByZ, yByX, yByZ, zByX, zByZ } = surface;
    out.compression = (1 + xByX) * (1 + zByZ) - xByZ * zByX;
    const area = Math.max(out.compression, leastArea);
    out.slopeX = (yByX * (1 + zByZ) - yByZ * zByX) / area;
    out.slopeZ = (yByZ * (1 + xByX) - yByX * xByZ) / area;
    out.height = center[1] + surface.y;
    if (hasArrived && area > 0.1)
      out.height += out.slopeX * (x - surface.restX - surface.x) + out.slopeZ * (z - surface.restZ - surface.z);
    out.velocityX = surface.velocityX;
    out.velocityY = surface.velocityY;
    out.velocityZ = surface.velocityZ;
    this.#bed.x = place.x;
    this.#bed.z = place.z;
    this.#bed.take();
    out.bed = Math.max(this.#bed.height, this.bottom);
    return true;
  }

  /** Leaves the surface at the rest point that is carried to `place`, by Newton's method with backtracking. */
  #findRest(place: SurfaceQuery): boolean {
    const { center, maxSway } = this.#body;
    const surface = this.#surface;
    const x = place.x - center[0];
    const z = place.z - center[2];
    // Far from the centre, a double cannot get as near.
    const rounding = (Math.abs(x) + Math.abs(z)) * 1e-15;
    const leeway = place.floats ? floatingTolerance * Math.sqrt(place.spreadXX + place.spreadZZ) : 0;
    const tolerance = queryTolerance + rounding + leeway;
    let least = 0;
    let stepX = 0;
    let stepZ = 0;
    surface.restX = x;
    surface.restZ = z;
    for (let count = 0; count < mostEvaluations; count++) {
      surface.evaluate();
      const missX = x - surface.restX - surface.x;
      const missZ = z - surface.restZ - surface.z;
      const miss = missX * missX + missZ * missZ;
      if (miss <= tolerance * tolerance) return true;
      const { xByZ, zByX } = surface;
      const stretchX = 1 + leastArea + surface.xByX;
      const stretchZ = 1 + leastArea + surface.zByZ;
      const area = stretchX * stretchZ - xByZ * zByX;
      if (count > 0 && miss >= least && area > 0 && stepX * stepX + stepZ * stepZ > miss / 16) {
        stepX /= 2;
        stepZ /= 2;
        surface.restX -= stepX;
        surface.restZ -= stepZ;
        continue;
      }
      least = miss;
      // In a fold the tangent points the wrong way, and the miss itself leads out of it.
      stepX = area > 0 ? (missX * stretchZ - missZ * xByZ) / area : missX;
      stepZ = area > 0 ? (missZ * stretchX - missX * zByX) / area : missZ;
      const shrink = Math.min(maxSway / Math.sqrt(stepX * stepX + stepZ * stepZ), 1);
      stepX *= shrink;
      stepZ *= shrink;
      surface.restX += stepX;
      surface.restZ += stepZ;
    }
    return false;
  }
}
