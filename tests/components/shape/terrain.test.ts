import { expect, test } from 'vitest';
import { excavation } from '../../../components/shape/excavation.ts';
import { terrainOf, terrainSurface } from '../../../components/shape/terrain.ts';
import { defineCommand, loadScene, math, readSnapshot } from '../../../index.ts';
import { groundUnder } from '../../../queries/solids/ground.ts';
import { folder, png } from '../files.ts';

const near = (values) => values.map((value) => expect.closeTo(value, 10));
const open = (shape, transform, options) =>
  loadScene({ entities: [{ shape: { kind: 'terrain', ...shape }, transform }] }, options);
const heightAt = (reader, x, z) => terrainSurface(terrainOf(reader, 1), x, z)?.height;
const peak = [
  [0, 0],
  [0, 1],
];

test('a slope is sampled exactly, edge to edge, with rows along +Z', async () => {
  const heights = [-2, 0, 2].map((z) => [-6, -2, 2, 6].map((x) => 0.5 * x - 2 * z));
  const world = await open({ size: [12, 4], heights, heightScale: 2 });
  for (const [x, z] of [
    [-6, -2],
    [6, 2],
    [0, 0],
    [1.3, 1.9],
    [-5.9, 0.1],
  ]) {
    const { height, normal } = terrainSurface(terrainOf(world, 1), x, z);
    expect([height, ...normal]).toEqual(near([x - 4 * z, ...math.vec3.normalize([-1, 1, 4])]));
  }
  expect([heightAt(world, 6.01, 0), heightAt(world, 0, NaN)]).toEqual([undefined, undefined]);
});

test('a cell is two flat triangles, and a PNG has its top row at −Z', async () => {
  const files = folder({ 'peak.png': png(peak, { depth: 1 }) });
  for (const shape of [{ heights: peak }, { src: 'peak.png' }]) {
    const world = await open({ size: [2, 2], ...shape }, {}, files);
    // A bilinear patch would give 0.25 in the middle.
    expect(
      [
        [0, 0],
        [0.5, 0.5],
        [1, 1],
        [1, -1],
      ].map((point) => heightAt(world, ...point)),
    ).toEqual([0, 0.5, 1, 0]);
  }
});

test('the ground follows the transform', async () => {
  const transform = {
    position: [10, 5, 0],
    rotation: math.quat.fromAxisAngle([0, 1, 0], Math.PI / 2),
    scale: [2, 1, 1],
  };
  const world = await open(
    {
      size: [2, 2],
      heights: [
        [0, 2],
        [0, 2],
      ],
    },
    transform,
  );
  // Its +X, along which it rises 2 m in 4, now points along −Z.
  expect(groundUnder(world, [10, 50, -1])).toEqual({
    point: near([10, 6.5, -1]),
    normal: near(math.vec3.normalize([0, 1, 0.5])),
  });
  expect(groundUnder(world, [12, 50, 0])).toBeUndefined();
});

test('what is dug shows in the world and later snapshots, and is rewound', async () => {
  const dig = defineCommand({
    name: 'dig',
    run: (context) => context.resource(excavation).offsetsOf(1, { rows: 2, columns: 2 }).set(1, 1, -3),
  });
  const world = await open({ size: [2, 2], heights: peak }, {}, { commands: [dig] });
  const before = world.snapshot();
  world.step();
  world.perform(dig);
  const after = world.snapshot();
  expect([world, readSnapshot(after), readSnapshot(before)].map((reader) => heightAt(reader, 1, 1))).toEqual([
    -2, -2, 1,
  ]);
  world.seek(0);
  expect(heightAt(world, 1, 1)).toBe(1);
});
