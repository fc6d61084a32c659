// Never write the files in this folder again: they stand for those that users have. A new format gets new files.
import { readFileSync } from 'node:fs';
import {
  createWorld,
  loadAsset,
  loadCheckpoint,
  loadReplay,
  raycast,
  readReplay,
  sampleSdf,
  waterVolume,
} from 'reprise';
import { loadSceneFile } from 'reprise/node';
import { expect, test } from 'vitest';
import { craterFloor } from '../engine/replay/yard.ts';
import { errorOf, pixel, sharedRenderer } from '../gpu/pictures.ts';

const { renderer, hdr } = await sharedRenderer({ width: 8, height: 8, ambientOcclusion: false });

const address = (ending) => new URL(`format-1.${ending}`, import.meta.url);
const stored = (ending) => readFileSync(address(ending));
const read = () => expect.unreachable('the file holds all that it needs');
const named = (world, name, component) => world.get(world.find(name), component);
const place = (world, name) => named(world, name, 'transform').position;

/** From half a second in, by when the crate has fallen 1.25 m. */
function expectRestOfScene(world) {
  expect([world.tick, world.time]).toEqual([15, 0.5]);
  expect(place(world, 'crate')[1]).toBeCloseTo(18.75, 1);
  expect([world.parentOf(world.find('lamp')), named(world, 'lamp', 'light').color]).toEqual([4, [1, 0, 0]]);
  expect(raycast(world, [10, 5, 0], [0, -1, 0]).distance).toBeCloseTo(3, 6);
  world.step(45);
  expect(named(world, 'charge', 'explosion')).toMatchObject({ chargeMass: 2, smokeLifetime: 12, startTime: 1 });
  expect([named(world, 'ground', 'material').color, world.find('cube')]).toEqual([[0.8, 0.7, 0.5], undefined]);
  expect(waterVolume(world, world.find('tank'))).toBeCloseTo(16, 3);
}

test('a scene', async () => {
  const world = await loadSceneFile(address('jsonc'));
  world.step(15);
  expectRestOfScene(world);
});

test('a checkpoint of that scene, with an input that waits', async () => {
  const world = await createWorld({ tickRate: 30, read });
  const checkpoint = await loadCheckpoint(world, stored('checkpoint'));
  expect(checkpoint.pendingInputs).toEqual({ 20: { left: { fire: false } } });
  world.restore(checkpoint);
  expectRestOfScene(world);
});

test('a replay', async () => {
  const replay = readReplay(stored('replay'));
  expect(replay).toMatchObject({ isComplete: true, firstTick: 0, lastTick: 120 });
  expect(replay.calls.map(({ kind }) => kind)).toEqual(['command', 'spawn']);
  const played = await loadReplay(replay, { read });
  expect([place(played, 'low'), named(played, 'lamp', 'light').intensity]).toEqual([[1, 1.5, 0], 7]);
  expect(craterFloor(played)).toBeCloseTo(1, 6);
  played.step(35);
  expect([played.query('explosion').length, played.has(played.find('flame'), 'fire')]).toEqual([1, true]);
  played.step(85);
  expect(played.parentOf(played.find('lamp'))).toBe(played.find('high'));
  expect(place(played, 'high')[2]).toBeGreaterThan(0.2);
  expect(craterFloor(played)).toBeLessThan(0.9);
});

test('a cube of 2 m with its distance field', async () => {
  const [field] = (await loadAsset(address('glb').href)).fields;
  expect(sampleSdf(field, [1.5, 0, 0])).toBeCloseTo(0.5, 5);
  expect(sampleSdf(field, [0.5, 0, 0])).toBeCloseTo(-0.5, 5);
});

test('baked light, from a uniform sky', async () => {
  const block = { shape: { kind: 'box' }, material: { color: [1, 1, 1], specular: 0 } };
  const entities = [block, { sky: { kind: 'uniform', color: [0, 0, 0] } }];
  const seen = async () => pixel(await hdr(entities, { position: [0, 0, 3], target: [0, 0, 0], orthoHeight: 0.1 }));
  renderer.configure({ indirectLight: 'baked' });
  renderer.useBakedLight(JSON.parse(stored('light')));
  const lit = await seen();
  renderer.useBakedLight(undefined);
  expect(errorOf(lit, [0.2, 0.4, 0.8])).toBeLessThan(0.02);
  expect(await seen()).toEqual([0, 0, 0]);
});
