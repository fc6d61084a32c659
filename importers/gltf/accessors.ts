import { Accessor, GLB_BUFFER, type GLTF, type JSONDocument } from '@gltf-transform/core';
import { extensionOf, meshoptExtensions } from './extensions.ts';
import { type Inspector, pick } from './inspector.ts';

/** An accessor with no buffer costs memory that the file's size does not bound. */
const mostElements = 1 << 26;

const arrayTypes = {
  5120: Int8Array,
  5121: Uint8Array,
  5122: Int16Array,
  5123: Uint16Array,
  5125: Uint32Array,
  5126: Float32Array,
};
export type NumberArray = InstanceType<(typeof arrayTypes)[keyof typeof arrayTypes]>;

/** What stands for 1 in each type that may be normalised. */
const wholes: Readonly<Record<number, number>> = { 5120: 127, 5121: 255, 5122: 32767, 5123: 65535 };

/** The numbers of an accessor, as they are stored but with no gaps. */
export interface Elements {
  readonly array: NumberArray;
  readonly accessor: GLTF.IAccessor;
}

interface Range {
  readonly buffer: number;
  readonly byteOffset?: number;
  readonly byteLength: number;
}

export interface PackedView extends Range {
  readonly byteStride: number;
  readonly count: number;
  readonly mode: string;
  readonly filter?: string;
}

const isCount = (value: number): boolean => Number.isInteger(value) && value >= 0;

/** Copies elements of `length` bytes that lie `stride` apart. Most are whole words, which copy four times as fast. */
function unstride(from: Uint8Array, stride: number, length: number, to: Uint8Array): void {
  const unit = (from.byteOffset | stride | length) % 4 === 0 ? 4 : 1;
  const [source, packed] = [from, to].map((bytes) =>
    unit === 4 ? new Uint32Array(bytes.buffer, bytes.byteOffset, bytes.length >>> 2) : bytes,
  );
  const [step, width] = [stride / unit, length / unit];
  for (let next = 0, at = 0; next < packed.length; at += step)
    for (let part = 0; part < width; part++) packed[next++] = source[at + part];
}

export function arrayTypeOf(componentType: number) {
  const type = arrayTypes[componentType as keyof typeof arrayTypes];
  if (!type) throw new Error(`an accessor has the componentType ${componentType}, which glTF does not have`);
  return type;
}

export function bytesInBuffer({ json, resources }: JSONDocument, range: Range, what: string): Uint8Array {
  const { buffer, byteOffset = 0, byteLength } = range;
  const held = resources[pick(json.buffers, buffer, 'buffer').uri ?? GLB_BUFFER] ?? new Uint8Array(0);
  if (!isCount(byteOffset) || !isCount(byteLength) || byteOffset + byteLength > held.length)
    throw new Error(`${what} needs ${byteOffset + byteLength} bytes, and its buffer has ${held.length}`);
  return held.subarray(byteOffset, byteOffset + byteLength);
}

/** `size` floats an element, decoded if stored as normalised integers, and padded with 1. */
export function floatsOf({ array, accessor }: Elements, size: number): Float32Array {
  const given = Accessor.getElementSize(accessor.type);
  const whole = accessor.normalized ? wholes[accessor.componentType] : undefined;
  if (array instanceof Float32Array)
    for (let at = 0; at < array.length; at++)
      if (!Number.isFinite(array[at])) throw new Error('an accessor has a number that is not finite');
  if (given === size && !whole) return array instanceof Float32Array ? array : new Float32Array(array);
  const values = new Float32Array((array.length / given) * size).fill(1);
  const width = Math.min(given, size);
  for (let from = 0, to = 0; to < values.length; from += given, to += size)
    for (let part = 0; part < width; part++)
      values[to + part] = whole ? Math.max(array[from + part] / whole, -1) : array[from + part];
  return values;
}

/** Reads the buffer views and the accessors of one file, each at most once. */
export class Accessors {
  readonly #views = new Map<number, Uint8Array>();
  readonly #elements = new Map<number, Elements>();

