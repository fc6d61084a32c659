import type { Brink } from '../../components/flow/brinks.ts';
import type { GridSize } from '../../components/flow/frame.ts';

/**
 * A strand is the water that left one brink during a short time, strung out along one parabola. These are the places
 * of its numbers in its row.
 */
export const strand = {
  /** Where it left and its level velocity then, in the world. */
  x: 0,
  y: 1,
  z: 2,
  velocityX: 3,
  velocityZ: 4,
  /** In m³. */
  volume: 5,
  /** The seconds since its first water left, and its last. */
  headAge: 6,
  tailAge: 7,
  /** Metres across. */
  width: 8,
  /** The number of its brink's cell, counted from 1, while water still joins it; otherwise 0. */
  brink: 9,
  /** The age at which it meets a solid that is outside all flowing water; 0 if that has not been looked for. */
  endAge: 10,
  /** 1 once its head has landed. */
  isLanding: 11,
} as const;

export const strandStride = Object.keys(strand).length;

/** The water of a flowing body that is on its way through the air. */
export interface Falls {
  readonly brinks: readonly Brink[];
  /** A row for each strand. */
  readonly strands: Float64Array;
  /** What it falls by, in m/s². */
  readonly gravity: number;
}

export const noFalls: Falls = Object.freeze({ brinks: Object.freeze([]), strands: new Float64Array(0), gravity: 0 });

export interface FallingCells {
  readonly frame: GridSize;
  readonly falls: Falls;
  /** The metres of water that a brink has spilled in the last tick. */
  spilledAt(brink: Brink): number;
}

/** In m³. */
export function fallingVolume(cells: FallingCells): number {
  const { brinks, strands } = cells.falls;
  const [cellX, cellZ] = cells.frame.cellSize;
  let volume = brinks.reduce((sum, brink) => sum + cells.spilledAt(brink) * cellX * cellZ, 0);
  for (let at = 0; at < strands.length; at += strandStride) volume += strands[at + strand.volume];
  return volume;
}
