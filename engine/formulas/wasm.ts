// The WebAssembly back end: a stage becomes a SIMD loop over rectangles of cells, four cells at a time.
import type { CellAddress, Operation } from './formula.ts';
import { flattenStage, type Stage } from './stage.ts';
import type { Term } from './terms.ts';
import {
  type Code,
  either,
  f32x4,
  get,
  i32,
  i32x4,
  loop,
  onlyIf,
  Routine,
  set,
  v128,
  valueType,
} from './wasm-encoding.ts';

/** How a grid lies in memory. It is compiled in, so that one address and constant offsets serve every read. */
export interface MemoryLayout {
  /** Their values are the first words of the memory, in this order. */
  readonly uniforms: readonly string[];
  /** They lie end to end, in this order. */
  readonly planes: readonly string[];
  /** Words from one row to the next, and from one plane to the next. */
  readonly rowWords: number;
  readonly planeWords: number;
  /** The most rows or columns that a stage reads away from its cell. Each plane needs this much room all round. */
  readonly reach: number;
  /** A stage's `largest` is reported for each run of this many columns, which is a multiple of 4. */
  readonly blockSide: number;
}

/**
 * A compiled stage takes the address of a list of rectangles, and their number. Each has these words: the address of
 * its first cell in the first plane, its width in bytes, its number of rows, and the address at which the `largest` of
 * its first block goes. Unless the stage is narrow, a width is rounded up to four cells.
 */
export const rectangleWord = { corner: 0, width: 1, rows: 2, largest: 3 } as const;
export const rectangleWords = Object.keys(rectangleWord).length;

const wordBytes = 4;
const vectorBytes = 16;
const signBit = 0x80000000;

function indexIn(names: readonly string[], name: string): number {
  if (!names.includes(name)) throw new Error(`a formula names ${name}, which is not one of ${names.join(', ')}`);
  return names.indexOf(name);
}

/** The statements of a stage at one cell, and those that can come before its loops. */
class CellCode {
  readonly beforeLoops: Code[] = [];
  /** Offsets cannot be negative, so this local has the address of the cell `reach` rows and columns before. */
  readonly cell: number;
  #atCell: Code[] = [];
  /** The local of each term that has been worked out: at this cell, and for all cells. */
  #locals = new Map<number, number>();
  readonly #steadyLocals = new Map<number, number>();
  readonly #bitPatterns = new Map<number, number>();
  /** The conditions that are known to hold, or not to, in all four cells. */
  readonly #assumed = new Map<number, boolean>();

  constructor(
    private readonly routine: Routine,
    private readonly layout: MemoryLayout,
    private readonly terms: readonly Term[],
    private readonly isNarrow: boolean,
  ) {
    this.cell = routine.local();
  }

  /** The statements of the terms that `finish` asks for, and then its own. What they work out is not kept. */
  block(finish: () => Code): Code {
    const [outer, known] = [this.#atCell, this.#locals];
    const inner: Code[] = [];
    this.#atCell = inner;
    this.#locals = new Map(known);
    inner.push(finish());
    this.#atCell = outer;
    this.#locals = known;
    return inner;
  }

  /** `block`, three times over: for cells that all meet a condition, for a mixture, and for those of which none does. */
  split(condition: number, finish: () => Code): Code {
    const mask = this.valueOf(condition);
    const [all, none] = [true, false].map((holds) => {
      this.#assumed.set(condition, holds);
      return this.block(finish);
    });
    this.#assumed.delete(condition);
    return either(v128.anyTrue(mask), either(i32x4.allTrue(mask), all, this.block(finish)), none);
  }

  /** Gives the value of a term, after adding the statements that it still needs. */
  valueOf(term: number): Code {
    const { operation, inputs, varies } = this.terms[term];
    const holds = operation.kind === 'select' ? this.#assumed.get(inputs[0]) : undefined;
    if (holds !== undefined) return this.valueOf(inputs[holds ? 1 : 2]);
    const locals = varies ? this.#locals : this.#steadyLocals;
    let local = locals.get(term);
    if (local !== undefined) return get(local);
    if (varies && operation.kind === 'select' && operation.isRare) local = this.#selectRarely(inputs);
    else {
      const operands = inputs.map((input) => this.valueOf(input));
      local = this.#declare(varies ? this.#atCell : this.beforeLoops, this.#compute(operation, operands));
    }
    locals.set(term, local);
    return get(local);
  }

  store(target: CellAddress, term: number): Code {
    const store = this.isNarrow ? v128.storeOne : v128.store;
    return store(get(this.cell), this.#offsetOf(target), this.valueOf(term));
  }

  #selectRarely([condition, yes, no]: readonly number[]): number {
    const [usual, mask] = [this.valueOf(no), this.valueOf(condition)];
    const local = this.#declare(this.#atCell, usual);
    const choose = this.block(() => set(local, v128.bitselect(this.valueOf(yes), usual, mask)));
    this.#atCell.push(onlyIf(v128.anyTrue(mask), choose));
    return local;
  }

  #offsetOf({ plane, columns, rows }: CellAddress): number {
    const { planes, planeWords, rowWords, reach } = this.layout;
    if (Math.max(Math.abs(columns), Math.abs(rows)) > reach)
      throw new Error(`a formula reads ${plane} more than ${reach} cells away`);
    return wordBytes * (indexIn(planes, plane) * planeWords + (reach + rows) * rowWords + reach + columns);
  }

