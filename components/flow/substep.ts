// What every solver of the scheme must agree on, beside its formulas.
import { brinkStages } from './brinks.ts';
import { type edgeKinds, edgeStages, type Side } from './edge-scheme.ts';
import type { GridSize } from './frame.ts';
import type { Uniform } from './planes.ts';
import { gridStages } from './scheme.ts';

export const flowStages = { ...gridStages, ...edgeStages, ...brinkStages };
export type StageName = keyof typeof flowStages;

export type EdgeKind = (typeof edgeKinds)[number] | 'closed';

/** What holds over the whole grid for one tick. */
export interface Conditions {
  /** The downward acceleration, in m/s². */
  readonly gravity: number;
  readonly manningRoughness: number;
  /** Foam made per second at most. */
  readonly foaming: number;
  readonly edges: Readonly<Record<Side, EdgeKind>>;
}

/** A tick is shared out in whole parts, so that its substeps add up to it exactly with no division of floats. */
export const tickParts = 4_194_304;
/** Limits on substeps per second. The lower keeps a source on dry ground from piling up a long tick's water at once. */
export const leastDemand = 20;
export const mostDemand = 1e6;

/**
 * The stages of a substep in order, each with where it runs: on the blocks that are awake, along their edges, or at
 * sources and brinks.
 */
export const substepStages = [
  ['transfers', 'awake'],
  ['Transfers', 'edges'],
  ['spills', 'sources'],
  ['depths', 'awake'],
  ['cuts', 'sources'],
  ['pushes', 'awake'],
  ['Pushes', 'edges'],
  ['momenta', 'awake'],
  ['velocities', 'awake'],
  ['Velocities', 'edges'],
  ['pours', 'sources'],
  ['thrusts', 'sources'],
  ['keeps', 'sources'],
] as const;

/** The uniforms that hold for all of a tick's substeps. */
export function uniformsOf(
  { cellSize }: GridSize,
  { gravity, manningRoughness, foaming }: Conditions,
): Partial<Record<Uniform, number>> {
  return {
    perX: 1 / cellSize[0],
    perZ: 1 / cellSize[1],
    cellSize: Math.min(...cellSize),
    gravity,
    friction: gravity * manningRoughness * manningRoughness,
    foaming,
  };
}
