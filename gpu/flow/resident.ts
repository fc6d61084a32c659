import type { Plane } from '../../components/flow/planes.ts';

/** A flowing body's state where a solver keeps it. Cell (row, column) of a plane is at its start + row × pitch + column. */
export interface Resident {
  readonly device: GPUDevice;
  readonly moving: GPUBuffer;
  readonly given: GPUBuffer;
  readonly pitch: number;
  /** Words into whichever of the two buffers has the plane. */
  startOf(plane: Plane): number;
  /** False once the solver has gone on. */
  isCurrent(): boolean;
}
