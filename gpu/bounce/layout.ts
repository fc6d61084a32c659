import { probeGrid } from '../../components/probe-grid.ts';
import { worldPose } from '../../components/transform.ts';
import { vec3 } from '../../engine/math/index.ts';
import type { Shot } from '../common/shot.ts';

/** Texels; `grid.wesl` has the same. */
export const tileSize = [26, 20] as const;
export const tilesAcross = 39;
export const atlasWidth = 1024;
export const planeSide = 17;
export const lampsAcross = 4;
/** Lights that get a shadow map, and solids that rays can meet outside the world field. */
export const mostShadowedLamps = 8;
export const mostOuterSolids = 64;
/** `batch.wesl` has the same. */
export const rayCount = 256;

/** Spacings past the outermost probes at which their light has faded; `blend.wesl` has the same. */
const reach = 2.5;

/** A probe grid. Whatever is solved for it is placed relative to `position`, its first probe. */
export interface Grid {
  readonly position: vec3.Vec3;
  readonly spacing: vec3.Vec3;
  readonly counts: vec3.Vec3;
}

export interface Box {
  readonly center: vec3.Vec3;
  readonly halfExtents: vec3.Vec3;
}

export function gridOf({ reader }: Shot): Grid | undefined {
  const [id] = reader.query(probeGrid);
  const fields = reader.view(id, probeGrid);
  return fields && { position: worldPose(reader, id).position, spacing: fields.spacing, counts: fields.counts };
}

export function probeCount({ counts }: Pick<Grid, 'counts'>): number {
  return counts[0] * counts[1] * counts[2];
}

/** Rows of the atlas that the probes' tiles fill. */
export function probeRows(grid: Pick<Grid, 'counts'>): number {
  return Math.ceil(probeCount(grid) / tilesAcross) * tileSize[1];
}

/** All that the probes light. */
export function litBox({ spacing, counts }: Grid): Box {
  const center = vec3.multiply(vec3.subtract(counts, [1, 1, 1]), vec3.scale(spacing, 0.5));
  return { center, halfExtents: vec3.addScaled(center, spacing, reach) };
}

/** Metres between two boxes; 0 if they overlap. */
export function gapBetween(a: Box, { center, halfExtents }: Box): number {
  const gap = (axis: number): number =>
    Math.max(Math.abs(a.center[axis] - center[axis]) - a.halfExtents[axis] - halfExtents[axis], 0);
  return vec3.length([gap(0), gap(1), gap(2)]);
}
