/**
 * The language that the scheme is written in: formulas over the cells of a grid, kept as graphs for a generator to turn
 * into code. Each operation gives the same 32 bits in WebAssembly, with `Math.fround` and on a GPU that is kept from
 * fusing them. Division and roots do not, so they are built from `guess` and Newton's method.
 */
export type Operation =
  /** `details` is the value. */
  | 'constant'
  /** `details` is its name. */
  | 'uniform'
  /** `details` is the plane, and the columns and rows from this cell. */
  | 'read'
  | 'add'
  | 'subtract'
  | 'multiply'
  | 'min'
  | 'max'
  | 'abs'
  /** A condition, which only `select` and `keep` take. */
  | 'greater'
  | 'select'
  | 'keep'
  /** The float whose bits are `bias + factor × (bits >>> shift)`, modulo 2³²; `details` is those three. */
  | 'guess';

export type Operand = Lane | number;

/** A single-precision value at every cell. */
export class Lane {
  readonly inputs: readonly Lane[];

  constructor(
    readonly operation: Operation,
    inputs: readonly Operand[],
    readonly details: readonly (string | number)[] = [],
  ) {
    this.inputs = inputs.map((input) => (typeof input === 'number' ? constant(input) : input));
  }

  plus(other: Operand): Lane {
    return new Lane('add', [this, other]);
  }

  minus(other: Operand): Lane {
    return new Lane('subtract', [this, other]);
  }

  times(other: Operand): Lane {
    return new Lane('multiply', [this, other]);
  }

  exceeds(other: Operand): Lane {
    return new Lane('greater', [this, other]);
  }
}

export const constant = (value: number): Lane => new Lane('constant', [], [Math.fround(value)]);
export const min = (a: Operand, b: Operand): Lane => new Lane('min', [a, b]);
export const max = (a: Operand, b: Operand): Lane => new Lane('max', [a, b]);
export const abs = (value: Lane): Lane => new Lane('abs', [value]);
export const select = (condition: Lane, yes: Operand, no: Operand): Lane => new Lane('select', [condition, yes, no]);
/** The value where the condition holds, and 0 elsewhere. */
export const keep = (condition: Lane, value: Operand): Lane => new Lane('keep', [condition, value]);
export const clamp = (value: Lane, low: Operand, high: Operand): Lane => min(max(value, low), high);

const guess = (value: Lane, shift: number, factor: number, bias: number): Lane =>
  new Lane('guess', [value], [shift, factor, bias]);

/** Drivers differ on subnormal numbers and on the sign of zero, so nothing that is stored may come near them. */
export const flush = (value: Lane): Lane => keep(abs(value).exceeds(1e-12), value);

/** 1 / value for a value over 0, to 5%. */
export const roughReciprocal = (value: Lane): Lane => guess(value, 0, -1, 0x7ef311c7);

/** 1 / value for a value over 0, up to 7 parts in a million too low. */
export function reciprocal(value: Lane): Lane {
  const refine = (near: Lane): Lane => near.times(constant(2).minus(value.times(near)));
  return refine(refine(roughReciprocal(value)));
}

/** value^(−1/3) for a value over 0, to 13 parts in 10,000: one Newton step whose constants centre its error. */
export function inverseCubeRoot(value: Lane): Lane {
  const near = guess(value, 16, -21845, 0x54a1e000);
  return near.times(constant(1.3349).minus(value.times(near).times(near.times(near)).times(0.33372)));
}

/** √value, to 7 parts in 10,000: likewise. */
export function squareRoot(value: Lane): Lane {
  const inverse = guess(value, 1, -1, 0x5f1ffff9);
  const root = value.times(inverse);
  return root.times(0.703952253).times(constant(2.38924456).minus(root.times(inverse)));
}

/** From √value to 6.1% more, for a value over 0. */
export const roughRoot = (value: Lane): Lane => guess(value, 1, 1, 0x1fc00000);

/** One pass over a grid. It reads no other cell of a plane that it writes, so cells may be taken in any order. */
export interface Stage {
  /** Each plane that it writes, with the columns and rows from this cell. */
  readonly writes: readonly { readonly target: Lane; readonly value: Lane }[];
  /** A value of 0 or more, of which the largest in each block is kept. */
  readonly largest?: Lane;
  /** It runs along an edge, one cell at a time. */
  readonly narrow?: boolean;
}

/** A stage from pairs of a `read` that names a place, and the value to put there. */
export const stage = (...writes: (readonly [Lane, Lane])[]): Stage => ({
  writes: writes.map(([target, value]) => ({ target, value })),
});
