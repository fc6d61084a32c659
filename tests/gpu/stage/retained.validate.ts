import { createWorld } from 'reprise';
import { createRenderer } from 'reprise/gpu';
import seedrandom from 'seedrandom';
import { expect, onTestFinished, test, vi } from 'vitest';
import { at, blackSky, box, changedPlaces, floor, places, sharedRenderer, still } from '../pictures.ts';

const { renderer, color, ids } = await sharedRenderer({ width: 64, height: 64 });
const fromAbove = { position: [31.5, 50, 31.5], target: [31.5, 0, 31.5], orthoHeight: 64 };

/** A world with one small box under each pixel of `fromAbove`, and their ids row by row. */
async function grid() {
  const world = await createWorld({ physics: false });
  const cells = places({ width: 64, height: 64 }).map(([x, z]) => world.spawn(box([x, 0, z], [0.3, 0.3, 0.3])));
  return { world, cells };
}

test('4,096 solids are each drawn where they are, as they move, go and come back', async () => {
  const { world, cells } = await grid();
  const drawn = async () => [...(await ids(world, fromAbove)).data];
  expect(await drawn()).toEqual(cells);
  const [before, original] = [world.checkpoint(), [...cells]];
  const random = seedrandom('shuffle');
  for (let round = 0; round < 2; round++) {
    for (let change = 0; change < 200; change++) {
      const [from, to] = [random(), random()].map((share) => Math.floor(share * cells.length));
      if (from === to || !cells[from]) continue;
      if (cells[to]) world.remove(cells[to]);
      world.set(cells[from], { transform: { position: [to % 64, 0, to >> 6] } });
      if (change % 3 === 0) world.set(cells[from], { shape: { kind: 'sphere', radius: 0.4 } });
      [cells[to], cells[from]] = [cells[from], 0];
    }
    expect(await drawn()).toEqual(cells);
  }
  world.restore(before);
  expect(await drawn()).toEqual(original);
});

test('a frame uploads what has moved, and nothing for the solids that stand still', async () => {
  const { world, cells } = await grid();
  await ids(world, fromAbove);
  const writes = vi.spyOn(Object.getPrototypeOf(renderer.device.queue), 'writeBuffer');
  onTestFinished(() => writes.mockRestore());
  const bytesToMove = async (moved) => {
    for (const id of moved) world.set(id, { transform: { position: [0, -1, 0] } });
    writes.mockClear();
    await ids(world, fromAbove);
    return writes.mock.calls.reduce((total, [, , data, , size]) => total + (size ?? data.byteLength), 0);
  };
  expect(await bytesToMove(cells.slice(0, 5))).toBeLessThan(4 * cells.length);
  expect(await bytesToMove(cells.slice(5))).toBeGreaterThan(48 * cells.length);
});

test('what a renderer has drawn before does not change its picture, even where solids coincide', async () => {
  const world = await createWorld({ physics: false });
  const camera = { position: [3, 4, 7], target: [0, 0.5, 0] };
  const crate = (index) => box([index % 3, 0.5, 0], [0.7, 0.5, 0.5], { color: [index / 6, 0.2, 1 - index / 6] });
  world.spawn({ sun: {} });
  const crates = Array.from({ length: 6 }, (_, index) => world.spawn(crate(index)));
  for (const id of crates) world.set(id, { shape: { visible: false } });
  for (const id of crates.toReversed()) {
    world.set(id, { shape: { visible: true } });
    await ids(world, camera);
  }
  const { device, width, height, settings } = renderer;
  const fresh = await createRenderer({ device, width, height, prepare: [], ...settings });
  onTestFinished(() => fresh.dispose());
  expect(changedPlaces(await color(world, camera), await fresh.capture(world.snapshot(), camera), 1)).toEqual([]);
});

test('a thousand kilometres from the origin, centimetres are drawn as they are at it', async () => {
  const draw = (offset) => {
    const moved = (point) => point.map((part) => part + offset);
    const entities = [
      blackSky,
      floor({}, offset),
      box(moved([0.013, 0.01, 0]), [0.01, 0.01, 0.01]),
      at(moved([-0.021, 0.012, 0.007]), { shape: { kind: 'sphere', radius: 0.012 } }),
    ];
    const camera = { position: moved([0.01, 0.05, 0.1]), target: moved([0, 0.01, 0]), near: 0.01 };
    return renderer.capture(still(entities), camera, { output: 'id' });
  };
  const near = await draw(0);
  expect(new Set(near.data).size).toBe(4);
  expect((await draw(1e6 + 0.37)).data).toEqual(near.data);
});
