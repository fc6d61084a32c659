import { readFileSync } from 'node:fs';
import { deflateSync } from 'node:zlib';
import startEncoder from '@jsquash/webp/codec/enc/webp_enc.js';
import { defaultOptions } from '@jsquash/webp/meta.js';

const colors = [
  [200, 40, 40, 255],
  [40, 200, 40, 255],
  [40, 40, 200, 255],
  [200, 200, 200, 64],
];

/** Red and green, over blue and a faint grey. */
export const quarters = {
  width: 16,
  height: 8,
  data: Uint8Array.from(
    Array.from({ length: 128 }, (_, pixel) => colors[((pixel >> 3) & 1) + 2 * (pixel >> 6)]).flat(),
  ),
};

export async function webp({ width, height, data }, options) {
  const encoder = await startEncoder({
    wasmBinary: readFileSync('node_modules/@jsquash/webp/codec/enc/webp_enc.wasm'),
  });
  // The encoder defines this, and would hide a decoder that needs it.
  delete globalThis.ImageData;
  return encoder.encode(data, width, height, { ...defaultOptions, exact: 1, ...options }).slice();
}

const integers = (...values) => Buffer.from(Int32Array.from(values).buffer);
const floats = (values) => Buffer.from(Float32Array.from(values).buffer);

/** OpenEXR's ZIP: the even bytes and then the odd ones, each as its difference from the one before. */
function zipped(bytes) {
  const split = [0, 1].flatMap((parity) => [...bytes.filter((_, at) => at % 2 === parity)]);
  return deflateSync(Buffer.from(split.map((byte, at) => (at ? byte - split[at - 1] + 128 : byte))));
}

/** Rows of RGB pixels as an OpenEXR file of 32-bit floats, by its specification. */
export function exr(rows, { zip = false, bottomFirst = false } = {}) {
  const attribute = (name, type, value) =>
    Buffer.concat([Buffer.from(`${name}\0${type}\0`), integers(value.length), value]);
  const channels = [...'BGR'].flatMap((name) => [Buffer.from(`${name}\0`), integers(2, 0, 1, 1)]);
  const window = integers(0, 0, rows[0].length - 1, rows.length - 1);
  const header = Buffer.concat([
    integers(20000630, 2),
    attribute('channels', 'chlist', Buffer.concat([...channels, Buffer.of(0)])),
    attribute('compression', 'compression', Buffer.of(zip ? 3 : 0)),
    attribute('dataWindow', 'box2i', window),
    attribute('displayWindow', 'box2i', window),
    attribute('lineOrder', 'lineOrder', Buffer.of(Number(bottomFirst))),
    attribute('pixelAspectRatio', 'float', floats([1])),
    attribute('screenWindowCenter', 'v2f', floats([0, 0])),
    attribute('screenWindowWidth', 'float', floats([1])),
    Buffer.of(0),
  ]);
  const perBlock = zip ? 16 : 1;
  const blocks = Array.from({ length: Math.ceil(rows.length / perBlock) }, (_, block) => {
    const lines = rows.slice(block * perBlock, (block + 1) * perBlock);
    const plain = floats(lines.flatMap((row) => [2, 1, 0].flatMap((channel) => row.map((pixel) => pixel[channel]))));
    const data = zip ? zipped(plain) : plain;
    return Buffer.concat([integers(block * perBlock, data.length), data]);
  });
  const stored = bottomFirst ? blocks.toReversed() : blocks;
  const startOf = (block) =>
    header.length + 8 * blocks.length + Buffer.concat(stored.slice(0, stored.indexOf(block))).length;
  return Buffer.concat([header, ...blocks.map((block) => integers(startOf(block), 0)), ...stored]);
}
