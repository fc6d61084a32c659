import fc from 'fast-check';
import seedrandom from 'seedrandom';
import { expect, test } from 'vitest';
import { applyDelta, deltasFrom, joinBytes, sameBytes } from '../../../engine/replay/delta.ts';
import { saveReplay } from '../../../engine/replay/recorder.ts';
import { defineResource } from '../../../engine/resource.ts';
import { createStill } from '../kernel.ts';
import { openGame } from './games.ts';

const random = seedrandom.alea('delta');
const noise = (length) => Uint8Array.from({ length }, () => random() * 256);
const base = noise(100_000);

test('a splice anywhere costs about what it changes, and comes back whole', () => {
  const deltaOf = deltasFrom(base);
  fc.assert(
    fc.property(fc.nat(base.length), fc.nat(3000), fc.nat(3000), (at, removed, added) => {
      const bytes = joinBytes([base.subarray(0, at), noise(added), base.subarray(at + removed)]);
      const delta = deltaOf(bytes);
      expect(delta.fresh.length).toBeLessThan(base.length / 4);
      expect(sameBytes(applyDelta(base, delta), bytes)).toBe(true);
    }),
    { seed: 1, numRuns: 50 },
  );
  expect(deltaOf(noise(base.length))).toBeUndefined();
});

test('a delta cannot make more than twice its base, or copy from nowhere', () => {
  const applying =
    (...copies) =>
    () =>
      applyDelta(base, { copies: Uint32Array.from(copies), fresh: noise(4) });
  expect(applying(0, 100_000, 0, 100_000, 0, 1)).toThrow('200001 bytes');
  expect(applying(100_002, 3)).toThrow('beyond');
});

test('a replay holds once what a resource keeps from keyframe to keyframe', async () => {
  const create = () => {
    let bytes = base;
    const same = { capture: () => bytes, restore: (saved) => (bytes = saved), exportNeutral: () => null };
    return { ...same, hash: () => `${bytes.length}`, grow: () => (bytes = joinBytes([Uint8Array.of(7), bytes])) };
  };
  const scroll = defineResource({ name: 'scroll', create });
  const game = { resources: [scroll], systems: [{ name: 'grow', run: (context) => context.resource(scroll).grow() }] };
  const world = await createStill(game);
  world.step(10);
  const file = saveReplay(world, { keyframeInterval: 1 });
  expect(file.length).toBeLessThan(2 * base.length);
  const played = await openGame(file, game);
  played.seekNear(10);
  expect(sameBytes(played.resource(scroll).capture(), world.resource(scroll).capture())).toBe(true);
});
