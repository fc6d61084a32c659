import { expect, test } from 'vitest';
import { growthUnderFire } from './scenarios.ts';

test('minutes of steady gunfire hold entity count and memory flat', async () => {
  const { entities, bytes } = await growthUnderFire(6);
  expect(entities).toBe(0);
  expect(bytes).toBeLessThan(2e6);
});

test('rounds that never expire would not', async () => {
  expect((await growthUnderFire(3, { lifetime: 1e6, diameter: 0 })).entities).toBeGreaterThan(100);
});
