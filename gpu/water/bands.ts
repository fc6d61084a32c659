import type { Frame } from '../core/graph/frame.ts';
import bandModule, { marginRows } from './band.wesl';

/**
 * Calls `draw` for each band of the picture, with that band provided. It is given the band's width and height, the
 * bytes of a buffer with a word for each of its pixels, and its number. A buffer of twice that size can also be bound.
 */
export function forEachBand(frame: Frame, draw: (size: number[], bytes: number, index: number) => void): void {
  const [width, height] = frame.view.size;
  const mostRows = Math.floor(frame.device.limits.maxStorageBufferBindingSize / (8 * width)) - 2 * marginRows;
  for (let firstRow = 0; firstRow < height; firstRow += mostRows) {
    const rows = Math.min(mostRows, height - firstRow);
    frame.provide(bandModule, { band: { firstRow, endRow: firstRow + rows } });
    draw([width, rows], 4 * width * (rows + 2 * marginRows), firstRow / mostRows);
  }
}
