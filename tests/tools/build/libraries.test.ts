import { math } from 'reprise';
import { expect, test } from 'vitest';
import { math as built } from '../../../dist/index.js';

test("the package's maths gives the bits of the library as published", () => {
  const special = [0, -0, 1, -1, 0.5, Number.MIN_VALUE, Number.MAX_VALUE, Infinity, -Infinity, NaN];
  const inputs = [...special, ...Array.from({ length: 4000 }, (_, index) => (-1.0371) ** (index - 2000))];
  for (const name of ['sin', 'cos', 'tan', 'asin', 'acos', 'atan2', 'exp', 'ln', 'cbrt', 'pow']) {
    const results = (from) => inputs.map((x, index) => from[name](x, inputs[(index * 7) % inputs.length]));
    expect(built[name]).not.toBe(math[name]);
    expect(results(built), name).toEqual(results(math));
  }
});
