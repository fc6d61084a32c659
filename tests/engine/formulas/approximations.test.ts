import { expect, test } from 'vitest';
import {
  inverseCubeRoot,
  nearReciprocal,
  reciprocal,
  roughReciprocal,
  roughRoot,
  squareRoot,
} from '../../../engine/formulas/approximations.ts';
import { uniform } from '../../../engine/formulas/formula.ts';
import { createEvaluator } from '../../../engine/formulas/javascript.ts';

test.each([
  ['roughReciprocal', roughReciprocal, (x) => 1 / x, -0.051, 0.051],
  ['nearReciprocal', nearReciprocal, (x) => 1 / x, -2.6e-3, 2e-7],
  ['reciprocal', reciprocal, (x) => 1 / x, -7e-6, 2e-7],
  ['inverseCubeRoot', inverseCubeRoot, (x) => 1 / Math.cbrt(x), -1.3e-3, 1.3e-3],
  ['squareRoot', squareRoot, Math.sqrt, -7e-4, 7e-4],
  ['roughRoot', roughRoot, Math.sqrt, -1e-7, 0.061],
])('%s is as close as it says', (_, build, exact, low, high) => {
  const evaluate = createEvaluator([build(uniform('x'))]);
  const errors = Array.from({ length: 4000 }, (_, step) => {
    const value = Math.fround(1e-12 * 1.01 ** step);
    return evaluate({ uniform: () => value })[0] / exact(value) - 1;
  });
  expect(Math.min(...errors)).toBeGreaterThan(low);
  expect(Math.max(...errors)).toBeLessThan(high);
});
