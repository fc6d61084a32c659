import type { Area } from '../../components/flow/frame.ts';

/** The planes that a window shows. */
export const windowPlanes = ['ground', 'bed', 'displaced', 'depth', 'velocityX', 'velocityZ', 'foam'] as const;

export type WindowPlanes = Readonly<Record<(typeof windowPlanes)[number], Float32Array>>;

/**
 * An area of a grid as plain arrays, for quick loops. They hold the area and one more cell all round, and mean nothing
 * beyond that. A grid has one window, which it moves, so each is valid until the next is asked for.
 */
export class CellWindow {
  area: Area = [0, 0, 0, 0];

  /** Cell (row, column) is at `origin + row × pitch + column` in each plane. */
  constructor(
    readonly planes: WindowPlanes,
    public origin: number,
    public pitch: number,
  ) {}

  index(row: number, column: number): number {
    return this.origin + row * this.pitch + column;
  }
}
