/**
 * Bytes told as changes to earlier ones. Much of a large part stays the same between keyframes but shifts, as the shapes
 * in Rapier's snapshot do, or lies between numbers that change.
 */
export interface Delta {
  /**
   * Three LEB128 numbers for each step: how many bytes to take from `fresh`, how many then to copy from the base, and, with its
   * sign in the lowest bit, how far the base has slid against the result since the last copy.
   */
  readonly steps: Uint8Array;
  readonly fresh: Uint8Array;
}

/** The delta of format 1: pairs of an offset and a length, in the base followed by `fresh`. */
export interface PiecewiseDelta {
  readonly copies: Uint32Array;
  readonly fresh: Uint8Array;
}

/** What deltas make is at most this many times the whole part that they start from, so that a reader knows the cost beforehand. */
export const mostGrowth = 2;
/** The base is indexed by this many bytes at every `indexStride`. */
const [windowBytes, indexStride] = [12, 8];
/** The shortest copies that pay: one that goes on from the last, and one from elsewhere. */
const [shortestNearCopy, shortestFarCopy] = [8, 24];
const longestSkip = 8;

export function sameBytes(a: Uint8Array, b: Uint8Array): boolean {
  if (a.length !== b.length) return false;
  for (let at = 0; at < a.length; at++) if (a[at] !== b[at]) return false;
  return true;
}

export function joinBytes(parts: readonly Uint8Array[]): Uint8Array {
  const all = new Uint8Array(parts.reduce((sum, { length }) => sum + length, 0));
  let at = 0;
  for (const part of parts) {
    all.set(part, at);
    at += part.length;
  }
  return all;
}

const viewOf = (bytes: Uint8Array): DataView => new DataView(bytes.buffer, bytes.byteOffset, bytes.length);

/** The multipliers are odd constants of xxHash. */
function hashWindow(view: DataView, at: number): number {
  return (
    Math.imul(view.getInt32(at, true), 0x9e3779b1) ^
    Math.imul(view.getInt32(at + 4, true), 0x85ebca77) ^
    Math.imul(view.getInt32(at + 8, true), 0xc2b2ae3d)
  );
}

function matchLength(bytes: Uint8Array, at: number, base: Uint8Array, from: number): number {
  const most = Math.min(bytes.length - at, base.length - from);
  let length = 0;
  while (length < most && bytes[at + length] === base[from + length]) length++;
  return length;
}

function pushNumber(steps: number[], value: number): void {
  let rest = value;
  for (; rest >= 0x80; rest >>>= 7) steps.push((rest & 0x7f) | 0x80);
  steps.push(rest);
}

/** Tells bytes as changes to a base, by greedy matching. */
export function deltaFrom(base: Uint8Array, bytes: Uint8Array): Delta {
  const shift = Math.clz32(base.length / indexStride + 1) - 1;
  const places = new Int32Array((0xffffffff >>> shift) + 1);
  const [baseView, view] = [viewOf(base), viewOf(bytes)];
  for (let at = 0; at + windowBytes <= base.length; at += indexStride) places[hashWindow(baseView, at) >>> shift] = at;
  const steps: number[] = [];
  const fresh = new Uint8Array(bytes.length);
  let [told, freshBytes, slide] = [0, 0, 0];
  const addStep = (at: number, length: number, from: number): void => {
    const moved = from - at - slide;
    pushNumber(steps, at - told);
    pushNumber(steps, length);
    pushNumber(steps, moved < 0 ? -2 * moved - 1 : 2 * moved);
    for (; told < at; told++) fresh[freshBytes++] = bytes[told];
    told += length;
    slide += moved;
  };
  for (let at = 0; at + windowBytes <= bytes.length; at++) {
    let from = at + slide;
    let length = matchLength(bytes, at, base, from);
    if (length < shortestNearCopy) {
      from = places[hashWindow(view, at) >>> shift];
      length = matchLength(bytes, at, base, from);
      if (length < shortestFarCopy) {
        // As in LZ4, a long stretch with no match is crossed in longer strides. They are odd, so as to meet the index's.
        at += 2 * Math.min((at - told) >> 9, longestSkip);
        continue;
      }
    }
    let earlier = 0;
    while (at - earlier > told && bytes[at - earlier - 1] === base[from - earlier - 1]) earlier++;
    addStep(at - earlier, length + earlier, from - earlier);
    at = told - 1;
  }
  addStep(bytes.length, 0, bytes.length + slide);
  return { steps: Uint8Array.from(steps), fresh: fresh.subarray(0, freshBytes) };
}

/** Calls `copy` with each piece of what a delta makes, in order. */
function eachPiece(
  base: Uint8Array,
  delta: Delta | PiecewiseDelta,
  copy: (source: Uint8Array, from: number, length: number) => void,
): void {
  const { fresh } = delta;
  if ('copies' in delta) {
    const { copies } = delta;
    for (let index = 0; index < copies.length; index += 2)
      if (copies[index] < base.length) copy(base, copies[index], copies[index + 1]);
      else copy(fresh, copies[index] - base.length, copies[index + 1]);
    return;
  }
  const { steps } = delta;
  let [read, taken, from] = [0, 0, 0];
  const next = (): number => {
    let [value, shift] = [0, 0];
    for (; steps[read] >= 0x80; shift += 7) value |= (steps[read++] & 0x7f) << shift;
    return (value | (steps[read++] << shift)) >>> 0;
  };
  while (read < steps.length) {
    const [freshLength, length, moved] = [next(), next(), next()];
    copy(fresh, taken, freshLength);
    taken += freshLength;
    from += freshLength + (moved % 2 ? -(moved + 1) / 2 : moved / 2);
    if (length) copy(base, from, length);
    from += length;
  }
}

export function applyDelta(base: Uint8Array, delta: Delta | PiecewiseDelta, mostBytes: number): Uint8Array {
  let size = 0;
  eachPiece(base, delta, (source, from, length) => {
    if (!(from >= 0 && from + length <= source.length)) throw new Error('it copies from beyond its base');
    size += length;
  });
  if (size > mostBytes) throw new Error(`it makes ${size} bytes, and may make ${mostBytes}`);
  const bytes = new Uint8Array(size);
  let at = 0;
  eachPiece(base, delta, (source, from, length) => {
    bytes.set(source.subarray(from, from + length), at);
    at += length;
  });
  return bytes;
}
