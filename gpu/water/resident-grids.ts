import type { StatePlane } from '../../components/flow/planes.ts';
import type { FlowTiles } from '../../queries/flow/state.ts';

/**
 * The state of a flowing body that is on a device already. Cell (row, column) of a plane is at its start + row × pitch
 * + column.
 */
export interface ResidentGrid {
  /** The first holds the planes that the world writes, and the second those that the solver does. */
  readonly buffers: readonly GPUBuffer[];
  readonly pitch: number;
  readonly starts: Readonly<Record<StatePlane, number>>;
}

const tableKey = Symbol('resident flow grids');

/**
 * Whatever steps water on a device lists its buffers here, under the tiles that hold the same values, for as long as
 * they do. A renderer looks here before it uploads tiles. The table belongs to the device, which is all that the two
 * share.
 */
export function residentGridsOf(
  device: GPUDevice & { [tableKey]?: WeakMap<FlowTiles, ResidentGrid> },
): WeakMap<FlowTiles, ResidentGrid> {
  device[tableKey] ??= new WeakMap();
  return device[tableKey];
}
