// Turns the scheme's formulas into WebAssembly SIMD. They are a third of the size of the module that they make.

import { blockSide, type Plane, planes, type Uniform, uniforms } from '../../../components/flow/planes.ts';
import type { Formula, Stage } from '../../../engine/formulas/formula.ts';
import {
  type Code,
  encodeModule,
  f32x4,
  get,
  i32,
  i32x4,
  loop,
  Routine,
  set,
  v128,
  valueType,
} from '../../../engine/formulas/wasm-encoding.ts';
import { tileSide } from '../../../engine/tiled-grid.ts';

/** Words from one row to the next, and from one plane to the next. They are compiled in, so that one address serves every read. */
export interface Strides {
  readonly row: number;
  readonly plane: number;
}

/** Offsets cannot be negative, so a cell's address is that of the one this many rows and columns before it. */
const lead = 3;
const rectangleBytes = 16;
/** The parameters of a stage. */
const [list, count] = [0, 1].map(get);

/** The statements of one stage: each distinct formula once, and before the loops if it is the same at every cell. */
class Terms {
  readonly before: Code[] = [];
  readonly inside: Code[] = [];
  readonly #locals = new Map<Formula | string, number>();
  readonly #varying = new Set<number>();

  constructor(
    private readonly routine: Routine,
    private readonly stage: Stage,
    private readonly cell: number,
    private readonly strides: Strides,
  ) {}

  /** The address and the offset of a `read`. */
  place({ details: [plane, columns, rows] }: Formula): [Code, number] {
    const { strides } = this;
    const row = planes.indexOf(plane as Plane) * strides.plane + (lead + (rows as number)) * strides.row;
    return [get(this.cell), 4 * (row + lead + (columns as number))];
  }

