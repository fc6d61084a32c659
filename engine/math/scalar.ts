// `Math.sin` and its kind differ between JavaScript engines in the last bits. These are plain arithmetic.
export { default as acos } from '@stdlib/math-base-special-acos';
export { default as asin } from '@stdlib/math-base-special-asin';
export { default as atan2 } from '@stdlib/math-base-special-atan2';
export { default as cbrt } from '@stdlib/math-base-special-cbrt';
export { default as cos } from '@stdlib/math-base-special-cos';
export { default as exp } from '@stdlib/math-base-special-exp';
export { default as ln } from '@stdlib/math-base-special-ln';
export { default as pow } from '@stdlib/math-base-special-pow';
export { default as sin } from '@stdlib/math-base-special-sin';
export { default as tan } from '@stdlib/math-base-special-tan';

/** IEEE 754 fixes the result of a square root, so the platform's is portable. */
export const sqrt: (x: number) => number = Math.sqrt;

export function clamp(x: number, low: number, high: number): number {
  return Math.min(Math.max(x, low), high);
}

export function lerp(from: number, to: number, share: number): number {
  return from + (to - from) * share;
}

export function smoothstep(from: number, to: number, x: number): number {
  const share = clamp((x - from) / (to - from), 0, 1);
  return share * share * (3 - 2 * share);
}
