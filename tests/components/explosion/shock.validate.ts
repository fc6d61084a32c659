import { expect, test } from 'vitest';
import { airShock } from '../../../components/explosion/shock.ts';
import { table } from '../../reference-data.ts';

test("a shock in air is Kingery and Bulmash's, to the four figures of their table", () => {
  for (const [z, , sideOn, reflected, impulse] of table('calc_blast_kingery_bulmash').map(Object.values)) {
    const shock = airShock(2, 2 * z, Infinity);
    const ratios = [
      shock.sidePressure / (1000 * sideOn),
      shock.pressure / (1000 * reflected),
      shock.impulse / (2 * impulse),
    ];
    for (const ratio of ratios) expect(Math.abs(ratio - 1), `Z = ${z}`).toBeLessThan(1e-3);
  }
});
