/** What a surface finds at one place. One is filled again and again, so that sampling allocates nothing. */
export class SurfaceSample {
  /** World y of the surface; at or below `bed` where it is dry. */
  height = 0;
  /** How the surface rises along the world's X and Z. */
  slopeX = 0;
  slopeZ = 0;
  /** World y of what the water lies on; −Infinity if nothing. */
  bed = 0;
  velocityX = 0;
  velocityY = 0;
  velocityZ = 0;
  /** The area of the surface over its area at rest. */
  compression = 1;
}

/** Where a surface is asked. It is an object because numbers passed to a function that is not inlined are allocated. */
export class SurfaceQuery {
  x = 0;
  /** Picks among surfaces; a surface need not read it. */
  y = 0;
  z = 0;
  /** Whether a floating thing asks. It then feels the mean over its footprint, and nothing that is only for show. */
  floats = false;
  /** The covariance of that footprint about (x, z), in m². */
  spreadXX = 0;
  spreadXZ = 0;
  spreadZZ = 0;
  /** Metres under the surface at which it feels the water's slope and motion. */
  depth = 0;
}

/** One body of water, as queries, buoyancy, rounds and fires see it. */
export interface WaterSurface {
  /** The water's entity. */
  readonly id: number;
  /** kg/m³. */
  readonly density: number;
  /** World y. No water is above `top`, and what is below `bottom` is not in it. */
  readonly top: number;
  readonly bottom: number;
  /** Fills `out`, or gives false outside its outline. */
  read(place: SurfaceQuery, out: SurfaceSample): boolean;
}

/** Metres. Water no deeper than this counts as dry. */
const leastDepth = 1e-3;

export function isWet({ height, bed }: SurfaceSample): boolean {
  return height - bed > leastDepth;
}
