// `npm run pin` writes current.json again, and `npm run pin -- --release` also makes it the last release's.
import { readFileSync, writeFileSync } from 'node:fs';
import { loadSceneText, rulesVersion } from 'reprise';
import { afterAll, expect, test } from 'vitest';
import { sceneFiles } from '../../demos/sources/files.ts';
import { files as portableFiles } from '../portability/host.ts';
import { openScene, play } from '../portability/scene.ts';
import { inputDigest, pinFile, readPins, unannouncedChanges } from './pins.ts';

const demoFiles = await sceneFiles();
const update = process.env.REPRISE_PIN;
const found = {};

async function runDemo(name) {
  const used = new Set([name]);
  const read = async ({ pathname }) => {
    used.add(pathname.slice(1));
    return Buffer.from(demoFiles[pathname.slice(1)]);
  };
  const world = await loadSceneText({ file: name, text: demoFiles[name] }, { base: 'file:///', read, record: false });
  // The town's flood is made for a GPU, so only its first second is run here.
  const ticks = name === 'town.json' ? [0, 30, 60] : [0, 60, 120, 180];
  const hashes = ticks.map((tick) => {
    world.step(tick - world.tick);
    return [tick, world.hash()];
  });
  world.dispose();
  return { input: inputDigest([...used].sort().map((file) => demoFiles[file])), hashes: Object.fromEntries(hashes) };
}

async function runPortabilityScene() {
  const world = await openScene(portableFiles);
  const hashes = [...play(world).entries()].filter(([tick]) => tick % 30 === 0);
  world.dispose();
  const source = readFileSync(new URL('../portability/scene.ts', import.meta.url));
  return { input: inputDigest([source, JSON.stringify(portableFiles)]), hashes: Object.fromEntries(hashes) };
}

const demos = Object.keys(demoFiles).filter((name) => name.endsWith('.json'));
const runs = [['portability', runPortabilityScene], ...demos.map((name) => [name, () => runDemo(name)])];

test.each(runs)('%s has its pinned hashes; if the change is meant, run `npm run pin`', async (name, run) => {
  found[name] = await run();
  expect(found[name]).toEqual(update ? expect.any(Object) : readPins('current').runs[name]);
});

test('results differ from those of the last release only under a higher rulesVersion', () => {
  const current = update ? { rulesVersion, runs: found } : readPins('current');
  const released = readPins('released');
  expect(current.rulesVersion).toBe(rulesVersion);
  expect(unannouncedChanges(released, current)).toEqual([]);
  expect([0, 1]).toContain(rulesVersion - released.rulesVersion);
});

test('control: a changed result is found, unless the rules version has risen or the scene was edited', () => {
  const pins = (version, input, hash) => ({ rulesVersion: version, runs: { dam: { input, hashes: { 60: hash } } } });
  const released = pins(1, 'a', 'x');
  expect(unannouncedChanges(released, pins(1, 'a', 'y'))).toEqual(['dam']);
  expect(unannouncedChanges(released, pins(2, 'a', 'y'))).toEqual([]);
  expect(unannouncedChanges(released, pins(1, 'b', 'y'))).toEqual([]);
});

afterAll(() => {
  const pins = { rulesVersion, runs: found };
  const isWhole = Object.keys(found).length === runs.length;
  if (!update || !isWhole || unannouncedChanges(readPins('released'), pins).length) return;
  for (const name of update === 'release' ? ['current', 'released'] : ['current'])
    writeFileSync(pinFile(name), `${JSON.stringify(pins, null, 2)}\n`);
});
