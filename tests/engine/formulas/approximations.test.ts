import { expect, test } from 'vitest';
import { read } from '../../../components/flow/planes.ts';
import {
  constant,
  inverseCubeRoot,
  reciprocal,
  roughRoot,
  squareRoot,
  stage,
} from '../../../engine/formulas/formula.ts';
import { assemble } from '../../../systems/flow/solver/assembly.ts';

function evaluate({ operation, inputs, details }) {
  const [a, b] = inputs.map(evaluate);
  if (operation !== 'guess') return Math.fround({ constant: details[0], subtract: a - b, multiply: a * b }[operation]);
  const bits = new Uint32Array(Float32Array.of(a).buffer)[0];
  return new Float32Array(Uint32Array.of(details[2] + details[1] * (bits >>> details[0])).buffer)[0];
}

test.each([
  ['reciprocal', reciprocal, (x) => 1 / x, -7e-6, 2e-7],
  ['inverseCubeRoot', inverseCubeRoot, (x) => 1 / Math.cbrt(x), -1.3e-3, 1.3e-3],
  ['squareRoot', squareRoot, Math.sqrt, -7e-4, 7e-4],
  ['roughRoot', roughRoot, Math.sqrt, -1e-7, 0.061],
])('%s is as close as it says', (_, build, exact, low, high) => {
  const errors = Array.from({ length: 4000 }, (_, step) => {
    const value = Math.fround(1e-12 * 1.01 ** step);
    return evaluate(build(constant(value))) / exact(value) - 1;
  });
  expect(Math.min(...errors)).toBeGreaterThan(low);
  expect(Math.max(...errors)).toBeLessThan(high);
});

test('a stage whose result would depend on the order of its cells is refused', () => {
  const moduleOf = (value) => assemble({ smear: stage([read('depth'), value]) }, { row: 40, plane: 1600 });
  expect(WebAssembly.validate(moduleOf(read('depth').plus(read('foam', 1))))).toBe(true);
  expect(() => moduleOf(read('depth', 1))).toThrow('reads depth at another cell');
});
