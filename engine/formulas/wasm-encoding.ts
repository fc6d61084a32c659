// As much of WebAssembly's binary format (release 2.0, chapter 5) as loops over grids of floats need.

/** Bytes, nested to any depth. */
export type Code = number | readonly Code[];

export const valueType = { i32: 0x7f, v128: 0x7b };
const when = [0x04, 0x40];
const otherwise = 0x05;
const begin = [0x03, 0x40];
const again = [0x0d, 0];
const end = 0x0b;

function bytesOf(code: Code, bytes: number[] = []): number[] {
  if (typeof code === 'number') bytes.push(code);
  else for (const part of code) bytesOf(part, bytes);
  return bytes;
}

const unsigned = (value: number): Code => (value < 128 ? value : [(value & 127) | 128, unsigned(value >>> 7)]);
const signed = (value: number): Code =>
  value >= -64 && value < 64 ? value & 127 : [(value & 127) | 128, signed(value >> 7)];
const list = (items: readonly Code[]): Code => [unsigned(items.length), items];
const sized = (...code: Code[]): Code => list(bytesOf(code));
const text = (name: string): Code => list([...new TextEncoder().encode(name)]);

/** An instruction comes after the code that gives its operands. */
const instruction =
  (...opcode: Code[]) =>
  (...operands: Code[]): Code => [operands, opcode];
const vector = (opcode: number, ...immediates: Code[]) => instruction(0xfd, unsigned(opcode), immediates);
/** Promises the alignment of a word. */
const place = (offset: number): Code => [2, unsigned(offset)];

export const get = (local: number): Code => [0x20, unsigned(local)];
export const set = (local: number, value: Code): Code => [value, 0x21, unsigned(local)];

export const i32 = {
  constant: (value: number): Code => [0x41, signed(value)],
  load: (address: Code, offset: number): Code => [address, 0x28, place(offset)],
  less: instruction(0x49),
  add: instruction(0x6a),
  multiply: instruction(0x6c),
};

export const v128 = {
  /** The same 32 bits in each lane. */
  constant: (bits: number): Code => vector(0x0c, [...new Uint8Array(new Uint32Array(4).fill(bits).buffer)])(),
  load: (address: Code, offset: number): Code => vector(0x00, place(offset))(address),
  loadOne: (address: Code, offset: number): Code => vector(0x09, place(offset))(address),
  store: (address: Code, offset: number, value: Code): Code => vector(0x0b, place(offset))(address, value),
  storeOne: (address: Code, offset: number, value: Code): Code => vector(0x5a, place(offset), 0)(address, value),
  /** Formula `i` becomes lane `i ^ distance`. */
  swap(value: Code, distance: number): Code {
    const bytes = Array.from({ length: 16 }, (_, byte) => byte ^ (4 * distance));
    return vector(0x0d, bytes)(value, value);
  },
  and: vector(0x4e),
  or: vector(0x50),
  xor: vector(0x51),
  bitselect: vector(0x52),
  anyTrue: vector(0x53),
};

export const i32x4 = {
  shiftRight: vector(0xad),
  add: vector(0xae),
  subtract: vector(0xb1),
  multiply: vector(0xb5),
  maxUnsigned: vector(0xb9),
  allTrue: vector(0xa3),
};

/** Each product is of two unsigned lanes of 32 bits, from the lower or the higher half of its operands. */
export const i64x2 = { add: vector(0xce), multiplyLow: vector(0xde), multiplyHigh: vector(0xdf) };

// These are `pmin` and `pmax`, one instruction on x86 where `min` and `max` are eight. They differ only on NaN and −0.
export const f32x4 = {
  greater: vector(0x44),
  add: vector(0xe4),
  subtract: vector(0xe5),
  multiply: vector(0xe6),
  min: vector(0xea),
  max: vector(0xeb),
};

export const onlyIf = (condition: Code, body: Code): Code => [condition, when, body, end];
export const either = (condition: Code, yes: Code, no: Code): Code => [condition, when, yes, otherwise, no, end];

/** Runs `body` with a local going from `first` up to `limit`, in strides. */
export function loop(local: number, first: Code, limit: Code, stride: Code, body: Code): Code {
  const goesOn = i32.less(get(local), limit);
  const next = set(local, i32.add(get(local), stride));
  return [set(local, first), onlyIf(goesOn, [begin, body, next, goesOn, again, end])];
}

/** A function of four integers, which are its first locals, that gives an integer. */
export class Routine {
  readonly locals: number[] = [];
  code: Code = [];

  local(type = valueType.i32): number {
    return 3 + this.locals.push(type);
  }
}

/** A module that exports each routine by name, and imports `env.memory`. */
export function encodeModule(routines: Readonly<Record<string, Routine>>): Uint8Array<ArrayBuffer> {
  const section = (id: number, items: Code[]): Code => [id, sized(list(items))];
  const all = Object.entries(routines);
  const signature = [0x60, list(Array(4).fill(valueType.i32)), list([valueType.i32])];
  const memory = [text('env'), text('memory'), 2, 0, 0];
  const signatures = all.map(() => 0);
  const exports = all.map(([name], index) => [text(name), 0, unsigned(index)]);
  const bodies = all.map(([, { locals, code }]) => sized(list(locals.map((type) => [1, type])), code, end));
  const header = [0, 0x61, 0x73, 0x6d, 1, 0, 0, 0];
  const sections = [section(1, [signature]), section(2, [memory]), section(3, signatures), section(7, exports)];
  return new Uint8Array(bytesOf([header, sections, section(10, bodies)]));
}
