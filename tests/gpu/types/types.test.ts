import { expect, test } from 'vitest';
import { plumeClimb, plumeStart } from '../../../gpu/effects/plume.wesl';
import { translateFormulas } from '../../../tools/build/shaders/formulas.ts';
import { expectFixtureToCompile } from '../../type-check.ts';

test('a misspelt binding, member, entry point or constant does not compile', () =>
  expectFixtureToCompile(import.meta.url));

test("a shader's constants and formulas can be imported, with those that they use from other files", () => {
  expect(plumeStart).toBe(0.9);
  expect(plumeClimb(4, 3)).toBeCloseTo(2.6 * 2 * (0.42 * 3 + 0.9 * (1 - Math.exp(-3 / 1.5))), 12);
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
