// The planes that a renderer reads of a flowing body: a solver's own, or else a copy of a snapshot's tiles.
import { tileSide } from '../../engine/tiled-grid.ts';
import type { FlowState, Tiles } from '../../queries/flow/state.ts';
import { residentGridsOf } from './resident-grids.ts';

/** Those of each of two buffers, which a solver keeps apart in the same way. */
export const drawnPlanes = [
  ['bed', 'displaced'],
  ['depth', 'depthBefore', 'velocityX', 'velocityZ', 'foam', 'wetUntil'],
] as const;
const tileCells = tileSide * tileSide;
/** Tiles in one write. Bridging a gap of fewer than the second figure costs less than another write. */
const longestRun = 256;
const shortestGap = 4;

/** Where a grid is on the GPU, as `FlowGrid` in flow-maps.wesl describes it. `starts` follow `drawnPlanes`. */
export interface DrawnGrid {
  readonly buffers: readonly GPUBuffer[];
  readonly strides: readonly number[];
  readonly starts: readonly number[];
}

export function residentGrid(device: GPUDevice, state: FlowState): DrawnGrid | undefined {
  const resident = residentGridsOf(device).get(state.tiles);
  if (!resident) return undefined;
  const { buffers, pitch, starts } = resident;
  return {
    buffers,
    strides: [tileSide, tileSide * pitch, pitch],
    starts: drawnPlanes.flat().map((plane) => starts[plane]),
  };
}

/** A grid's tiles end to end, of which only those that have changed are sent again. */
export class CopiedGrid implements DrawnGrid {
  readonly buffers: readonly GPUBuffer[];
  readonly strides: readonly number[];
  readonly starts: readonly number[];
  readonly #staging = new Float32Array(longestRun * tileCells);
  #held: FlowState['tiles'] | undefined;

  constructor(
    private readonly device: GPUDevice,
    { tiles, tilesAcross }: FlowState,
  ) {
    const planeWords = tiles.depth.length * tileCells;
    const usage = GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_DST;
    this.buffers = drawnPlanes.map(({ length }) =>
      device.createBuffer({ label: 'flow grid', size: 4 * length * planeWords, usage }),
    );
    this.strides = [tileCells, tilesAcross * tileCells, tileSide];
    this.starts = drawnPlanes.flatMap((planes) => planes.map((_, slot) => slot * planeWords));
  }

  update({ tiles }: FlowState): this {
    for (const [index, planes] of drawnPlanes.entries())
      for (const [slot, plane] of planes.entries())
        this.#send(this.buffers[index], slot * tiles[plane].length, tiles[plane], this.#held?.[plane] ?? []);
    this.#held = tiles;
    return this;
  }

  dispose(): void {
    for (const buffer of this.buffers) buffer.destroy();
  }

  #send(buffer: GPUBuffer, start: number, tiles: Tiles, held: Tiles): void {
    const staging = this.#staging;
    for (let first = 0; first < tiles.length; first++) {
      if (tiles[first] === held[first]) continue;
      let last = first;
      for (let next = first; next <= last + shortestGap && next < Math.min(first + longestRun, tiles.length); next++)
        if (tiles[next] !== held[next]) last = next;
      for (let tile = first, at = 0; tile <= last; tile++, at += tileCells) {
        const values = tiles[tile];
        if (values) staging.set(values, at);
        else staging.fill(0, at, at + tileCells);
      }
      this.device.queue.writeBuffer(
        buffer,
        4 * (start + first) * tileCells,
        staging,
        0,
        (last + 1 - first) * tileCells,
      );
      first = last;
    }
  }
}