  constructor(
    private readonly file: JSONDocument,
    private readonly inspector: Inspector,
    /** Without this, a compressed view is read from its fallback. */
    private readonly unpackView?: (view: PackedView, bytes: Uint8Array) => Uint8Array,
  ) {}

  view(index: number): Uint8Array {
    const bytes = this.#views.get(index) ?? this.#readView(index);
    this.#views.set(index, bytes);
    return bytes;
  }

  elements(index: number): Elements {
    const elements = this.#elements.get(index) ?? this.#readElements(index);
    this.#elements.set(index, elements);
    return elements;
  }

  /** An accessor that must be of one type. */
  floats(index: number, type: GLTF.AccessorType, what: string): Float32Array {
    const elements = this.elements(index);
    if (elements.accessor.type !== type)
      throw new Error(`${what} is of type ${elements.accessor.type}, and must be ${type}`);
    return floatsOf(elements, Accessor.getElementSize(type));
  }

  #readView(index: number): Uint8Array {
    const view = pick(this.file.json.bufferViews, index, 'buffer view');
    const packed = extensionOf<PackedView>(view, ...meshoptExtensions);
    if (!packed || !this.unpackView) return bytesInBuffer(this.file, view, `buffer view ${index}`);
    if (packed.count * packed.byteStride !== view.byteLength || !isCount(packed.count) || !isCount(packed.byteStride))
      throw new Error(`buffer view ${index} has ${view.byteLength} bytes, but unpacks to another number`);
    this.inspector.unpack(view.byteLength);
    return this.unpackView(packed, bytesInBuffer(this.file, packed, `buffer view ${index}`));
  }

  #readElements(index: number): Elements {
    const accessor = pick(this.file.json.accessors, index, 'accessor');
    const { bufferView, count, type, componentType, sparse } = accessor;
    if (!isCount(count) || count > mostElements)
      throw new Error(`accessor ${index} has ${count} elements; at most ${mostElements} are allowed`);
    const size = Accessor.getElementSize(type);
    const Type = arrayTypeOf(componentType);
    if (bufferView === undefined) this.inspector.unpack(4 * count * size);
    const array = bufferView === undefined ? new Type(count * size) : this.#gather(index, accessor, size);
    if (!sparse) return { array, accessor };
    const places = this.#gather(index, { ...sparse.indices, count: sparse.count }, 1);
    const values = this.#gather(index, { ...sparse.values, count: sparse.count, componentType }, size);
    if (places.some((place) => place >= count))
      this.inspector.refuse(`accessor ${index} has a sparse index past its ${count} elements`, 'that is left out');
    for (const [at, place] of places.entries())
      for (let part = 0; part < size; part++) array[place * size + part] = values[at * size + part];
    return { array, accessor };
  }

  #gather(index: number, from: Omit<GLTF.IAccessor, 'type'>, size: number): NumberArray {
    const { bufferView = -1, byteOffset = 0, count, componentType } = from;
    const Type = arrayTypeOf(componentType);
    const bytes = this.view(bufferView);
    const length = size * Type.BYTES_PER_ELEMENT;
    const { byteStride = length } = pick(this.file.json.bufferViews, bufferView, 'buffer view');
    if (
      ![byteOffset, byteStride, count].every(isCount) ||
      byteOffset + (count - 1) * byteStride + length > bytes.length
    )
      throw new Error(`accessor ${index} runs past the end of buffer view ${bufferView}`);
    if (byteStride < length) {
      this.inspector.refuse(`buffer view ${bufferView} has a stride shorter than its elements`, 'they overlap');
      this.inspector.unpack(4 * count * size);
    }
    const packed = new Uint8Array(count * length);
    if (byteStride === length) packed.set(bytes.subarray(byteOffset, byteOffset + packed.length));
    else unstride(bytes.subarray(byteOffset), byteStride, length, packed);
    return new Type(packed.buffer);
  }
}
