import { createWorld, flowDiagnostics, loadScene, sampleWater, waterVolume } from 'reprise';
import { describe, expect, test } from 'vitest';
import { boxTriangles } from '../../components/distance-field/meshes.ts';
import { folder, gltf } from '../../components/files.ts';
import { turned } from '../../queries/water/seas.ts';
import { block, pool, terrain, water } from './scenes.ts';

/** The m of water that reach x = 3.5 from a reservoir below x = −2, past some entities. */
async function leakPast(entities, options = {}) {
  const initial = { level: [[0, -9, -9, -9]] };
  const world = await loadScene({ entities: [water([4, 2], { initial }), ...entities] }, options);
  world.step(240);
  expect(sampleWater(world, [-3.5, 0]).wet).toBe(true);
  return sampleWater(world, [3.5, 0]).depth;
}

/** A mesh of boxes, each given by its middle and half extents, and wound anticlockwise from outside. */
function boxes(list, node = {}) {
  const corners = list.flatMap(([middle, half]) => boxTriangles(half, middle)).flat(2);
  return folder({ 'boxes.gltf': gltf({ nodes: [{ mesh: 0, ...node }] }, [new Float32Array(corners)]) });
}
const mesh = { shape: { kind: 'mesh', src: 'boxes.gltf' } };

describe('walls hold', () => {
  test.each([
    ['that rise through the ceiling', [block([0, 0, 0], [0.5, 5, 3])]],
    ['below the ceiling', [block([0, 0, 0], [0.5, 1, 3])]],
    ['of overlapping pieces', [block([0, 0, -1], [0.5, 5, 2]), block([0, 0, 1], [0.5, 5, 2])]],
    ['that meet on the middles of cells', [block([0, 0, -1.875], [0.5, 5, 2]), block([0, 0, 2.125], [0.5, 5, 2])]],
    ['thinner than a cell', [block([0, 0, 0], [0.01, 1, 3])]],
    ['thin and slanting', [block([0, 0, 0], [0.01, 5, 4], undefined, { rotation: turned(0.6) })]],
    [
      'of heavy loose blocks',
      [
        { transform: { position: [0, -1, 0] }, shape: { kind: 'plane' } },
        ...[0, 1, 2, 3, 4, 5].map((index) =>
          block([0, -0.6 + 0.8 * (index % 2), 1.5 * (index >> 1) - 1.5], [0.6, 0.4, 0.74], { density: 2400 }),
        ),
      ],
    ],
    ['that are a thin kinematic gate', [block([0, 0, 0], [0.02, 1, 3], { type: 'kinematic' })]],
  ])('%s', async (_, entities) => {
    expect(await leakPast(entities)).toBe(0);
  });

  test('of a mesh whose pieces overlap, or that is thin', async () => {
    const overlapping = [-1, 1].map((z) => [
      [0, 0, z],
      [0.5, 5, 2],
    ]);
    expect(await leakPast([mesh], boxes(overlapping))).toBe(0);
    expect(
      await leakPast(
        [mesh],
        boxes([
          [
            [0, 0, 0],
            [0.01, 1, 3],
          ],
        ]),
      ),
    ).toBe(0);
  });
});

describe('water passes', () => {
  const wall = block([0, 0, 0], [0.5, 5, 3]);
  test.each([
    ['nothing', []],
    ['under a bridge, between its piers', [block([0, 3, 0], [1, 0.5, 3]), block([0, 0, 0], [0.5, 3, 0.5])]],
    ['a wall that forms no bed', [{ ...wall, shape: { ...wall.shape, formsBed: false } }]],
    ['under a raised gate', [block([0, 0.6, 0], [0.3, 1, 3], { type: 'kinematic' })]],
  ])('%s', async (_, entities) => {
    expect(await leakPast(entities)).toBeGreaterThan(0.1);
  });

  test.each([{}, { scale: [-1, 1, 1] }])('under a mesh bridge, whose pier is solid (%j)', async (node) => {
    const bridge = boxes(
      [
        [
          [0, 3, 0],
          [1, 0.5, 3],
        ],
        [
          [0, 0, 0],
          [0.75, 3, 0.75],
        ],
      ],
      node,
    );
    expect(await leakPast([mesh], bridge)).toBeGreaterThan(0.1);
    const full = await loadScene({ entities: [water([4, 2]), mesh] }, bridge);
    expect(waterVolume(full, full.find('water'))).toBeCloseTo(32 - 1.5 * 1.5, 6);
  });
});

