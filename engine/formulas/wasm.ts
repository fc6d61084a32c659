// The WebAssembly back end: a stage becomes a SIMD loop over rectangles of cells, four cells at a time.
import type { CellAddress, Operation } from './formula.ts';
import { flattenStage, type Stage } from './stage.ts';
import type { Term } from './terms.ts';
import { type Code, f32x4, get, i32, i32x4, loop, Routine, set, v128, valueType } from './wasm-encoding.ts';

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
  readonly atCell: Code[] = [];
  /** The local of each term. */
  readonly locals: number[] = [];
  /** Offsets cannot be negative, so this local has the address of the cell `reach` rows and columns before. */
  readonly cell: number;
  readonly #bitPatterns = new Map<number, number>();

  constructor(
    private readonly routine: Routine,
    private readonly layout: MemoryLayout,
    private readonly isNarrow: boolean,
  ) {
    this.cell = routine.local();
  }

  add({ operation, inputs, varies }: Term): void {
    const value = this.#compute(
      operation,
      inputs.map((input) => get(this.locals[input])),
    );
    this.locals.push(this.#declare(varies ? this.atCell : this.beforeLoops, value));
  }

  store(target: CellAddress, term: number): void {
    const store = this.isNarrow ? v128.storeOne : v128.store;
    this.atCell.push(store(get(this.cell), this.#offsetOf(target), get(this.locals[term])));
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
  const code = new CellCode(routine, layout, stage.narrow ?? false);
  const { terms, results } = flattenStage(stage);
  for (const term of terms) code.add(term);
  for (const [index, [target]] of stage.writes.entries()) code.store(target.operation, results[index]);
  // As integers, floats of 0 or more keep their order, and a NaN is larger than any of them.
  const raise = (value: Code): Code => set(largest, i32x4.maxUnsigned(get(largest), value));
  if (stage.largest) code.atCell.push(raise(get(code.locals[results[stage.writes.length]])));

  const rowBytes = i32.constant(wordBytes * layout.rowWords);
  const overCells = (corner: Code, bytes: Code): Code =>
    loop(row, corner, i32.add(corner, get(height)), rowBytes, [
      set(rowEnd, i32.add(get(row), bytes)),
      loop(code.cell, get(row), get(rowEnd), i32.constant(stage.narrow ? wordBytes : vectorBytes), code.atCell),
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
