import { probeGrid } from '../../components/probe-grid.ts';
import { worldPose } from '../../components/transform.ts';
import { vec3 } from '../../engine/math/index.ts';
import type { SceneInput } from '../core/graph/input.ts';
import { probeReach, tileHeight, tilesAcross } from './grid.wesl';

/** A probe grid. Whatever is solved for it is placed relative to `position`, its first probe. */
export interface GridPlacement {
  readonly position: vec3.Vec3;
  readonly spacing: vec3.Vec3;
  readonly counts: vec3.Vec3;
}

export interface GridBox {
  readonly center: vec3.Vec3;
  readonly halfExtents: vec3.Vec3;
}

export function gridOf({ reader }: SceneInput): GridPlacement | undefined {
  const [id] = reader.query(probeGrid);
  const fields = reader.view(id, probeGrid);
  return fields && { position: worldPose(reader, id).position, spacing: fields.spacing, counts: fields.counts };
}

export function probeCount({ counts }: Pick<GridPlacement, 'counts'>): number {
  return counts[0] * counts[1] * counts[2];
}

/** Rows of the atlas that the probes' tiles fill. */
export function probeRows(grid: Pick<GridPlacement, 'counts'>): number {
  return Math.ceil(probeCount(grid) / tilesAcross) * tileHeight;
}

/** The box that holds all that the probes light. */
export function litBox({ spacing, counts }: GridPlacement): GridBox {
  const center = vec3.multiply(vec3.subtract(counts, [1, 1, 1]), vec3.scale(spacing, 0.5));
  return { center, halfExtents: vec3.addScaled(center, spacing, probeReach) };
}

/** The metres between two boxes, or 0 if they overlap. */
export function gapBetween(a: GridBox, { center, halfExtents }: GridBox): number {
  const gap = (axis: number): number =>
    Math.max(Math.abs(a.center[axis] - center[axis]) - a.halfExtents[axis] - halfExtents[axis], 0);
  return vec3.length([gap(0), gap(1), gap(2)]);
}
