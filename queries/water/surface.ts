import type { Component } from '../../engine/component.ts';
import type { Reader } from '../../engine/context.ts';
import type { PlacedWater } from './bodies.ts';

/** What a surface finds at one place. One object is reused for many reads, so that sampling allocates nothing. */
export class SurfaceSample {
  /** The world y of the surface; at or below `bed` where it is dry. */
  height = 0;
  /** How the surface rises along the world's X and Z. */
  slopeX = 0;
  slopeZ = 0;
  /** The world y of what the water lies on; −Infinity if nothing. */
  bed = 0;
  velocityX = 0;
  velocityY = 0;
  velocityZ = 0;
  /** The area of the surface over its area at rest. */
  compression = 1;
}

/**
 * Where a surface is read. It is an object because numbers that are passed to a function that is not inlined are boxed.
 */
export class SurfaceQuery {
  x = 0;
  /** It chooses among surfaces; a surface need not read it. */
  y = 0;
  z = 0;
  /** Whether a floating thing asks. It then feels the mean over its outline, and nothing that is only for show. */
  floats = false;
  /** The covariance of that outline about (x, z), in m². */
  spreadXX = 0;
  spreadXZ = 0;
  spreadZZ = 0;
  /** Metres under the surface at which it feels the water's slope and motion. */
  depth = 0;
  /** Its entity. It does not feel its own wake. */
  body = 0;
}

/** About exp(−loss): how much of a wave a floating thing feels. */
export function feltShare(loss: number): number {
  return 1 / (1 + loss * (1 + loss * (1 / 2 + loss * (1 / 6 + loss * (1 / 24)))));
}

/** One body of water at one moment, as samples, buoyancy, rounds and fires see it. */
export interface WaterSurface {
  /** The water's entity. */
  readonly id: number;
  /** In kg/m³. */
  readonly density: number;
  /** World y. No water is above `top`, and what is below `bottom` is not in it. */
  readonly top: number;
  readonly bottom: number;
  readonly outline: Pick<PlacedWater, 'shape' | 'center' | 'axis' | 'halfExtents'>;
  /** Metres. No crest or channel within the outline is narrower. */
  readonly grain: number;
  /** Whether bodies leave wakes on it. A flow's own cells carry theirs. */
  readonly takesWakes: boolean;
  /** Fills `out`, or gives false outside its outline. */
  read(query: SurfaceQuery, out: SurfaceSample): boolean;
  /** A quick test that is false only if nothing that lies within a circle in the world can find it wet. */
  mayWet(x: number, z: number, radius: number): boolean;
}

/** A way to give a body of water its surface. surfaces/index.ts lists them. */
export interface SurfaceKind {
  /** The components that its surfaces follow from, beside the water's own fields, its place and its disturbances. */
  readonly components: readonly Component[];
  /** A value that differs whenever anything else that they follow from may. */
  versionOf(reader: Reader<Component>): unknown;
  /** `undefined` if the body is not of this kind. */
  create(reader: Reader<Component>, body: PlacedWater): WaterSurface | undefined;
}

/** Water that is no deeper than this, in metres, counts as dry. */
const leastDepth = 1e-3;

export function isWet({ height, bed }: SurfaceSample): boolean {
  return height - bed > leastDepth;
}
