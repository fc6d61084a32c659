import { loadScene } from 'reprise';
import { expect, test } from 'vitest';
import { boxTriangles } from '../components/distance-field/meshes.ts';
import { folder, glb, gltf, png } from '../components/files.ts';
import { grid, shell } from './bounce/rooms.ts';
import { at, changedPlaces, difference, meanColor, pixel, sharedRenderer, whiteSky } from './pictures.ts';

const { hdr, ids } = await sharedRenderer({ ambientOcclusion: false });
const stripes = Array.from({ length: 8 }, (_, y) =>
  Array.from({ length: 8 }, (__, x) => [64 * Math.min(x, 7 - x), 64 * Math.min(y, 7 - y), 90, 255]),
);
const files = folder({
  'stripes.png': png(stripes, { type: 'rgba' }),
  'slab.glb': glb(gltf({}, [Float32Array.from(boxTriangles([1.5, 1, 0.1]).flat(2))])),
});
const open = (...entities) => loadScene({ gravity: [0, 0, 0], entities }, files);
const front = { position: [0, 0, 9], target: [0, 0, 0], orthoHeight: 2.4 };
const slab = { kind: 'box', halfExtents: [1.5, 1, 0.1] };

/** Shatters every piece of a solid where it stands. */
function shatter(world) {
  const support = world.spawn(at([0, -1.1, 0], { shape: { ...slab, halfExtents: [2, 0.1, 1], visible: false } }));
  world.step();
  world.set('solid', { breakable: { damage: Array.from({ length: 200 }, (_, piece) => [piece, 4]).flat() } });
  world.remove(support);
  world.step();
}

test.each([
  ['a box of masonry', slab, { surface: 'masonry' }, 'brick'],
  ['a box of planks', slab, { surface: 'planks' }, 'wood'],
  ['a textured box', slab, { texture: 'stripes.png' }, 'concrete'],
  ['a textured cylinder', { kind: 'cylinder', radius: 0.3, halfHeight: 1 }, { texture: 'stripes.png' }, 'stone'],
  ['a mesh', { kind: 'mesh', src: 'slab.glb' }, { surface: 'rock' }, 'concrete'],
])('the pieces of %s look as the whole did, until they move', async (_, shape, material, substance) => {
  const world = await open(whiteSky, {
    name: 'solid',
    shape,
    material,
    breakable: { material: substance, pieceSize: 0.4 },
  });
  const whole = await hdr(world, front);
  shatter(world);
  expect(world.query('fragment').length).toBeGreaterThan(3);
  expect(world.get('solid', 'shape').pieces.kept).toEqual([]);
  expect(changedPlaces(await hdr(world, front), whole, 0.05).length).toBeLessThan(0.01 * 96 * 64);
});

test('a hole shows what is behind, and inner faces round it; a rewind mends it', async () => {
  const world = await open(
    whiteSky,
    { rubble: { budget: 0 } },
    { name: 'solid', shape: slab, breakable: { pieceSize: 0.25 } },
  );
  world.step();
  const [start, whole] = [world.checkpoint(), await hdr(world, front)];
  world.spawn({ ...at([0, 0, 0.12], {}), explosion: { chargeMass: 1.5 } });
  world.step();
  for (const id of [...world.query('explosion'), ...world.query('effect')]) world.remove(id);
  expect(pixel(await ids(world, front))).toBe(0);
  const fromWithin = { position: [0, 0, 0], target: [1, 0, 0], fov: 2 };
  expect(pixel(await ids(world, fromWithin))).toBe(world.find('solid'));
  world.restore(start);
  expect(difference(await hdr(world, front), whole)).toBe(0);
});

test.each(['concrete', 'brick'])('light comes into a sealed room of %s through its hole at once', async (material) => {
  const [wall, ...rest] = shell([0, 0, 0], [1.5, 1.5, 1.5], 0.15, [0.7, 0.7, 0.7]);
  const world = await open(
    whiteSky,
    { rubble: { budget: 0 } },
    grid([-1.2, -1.2, -1.2], 0.8, [4, 4, 4]),
    { ...wall, breakable: { material } },
    ...rest,
  );
  const farWall = { position: [0, 0, 0], target: [1, 0, 0], fov: 40 };
  const light = async () => meanColor(await hdr(world, farWall))[1];
  expect(await light()).toBeLessThan(1e-3);
  world.spawn({ ...at([-1.8, 0, 0], {}), explosion: { chargeMass: 6 } });
  world.step();
  for (const id of [...world.query('explosion'), ...world.query('effect')]) world.remove(id);
  expect(await light()).toBeGreaterThan(0.02);
  expect(await light()).toBeLessThan(0.5);
});
