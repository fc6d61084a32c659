import { convertIndexedToRgb, decode as decodePng, hasPngSignature } from 'fast-png';
import { decode as decodeJpeg } from 'jpeg-js';
import type { Image } from '../../components/shape/model.ts';

/** Rows top first, `channels` to a pixel, each from 0 to `white`. */
export interface Samples {
  readonly width: number;
  readonly height: number;
  readonly channels: number;
  readonly white: number;
  readonly data: ArrayLike<number>;
  /** The one colour that is transparent, in an image with no alpha. */
  readonly clear?: Uint16Array;
}

export function checkImageSize(width: number, height: number, largest: number): void {
  if (width * height === 0) throw new Error(`the image is ${width} × ${height}, so it has no pixels`);
  if (width > largest || height > largest)
    throw new Error(`the image is ${width} × ${height}; at most ${largest} a side is allowed`);
}

/** Runs a library's decoder, whose own messages speak of its insides. */
export function decoded<Result>(decode: () => Result): Result {
  try {
    return decode();
  } catch (cause) {
    throw new Error(`it is damaged or cut short (${(cause as Error).message})`);
  }
}

export function readPng(bytes: Uint8Array, largest: number): Samples {
  const sizeOffset = 16;
  if (!hasPngSignature(bytes) || bytes.length < sizeOffset + 13) throw new Error('it is not a PNG');
  const header = new DataView(bytes.buffer, bytes.byteOffset + sizeOffset);
  checkImageSize(header.getUint32(0), header.getUint32(4), largest);
  const [depthOffset, interlaceOffset] = [8, 12];
  if (header.getUint8(depthOffset) < 8 && header.getUint8(interlaceOffset))
    throw new Error('it is interlaced with under 8 bits a pixel; save it without interlacing');
  const png = decoded(() => decodePng(bytes, { checkCrc: true }));
  const { width, height, depth, channels, data, palette, transparency: clear } = png;
  if (palette && channels === 1)
    return { width, height, channels: palette[0].length, white: 255, data: convertIndexedToRgb(png) };
  const white = (1 << depth) - 1;
  if (depth >= 8) return { width, height, channels, white, data, clear };
  const rowBits = Math.ceil((width * depth) / 8) * 8;
  const unpacked = Uint8Array.from({ length: width * height }, (_, pixel) => {
    const bit = Math.floor(pixel / width) * rowBits + (pixel % width) * depth;
    return (data[bit >> 3] >> (8 - depth - (bit & 7))) & white;
  });
  return { width, height, channels, white, data: unpacked, clear };
}

/** The largest texture that every WebGPU device takes. */
export const largestTexture = 8192;

export function readImage(bytes: Uint8Array): Image {
  if (!hasPngSignature(bytes)) {
    const maxResolutionInMP = Math.ceil((largestTexture * largestTexture) / 1e6);
    const { width, height, data } = decodeJpeg(bytes, { useTArray: true, maxResolutionInMP, maxMemoryUsageInMB: 2048 });
    checkImageSize(width, height, largestTexture);
    return { width, height, data };
  }
  const { width, height, channels, white, data, clear } = readPng(bytes, largestTexture);
  const rgba = new Uint8Array(width * height * 4).fill(255);
  const toByte = (sample: number): number => Math.round((data[sample] * 255) / white);
  for (let pixel = 0; pixel < width * height; pixel++) {
    for (let channel = 0; channel < 3; channel++)
      rgba[pixel * 4 + channel] = toByte(pixel * channels + (channels < 3 ? 0 : channel));
    if (channels % 2 === 0) rgba[pixel * 4 + 3] = toByte((pixel + 1) * channels - 1);
    else if (clear?.every((sample, channel) => data[pixel * channels + channel] === sample)) rgba[pixel * 4 + 3] = 0;
  }
  return { width, height, data: rgba };
}
