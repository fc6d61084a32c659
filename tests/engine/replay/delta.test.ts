import fc from 'fast-check';
import seedrandom from 'seedrandom';
import { expect, test } from 'vitest';
import { applyDelta, deltaFrom, joinBytes, sameBytes } from '../../../engine/replay/delta.ts';
import { saveReplay } from '../../../engine/replay/recorder.ts';
import { defineResource } from '../../../engine/resource.ts';
import { createStill } from '../kernel.ts';
import { openGame } from './games.ts';

const random = seedrandom.alea('delta');
const noise = (length) => Uint8Array.from({ length }, () => random() * 256);
const base = noise(100_000);

test('a splice anywhere costs about what it changes, and comes back whole', () => {
  fc.assert(
    fc.property(fc.nat(base.length), fc.nat(3000), fc.nat(3000), (at, removed, added) => {
      const bytes = joinBytes([base.subarray(0, at), noise(added), base.subarray(at + removed)]);
      const delta = deltaFrom(base, bytes);
      expect(delta.fresh.length).toBeLessThan(added + 200);
      expect(sameBytes(applyDelta(base, delta, Infinity), bytes)).toBe(true);
    }),
    { seed: 1, numRuns: 50 },
  );
});

test('any bytes come back from any base', () => {
  const bytes = fc.uint8Array({ max: 2, maxLength: 300, size: 'max' });
  fc.assert(
    fc.property(bytes, bytes, (from, to) => {
      expect(applyDelta(from, deltaFrom(from, to), to.length)).toEqual(to);
    }),
    { seed: 1, numRuns: 300 },
  );
});

test('a delta cannot make more than twice its base, or copy from nowhere', () => {
  const applying =
    (...copies) =>
    () =>
      applyDelta(base, { copies: Uint32Array.from(copies), fresh: noise(4) }, 2 * base.length);
  expect(applying(0, 100_000, 0, 100_000, 0, 1)).toThrow('200001 bytes');
  expect(applying(100_002, 3)).toThrow('beyond');
  expect(() => applyDelta(base, { steps: Uint8Array.of(0, 5, 1), fresh: noise(0) }, 10)).toThrow('beyond');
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
  world.step(9);
  const file = saveReplay(world, { keyframeInterval: 1 });
  expect(file.length).toBeLessThan(2 * base.length);
  const played = await openGame(file, game);
  played.seekNear(9);
  expect(sameBytes(played.resource(scroll).capture(), world.resource(scroll).capture())).toBe(true);
});
