import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { impulsePerArea } from '../../components/explosion/impulse.ts';
import { checkRestores, growthUnderFire } from './scenarios.ts';

test('an hour of steady gunfire holds entity count and memory flat', async () => {
  const { entities, bytes } = await growthUnderFire(62);
  expect(entities).toBe(0);
  expect(bytes).toBeLessThan(2e6);
});

test('a checkpoint at every tick until the pile has landed equals the straight run', () => checkRestores(240));

test("the impulse curve is the table's", async () => {
  const table = await readFile(join(process.env.REPRISE_DATA, 'calc_blast_kinney_graham.csv'), 'utf8');
  const rows = table.trim().split('\n').slice(1);
  expect(rows.length).toBeGreaterThan(10);
  for (const [z, , impulse] of rows.map((row) => row.split(',').map(Number)))
    expect(impulsePerArea(2, 2 * z) / (2 * impulse)).toBeCloseTo(1, 4);
});
