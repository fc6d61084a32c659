import { expect, test } from 'vitest';
import { createGame } from '../kernel.ts';

async function advanced(record) {
  const world = await createGame({ record: { keyframeInterval: 5, ...record } });
  for (let index = 0; index < 100; index++) world.spawn({ mover: {} });
  await world.advance(600);
  return world;
}

test('a long advance spreads the keyframes that its budget allows over all of it', async () => {
  const [world, unbounded] = [await advanced({ memoryBudget: 100_000 }), await advanced({})];
  expect(unbounded.recording.keyframeTicks).toHaveLength(121);
  const ticks = world.recording.keyframeTicks;
  expect(ticks.at(-1)).toBe(600);
  expect(Math.max(...ticks.slice(1).map((tick, index) => tick - ticks[index]))).toBeLessThanOrEqual(200);
  world.seek(217);
  expect(world.hash()).toBe(unbounded.hashAt(217));
});
