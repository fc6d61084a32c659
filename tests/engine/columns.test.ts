import { createWorld, defineSystem, raycast, readSnapshot } from 'reprise';
import { expect, test } from 'vitest';
import { transform } from '../../components/transform.ts';

test('what a system writes to its columns after a query is in snapshots, and is seen by later queries', async () => {
  const down = [
    [0, 10, 0],
    [0, -1, 0],
  ];
  const run = (context) => {
    const { rows, numbers, stride, offsets } = context.columns(transform);
    raycast(context, ...down);
    numbers[rows[0] * stride + offsets.position + 1] += 1;
  };
  const world = await createWorld({ physics: false, systems: [defineSystem({ name: 'lift', run })] });
  const id = world.spawn({ transform: {}, shape: { kind: 'box', halfExtents: [1, 1, 1] } });
  world.step(2);
  expect(readSnapshot(world.snapshot()).get(id, 'transform').position).toEqual([0, 2, 0]);
  expect(raycast(world, ...down).point[1]).toBeCloseTo(3, 9);
});
