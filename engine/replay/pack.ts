import { RepriseError, showValue } from '../error.ts';
import { joinBytes } from './delta.ts';
import { requireWithin } from './limits.ts';
import { isTile, type TileCodec } from './tiles.ts';

const arrayTypes = {
  Int8Array,
  Uint8Array,
  Uint8ClampedArray,
  Int16Array,
  Uint16Array,
  Int32Array,
  Uint32Array,
  Float32Array,
  Float64Array,
  BigInt64Array,
  BigUint64Array,
};

const lengthBytes = 4;
/** A tile may be coded against one of this many before it, of those at its own index in a list. */
const mostReferences = 6;

/** The tiles that have been packed or unpacked so far. */
class EarlierTiles {
  readonly #byIndex = new Map<number | undefined, readonly Float32Array[]>();
  #bytes = 0;

  /** The latest first. */
  at(index: number | undefined): readonly Float32Array[] {
    return this.#byIndex.get(index) ?? [];
  }

  add(index: number | undefined, tile: Float32Array): void {
    this.#byIndex.set(index, [tile, ...this.at(index)].slice(0, mostReferences));
    this.#bytes += tile.byteLength;
    requireWithin('unpackedBytes', this.#bytes);
  }
}

/** Cloneable data as bytes: the length of a JSON text, that text, and the contents of its typed arrays. A `codec` shrinks tiles. */
export function pack(data: unknown, codec?: TileCodec): Uint8Array {
  const arrays: Uint8Array[] = [];
  let size = 0;
  const append = (bytes: Uint8Array): [offset: number, length: number] => {
    arrays.push(bytes);
    size += bytes.length;
    return [size - bytes.length, bytes.length];
  };
  const earlier = new EarlierTiles();
  // What JSON lacks becomes { $: [kind, ...details] }.
  const encode = (value: unknown, index?: number): unknown => {
    if (codec && isTile(value)) {
      const others = earlier.at(index);
      const { bytes, reference } = codec.encode(value, others);
      earlier.add(index, value);
      return { $: ['Tile', ...append(bytes), reference ? others.indexOf(reference) : -1] };
    }
    if (value === undefined) return { $: ['undefined'] };
    if (Object.is(value, -0)) return { $: ['number', '-0'] };
    if (typeof value === 'number' && !Number.isFinite(value)) return { $: ['number', String(value)] };
    if (typeof value === 'bigint') return { $: ['bigint', String(value)] };
    if (value === null || (typeof value !== 'object' && typeof value !== 'function')) return value;
    if (Array.isArray(value)) return Array.from(value, encode);
    const kind = Object.prototype.toString.call(value).slice('[object '.length, -1);
    if (ArrayBuffer.isView(value) && Object.hasOwn(arrayTypes, kind))
      return { $: [kind, ...append(new Uint8Array(value.buffer, value.byteOffset, value.byteLength))] };
    if (kind === 'Map' || kind === 'Set') return { $: [kind, Array.from(value as Set<unknown>, encode)] };
    if (kind !== 'Object') throw new RepriseError(`a replay cannot hold a ${kind}, only plain data and typed arrays`);
    const entries = Object.entries(value).map(([key, item]) => [key, encode(item)]);
    return Object.hasOwn(value, '$') ? { $: ['Object', entries] } : Object.fromEntries(entries);
  };
  const text = new TextEncoder().encode(JSON.stringify(encode(data)));
  const length = new Uint8Array(lengthBytes);
  new DataView(length.buffer).setUint32(0, text.length, true);
  return joinBytes([length, text, ...arrays]);
}

/** The reverse of `pack`. Everything but typed arrays comes back frozen. */
export function unpack(bytes: Uint8Array, codec?: TileCodec): unknown {
  const textEnd = lengthBytes + new DataView(bytes.buffer, bytes.byteOffset).getUint32(0, true);
  let next = 0;
  const earlier = new EarlierTiles();
  const special = ([kind, first, second, third]: [string, never, number, number], index?: number): unknown => {
    if (kind === 'undefined') return undefined;
    if (kind === 'number') return Number(first);
    if (kind === 'bigint') return BigInt(first);
    if (kind === 'Map') return new Map(decode(first) as []);
    if (kind === 'Set') return new Set(decode(first) as []);
    if (kind === 'Object') return Object.freeze(Object.fromEntries(decode(first) as []));
    // Arrays may not overlap, or a short file could ask for any amount of memory.
    const isKnown = Object.hasOwn(arrayTypes, kind) || (codec && kind === 'Tile');
    if (!isKnown || first !== next || !(second >= 0 && textEnd + next + second <= bytes.length))
      throw new Error(`${showValue([kind, first, second])} is no array in it`);
    next += second;
    const content = bytes.subarray(textEnd + first, textEnd + next);
    if (codec && kind === 'Tile') {
      const tile = codec.decode({ bytes: content, reference: earlier.at(index)[third] });
      earlier.add(index, tile);
      return tile;
    }
    const Type: new (buffer: ArrayBuffer) => unknown = arrayTypes[kind as keyof typeof arrayTypes];
    return new Type(new Uint8Array(content).buffer);
  };
  const decode = (value: unknown, index?: number): unknown => {
    if (typeof value !== 'object' || value === null) return value;
    if (Array.isArray(value)) return Object.freeze(value.map(decode));
    if ('$' in value) return special(value.$ as never, index);
    return Object.freeze(Object.fromEntries(Object.entries(value).map(([key, item]) => [key, decode(item)])));
  };
  return decode(JSON.parse(new TextDecoder().decode(bytes.subarray(lengthBytes, textEnd))));
}
