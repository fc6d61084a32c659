import { encode as encodeJpeg } from 'jpeg-js';
import { describe, expect, test } from 'vitest';
import { readImage } from '../../../importers/images/decode.ts';
import { createWorld, loadAsset } from '../../../index.ts';
import { folder, png } from '../../components/files.ts';

const load = (name, bytes) => loadAsset(name, folder({ [name]: bytes }));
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
    const map = await load(
      'a.png',
      png(
        rows.map((row) => row.map(pixels[format.type])),
        format,
      ),
    );
    expect([map.rows, map.columns]).toEqual([5, 9]);
    expect([...map.values]).toEqual(rows.flat().map((sample) => sample / (2 ** format.depth - 1)));
  });

  test.each([2, 8])('reads a palette of %i bits', async (depth) => {
    const greys = [200, 0, 255, 51];
    const chunks = { PLTE: greys.flatMap((grey) => [grey, grey, grey]) };
    const { values } = await load('a.png', png(ramp(4), { type: 'palette', depth, chunks }));
    expect([...values]).toEqual(ramp(4).flatMap((row) => row.map((index) => greys[index] / 255)));
  });

  const whole = png(ramp(256));
  test.each([
    [Buffer.from('<html>Not found, and long enough</html>'), 'it is not a PNG'],
    [Buffer.alloc(0), 'it is not a PNG'],
    [png([[0, 1]]), 'at least 2 a side'],
    [png([Array(1026).fill(0)]), '1026 × 1; at most 1025'],
    [png(ramp(4), { depth: 2, interlaced: true }), 'save it without interlacing'],
    [whole.subarray(0, whole.length - 30), 'cut short'],
    [whole.map((byte, index) => (index === 60 ? byte ^ 1 : byte)), 'cannot load "a.png"'],
  ])('refuses case %#', (bytes, message) => expect(load('a.png', bytes)).rejects.toThrow(message));
});

describe('a texture', () => {
  test.each([
    [[[0, 65535]], { depth: 16 }, [0, 0, 0, 255, 255, 255, 255, 255]],
    [[[[9, 128]]], { type: 'greyAlpha' }, [9, 9, 9, 128]],
    [[[[1, 2, 3, 4]]], { type: 'rgba' }, [1, 2, 3, 4]],
    [[[1, 0]], { type: 'palette', chunks: { PLTE: [1, 2, 3, 4, 5, 6], tRNS: [7] } }, [4, 5, 6, 255, 1, 2, 3, 7]],
    [[[7, 8]], { chunks: { tRNS: [0, 8] } }, [7, 7, 7, 255, 8, 8, 8, 0]],
  ])('becomes RGBA: case %#', (rows, format, rgba) => expect([...readImage(png(rows, format)).data]).toEqual(rgba));

  test('may be a JPEG', () => {
    const data = Buffer.alloc(16 * 8 * 4, Buffer.from([128, 128, 128, 255]));
    const image = readImage(encodeJpeg({ width: 16, height: 8, data }, 100).data);
    expect(image).toEqual({ width: 16, height: 8, data: new Uint8Array(data) });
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

  test.each([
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
    [Buffer.from('P6'), 'not a Radiance RGBE picture'],
    [hdr(flat, '+Y 2 +X 8'), 'rows from the top'],
    [hdr([], '-Y 100000 +X 100000'), 'at most 8192'],
    [hdr([], '-Y 0 +X 0'), 'the image is 0 × 0'],
    [hdr(runs.slice(0, -6)), 'cut short'],
    [hdr(flat.slice(0, -6)), 'cut short'],
  ])('refuses case %#', (bytes, message) => expect(load('a.hdr', bytes)).rejects.toThrow(message));
});
