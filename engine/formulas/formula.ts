/**
 * A small language for arithmetic that must give the same 32 bits everywhere. A formula is kept as a graph, which a
 * back end turns into WebAssembly SIMD (wasm.ts) or WGSL (wgsl.ts), or evaluates in JavaScript (javascript.ts).
 *
 * The three agree as long as no value is NaN, infinite or subnormal, and the sign of a zero does not matter: see
 * `flush`. Division and roots differ between GPUs, so they are not operations; approximations.ts builds them.
 */
export type Operation =
  | { readonly kind: 'constant'; readonly value: number }
  /** A named value that is the same at every cell. */
  | { readonly kind: 'uniform'; readonly name: string }
  | ({ readonly kind: 'read' } & CellAddress)
  | { readonly kind: 'add' | 'subtract' | 'multiply' | 'min' | 'max' | 'abs' }
  /** `greater` gives a condition, which only `select` and `keep` take, as their first input. */
  | { readonly kind: 'greater' | 'keep' }
  | { readonly kind: 'select'; readonly isRare?: boolean }
  /** The float whose bits are `bias + factor × (bits >>> shift)`, modulo 2³². */
  | { readonly kind: 'affineBits'; readonly shift: number; readonly factor: number; readonly bias: number };

/** A cell of a plane, which is a named grid of floats, as an offset from the cell that is being worked out. */
export interface CellAddress {
  readonly plane: string;
  readonly columns: number;
  readonly rows: number;
}

export type Operand = Formula | number;

/** A single-precision value at every cell of a grid. */
export class Formula<Own extends Operation = Operation> {
  readonly inputs: readonly Formula[];

  constructor(
    readonly operation: Own,
    inputs: readonly Operand[] = [],
  ) {
    this.inputs = inputs.map((input) => (typeof input === 'number' ? constant(input) : input));
  }

  plus(other: Operand): Formula {
    return new Formula({ kind: 'add' }, [this, other]);
  }

  minus(other: Operand): Formula {
    return new Formula({ kind: 'subtract' }, [this, other]);
  }

  times(other: Operand): Formula {
    return new Formula({ kind: 'multiply' }, [this, other]);
  }

  exceeds(other: Operand): Formula {
    return new Formula({ kind: 'greater' }, [this, other]);
  }
}

/** The value in one cell. It also names that cell as the target of a write. */
export type CellRead = Formula<Extract<Operation, { kind: 'read' }>>;

/** Adding 0 turns −0 into 0, which every back end can write. */
export const constant = (value: number): Formula => new Formula({ kind: 'constant', value: Math.fround(value) + 0 });
export const uniform = (name: string): Formula => new Formula({ kind: 'uniform', name });
export const read = (plane: string, columns = 0, rows = 0): CellRead =>
  new Formula({ kind: 'read', plane, columns, rows });

export const min = (a: Operand, b: Operand): Formula => new Formula({ kind: 'min' }, [a, b]);
export const max = (a: Operand, b: Operand): Formula => new Formula({ kind: 'max' }, [a, b]);
export const abs = (value: Formula): Formula => new Formula({ kind: 'abs' }, [value]);
export const clamp = (value: Formula, low: Operand, high: Operand): Formula => min(max(value, low), high);

export const select = (condition: Formula, yes: Operand, no: Operand): Formula =>
  new Formula({ kind: 'select' }, [condition, yes, no]);

/** `select`, for a condition that holds in few places. A back end may skip the work of `yes` where it does not. */
export const rarely = (condition: Formula, yes: Operand, no: Operand): Formula =>
  new Formula({ kind: 'select', isRare: true }, [condition, yes, no]);

/** The value where the condition holds, and 0 elsewhere. */
export const keep = (condition: Formula, value: Operand): Formula => new Formula({ kind: 'keep' }, [condition, value]);

/** No stored value is nearer to 0 than this, so the product of two of them is still a normal number. */
const smallestStored = 1e-12;

/** Sets tiny values to 0. Drivers differ on subnormal numbers and on the sign of zero, so neither may be stored. */
export const flush = (value: Formula): Formula => keep(abs(value).exceeds(smallestStored), value);

/** `flush`, for a number that ordinary code writes into a plane. */
export const flushed = (value: number): number => (Math.abs(value) > smallestStored ? value : 0);
