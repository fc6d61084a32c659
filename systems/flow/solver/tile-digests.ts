// A digest of each tile, made where the tile lies, so that hashing moving water neither copies nor allocates it.
// It is NH, the first stage of UMAC (RFC 4418): a sum of products of words, each with a word of a fixed key added. Two
// different tiles agree for at most one key in 2³².
import { get, i32, i32x4, i64x2, loop, Routine, set, v128, valueType } from '../../../engine/formulas/wasm-encoding.ts';
import { tileSide } from '../../../engine/tiled-grid.ts';

/** Four sums of 64 bits. */
export const digestWords = 8;
const vectorBytes = 16;

/** Takes the address and the row pitch of a tile, and the addresses of the key and of the digest, all in bytes. */
export function digestRoutine(): Routine {
  const routine = new Routine();
  const [tile, pitch, key, digest] = [0, 1, 2, 3];
  const row = routine.local();
  const [first, second, lowSums, highSums] = [0, 1, 2, 3].map(() => routine.local(valueType.v128));
  const keyed = (quad: number) =>
    i32x4.add(v128.load(get(tile), vectorBytes * quad), v128.load(get(key), vectorBytes * quad));
  const products = Array.from({ length: tileSide / 8 }, (_, pair) => [
    set(first, keyed(2 * pair)),
    set(second, keyed(2 * pair + 1)),
    set(lowSums, i64x2.add(get(lowSums), i64x2.multiplyLow(get(first), get(second)))),
    set(highSums, i64x2.add(get(highSums), i64x2.multiplyHigh(get(first), get(second)))),
  ]);
  routine.code = [
    loop(row, i32.constant(0), i32.constant(tileSide), i32.constant(1), [
      products,
      set(tile, i32.add(get(tile), get(pitch))),
      set(key, i32.add(get(key), i32.constant(tileSide * Float32Array.BYTES_PER_ELEMENT))),
    ]),
    v128.store(get(digest), 0, get(lowSums)),
    v128.store(get(digest), vectorBytes, get(highSums)),
    i32.constant(0),
  ];
  return routine;
}

/** Fills a tile's worth of words with the key, by Marsaglia's xorshift. */
export function writeKey(words: Int32Array): void {
  let state = 0x9e3779b1;
  for (let word = 0; word < words.length; word++) {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    words[word] = state;
  }
}
