import { readFileSync } from 'node:fs';
import { deflateSync } from 'node:zlib';
import { encode as encodeJpeg } from 'jpeg-js';
import seedrandom from 'seedrandom';
import { describe, expect, test } from 'vitest';
import { readImage } from '../../../importers/images/decode.ts';
import { createWorld, loadAsset, terrainHeights } from '../../../index.ts';
import { folder, png } from '../../components/files.ts';
import { exr, quarters, webp } from './writers.ts';

const load = (name, bytes) => loadAsset(name, folder({ [name]: bytes }));
const heightsOf = async (name, bytes) => {
  const world = await createWorld({ physics: false, onWarning: (message) => expect.unreachable(message) });
  await world.load(name, bytes);
  return terrainHeights(world, world.spawn({ shape: { kind: 'terrain', src: name } }));
};
/** Five rows of nine, so that rows end inside a byte and every Adam7 pass has pixels. */
const ramp = (levels) =>
  Array.from({ length: 5 }, (_, y) => Array.from({ length: 9 }, (_, x) => ((y * 9 + x) * 1237) % levels));

describe('a height map', () => {
  const pixels = { grey: (v) => v, greyAlpha: (v) => [v, 1], rgb: (v) => [v, 0, 1], rgba: (v) => [v, 0, 1, 0] };
  const wide = Object.keys(pixels).flatMap((type) =>
    [8, 16].flatMap((depth) => [false, true].map((interlaced) => ({ type, depth, interlaced }))),
  );

  test.each([...wide, ...[1, 2, 4].map((depth) => ({ type: 'grey', depth }))])('reads %o', async (format) => {
    const rows = ramp(2 ** format.depth);
    const map = await heightsOf(
      'a.png',
      png(
        rows.map((row) => row.map(pixels[format.type])),
        format,
      ),
    );
    expect([map.rows, map.columns]).toEqual([5, 9]);
    expect(map.heights).toEqual(Float32Array.from(rows.flat(), (sample) => sample / (2 ** format.depth - 1)));
  });

  test.each([2, 8])('reads a palette of %i bits', async (depth) => {
    const greys = [200, 0, 255, 51];
    const chunks = { PLTE: greys.flatMap((grey) => [grey, grey, grey]) };
    const { heights } = await heightsOf('a.png', png(ramp(4), { type: 'palette', depth, chunks }));
    expect(heights).toEqual(Float32Array.from(ramp(4).flat(), (index) => greys[index] / 255));
  });

  const whole = png(ramp(256));
  test.each([
    [Buffer.from('<html>Not found, and long enough</html>'), 'it is not a PNG'],
    [Buffer.alloc(0), 'it is not a PNG'],
    [png([[0, 1]]), 'at least 2 a side'],
    [png([0, 1].map(() => Array(4098).fill(0))), '4098 × 2; a height map needs at least 2 a side, and at most 4097'],
    [png([Array(8193).fill(0)]), '8193 × 1; at most 8192'],
    [png(ramp(4), { depth: 2, interlaced: true }), 'save it without interlacing'],
    [whole.subarray(0, whole.length - 30), 'cut short'],
    [whole.map((byte, index) => (index === 60 ? byte ^ 1 : byte)), 'cannot load "a.png"'],
  ])('refuses case %#', (bytes, message) => expect(heightsOf('a.png', bytes)).rejects.toThrow(message));

  const land = Array.from({ length: 65 * 65 }, (_, at) =>
    Math.round(3e4 + 9e3 * Math.sin(at / 700) * Math.cos((at % 65) / 9)),
  );
  const words = (values) => Buffer.from(Uint16Array.from(values).buffer);
  const bytes = land.map((height) => height >> 8);
  test.each([
    ['a.r16', words(land), land, 65535],
    ['a.RAW', words(land), land, 65535],
    ['big-endian.raw', words(land).swap16(), land, 65535],
    ['eight bits.raw', Buffer.from(bytes), bytes, 255],
    ['eight bits in sixteen.r16', words(bytes).swap16(), bytes, 65535 / 256],
    ['tiny.r16', words([0, 256, 512, 768]), [0, 256, 512, 768], 65535],
  ])('reads %s', async (name, file, values, white) => {
    expect((await heightsOf(name, file)).heights).toEqual(Float32Array.from(values, (value) => value / white));
  });

  test.each([
    ['a.r16', words(land.slice(1)), 'its 8448 bytes are not a square of 16-bit heights'],
    ['a.raw', Buffer.alloc(4098 * 4098), '4098 × 4098; at most 4097'],
    [
      'a.raw',
      Buffer.from(Float32Array.from(land, Math.sqrt).buffer),
      'read as 130 × 130 heights of 8 bits it looks like noise',
    ],
  ])('says what is wrong with %s: case %#', (name, file, message) =>
    expect(heightsOf(name, file)).rejects.toThrow(message),
  );
});

