import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createWorld, defineSystem, saveReplay } from 'reprise';
import { checkGolden, compareRuns, verifyReplay } from 'reprise/testing';
import { afterEach, expect, test, vi } from 'vitest';
import { temporaryFolder } from '../folders.ts';

const folder = temporaryFolder();
const empty = (options = {}) => createWorld({ physics: false, ...options });
const unportable = defineSystem({ name: 'wobble', run: () => void Math.sin(1) });

afterEach(() => vi.unstubAllEnvs());

test('a run that fails neither makes a golden replay nor replaces one', async () => {
  const path = join(folder.path, 'golden/empty.replay');
  const between = ({ tick }) => {
    if (tick === 3) throw new Error('out of inputs');
  };
  const fail = async () => {
    await expect(checkGolden(await empty(), path, { ticks: 5, between })).rejects.toThrow('out of inputs');
    expect((await checkGolden(await empty({ systems: [unportable] }), path, { ticks: 5 })).kind).toBe('unportable');
  };
  vi.stubEnv('REPRISE_UPDATE', '1');
  await fail();
  expect(existsSync(path)).toBe(false);
  await checkGolden(await empty(), path, { ticks: 5 });
  const written = readFileSync(path);
  await fail();
  expect(readFileSync(path).equals(written)).toBe(true);
  vi.stubEnv('REPRISE_UPDATE', '');
  expect(await checkGolden(await empty(), path, { ticks: 5 })).toBeUndefined();
});

test('runs are not called equal up to a tick that is no number', async () => {
  const runs = [{ world: await empty({ seed: 'a' }) }, { world: await empty({ seed: 'b' }) }] as const;
  await expect(compareRuns(...runs, { to: Number.NaN })).rejects.toThrow('to is NaN; it must be a tick');
});

test('ticks that a replay does not hold are not called verified', async () => {
  const world = await empty();
  world.step(20);
  const bytes = saveReplay(world);
  await expect(verifyReplay(bytes, { from: 100, to: 110 })).rejects.toThrow(
    'from is 100 and to is 110; they must be ticks from 0 to 20, in order',
  );
  for (const range of [{ to: 21 }, { from: 10, to: 5 }, { from: -1 }, { to: Number.NaN }, { to: 2.5 }])
    await expect(verifyReplay(bytes, range)).rejects.toThrow('they must be ticks from 0 to 20');
  expect(await verifyReplay(bytes, { from: 0, to: 20 })).toBeUndefined();
});