describe('the bed', () => {
  const hills = (x, z) => 0.9 * Math.sin(x) * Math.cos(1.3 * z) - 0.2;

  test.each([0, 4000])('keeps a lake with islands exactly still, %i m up', async (altitude) => {
    const world = await createWorld();
    const id = world.spawn(
      water([6, 6], { initial: { level: altitude + 0.137 } }, 2, { position: [0, altitude, 0], rotation: turned(0.4) }),
    );
    world.spawn({ transform: { position: [0, altitude, 0] }, shape: terrain([20, 20], 0.2, hills) });
    world.spawn(block([1, altitude, 1], [0.5, 5, 0.5]));
    world.step(300);
    const { fastest, wetCells } = flowDiagnostics(world, id);
    expect(fastest).toBe(0);
    expect(wetCells / 48 ** 2).toBeGreaterThan(0.5);
    expect(wetCells / 48 ** 2).toBeLessThan(0.9);
    const sample = sampleWater(world, [-1.5, 0.2]);
    expect(sample.height).toBeCloseTo(altitude + 0.137, 5);
    expect(sample.bed).toBeCloseTo(altitude + hills(-1.5, 0.2), 1);
    expect(sampleWater(world, [1, 1])).toMatchObject({ inside: true, wet: false, depth: 0 });
  });

  test('follows a pier that is added, moved and removed, and keeps the volume', async () => {
    const { world, id, at, figures } = await pool([4, 4], { manningRoughness: 0.3 });
    world.step();
    const pier = world.spawn(block([0, 0, 0], [1, 5, 1]));
    world.step(1800);
    expect(at(0, 0).wet).toBe(false);
    expect(at(3, 3).height).toBeCloseTo(64 / 60 - 1, 1);
    world.set(pier, { transform: { position: [2.5, 0, 0] } });
    world.step(120);
    expect([at(0, 0).wet, at(2.5, 0).wet]).toEqual([true, false]);
    world.remove(pier);
    world.step(120);
    expect(figures().wetCells).toBe(32 * 32);
    expect(waterVolume(world, id) / 64).toBeCloseTo(1, 7);
  });

  test('follows a change of ceiling, and a floor that rises under all of the water', async () => {
    const { world, id, at } = await pool();
    world.spawn(block([0, 2.5, 0], [1, 0.2, 1]));
    world.step();
    expect(at(0, 0).wet).toBe(true);
    world.set(id, { flow: { bedCeiling: 4 } });
    world.step();
    expect(at(0, 0)).toMatchObject({ wet: false, bed: expect.closeTo(2.7, 4) });
    world.spawn({ transform: { position: [0, -0.5, 0] }, shape: { kind: 'plane' } });
    world.step();
    expect(at(3.5, 3.5).height).toBeCloseTo(0.5, 2);
    expect(waterVolume(world, id) / 64).toBeCloseTo(1, 7);
  });

  test.each([true, false])('lets a lake through a dyke only if a charge digs a crater (%s)', async (crater) => {
    const dyke = (x) => 0.5 * Math.exp(-x * x);
    const world = await loadScene({
      entities: [{ shape: terrain([16, 16], 0.125, dyke) }, water([6, 6], { initial: { level: [[0.3, -9]] } }, 3)],
      timeline: [
        {
          time: 0.2,
          spawn: { transform: { position: [0, 0.5, 0] }, explosion: { chargeMass: 60, crater, force: false } },
        },
      ],
    });
    const id = world.find('water');
    const volume = waterVolume(world, id);
    world.step(300);
    expect(sampleWater(world, [0.5, 0]).wet).toBe(crater);
    expect(waterVolume(world, id) / volume).toBeCloseTo(1, 7);
  });
});
