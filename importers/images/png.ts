// Height maps and photographs are plain rows of 8 or 16 bits that pack badly. With the platform's own inflate they take
// about half the time that the library needs.
import CRC32 from 'crc-32';
import type { Samples } from '../../components/image.ts';
import { chunksOf, inflated } from './png-chunks.ts';

const [widthOffset, heightOffset, depthOffset, colorOffset, methodsOffset] = [16, 20, 24, 25, 26];
/** By colour type. A palette is left to the library. */
const channelCounts: Readonly<Record<number, number>> = { 0: 1, 2: 3, 4: 2, 6: 4 };
/** A file that packs better than this is read as fast by the library, which has no stream to wait for. */
const bestRatio = 16;
const filters = { sub: 1, up: 2, average: 3, paeth: 4 };

/** Undoes a row's filter in place. `step` is the bytes in a pixel. */
function unfilter(filter: number, row: Uint8Array, above: Uint8Array, step: number): void {
  const { length } = row;
  if (filter === filters.sub) for (let at = step; at < length; at++) row[at] += row[at - step];
  else if (filter === filters.up) for (let at = 0; at < length; at++) row[at] += above[at];
  else if (filter === filters.average)
    for (let at = 0; at < length; at++) row[at] += ((at < step ? 0 : row[at - step]) + above[at]) >> 1;
  else if (filter === filters.paeth) for (let first = 0; first < step; first++) unfilterPaeth(row, above, first, step);
}

/** The choice of neighbour is made with masks, since on a noisy image a branch would be mispredicted half the time. */
function unfilterPaeth(row: Uint8Array, above: Uint8Array, first: number, step: number): void {
  for (let at = first, left = 0, corner = 0; at < row.length; at += step) {
    const up = above[at];
    const offLeft = Math.abs(up - corner);
    const offUp = Math.abs(left - corner);
    const offCorner = Math.abs(left + up - 2 * corner);
    const other = up ^ ((up ^ corner) & ((offCorner - offUp) >> 31));
    const nearest = left ^ ((left ^ other) & (((offUp - offLeft) | (offCorner - offLeft)) >> 31));
    left = (row[at] + nearest) & 255;
    row[at] = left;
    corner = up;
  }
}

/** `undefined` for a file that is of another kind, or has any flaw. */
async function readPlain(bytes: Uint8Array): Promise<Samples | undefined> {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const [columns, rows] = [view.getUint32(widthOffset), view.getUint32(heightOffset)];
  const [depth, channels, chunks] = [bytes[depthOffset], channelCounts[bytes[colorOffset]], chunksOf(bytes)];
  const isPlain =
    channels &&
    (depth === 8 || depth === 16) &&
    (rows * columns * channels * depth) / 8 < bestRatio * bytes.length &&
    !bytes.subarray(methodsOffset, methodsOffset + 3).some(Boolean) &&
    chunks.at(-1)?.name === 'IEND' &&
    chunks.every(({ name, checked, crc }) => name !== 'tRNS' && CRC32.buf(checked) === crc);
  if (!isPlain) return undefined;
  const step = (channels * depth) / 8;
  const length = columns * step;
  const filtered = new Uint8Array(rows * (length + 1));
  let size = 0;
  for await (const piece of inflated(chunks)) {
    if (size + piece.length > filtered.length) return undefined;
    filtered.set(piece, size);
    size += piece.length;
  }
  if (size < filtered.length) return undefined;
  const samples = new (depth === 8 ? Uint8Array : Uint16Array)(rows * columns * channels);
  for (let line = 0, above = new Uint8Array(length); line < rows; line++) {
    const start = line * (length + 1);
    if (filtered[start] > filters.paeth) return undefined;
    const row = filtered.subarray(start + 1, start + 1 + length);
    unfilter(filtered[start], row, above, step);
    if (depth === 8) samples.set(row, line * length);
    else for (let at = 0, to = (line * length) / 2; at < length; at += 2) samples[to++] = (row[at] << 8) | row[at + 1];
    above = row;
  }
  return { rows, columns, channels, white: (1 << depth) - 1, samples };
}

export async function readPng(bytes: Uint8Array): Promise<Samples> {
  return (await readPlain(bytes)) ?? (await import('./any-png.ts')).readAnyPng(bytes);
}
