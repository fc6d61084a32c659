import parseExr from 'codec:exr';
import type { Panorama } from '../../components/sky.ts';
import { checkImageSize, damaged, decoded } from './faults.ts';

/** The parser's number for 32-bit floats. */
const floatType = 1015;
const longestHeader = 1 << 20;
const sizeAttribute = 'dataWindow\0box2i\0';
/** Half floats turn anything brighter into infinity. */
const largestHalf = 65504;

export function readExr(bytes: Uint8Array): Panorama & { warnings: string[] } {
  const header = new TextDecoder('latin1').decode(bytes.subarray(0, longestHeader));
  if (!header.startsWith('v/1\x01')) throw new Error('it is not an OpenEXR picture');
  const window = header.indexOf(sizeAttribute) + sizeAttribute.length + 4;
  if (!header.includes(sizeAttribute) || window + 16 > bytes.length) throw damaged();
  const [left, top, right, bottom] = new Int32Array(bytes.slice(window, window + 16).buffer);
  checkImageSize({ width: right - left + 1, height: bottom - top + 1 });

  const { width, height, data: given } = decoded(() => parseExr(bytes.slice().buffer, floatType));
  const channels = given.length / (width * height);
  const data = new Float32Array(width * height * 4).fill(1);
  let mended = 0;
  for (let row = 0; row < height; row++) {
    // The parser gives the bottom row first.
    for (let column = 0, from = (height - 1 - row) * width * channels; column < width; column++, from += channels) {
      for (let channel = 0; channel < 3; channel++) {
        const value = given[from + (channels < 3 ? 0 : channel)];
        if (!Number.isFinite(value)) mended++;
        data[(row * width + column) * 4 + channel] = value === Infinity ? largestHalf : Math.max(value, 0) || 0;
      }
    }
  }
  const warnings = mended
    ? [`${mended} of its values are not finite; infinity is read as ${largestHalf}, and the rest as 0`]
    : [];
  return { width, height, data, warnings };
}
