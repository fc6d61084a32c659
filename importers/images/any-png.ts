import { convertIndexedToRgb, decode } from 'fast-png';
import type { Samples } from '../../components/image.ts';
import { decoded } from './faults.ts';
import { chunksOf, inflated } from './png-chunks.ts';

const [depthOffset, interlaceOffset] = [24, 28];

/** No image within the limit on sides unpacks to as much as this. */
const mostUnpacked = 1 << 30;
const bestDeflateRatio = 1032;

/** The library unpacks all that a file holds, whatever its header says, so a file that could hold too much is measured. */
async function checkUnpackedSize(bytes: Uint8Array): Promise<void> {
  if (bytes.length * bestDeflateRatio < mostUnpacked) return;
  let size = 0;
  for await (const piece of inflated(chunksOf(bytes))) {
    size += piece.length;
    if (size > mostUnpacked) throw new Error(`it unpacks to more than ${mostUnpacked} bytes`);
  }
}

/** Reads any PNG, or says what is wrong with it. */
export async function readAnyPng(bytes: Uint8Array): Promise<Samples> {
  await checkUnpackedSize(bytes);
  if (bytes[depthOffset] < 8 && bytes[interlaceOffset])
    throw new Error('it is interlaced with under 8 bits a pixel; save it without interlacing');
  const png = decoded(() => decode(bytes, { checkCrc: true }));
  const { width: columns, height: rows, depth, channels, data, palette, transparency: clear } = png;
  if (palette && channels === 1)
    return { rows, columns, channels: palette[0].length, white: 255, samples: convertIndexedToRgb(png) };
  const white = (1 << depth) - 1;
  if (depth >= 8) return { rows, columns, channels, white, samples: data as Uint8Array | Uint16Array, clear };
  const rowBits = Math.ceil((columns * depth) / 8) * 8;
  const samples = new Uint8Array(rows * columns).map((_, pixel) => {
    const bit = Math.floor(pixel / columns) * rowBits + (pixel % columns) * depth;
    return (data[bit >> 3] >> (8 - depth - (bit & 7))) & white;
  });
  return { rows, columns, channels, white, samples, clear };
}
