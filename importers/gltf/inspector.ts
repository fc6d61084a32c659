import type { Reading } from '../../engine/assets/asset.ts';
import { showValue } from '../../engine/error.ts';
import { clamp } from '../../engine/math/scalar.ts';

/** Bytes that a file's meshes and animations may come to, beyond those that it holds as they are. */
const mostUnpackedBytes = 1 << 30;
/** Exporters round, so a number may be this far out of its range before that is worth a word. */
const rounding = 1e-4;

type Range = readonly [min: number, max: number];
const anyNumber: Range = [-Infinity, Infinity];

export function pick<Item>(list: readonly Item[] | undefined, index: number, what: string): Item {
  const item = list?.[index];
  if (typeof item !== 'object' || item === null) throw new Error(`it uses ${what} ${index}, which it does not have`);
  return item;
}

/** Checks the values of one file, and collects what must be said of it. */
export class Inspector {
  readonly warnings = new Set<string>();
  #unpackedBytes = 0;

  constructor(private readonly reading: Omit<Reading, 'edition'>) {}

  /** Refuses new input. A stored file opens all the same, with `adjustment`. */
  refuse(fault: string, adjustment: string): void {
    if (!this.reading.isStored) throw new Error(fault);
    this.reading.noteAdjustment(`${fault}; ${adjustment}`);
  }

  /** Reads a part of the file that some release did without, so that a stored file opens even if that part is broken. */
  attempt<Result>(adjustment: string, read: () => Result): Result | undefined {
    try {
      return read();
    } catch (error) {
      this.refuse((error as Error).message, adjustment);
      return undefined;
    }
  }

  checkRoomFor(bytes: number): void {
    if (!(this.#unpackedBytes + bytes <= mostUnpackedBytes))
      throw new Error(`its meshes and animations unpack to more than ${mostUnpackedBytes} bytes, which is the limit`);
  }

  /** Call this before making room for anything that is compressed, repeated, or only declared. */
  unpack(bytes: number): void {
    this.checkRoomFor(bytes);
    this.#unpackedBytes += bytes;
  }

  number(place: string, value: unknown, otherwise: number, [min, max] = anyNumber): number {
    if (value === undefined) return otherwise;
    if (typeof value !== 'number' || !Number.isFinite(Math.fround(value)))
      return this.#malformed(place, value, 'a finite number', otherwise);
    const held = clamp(value, min, max);
    if (Math.abs(held - value) > rounding)
      this.warnings.add(`${place} is ${value}, which is out of range; it is read as ${held}`);
    return held;
  }

  numbers<List extends number[]>(place: string, value: unknown, otherwise: List, range = anyNumber): List {
    if (value === undefined) return otherwise;
    if (!Array.isArray(value) || value.length !== otherwise.length)
      return this.#malformed(place, value, `${otherwise.length} numbers`, otherwise);
    return value.map((part, at) => this.number(`${place}[${at}]`, part, otherwise[at], range)) as List;
  }

  /** The first of `choices` is the default. */
  choice<const Choice>(place: string, value: unknown, choices: readonly Choice[]): Choice {
    if (value === undefined) return choices[0];
    if (choices.includes(value as Choice)) return value as Choice;
    return this.#malformed(place, value, `one of ${choices.map((choice) => showValue(choice)).join(', ')}`, choices[0]);
  }

  #malformed<Value>(place: string, value: unknown, allowed: string, otherwise: Value): Value {
    this.refuse(`${place} is ${showValue(value)}, and must be ${allowed}`, `it is read as ${showValue(otherwise)}`);
    return otherwise;
  }
}