  #compute(operation: Operation, [a, b, c]: Code[]): Code {
    switch (operation.kind) {
      case 'constant':
        return v128.constant(new Uint32Array(Float32Array.of(operation.value).buffer)[0]);
      case 'uniform':
        return v128.loadOne(i32.constant(0), wordBytes * indexIn(this.layout.uniforms, operation.name));
      case 'read':
        return (this.isNarrow ? v128.loadOne : v128.load)(get(this.cell), this.#offsetOf(operation));
      case 'abs':
        return v128.and(a, this.#bits(~signBit));
      case 'select':
        return v128.bitselect(b, c, a);
      case 'keep':
        return v128.and(b, a);
      case 'affineBits': {
        const { shift, factor, bias } = operation;
        const bits = shift ? i32x4.shiftRight(a, i32.constant(shift)) : a;
        if (factor === -1) return i32x4.subtract(this.#bits(bias), bits);
        return i32x4.add(this.#bits(bias), factor === 1 ? bits : i32x4.multiply(this.#bits(factor), bits));
      }
      default:
        return f32x4[operation.kind](a, b);
    }
  }

  #bits(pattern: number): Code {
    const local = this.#bitPatterns.get(pattern) ?? this.#declare(this.beforeLoops, v128.constant(pattern));
    this.#bitPatterns.set(pattern, local);
    return get(local);
  }

  #declare(statements: Code[], value: Code): number {
    const local = this.routine.local(valueType.v128);
    statements.push(set(local, value));
    return local;
  }
}

/** A routine for `encodeModule` that runs a stage. `rectangleWord` describes its arguments. */
export function stageToWasm(stage: Stage, layout: MemoryLayout): Routine {
  const routine = new Routine();
  const [list, count] = [0, 1].map(get);
  const [rectangle, first, width, height, block, result, row, rowEnd] = Array.from({ length: 8 }, () =>
    routine.local(),
  );
  const largest = routine.local(valueType.v128);
  const { terms, results } = flattenStage(stage);
  const code = new CellCode(routine, layout, terms, stage.narrow ?? false);
  // As integers, floats of 0 or more keep their order, and a NaN is larger than any of them.
  const raise = (value: Code): Code => set(largest, i32x4.maxUnsigned(get(largest), value));
  const finish = (): Code => [
    stage.writes.map(([target], index) => code.store(target.operation, results[index])),
    stage.largest ? raise(code.valueOf(results[stage.writes.length])) : [],
  ];
  const atCell = code.block(stage.splitBy ? () => code.split(results[results.length - 1], finish) : finish);

  const rowBytes = i32.constant(wordBytes * layout.rowWords);
  const overCells = (corner: Code, bytes: Code): Code =>
    loop(row, corner, i32.add(corner, get(height)), rowBytes, [
      set(rowEnd, i32.add(get(row), bytes)),
      loop(code.cell, get(row), get(rowEnd), i32.constant(stage.narrow ? wordBytes : vectorBytes), atCell),
    ]);
  const blockBytes = i32.constant(wordBytes * layout.blockSide);
  const overBlocks = loop(block, get(first), i32.add(get(first), get(width)), blockBytes, [
    set(largest, v128.constant(0)),
    overCells(get(block), blockBytes),
    [2, 1].map((distance) => raise(v128.swap(get(largest), distance))),
    v128.storeOne(get(result), 0, get(largest)),
    set(result, i32.add(get(result), i32.constant(wordBytes))),
  ]);
  const word = (name: keyof typeof rectangleWord): Code => i32.load(get(rectangle), wordBytes * rectangleWord[name]);
  const stride = i32.constant(wordBytes * rectangleWords);
  routine.code = [
    code.beforeLoops,
    loop(rectangle, list, i32.add(list, i32.multiply(count, stride)), stride, [
      set(first, i32.add(word('corner'), i32.constant(-wordBytes * layout.reach * (layout.rowWords + 1)))),
      set(width, word('width')),
      set(height, i32.multiply(word('rows'), rowBytes)),
      stage.largest ? [set(result, word('largest')), overBlocks] : overCells(get(first), get(width)),
    ]),
    i32.constant(0),
  ];
  return routine;
}
