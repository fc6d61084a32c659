// Reciprocals and roots from exact operations alone. A float's bits, read as an integer, are nearly its logarithm, so
// scaling them gives a first guess at any power, which Newton's method then refines.
import { constant, Formula } from './formula.ts';

const affineBits = (value: Formula, shift: number, factor: number, bias: number): Formula =>
  new Formula({ kind: 'affineBits', shift, factor, bias }, [value]);

/** 1 / value for a value over 0, to within about 5%. */
export const roughReciprocal = (value: Formula): Formula => affineBits(value, 0, -1, 0x7ef311c7);

const refineReciprocal = (value: Formula, near: Formula): Formula => near.times(constant(2).minus(value.times(near)));

/** 1 / value for a value over 0, up to 26 parts in 10,000 too low. */
export const nearReciprocal = (value: Formula): Formula => refineReciprocal(value, roughReciprocal(value));

/** 1 / value for a value over 0, up to 7 parts in a million too low. */
export const reciprocal = (value: Formula): Formula => refineReciprocal(value, nearReciprocal(value));

/**
 * value^(−1/3) for a value over 0, to 13 parts in 10,000. It takes one Newton step, whose constants centre its error.
 */
export function inverseCubeRoot(value: Formula): Formula {
  const near = affineBits(value, 16, -21845, 0x54a1e000);
  return near.times(constant(1.3349).minus(value.times(near).times(near.times(near)).times(0.33372)));
}

/** √value, to 7 parts in 10,000. It takes one Newton step, whose constants centre its error. */
export function squareRoot(value: Formula): Formula {
  const inverse = affineBits(value, 1, -1, 0x5f1ffff9);
  const root = value.times(inverse);
  return root.times(0.703952253).times(constant(2.38924456).minus(root.times(inverse)));
}

/** From √value to 6.1% more, for a value over 0. */
export const roughRoot = (value: Formula): Formula => affineBits(value, 1, 1, 0x1fc00000);
