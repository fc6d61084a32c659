import { expect, test } from 'vitest';
import { largestHalf } from '../../../gpu/core/maths.wesl';
import { flameShare } from '../../../gpu/effects/heat.wesl';
import { translateFormulas } from '../../../tools/build/shaders/formulas.ts';
import { expectFixtureToCompile } from '../../type-check.ts';

test('a misspelt binding, member, entry point or constant does not compile', () =>
  expectFixtureToCompile(import.meta.url));

test("a shader's constants and formulas can be imported, with the formulas that they use", () => {
  expect(largestHalf).toBeGreaterThan(2 ** 15);
  expect(largestHalf).toBeLessThan(2 ** 16);
  // At a heat of 1, natural flame has a green of 0.04 + 0.32.
  expect(flameShare(1, 0.3)).toBeCloseTo(0.36, 12);
});

test('a formula is translated only where JavaScript would give the same value', () => {
  const translations = translateFormulas(
    [
      'const rows = cells / 4u;',
      'const cells = 30u;',
      'const half = 1.0 / 2.0;',
      'const tint = vec3f(half, max(0.1, 0.2), 1e-2);',
      'const rounded = cells / 4u * 4u;',
      'const spread = vec3f(half);',
      'const bits = 1u << 31u;',
      'fn fall(age: f32) -> f32 {\nlet speed = 9.8 * age;\nreturn half * speed * age;\n}',
      'fn wrapped(age: f32) -> f32 {\nreturn fract(age);\n}',
    ].join('\n'),
  );
  const names = [...translations.keys()];
  const values = new Function(`${[...translations.values()].map(({ code }) => code).join('')} return { ${names} };`)();
  expect(values).toEqual({ rows: 7, cells: 30, half: 0.5, tint: [0.5, 0.2, 0.01], fall: expect.any(Function) });
  expect(values.fall(2)).toBeCloseTo(19.6, 12);
});
