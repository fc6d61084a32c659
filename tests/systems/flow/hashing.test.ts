import { loadScene } from 'reprise';
import { expect, test } from 'vitest';
import { statePlanes } from '../../../components/flow/planes.ts';

const water = {
  name: 'pond',
  transform: { position: [0, 1, 0] },
  water: { shape: 'rectangle', halfExtents: [5, 5], depth: 1 },
  flow: { cellSize: 0.25, initial: { level: [[1.3, 1, 1]] } },
};
const world = await loadScene({ entities: [{ shape: { kind: 'plane' } }, water] }, { physics: false });
world.step(7);
const inPlace = world.hash();
const saved = world.checkpoint();

function hashAfter(plane, change) {
  const copy = structuredClone(saved);
  const { tiles } = copy.state.resources.flows[world.find('pond')].state;
  tiles[plane] = tiles[plane].with(0, tiles[plane][0]?.slice() ?? new Float32Array(1024));
  change(new Uint32Array(tiles[plane][0].buffer));
  world.restore(copy);
  return world.hash();
}

test('water hashes alike where it lies and from a copy', () => {
  world.step(3);
  expect(world.hash()).not.toBe(inPlace);
  expect(hashAfter('depth', () => {})).toBe(inPlace);
});

test('any one bit of any plane, and a swap of two cells, changes the hash', () => {
  const hashes = statePlanes.flatMap((plane) =>
    [0, 5, 31, 1023].flatMap((cell) => [1, 1 << 31].map((bit) => hashAfter(plane, (words) => (words[cell] ^= bit)))),
  );
  hashes.push(hashAfter('depth', (words) => ([words[1], words[17]] = [words[17], words[1]])));
  expect(new Set([inPlace, ...hashes]).size).toBe(hashes.length + 1);
});
