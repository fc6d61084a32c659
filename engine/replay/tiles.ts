// Lossless coding of a grid's tiles of floats, which deflate hardly shrinks. As in fpzip (Lindstrom and Isenburg, 2006),
// each value is predicted from its neighbours, the size of the miss is entropy-coded, and its lower bits are stored plain.
// Stored replays hold these bytes, so nothing that decoding depends on may change.
import crc32 from 'crc-32';
import { tileSide } from '../tiled-grid.ts';
import { sameBytes } from './delta.ts';
import { type Coder, Decoder, Encoder } from './range-coder.ts';

const tileCells = tileSide * tileSide;

export const isTile = (value: unknown): value is Float32Array =>
  value instanceof Float32Array && value.length === tileCells;

/** How a tile is told. The last three predict each cell; `short` is for values with few significant bits and no pattern. */
const modes = { copy: 0, short: 1, alone: 2, above: 3, below: 4 } as const;
const modeBits = 3;
/** What a mode multiplies its reference by. A depth, say, is a smooth level less the bed. */
const referenceSigns = [0, 0, 0, 1, -1];

/** What a cell is: 0, the same as the one before it, or anything else. */
const [isZero, isRepeat, isNew] = [0, 1, 2];
const rankContexts = 24;
/** Where each group of contexts starts. The first two have one for each pair of kinds of the cells to the left and above. */
const contexts = { zero: 0, repeat: 9, size: 18, digits: 18 + rankContexts, count: 18 + 2 * rankContexts };
const mantissaBits = 23;

/** Makes the bits of floats rise with their values. It is its own inverse. */
const ordered = (bits: number): number => bits ^ ((bits >> 31) >>> 1);
const exponentOf = (bits: number): number => (bits >>> mantissaBits) & 0xff;
/** 0, −1, 1, −2 … as 0, 1, 2, 3 … */
const folded = (value: number): number => (value << 1) ^ (value >> 31);
const unfolded = (rank: number): number => (rank >>> 1) ^ -(rank & 1);
const wordsOf = (tile: Float32Array): Int32Array => new Int32Array(tile.buffer, tile.byteOffset, tileCells);

/** A number below 512 that is most often small: in unary, and beyond the contexts as plain bits. */
function codeRank(coder: Coder, firstContext: number, rank: number): number {
  for (let passed = 0; passed < rankContexts; passed++)
    if (coder.bit(firstContext + passed, rank === passed ? 1 : 0)) return passed;
  return coder.bits(9, rank);
}

function codeBits(coder: Coder, count: number, value: number): number {
  return count <= 16 ? coder.bits(count, value) : coder.bits(16, value) | (coder.bits(count - 16, value >>> 16) << 16);
}

/** The coding of one tile, in either direction. */
class TileModel {
  readonly #float = new Float32Array(1);
  readonly #word = new Int32Array(this.#float.buffer);
  readonly #kinds = new Uint8Array(tileCells);
  /** For each cell, the binary logarithm of its miss, on the scale of a float's exponent. */
  readonly #sizes = new Int16Array(tileCells);

  /** The bits that a cell should have, by the plane through the three cells before it, after the reference is taken out. */
  predict(tile: Float32Array, reference: Float32Array, sign: number, cell: number): number {
    const [left, above] = [cell - 1, cell - tileSide];
    let value = sign * reference[cell];
    if (cell % tileSide) value += tile[left] - sign * reference[left];
    if (above >= 0) value += tile[above] - sign * reference[above];
    if (cell % tileSide && above >= 0) value -= tile[above - 1] - sign * reference[above - 1];
    // The bits of a NaN differ between machines.
    this.#float[0] = Number.isNaN(value) ? 0 : value;
    return this.#word[0];
  }

  /** Reads `tile` for an encoder, and fills it for a decoder. */
  code(coder: Coder, tile: Float32Array, reference: Float32Array, mode: number): void {
    const [kinds, sizes, words] = [this.#kinds, this.#sizes, wordsOf(tile)];
    let lastSize = 0;
    for (let cell = 0; cell < tileCells; cell++) {
      const left = cell % tileSide ? cell - 1 : Math.max(cell - tileSide, 0);
      const above = cell < tileSide ? left : cell - tileSide;
      const around = cell ? 3 * kinds[left] + kinds[above] : 0;
      const before = cell ? words[left] : 0;
      let word = words[cell];
      if (coder.bit(contexts.zero + around, word === 0 ? 1 : 0)) {
        kinds[cell] = isZero;
        word = 0;
      } else if (coder.bit(contexts.repeat + around, word === before ? 1 : 0)) {
        kinds[cell] = isRepeat;
        word = before;
      } else {
        const aboveRight = cell >= tileSide && (cell + 1) % tileSide ? above + 1 : above;
        const expected = cell ? (3 * sizes[left] + 3 * sizes[above] + 2 * sizes[aboveRight] + 4) >> 3 : 0;
        kinds[cell] = isNew;
        if (mode === modes.short) {
          word = this.#codeShort(coder, word, expected);
          lastSize = exponentOf(word);
        } else {
          const predicted = this.predict(tile, reference, referenceSigns[mode], cell);
          const [base, exponent] = [ordered(predicted), exponentOf(predicted)];
          const miss = this.#codeMiss(coder, folded(ordered(word) - base), expected - exponent);
          word = ordered(base + unfolded(miss));
          lastSize = 32 - Math.clz32(miss) + exponent;
        }
      }
      words[cell] = word;
      sizes[cell] = lastSize;
    }
  }

  #codeMiss(coder: Coder, miss: number, expectedLength: number): number {
    const expected = Math.min(Math.max(expectedLength, 0), 32);
    const length = expected + unfolded(codeRank(coder, contexts.size, folded(32 - Math.clz32(miss) - expected)));
    if (length < 0 || length > 32) throw new Error('a tile of it is not one');
    return length && (1 << (length - 1)) | codeBits(coder, length - 1, miss);
  }