  local(formula: Formula): number {
    let local = this.#locals.get(formula);
    if (local === undefined) {
      const inputs = formula.inputs.map((input) => this.local(input));
      const varies = formula.operation === 'read' || inputs.some((input) => this.#varying.has(input));
      const key = `${formula.operation} ${inputs} ${formula.details}`;
      local = this.#keep(key, varies, () => this.#compute(formula, inputs.map(get)));
      this.#locals.set(formula, local);
    }
    return local;
  }

  #compute(formula: Formula, [a, b, c]: Code[]): Code {
    const { operation, details } = formula;
    switch (operation) {
      case 'constant':
        return v128.constant(new Uint32Array(Float32Array.of(details[0] as number).buffer)[0]);
      case 'uniform':
        return v128.loadOne(i32.constant(0), 4 * uniforms.indexOf(details[0] as Uniform));
      case 'read': {
        const written = this.stage.writes.find(({ target }) => target.details[0] === details[0]);
        if (written && `${written.target.details}` !== `${details}`)
          throw new Error(`a stage reads ${details[0]} at another cell than the one that it writes`);
        return (this.stage.narrow ? v128.loadOne : v128.load)(...this.place(formula));
      }
      case 'abs':
        return v128.and(a, this.#bits(0x7fffffff));
      case 'select':
        return v128.bitselect(b, c, a);
      case 'keep':
        return v128.and(b, a);
      case 'guess': {
        const [shift, factor, bias] = details as number[];
        const bits = shift ? i32x4.shiftRight(a, i32.constant(shift)) : a;
        if (factor === -1) return i32x4.subtract(this.#bits(bias), bits);
        return i32x4.add(this.#bits(bias), factor === 1 ? bits : i32x4.multiply(this.#bits(factor), bits));
      }
      default:
        return f32x4[operation](a, b);
    }
  }

  #bits(bits: number): Code {
    return get(this.#keep(`${bits}`, false, () => v128.constant(bits)));
  }

  #keep(key: string, varies: boolean, compute: () => Code): number {
    let local = this.#locals.get(key);
    if (local === undefined) {
      const value = compute();
      local = this.routine.local(valueType.v128);
      this.#locals.set(key, local);
      if (varies) this.#varying.add(local);
      (varies ? this.inside : this.before).push(set(local, value));
    }
    return local;
  }
}

/**
 * A stage as a function over a list of rectangles, each four words: the address of its first cell in the first plane,
 * its width in bytes, its rows, and where to put the `largest` of its first block.
 */
function stageRoutine(stage: Stage, strides: Strides): Routine {
  const routine = new Routine();
  const pitch = i32.constant(4 * strides.row);
  const [rectangle, first, width, height, block, result, row, cell, rowEnd] = Array.from({ length: 9 }, () =>
    routine.local(),
  );
  const largest = routine.local(valueType.v128);
  const terms = new Terms(routine, stage, cell, strides);
  const stores = stage.writes.map(({ target, value }) =>
    (stage.narrow ? v128.storeOne : v128.store)(...terms.place(target), get(terms.local(value))),
  );
  // As integers, floats of 0 or more keep their order, and a NaN is larger than any of them.
  const raise = (value: Code): Code => set(largest, i32x4.maxUnsigned(get(largest), value));
  if (stage.largest) stores.push(raise(get(terms.local(stage.largest))));

  const cells = (corner: Code, bytes: Code): Code =>
    loop(row, corner, i32.add(corner, get(height)), pitch, [
      set(rowEnd, i32.add(get(row), bytes)),
      loop(cell, get(row), get(rowEnd), i32.constant(stage.narrow ? 4 : 16), [terms.inside, stores]),
    ]);
  const blockBytes = i32.constant(4 * blockSide);
  const blocks = loop(block, get(first), i32.add(get(first), get(width)), blockBytes, [
    set(largest, v128.constant(0)),
    cells(get(block), blockBytes),
    [2, 1].map((distance) => raise(v128.swap(get(largest), distance))),
    v128.storeOne(get(result), 0, get(largest)),
    set(result, i32.add(get(result), i32.constant(4))),
  ]);
  const word = (index: number): Code => i32.load(get(rectangle), 4 * index);
  const stride = i32.constant(rectangleBytes);
  routine.code = [
    terms.before,
    loop(rectangle, list, i32.add(list, i32.multiply(count, stride)), stride, [
      set(first, i32.add(word(0), i32.constant(-4 * lead * (strides.row + 1)))),
      set(width, word(1)),
      set(height, i32.multiply(word(2), pitch)),
      stage.largest ? [set(result, word(3)), blocks] : cells(get(first), get(width)),
    ]),
    i32.constant(0),
  ];
  return routine;
}

/** Copies a tile between two pitches. The result has bit 0 set if that changed anything, and bit 1 if not all is 0. */
function copyRoutine(): Routine {
  const routine = new Routine();
  const [from, fromPitch, to, toPitch] = [0, 1, 2, 3];
  const row = routine.local();
  const [values, changed, held] = [0, 1, 2].map(() => routine.local(valueType.v128));
  const copies = Array.from({ length: tileSide / 4 }, (_, quad) => [
    set(values, v128.load(get(from), 16 * quad)),
    set(changed, v128.or(get(changed), v128.xor(get(values), v128.load(get(to), 16 * quad)))),
    set(held, v128.or(get(held), get(values))),
    v128.store(get(to), 16 * quad, get(values)),
  ]);
  routine.code = [
    loop(row, i32.constant(0), i32.constant(tileSide), i32.constant(1), [
      copies,
      set(from, i32.add(get(from), get(fromPitch))),
      set(to, i32.add(get(to), get(toPitch))),
    ]),
    i32.add(v128.anyTrue(get(changed)), i32.multiply(v128.anyTrue(get(held)), i32.constant(2))),
  ];
  return routine;
}

/** A module with a function for each stage, and `copyTile`. The uniforms are the first words of its memory. */
export function assemble(stages: Readonly<Record<string, Stage>>, strides: Strides): Uint8Array<ArrayBuffer> {
  const routines = Object.entries(stages).map(([name, stage]) => [name, stageRoutine(stage, strides)]);
  return encodeModule({ ...Object.fromEntries(routines), copyTile: copyRoutine() });
}
