import { expect, test } from 'vitest';
import { impulsePerArea } from '../../../components/explosion/impulse.ts';
import { table } from '../../reference-data.ts';

test("the impulse curve is the table's", () => {
  const rows = table('calc_blast_kinney_graham');
  expect(rows.length).toBeGreaterThan(10);
  for (const [z, , impulse] of rows.map(Object.values))
    expect(impulsePerArea(2, 2 * z) / (2 * impulse)).toBeCloseTo(1, 4);
});