  #codeShort(coder: Coder, word: number, expectedExponent: number): number {
    const exponent =
      expectedExponent + unfolded(codeRank(coder, contexts.size, folded(exponentOf(word) - expectedExponent)));
    const digits = Math.min(codeRank(coder, contexts.digits, digitsOf(word)), mantissaBits);
    const unused = mantissaBits - digits;
    // The last significant bit is always 1.
    const mantissa = digits && ((codeBits(coder, digits - 1, word >>> (unused + 1)) << 1) | 1) << unused;
    return (coder.bits(1, word >>> 31) << 31) | (exponent << mantissaBits) | mantissa;
  }
}

/** How many bits of a float's mantissa come before its trailing zeros. */
function digitsOf(word: number): number {
  const marked = word | (1 << mantissaBits);
  return mantissaBits - (31 - Math.clz32(marked & -marked));
}

/** Every cell at this stride is tried, to choose a mode. It shares no factor with the side, so that all columns are met. */
const sampleStride = 21;
/** Bits that a cell in the mode `short` costs beyond its digits, compared with a predicted one. */
const shortOverhead = 3;

export interface CodedTile {
  readonly bytes: Uint8Array;
  /** The earlier tile that decoding it needs, if any. */
  readonly reference: Float32Array | undefined;
}

interface DecodedTile extends CodedTile {
  readonly tile: Float32Array;
}

/** Codes the tiles of one file. It remembers them from one keyframe to the next, so that only changed ones cost time. */
export class TileCodec {
  readonly #model = new TileModel();
  readonly #zeros = new Float32Array(tileCells);
  readonly #known = new WeakMap<Float32Array, CodedTile>();
  /** By the checksum of their bytes, the tiles of this keyframe and of the last that was decoded. */
  #decoded = new Map<number, DecodedTile>();
  #decodedBefore = new Map<number, DecodedTile>();

  /** `others` are earlier tiles of the same place, in other planes. */
  encode(tile: Float32Array, others: readonly Float32Array[]): CodedTile {
    const known = this.#known.get(tile);
    const isCopy = others.includes(tile);
    if (known && !isCopy && (!known.reference || others.includes(known.reference))) return known;
    const { mode, reference } = this.#choose(tile, others);
    const encoder = new Encoder(contexts.count);
    encoder.bits(modeBits, mode);
    if (mode !== modes.copy) this.#model.code(encoder, tile, reference ?? this.#zeros, mode);
    const coded = { bytes: encoder.finish(), reference };
    if (!isCopy) this.#known.set(tile, coded);
    return coded;
  }

  /** A tile that the last keyframe had too is the same object, which states then share and a restore passes over. */
  decode(coded: CodedTile): Float32Array {
    const key = crc32.buf(coded.bytes);
    const known = this.#decodedBefore.get(key);
    const isSame = known && known.reference === coded.reference && sameBytes(known.bytes, coded.bytes);
    const tile = isSame ? known.tile : this.#decodeAnew(coded);
    this.#decoded.set(key, { ...coded, tile });
    return tile;
  }

  /** Lets go of all but the tiles that have been decoded since the last call. */
  endKeyframe(): void {
    if (this.#decoded.size) [this.#decodedBefore, this.#decoded] = [this.#decoded, new Map()];
  }

  #decodeAnew({ bytes, reference = this.#zeros }: CodedTile): Float32Array {
    const decoder = new Decoder(contexts.count, bytes);
    const mode = decoder.bits(modeBits);
    const tile = mode === modes.copy ? reference : new Float32Array(tileCells);
    if (mode !== modes.copy && mode <= modes.below) this.#model.code(decoder, tile, reference, mode);
    if (mode > modes.below || !decoder.isAtEnd) throw new Error('a tile of it is not one');
    return tile;
  }

  #choose(tile: Float32Array, others: readonly Float32Array[]): { mode: number; reference?: Float32Array } {
    const words = wordsOf(tile);
    const equal = others.find((other) => other === tile || wordsOf(other).every((word, cell) => word === words[cell]));
    if (equal) return { mode: modes.copy, reference: equal };
    const choices = [
      { mode: modes.alone },
      { mode: modes.short },
      ...others.flatMap((reference) => [modes.above, modes.below].map((mode) => ({ mode, reference }))),
    ];
    const costs = choices.map(({ mode, reference = this.#zeros }: { mode: number; reference?: Float32Array }) => {
      let bits = 0;
      for (let cell = 1; cell < tileCells; cell += sampleStride) {
        const word = words[cell];
        if (word === 0 || word === words[cell - 1]) continue;
        if (mode === modes.short) bits += digitsOf(word) + shortOverhead;
        else {
          const predicted = this.#model.predict(tile, reference, referenceSigns[mode], cell);
          bits += 32 - Math.clz32(folded(ordered(word) - ordered(predicted)));
        }
      }
      return bits;
    });
    return choices[costs.indexOf(Math.min(...costs))];
  }
}