describe('a texture', () => {
  test.each([
    [[[0, 65535]], { depth: 16 }, [0, 0, 0, 255, 255, 255, 255, 255]],
    [[[[9, 128]]], { type: 'greyAlpha' }, [9, 9, 9, 128]],
    [[[[1, 2, 3, 4]]], { type: 'rgba' }, [1, 2, 3, 4]],
    [[[1, 0]], { type: 'palette', chunks: { PLTE: [1, 2, 3, 4, 5, 6], tRNS: [7] } }, [4, 5, 6, 255, 1, 2, 3, 7]],
    [[[7, 8]], { chunks: { tRNS: [0, 8] } }, [7, 7, 7, 255, 8, 8, 8, 0]],
  ])('becomes RGBA: case %#', async (rows, format, rgba) =>
    expect([...(await readImage(png(rows, format))).data]).toEqual(rgba),
  );

  test('may be a JPEG', async () => {
    const data = Buffer.alloc(16 * 8 * 4, Buffer.from([128, 128, 128, 255]));
    const image = await readImage(encodeJpeg({ width: 16, height: 8, data }, 100).data);
    expect(image).toEqual({ width: 16, height: 8, data: new Uint8Array(data) });
  });

  // ktx2-encoder 0.6.0 made these two of `quarters`.
  const ktx2 = (kind) => readFileSync(new URL(`files/quarters-${kind}.ktx2`, import.meta.url));
  const formats = [
    ['lossless WebP', () => webp(quarters, { lossless: 1 }), 0],
    ['lossy WebP', () => webp(quarters, { quality: 100 }), 4],
    ['KTX2 in UASTC', () => ktx2('uastc'), 2],
    ['KTX2 in ETC1S', () => ktx2('etc1s'), 8],
  ];
  test.each(formats)('may be %s', async (_, write, tolerance) => {
    const { width, height, data } = await readImage(await write());
    expect([width, height]).toEqual([16, 8]);
    // These are the corners, far from where a lossy format mixes colours.
    for (const at of [0, 15, 112, 127].flatMap((pixel) => [0, 1, 2, 3].map((channel) => pixel * 4 + channel)))
      expect(Math.abs(data[at] - quarters.data[at])).toBeLessThanOrEqual(tolerance);
    expect('ImageData' in globalThis).toBe(false);
  });

  test.each([...formats, ['JPEG', () => encodeJpeg(quarters, 100).data]])(
    '%s is refused if it is cut short, and the next is read',
    async (_, write) => {
      const whole = await write();
      for (const length of [20, whole.length - 40])
        await expect(readImage(whole.subarray(0, length))).rejects.toThrow('cut short');
      expect((await readImage(whole)).width).toBe(16);
    },
  );

  test.each([1, 2, 3, 4])('may be a PNG with the filter %i', async (filter) => {
    const random = seedrandom('filters');
    // Few levels make Paeth's neighbours tie.
    const level = (depth) => Math.floor(random() * 6) * (depth === 8 ? 51 : 0x3131);
    for (const depth of [8, 16]) {
      const rows = ramp(1).map((row) => row.map(() => [level(depth), level(depth), level(depth)]));
      const { samples } = await load('a.png', png(rows, { type: 'rgb', depth, filter }));
      expect([...samples]).toEqual(rows.flat(2));
    }
  });

  test('a PNG that unpacks to more than any image could is refused', async () => {
    // Blocks of deflate that end on a whole byte can be repeated.
    const block = deflateSync(Buffer.alloc(1 << 24), { finishFlush: 3 });
    const endless = Buffer.concat([block, ...Array(70).fill(block.subarray(2))]);
    await expect(readImage(png([[0]], { chunks: { IDAT: endless } }))).rejects.toThrow(
      'unpacks to more than 1073741824 bytes',
    );
  });
});

