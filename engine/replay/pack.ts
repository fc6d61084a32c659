import { RepriseError, showValue } from '../error.ts';
import { joinBytes } from './delta.ts';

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

/** Cloneable data as bytes: the length of a JSON text, that text, and the contents of its typed arrays. */
export function pack(data: unknown): Uint8Array {
  const arrays: Uint8Array[] = [];
  let size = 0;
  // What JSON lacks becomes { $: [kind, ...details] }.
  const encode = (value: unknown): unknown => {
    if (value === undefined) return { $: ['undefined'] };
    if (Object.is(value, -0)) return { $: ['number', '-0'] };
    if (typeof value === 'number' && !Number.isFinite(value)) return { $: ['number', String(value)] };
    if (typeof value === 'bigint') return { $: ['bigint', String(value)] };
    if (value === null || (typeof value !== 'object' && typeof value !== 'function')) return value;
    if (Array.isArray(value)) return Array.from(value, encode);
    const kind = Object.prototype.toString.call(value).slice('[object '.length, -1);
    if (ArrayBuffer.isView(value) && Object.hasOwn(arrayTypes, kind)) {
      arrays.push(new Uint8Array(value.buffer, value.byteOffset, value.byteLength));
      size += value.byteLength;
      return { $: [kind, size - value.byteLength, value.byteLength] };
    }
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
export function unpack(bytes: Uint8Array): unknown {
  const textEnd = lengthBytes + new DataView(bytes.buffer, bytes.byteOffset).getUint32(0, true);
  let next = 0;
  const special = ([kind, first, second]: [string, never, number]): unknown => {
    if (kind === 'undefined') return undefined;
    if (kind === 'number') return Number(first);
    if (kind === 'bigint') return BigInt(first);
    if (kind === 'Map') return new Map(decode(first) as []);
    if (kind === 'Set') return new Set(decode(first) as []);
    if (kind === 'Object') return Object.freeze(Object.fromEntries(decode(first) as []));
    // Arrays may not overlap, or a short file could ask for any amount of memory.
    if (!Object.hasOwn(arrayTypes, kind) || first !== next || !(second >= 0 && textEnd + next + second <= bytes.length))
      throw new Error(`${showValue([kind, first, second])} is no array in it`);
    next += second;
    const Type: new (buffer: ArrayBuffer) => unknown = arrayTypes[kind as keyof typeof arrayTypes];
    return new Type(new Uint8Array(bytes.subarray(textEnd + first, textEnd + next)).buffer);
  };
  const decode = (value: unknown): unknown => {
    if (typeof value !== 'object' || value === null) return value;
    if (Array.isArray(value)) return Object.freeze(value.map(decode));
    if ('$' in value) return special(value.$ as never);
    return Object.freeze(Object.fromEntries(Object.entries(value).map(([key, item]) => [key, decode(item)])));
  };
  return decode(JSON.parse(new TextDecoder().decode(bytes.subarray(lengthBytes, textEnd))));
}
