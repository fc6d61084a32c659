import { BedSampler, bedsOf } from '../bed.ts';
import { isWithinOutline, type PlacedWater } from '../bodies.ts';
import { type Shore, shoresOf } from '../surf/shores.ts';
import type { SurfaceKind, SurfaceQuery, SurfaceSample, WaterSurface } from '../surface.ts';
import { WakeField } from './wake-field.ts';
import { type WaveBed, WaveField } from './wave-field.ts';

/** How far the point that is found may be from the one asked for, in metres. The slope then makes up for the miss. */
const queryTolerance = 1e-7;

/**
 * The same tolerance for a floating thing, in radii of gyration of its footprint, over which the surface is nearly a
 * plane.
 */
const floatingTolerance = 0.75;

const mostEvaluations = 60;

/** At a cusp the surface has no area and no one slope. It is taken to have this much of its area at rest. */
const leastArea = 1e-6;

/** Water whose surface is a sum of waves, rings and wakes. */
export class WaveSurface implements WaterSurface {
  readonly id: number;
  readonly density: number;
  readonly top: number;
  readonly bottom: number;
  readonly outline: PlacedWater;
  readonly grain = 0.5;
  readonly takesWakes = true;
  readonly #field: WaveField;
  readonly #wakes: WakeField;

  constructor(
    body: PlacedWater,
    private readonly bed: WaveBed,
    shores: readonly Shore[] = [],
  ) {
    this.id = body.id;
    this.density = body.density;
    this.top = body.center[1] + body.maxHeight;
    this.bottom = body.shape === 'ocean' ? -Infinity : body.center[1] - body.depth;
    this.outline = body;
    this.#field = new WaveField(body, bed, shores);
    this.#wakes = new WakeField(body.wakes);
  }

  read(query: SurfaceQuery, out: SurfaceSample): boolean {
    const { bed, outline } = this;
    if (!isWithinOutline(outline, query.x, query.z)) return false;
    const { center } = outline;
    const x = query.x - center[0];
    const z = query.z - center[2];
    const field = this.#field;
    field.feel(query);
    const hasArrived = this.#findRest(query);
    const { xByX, xByZ, yByX, yByZ, zByX, zByZ } = field;
    out.compression = (1 + xByX) * (1 + zByZ) - xByZ * zByX;
    const area = Math.max(out.compression, leastArea);
    out.slopeX = (yByX * (1 + zByZ) - yByZ * zByX) / area;
    out.slopeZ = (yByZ * (1 + xByX) - yByX * xByZ) / area;
    out.height = center[1] + field.y;
    if (hasArrived && area > 0.1)
      out.height += out.slopeX * (x - field.restX - field.x) + out.slopeZ * (z - field.restZ - field.z);
    out.velocityX = field.velocityX;
    out.velocityY = field.velocityY;
    out.velocityZ = field.velocityZ;
    if (outline.wakes.length) this.#wakes.add(query, field.edge, center[1] - bed.height, out);
    bed.x = query.x;
    bed.z = query.z;
    bed.sample();
    out.bed = Math.max(bed.height, this.bottom);
    return true;
  }

  mayWet(x: number, z: number, radius: number): boolean {
    return isWithinOutline(this.outline, x, z, radius);
  }

  /** Leaves the field at the rest point that is carried to `query`, by Newton's method with backtracking. */
  #findRest(query: SurfaceQuery): boolean {
    const { center, maxSway } = this.outline;
    const field = this.#field;
    const x = query.x - center[0];
    const z = query.z - center[2];
    // Far from the centre, a double cannot get as near.
    const rounding = (Math.abs(x) + Math.abs(z)) * 1e-15;
    const leeway = query.floats ? floatingTolerance * Math.sqrt(query.spreadXX + query.spreadZZ) : 0;
    const tolerance = queryTolerance + rounding + leeway;
    let least = 0;
    let stepX = 0;
    let stepZ = 0;
    field.restX = x;
    field.restZ = z;
    for (let count = 0; count < mostEvaluations; count++) {
      field.evaluate();
      const missX = x - field.restX - field.x;
      const missZ = z - field.restZ - field.z;
      const miss = missX * missX + missZ * missZ;
      if (miss <= tolerance * tolerance) return true;
      const { xByZ, zByX } = field;
      const stretchX = 1 + leastArea + field.xByX;
      const stretchZ = 1 + leastArea + field.zByZ;
      const area = stretchX * stretchZ - xByZ * zByX;
      if (count > 0 && miss >= least && area > 0 && stepX * stepX + stepZ * stepZ > miss / 16) {
        stepX /= 2;
        stepZ /= 2;
        field.restX -= stepX;
        field.restZ -= stepZ;
        continue;
      }
      least = miss;
      // In a fold the tangent points the wrong way, and the miss itself leads out of it.
      stepX = area > 0 ? (missX * stretchZ - missZ * xByZ) / area : missX;
      stepZ = area > 0 ? (missZ * stretchX - missX * zByX) / area : missZ;
      const shrink = Math.min(maxSway / Math.sqrt(stepX * stepX + stepZ * stepZ), 1);
      stepX *= shrink;
      stepZ *= shrink;
      field.restX += stepX;
      field.restZ += stepZ;
    }
    return false;
  }
}

export const waveSurfaces: SurfaceKind = {
  components: [],
  versionOf: bedsOf,
  create: (reader, body) =>
    new WaveSurface(body, new BedSampler(bedsOf(reader), body.center[1]), shoresOf(reader, body)),
};