describe('a sky map', () => {
  const hdr = (body, size = '-Y 2 +X 8', notes = '') =>
    Buffer.concat([Buffer.from(`#?RADIANCE\n${notes}FORMAT=32-bit_rle_rgbe\n\n${size}\n`), Buffer.from(body)]);
  // A value is its mantissa times 2^(exponent − 136).
  const rows = [
    [128, 64, 32, 129],
    [200, 0, 1, 140],
  ];
  const radiance = [
    [1, 0.5, 0.25, 1],
    [3200, 0, 16, 1],
  ].flatMap((pixel) => Array(8).fill(pixel).flat());
  const flat = rows.flatMap((pixel) => Array(8).fill(pixel).flat());
  const runs = rows.flatMap((pixel) => [2, 2, 0, 8, ...pixel.flatMap((byte) => [128 + 6, byte, 2, byte, byte])]);

  const withText = (from, to) => Buffer.from(hdr(flat).toString('latin1').replace(from, to), 'latin1');
  test.each([
    ['in the old run-length encoding', hdr(rows.flatMap((pixel) => [...pixel, 1, 1, 1, 7]))],
    [
      'bottom first',
      hdr(
        rows.toReversed().flatMap((pixel) => Array(8).fill(pixel).flat()),
        '+Y 2 +X 8',
      ),
    ],
    ['in columns', hdr(Array(8).fill(rows.flat()).flat(), '-X 8 -Y 2')],
    ['with CRLF in its header', withText(/\n/g, '\r\n')],
    ['with no format', withText(/FORMAT.*\n/, '')],
    ['marked as RGBE', withText('RADIANCE', 'RGBE')],
    ['flat', hdr(flat)],
    ['run-length encoded', hdr(runs)],
    ['with a long header', hdr(runs, undefined, '# café\n'.repeat(40))],
  ])('reads a file that is %s, and leaves its bytes alone', async (_, bytes) => {
    const given = Buffer.from(bytes);
    const { width, height, data } = await (await createWorld()).load('a.hdr', given);
    expect([width, height, given]).toEqual([8, 2, bytes]);
    expect([...data]).toEqual(radiance);
  });

  test.each([
    [Buffer.from('P6'), 'not a Radiance picture'],
    [hdr([], '-Y 100000 +X 100000'), 'at most 8192'],
    [hdr([], '-Y 0 +X 0'), 'the image is 0 × 0'],
    [hdr(runs.slice(0, -6)), 'cut short'],
    [hdr(flat.slice(0, -6)), 'cut short'],
  ])('refuses case %#', (bytes, message) => expect(load('a.hdr', bytes)).rejects.toThrow(message));

  test('a count of the old encoding may have two digits, and columns may run leftwards', async () => {
    const { data } = await load('a.hdr', hdr([...rows[0], 1, 1, 1, 2, 1, 1, 1, 1, ...rows[1]], '-Y 1 -X 260'));
    expect([data[0], data[4], data[259 * 4]]).toEqual([3200, 1, 1]);
  });

  test('XYZ becomes RGB', async () => {
    // D65 white is X = 0.9505, Y = 1, Z = 1.089.
    const file = hdr([122, 128, 139, 129], '-Y 1 +X 1').toString('latin1').replace('rgbe', 'xyze');
    const { data } = await load('a.hdr', Buffer.from(file, 'latin1'));
    expect([...data]).toEqual(Array(4).fill(expect.closeTo(1, 1.6)));
  });

  const picture = Array.from({ length: 20 }, (_, y) => Array.from({ length: 8 }, (_, x) => [x, y, 1e6]));
  test.each([{}, { zip: true }, { zip: true, bottomFirst: true }])('reads OpenEXR %j', async (format) => {
    const { width, height, data } = await load('a.exr', exr(picture, format));
    expect([width, height, ...data]).toEqual([8, 20, ...picture.flat().flatMap((pixel) => [...pixel, 1])]);
  });

  test('names the values of an OpenEXR that are not finite, and refuses one that is cut short or too large', async () => {
    const warnings = [];
    const { data } = await loadAsset('a.exr', {
      ...folder({ 'a.exr': exr([[[Infinity, NaN, -1]]]) }),
      onWarning: (text) => warnings.push(text),
    });
    expect([[...data], warnings]).toEqual([
      [65504, 0, 0, 1],
      [expect.stringContaining('2 of its values are not finite')],
    ]);
    await expect(load('a.exr', exr(picture).subarray(0, 900))).rejects.toThrow('cut short');
    await expect(load('a.exr', exr([Array(8193).fill([0, 0, 0])]))).rejects.toThrow('at most 8192');
  });
});
