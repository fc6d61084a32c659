import { expect, test } from 'vitest';
import { checkRestores, growthUnderFire } from './scenarios.ts';

test('an hour of steady gunfire holds entity count and memory flat', async () => {
  const { entities, bytes } = await growthUnderFire(62);
  expect(entities).toBe(0);
  expect(bytes).toBeLessThan(2e6);
});

test('a checkpoint at every tick until the pile has landed equals the straight run', () => checkRestores(240));
