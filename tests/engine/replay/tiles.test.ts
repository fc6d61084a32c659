import { createHash } from 'node:crypto';
import fc from 'fast-check';
import { deflateSync } from 'fflate';
import seedrandom from 'seedrandom';
import { expect, test } from 'vitest';
import { pack, unpack } from '../../../engine/replay/pack.ts';
import { TileCodec } from '../../../engine/replay/tiles.ts';

const tileOf = (valueAt) => Float32Array.from({ length: 1024 }, (_, cell) => valueAt(cell % 32, cell >> 5, cell));
const random = seedrandom.alea('tiles');
const bed = tileOf(() => random());
const depth = tileOf((x, y, cell) => (x < 4 ? 0 : 2 + (x * x + 3 * y) / 977 - bed[cell]));
const crumbs = tileOf(() => Math.round(16 * random() - 8) / 2 ** 27);
const planes = { bed: [bed, undefined], depth: [depth, crumbs], before: [depth, tileOf(() => 7)] };
const roundTrip = (data) => unpack(pack(data, new TileCodec()), new TileCodec());

test('every pattern of bits comes back, NaN, −0 and subnormals included', () => {
  const odd = fc.constantFrom(0, 0x80000000, 1, 0x7f800000, 0xff800000, 0x7fc00001, 0xffffffff, 0x7f7fffff, 0x3f800000);
  const palette = fc.array(fc.oneof(odd, fc.nat(0xffffffff)), { minLength: 1, maxLength: 40 });
  fc.assert(
    fc.property(palette, fc.integer(), (words, seed) => {
      const next = seedrandom.alea(String(seed));
      const first = Uint32Array.from({ length: 1024 }, () => words[Math.floor(next() * words.length)]);
      const second = first.map((word) => (next() < 0.2 ? word + 1 : word));
      const data = [first, second].map(({ buffer }) => [new Float32Array(buffer)]);
      expect(Buffer.compare(pack(roundTrip(data)), pack(data))).toBe(0);
    }),
    { seed: 1, numRuns: 60 },
  );
});

test('a depth over a rough bed costs little beside that bed, which deflate cannot see', () => {
  const sizeOf = (data, codec) => deflateSync(pack(data, codec)).length;
  const added = (codec) => sizeOf([[bed], [depth]], codec) - sizeOf([[bed]], codec);
  expect(added(new TileCodec())).toBeLessThan(added(undefined) / 3);
  expect(roundTrip(planes)).toEqual(planes);
});

test('the next keyframe shares the tiles that it has too, unless their reference has changed', () => {
  const codec = new TileCodec();
  const load = (data) => {
    const loaded = unpack(pack(data, new TileCodec()), codec);
    codec.endKeyframe();
    expect(loaded).toEqual(data);
    return loaded;
  };
  const first = load([[bed], [bed], [depth]]);
  const second = load([[bed], [bed], [crumbs]]);
  expect(second[0][0]).toBe(first[0][0]);
  load([[depth], [depth], [crumbs]]);
});

test('the coding is that of stored files', () => {
  expect(createHash('sha256').update(pack(planes, new TileCodec())).digest('hex')).toMatchInlineSnapshot(
    `"b5ccdfc9ec3d99fa774f6c8c65d963c34b43863ab4a882d3bddd79ef61e41714"`,
  );
});

test('without a codec, a tile is refused, so that a short message cannot ask for much memory', () => {
  expect(() => unpack(pack(planes, new TileCodec()))).toThrow('is no array');
});
