import { convertIndexedToRgb, decode as decodePng, hasPngSignature } from 'fast-png';
import { decode as decodeJpeg } from 'jpeg-js';

/** Rows top first, `channels` to a pixel, each from 0 to `white`. */
export interface Samples {
  readonly width: number;
  readonly height: number;
  readonly channels: number;
  readonly white: number;
  readonly data: ArrayLike<number>;
}

/** RGBA bytes, rows top first. */
export interface Image {
  readonly width: number;
  readonly height: number;
  readonly data: Uint8Array;
}

export function checkImageSize(width: number, height: number, largest: number): void {
  if (width > largest || height > largest)
    throw new Error(`the image is ${width} × ${height}; at most ${largest} a side is allowed`);
}

export function readPng(bytes: Uint8Array, largest: number): Samples {
  const sizeOffset = 16;
  if (!hasPngSignature(bytes) || bytes.length < sizeOffset + 8) throw new Error('it is not a PNG');
  const header = new DataView(bytes.buffer, bytes.byteOffset + sizeOffset);
  checkImageSize(header.getUint32(0), header.getUint32(4), largest);
  const png = decodePng(bytes);
  const { width, height, depth, channels, data, palette } = png;
  if (palette && channels === 1)
    return { width, height, channels: palette[0].length, white: 255, data: convertIndexedToRgb(png) };
  const white = (1 << depth) - 1;
  if (depth >= 8) return { width, height, channels, white, data };
  const rowBits = Math.ceil((width * depth) / 8) * 8;
  const unpacked = Uint8Array.from({ length: width * height }, (_, pixel) => {
    const bit = Math.floor(pixel / width) * rowBits + (pixel % width) * depth;
    return (data[bit >> 3] >> (8 - depth - (bit & 7))) & white;
  });
  return { width, height, channels, white, data: unpacked };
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
  const { width, height, channels, white, data } = readPng(bytes, largestTexture);
  const rgba = new Uint8Array(width * height * 4).fill(255);
  const toByte = (sample: number): number => Math.round((data[sample] * 255) / white);
  for (let pixel = 0; pixel < width * height; pixel++) {
    for (let channel = 0; channel < 3; channel++)
      rgba[pixel * 4 + channel] = toByte(pixel * channels + (channels < 3 ? 0 : channel));
    if (channels % 2 === 0) rgba[pixel * 4 + 3] = toByte((pixel + 1) * channels - 1);
  }
  return { width, height, data: rgba };
}
