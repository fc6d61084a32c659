// The Radiance picture format (Ward 1991, "Real Pixels"), in each of the ways that it has been written.
import type { Panorama } from '../../components/sky.ts';
import { pow } from '../../engine/math/scalar.ts';
import { checkImageSize, damaged } from './faults.ts';

const longestHeader = 65536;
/** Rows of other lengths cannot be run-length encoded by channel. */
const [shortestEncoded, longestEncoded] = [8, 0x7fff];
/** The rows of the matrix from CIE XYZ to linear sRGB. */
const rgbFromXyz = [
  [3.2406, -1.5372, -0.4986],
  [-0.9689, 1.8758, 0.0415],
  [0.0557, -0.204, 1.057],
];

/** Reads one scan line after another, as four bytes a pixel. */
class ScanLines {
  readonly line: Uint8Array;

  constructor(
    private readonly bytes: Uint8Array,
    private at: number,
    private readonly length: number,
  ) {
    this.line = new Uint8Array(length * 4);
  }

  next(): void {
    const { bytes, at, length } = this;
    const isMarked = bytes[at] === 2 && bytes[at + 1] === 2 && bytes[at + 2] < 128;
    if (isMarked && length >= shortestEncoded && length <= longestEncoded) this.#readChannels();
    else this.#readPixels();
    if (this.at > bytes.length) throw damaged();
  }

  #readChannels(): void {
    const { bytes, line, length } = this;
    if (bytes[this.at + 2] * 256 + bytes[this.at + 3] !== length) throw damaged('a row has the wrong length');
    let at = this.at + 4;
    for (let channel = 0; channel < 4; channel++) {
      for (let pixel = 0; pixel < length; ) {
        const code = bytes[at++];
        const isRun = code > 128;
        const end = pixel + (isRun ? code - 128 : code);
        if (!(end <= length)) throw damaged();
        for (; pixel < end; pixel++) line[pixel * 4 + channel] = bytes[isRun ? at : at++];
        if (isRun) at++;
      }
    }
    this.at = at;
  }

  /** In the oldest files, a pixel of 1, 1, 1 repeats the one before. Several in a row are the digits of the count. */
  #readPixels(): void {
    const { bytes, line, length } = this;
    let digit = 1;
    for (let pixel = 0; pixel < length && this.at <= bytes.length; this.at += 4) {
      const { at } = this;
      const end = pixel + bytes[at + 3] * digit;
      if (pixel > 0 && bytes[at] === 1 && bytes[at + 1] === 1 && bytes[at + 2] === 1 && end <= length) {
        for (; pixel < end; pixel++) line.copyWithin(pixel * 4, pixel * 4 - 4, pixel * 4);
        digit *= 256;
      } else {
        for (let channel = 0; channel < 4; channel++) line[pixel * 4 + channel] = bytes[at + channel];
        pixel++;
        digit = 1;
      }
    }
  }
}

export function readRadiance(bytes: Uint8Array): Panorama {
  const text = new TextDecoder('latin1').decode(bytes.subarray(0, longestHeader));
  const size = /(?<=\n)([-+])([XY]) +(\d+) +([-+])([XY]) +(\d+) *\r?\n/.exec(text);
  const format = /^FORMAT=\s*(\S+)/m.exec(text.slice(0, size?.index))?.[1] ?? '32-bit_rle_rgbe';
  if (!size || size[2] === size[5] || !/^32-bit_rle_(rgbe|xyze)$/.test(format))
    throw new Error('it is not a Radiance picture');
  const [lines, length] = [Number(size[3]), Number(size[6])];
  const [width, height] = size[2] === 'Y' ? [length, lines] : [lines, length];
  checkImageSize({ width, height });
  // Y rises up the picture. Each axis gives where its first pixel is, and the step to its next.
  const walk = (sign: string, axis: string): [number, number] => {
    if (axis === 'X') return sign === '+' ? [0, 1] : [width - 1, -1];
    return sign === '-' ? [0, width] : [(height - 1) * width, -width];
  };
  const [[firstLine, lineStep], [firstPixel, pixelStep]] = [walk(size[1], size[2]), walk(size[4], size[5])];
  const scales = Float64Array.from({ length: 256 }, (_, exponent) => (exponent ? pow(2, exponent - 136) : 0));
  const scan = new ScanLines(bytes, size.index + size[0].length, length);
  const data = new Float32Array(width * height * 4).fill(1);
  for (let index = 0; index < lines; index++) {
    scan.next();
    const { line } = scan;
    for (let pixel = 0; pixel < length; pixel++) {
      const at = (firstLine + index * lineStep + firstPixel + pixel * pixelStep) * 4;
      for (let channel = 0; channel < 3; channel++)
        data[at + channel] = line[pixel * 4 + channel] * scales[line[pixel * 4 + 3]];
    }
  }
  for (let at = 0; format.endsWith('xyze') && at < data.length; at += 4) {
    const [x, y, z] = data.subarray(at, at + 3);
    for (const [channel, row] of rgbFromXyz.entries())
      data[at + channel] = Math.max(row[0] * x + row[1] * y + row[2] * z, 0);
  }
  return { width, height, data };
}
