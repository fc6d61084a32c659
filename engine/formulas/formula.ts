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

export type Operand = Formula | number;

/** A single-precision value at every cell. */
export class Formula {
  readonly inputs: readonly Formula[];

  constructor(
    readonly operation: Operation,
    inputs: readonly Operand[],
    readonly details: readonly (string | number)[] = [],
  ) {
    this.inputs = inputs.map((input) => (typeof input === 'number' ? constant(input) : input));
  }

  plus(other: Operand): Formula {
    return new Formula('add', [this, other]);
  }

  minus(other: Operand): Formula {
    return new Formula('subtract', [this, other]);
  }

  times(other: Operand): Formula {
    return new Formula('multiply', [this, other]);
  }

  exceeds(other: Operand): Formula {
    return new Formula('greater', [this, other]);
  }
}

export const constant = (value: number): Formula => new Formula('constant', [], [Math.fround(value)]);
export const min = (a: Operand, b: Operand): Formula => new Formula('min', [a, b]);
export const max = (a: Operand, b: Operand): Formula => new Formula('max', [a, b]);
export const abs = (value: Formula): Formula => new Formula('abs', [value]);
export const select = (condition: Formula, yes: Operand, no: Operand): Formula =>
  new Formula('select', [condition, yes, no]);
/** The value where the condition holds, and 0 elsewhere. */
export const keep = (condition: Formula, value: Operand): Formula => new Formula('keep', [condition, value]);
export const clamp = (value: Formula, low: Operand, high: Operand): Formula => min(max(value, low), high);

const guess = (value: Formula, shift: number, factor: number, bias: number): Formula =>
  new Formula('guess', [value], [shift, factor, bias]);

/** Drivers differ on subnormal numbers and on the sign of zero, so nothing that is stored may come near them. */
export const flush = (value: Formula): Formula => keep(abs(value).exceeds(1e-12), value);

/** 1 / value for a value over 0, to 5%. */
export const roughReciprocal = (value: Formula): Formula => guess(value, 0, -1, 0x7ef311c7);

/** 1 / value for a value over 0, up to 7 parts in a million too low. */
export function reciprocal(value: Formula): Formula {
  const refine = (near: Formula): Formula => near.times(constant(2).minus(value.times(near)));
  return refine(refine(roughReciprocal(value)));
}

/** value^(−1/3) for a value over 0, to 13 parts in 10,000: one Newton step whose constants centre its error. */
export function inverseCubeRoot(value: Formula): Formula {
  const near = guess(value, 16, -21845, 0x54a1e000);
  return near.times(constant(1.3349).minus(value.times(near).times(near.times(near)).times(0.33372)));
}

/** √value, to 7 parts in 10,000: likewise. */
export function squareRoot(value: Formula): Formula {
  const inverse = guess(value, 1, -1, 0x5f1ffff9);
  const root = value.times(inverse);
  return root.times(0.703952253).times(constant(2.38924456).minus(root.times(inverse)));
}

/** From √value to 6.1% more, for a value over 0. */
export const roughRoot = (value: Formula): Formula => guess(value, 1, 1, 0x1fc00000);

/** One pass over a grid. It reads no other cell of a plane that it writes, so cells may be taken in any order. */
export interface Stage {
  /** Each plane that it writes, with the columns and rows from this cell. */
  readonly writes: readonly { readonly target: Formula; readonly value: Formula }[];
  /** A value of 0 or more, of which the largest in each block is kept. */
  readonly largest?: Formula;
  /** It runs along an edge, one cell at a time. */
  readonly narrow?: boolean;
}

/** A stage from pairs of a `read` that names a place, and the value to put there. */
export const stage = (...writes: (readonly [Formula, Formula])[]): Stage => ({
  writes: writes.map(([target, value]) => ({ target, value })),
});
