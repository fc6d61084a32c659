import { chromium } from 'playwright-core';
import { builtInComponents, createWorld, defineSystem } from 'reprise';
import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { findChromiums } from '../../tools/node/chromium.ts';
import { temporaryFolder } from '../tools/folders.ts';
import { openInFirefox } from './firefox.ts';
import { expectSameHashes, files, firstDifference, prepare } from './host.ts';
import { openScene, play } from './scene.ts';

const folder = temporaryFolder();
let reference;

beforeAll(async () => {
  reference = await prepare();
});

test('the scene has every built-in component, and every system changes its state', async () => {
  const unused = new Set(builtInComponents.map(({ name }) => name));
  let before;
  const afterSystem = (system) => {
    const hash = world.hash();
    if (hash !== before) idle.delete(system);
    before = hash;
  };
  // Starting a tick changes the hash, so a system that does nothing goes first, to take the blame.
  const [first] = (await createWorld({ physics: false })).systems;
  const systems = [{ name: 'start', before: first }, { name: 'control' }].map((place) =>
    defineSystem({ ...place, run() {} }),
  );
  const world = await openScene(files, { systems, afterSystem });
  const idle = new Set(world.systems);
  play(world, () => {
    for (const name of unused) if (world.query(name).length) unused.delete(name);
  });
  expect({ unused: [...unused], idle: [...idle] }).toEqual({ unused: [], idle: ['control'] });
});

test('control: the last bit of one number is found', async () => {
  const world = await openScene(files);
  const nudge = () =>
    world.tick === 99 && world.set(world.query('air')[0], { air: { wind: [3 + 2 * Number.EPSILON, 0, -1.7] } });
  expect(firstDifference(reference.hashes, play(world, nudge))).toBe(99);
});

test('Chromium has the hashes of Node: from the scene, from its replay, and from a keyframe of that', () =>
  expectSameHashes(reference, 'Chrome/', async ({ href }) => {
    const browser = await chromium.launch({ executablePath: findChromiums()[0], args: ['--disable-gpu'] });
    onTestFinished(() => browser.close());
    await (await browser.newPage()).goto(href, { waitUntil: 'commit', timeout: 0 });
  }));

test('so has Firefox', () => expectSameHashes(reference, 'Firefox/', (url) => openInFirefox(url, folder)));
