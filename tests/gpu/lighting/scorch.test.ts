import { createWorld, defineEffect } from 'reprise';
import { expect, onTestFinished, test } from 'vitest';
import { patch, shell } from '../bounce/rooms.ts';
import { at, box, floor, matt, meanColor, sharedRenderer, whiteSky } from '../pictures.ts';

const { hdr } = await sharedRenderer({ width: 32, height: 32, ambientOcclusion: false });
const white = matt([0.8, 0.8, 0.8]);
const tile = (x) => box([x, 0.05, 0], [0.2, 0.05, 0.2], white);
const seenAt = async (scene, x, y) =>
  meanColor(await hdr(scene, patch([x, y, 0], [0, 1, 0], 0.2), { smoke: false }))[0];

async function scorchedWorld(entities, charge = {}) {
  const world = await createWorld({ physics: false });
  onTestFinished(() => world.dispose());
  world.spawn(at([0, 0.3, 0], { explosion: { chargeMass: 5, force: false, startTime: 0.1, ...charge } }));
  for (const entity of [whiteSky, floor(white), ...entities]) world.spawn(entity);
  world.step(240);
  return world;
}

test('a scorch mark is on what was there when the charge went off, and on nothing that comes later', async () => {
  const world = await scorchedWorld([tile(0.5), { name: 'carried', ...tile(3) }]);
  world.spawn(tile(-0.5));
  expect(await seenAt(world, 0.5, 0.1)).toBeLessThan(0.2);
  expect(await seenAt(world, -0.5, 0.1)).toBeCloseTo(0.8, 2);
  expect(await seenAt(world, 0, 0)).toBeLessThan(0.2);
  world.set('carried', { transform: { position: [0, 0.05, 0] } });
  world.step();
  expect(await seenAt(world, 0, 0.1)).toBeCloseTo(0.8, 2);
});

test.each([
  ['an explosion', { explosion: { chargeMass: 5, burst: 'ground', startTime: -20 } }],
  [
    'an effect',
    {
      effect: {
        startTime: -1,
        src: defineEffect({
          layers: [{ name: 'soot', kind: 'decal', burst: 1, lifetime: 9, size: 8, color: [0, 0, 0] }],
        }),
      },
    },
  ],
])('the mark of %s in a snapshot made by hand is on fixed solids, and not on bodies', async (_, cause) => {
  const scene = [whiteSky, floor(white), cause, tile(0.5), { ...tile(-0.5), body: {} }];
  expect(await seenAt(scene, 0.5, 0.1)).toBeLessThan(0.2);
  expect(await seenAt(scene, -0.5, 0.1)).toBeCloseTo(0.8, 2);
});

test('it stays inside a room', async () => {
  const walls = shell([0, 0.5, 0], [1, 0.5, 1], 0.05, white.color).toSpliced(2, 1);
  const darkest = async (world) =>
    Math.min(...(await hdr(world, { position: [3, 4, 4], target: [0, 0, 0] }, { smoke: false })).data);
  expect(await darkest(await scorchedWorld(walls))).toBeGreaterThan(0.79);
  expect(await darkest(await scorchedWorld(walls.slice(1).toSpliced(0, 1)))).toBeLessThan(0.4);
});
