import fc from 'fast-check';
import { ChangeTracker, changes, readSnapshot, SnapshotFollower } from 'reprise';
import { expect, test } from 'vitest';
import { contents, createStill, mover } from './kernel.ts';

const pick = fc.nat(1000);
const move = fc.oneof(
  fc.record({ spawn: fc.constantFrom(1, 200) }),
  fc.record({ set: pick, speed: fc.nat(2) }),
  fc.record({ rename: pick }),
  fc.record({ strip: pick }),
  fc.record({ remove: pick }),
  fc.record({ restore: pick }),
);

/** By comparing every entity. */
function differing(before, after) {
  const [a, b] = [before, after].map((all) => new Map(all.map(({ id, values }) => [id, JSON.stringify(values[0])])));
  return [...new Set([...a.keys(), ...b.keys()])].filter((id) => a.get(id) !== b.get(id)).sort((x, y) => x - y);
}

test('changes, a tracker and a follower all agree with a comparison of every entity', () =>
  fc.assert(
    fc.asyncProperty(fc.array(move, { minLength: 6, maxLength: 14 }), async (moves) => {
      const world = await createStill();
      const [live, following, follower] = [
        new ChangeTracker([mover]),
        new ChangeTracker([mover]),
        new SnapshotFollower(),
      ];
      const saved = [world.checkpoint()];
      let [snapshot, before] = [world.snapshot(), []];
      for (const [index, each] of moves.entries()) {
        const ids = world.query();
        const id = ids[(each.set ?? each.rename ?? each.strip ?? each.remove) % ids.length];
        if (each.spawn) for (let count = 0; count < each.spawn; count++) world.spawn({ mover: {} });
        else if ('restore' in each) world.restore(saved[each.restore % saved.length]);
        else if (id && 'set' in each) world.set(id, { mover: { speed: each.speed } });
        else if (id && 'rename' in each)
          world.set(id, { name: `name ${index}`, parent: id === ids[0] ? null : ids[0] });
        else if (id && 'strip' in each) world.set(id, { mover: null });
        else if (id) world.remove(id);
        saved.push(world.checkpoint());

        const [next, now] = [world.snapshot(), contents(world)];
        const expected = differing(before, now);
        const reader = follower.follow(next);
        expect(changes(snapshot, next, mover)).toEqual(expected);
        expect(changes(structuredClone(snapshot), next, 'mover')).toEqual(expected);
        expect([live.since(world), following.since(reader)]).toEqual([new Set(expected), new Set(expected)]);
        expect(contents(reader)).toEqual(now);
        [snapshot, before] = [next, now];
      }
    }),
    { seed: 6, numRuns: 25 },
  ));

test('a capture shares every page that was not written, or was written with what it held', async () => {
  const nudge = (context) => {
    const { numbers, offsets } = context.columns(mover);
    numbers[context.write(mover, 1) + offsets.position] += 1;
  };
  const world = await createStill({ systems: [{ name: 'nudge', run: nudge }] });
  for (let index = 0; index < 20_000; index++) world.spawn({ mover: {} });
  world.step(30);
  const [first, bytes] = [world.snapshot(), world.recording.keyframeBytes];
  world.step(30);
  expect(changes(first, world.snapshot())).toEqual([1]);
  // A page is 128 rows of 4 doubles, for this tick and the one before; the table is 157 pages.
  expect(world.recording.keyframeBytes - bytes).toBeLessThan(2 * (128 * 4 * 8 * 2));
  expect(changes(world.snapshot(0.25), world.snapshot(0.75))).toEqual([1]);
  expect(readSnapshot(world.snapshot(0.25)).get(1, mover).position[0]).toBe(59.25);
});
