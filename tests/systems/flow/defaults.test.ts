import { createWorld, flowDiagnostics, flowStateOf, loadScene, resetFlow, sampleWater, waterVolume } from 'reprise';
import { describe, expect, test } from 'vitest';
import { turned } from '../../queries/water/seas.ts';
import { slantedChannel } from './channel.ts';
import { block, pool, terrain, water } from './scenes.ts';

test("a channel at 45° to the grid runs within 5% of Manning's depth", async () => {
  expect(Math.abs((await slantedChannel(45)) - 1)).toBeLessThan(0.05);
});

describe('with no bedCeiling', () => {
  async function farSide(level, solids, flow = {}) {
    const world = await loadScene(
      {
        entities: [
          { shape: { kind: 'plane' } },
          ...solids,
          water([5, 1], { initial: { level: [[level, -9, -9]] }, ...flow }),
        ],
      },
      { physics: false },
    );
    world.step(240);
    return sampleWater(world, [3, 0]).depth;
  }
  const levee = [block([0, 1.25, 0], [0.5, 1.25, 2])];
  const deck = [block([0, 1.5, 0], [1, 0.1, 2])];

  test('a levee holds up to its own height, and is overtopped above it', async () => {
    expect(await farSide(1.5, levee)).toBe(0);
    expect(await farSide(6, levee)).toBeGreaterThan(0.3);
    expect(await farSide(6, levee, { bedCeiling: 2 })).toBe(0);
  });

  test('water passes under a deck and its thin railing, but not between the deck and a wall that bears it', async () => {
    const railing = block([-0.95, 2, 0], [0.01, 0.4, 2]);
    expect(await farSide(0.8, [...deck, railing])).toBeGreaterThan(0.1);
    expect(await farSide(0.8, deck, { bedCeiling: 2 })).toBe(0);
    expect(await farSide(1.2, [...deck, block([0, 0.7, 0], [0.3, 0.7, 2])])).toBe(0);
  });

  test.each([0.3, 0.01])('courses %f m thick make one wall, in any order', async (half) => {
    const courses = [2, 0, 3, 1].map((course) => block([0, 0.25 + 0.52 * course, 0], [half, 0.25, 2]));
    expect(await farSide(1.3, courses)).toBe(0);
    expect(await farSide(1.3, courses.slice(1, 3))).toBeGreaterThan(0.02);
  });

  test('a hillside far above the entity is ground, and a plane overhead is not', async () => {
    const roof = { transform: { position: [0, 60, 0], rotation: [1, 0, 0, 0] }, shape: { kind: 'plane' } };
    const hill = { shape: terrain([10, 2], 1, (x) => 30 - 0.1 * x) };
    const world = await loadScene({ entities: [hill, roof, water([5, 1], { sources: [{ flowRate: 0.5 }] })] });
    world.step(180);
    expect(sampleWater(world, [3, 0])).toMatchObject({ wet: true, bed: expect.closeTo(29.7, 3) });
  });
});

describe('a source', () => {
  const pond = (source) => water([4, 4], { sources: [{ flowRate: 1, ...source }] }, 1, { position: [100, 0, 0] });

  test("lies at its water's centre, and goes with it", async () => {
    const world = await loadScene({ entities: [pond()] });
    world.step(60);
    world.set('water', { transform: { position: [0, 0, 50] } });
    world.step(60);
    expect(waterVolume(world, 'water')).toBeCloseTo(66, 4);
    expect(world.adjustments).toEqual([]);
  });

  test('that a call would put outside is refused, whichever of them moves', async () => {
    const world = await createWorld();
    const message = /flow\.sources\[0\]\.position is \[0, 0\].*8 × 8 m about \[100, 0\]/;
    expect(() => world.spawn(pond({ position: [0, 0] }))).toThrow(message);
    world.spawn(pond({ position: [104.2, 0] }));
    const [hash, parent] = [world.hash(), { name: 'raft', transform: { position: [0, 0, 20] } }];
    for (const change of [{ transform: { position: [90, 0, 0] } }, { water: { halfExtents: [2, 2] } }])
      expect(() => world.set('water', change)).toThrow('flow.sources[0].position');
    expect(world.hash()).toBe(hash);
    expect(() => world.set('water', { parent: world.spawn(parent) })).toThrow('flow.sources[0].position');
  });

  test('that a stored scene has outside is kept, is named, and does not stop other changes', async () => {
    const world = await loadScene({ entities: [pond({ position: [0, 0] })] });
    expect(world.adjustments).toEqual([expect.stringMatching(/sources\[0\]\.position.*moves no water/)]);
    world.set('water', { flow: { manningRoughness: 0.1 } });
    world.step(10);
    expect(waterVolume(world, 'water')).toBe(64);
  });
});

test.each([[[3, -9, 0]], [[0, 9.81, 0]]])(
  'gravity of %j is refused, and a stored scene says what it does',
  async (gravity) => {
    const world = await createWorld({ gravity });
    expect(() => world.spawn(water([1, 1]))).toThrow('flow needs gravity that points straight down');
    expect((await loadScene({ gravity, entities: [water([1, 1])] })).adjustments).toHaveLength(1);
  },
);

describe('a flow that is moved', () => {
  test.each([
    { position: [1e-6, 0, 0] },
    { position: [1.3, 0.2, -2] },
    { rotation: turned(0.5) },
    { scale: [1.37, 1, 0.8] },
  ])('by %j keeps its water, also where that meets a pier', async (transform) => {
    const { world, id } = await pool([4, 4], { sources: [{ flowRate: 6 }] });
    world.spawn(block([2, 0, 1], [0.6, 5, 0.6]));
    world.step(60);
    world.set(id, { flow: { sources: [] } });
    const volume = waterVolume(world, id);
    world.set(id, { transform });
    expect(waterVolume(world, id)).toBeCloseTo(volume, 4);
    world.step(60);
    expect(waterVolume(world, id)).toBeCloseTo(volume, 4);
    const hash = world.hash();
    world.seek(30);
    world.step(90);
    expect(world.hash()).toBe(hash);
  });

  test('keeps its current', async () => {
    const { world, id, at } = await pool([8, 8], { edges: 'open', manningRoughness: 0, initial: { velocityX: 1 } });
    world.step(5);
    world.set(id, { transform: { position: [0.001, 0, 0] } });
    world.step(5);
    expect(at(0, 0).velocity[0]).toBeCloseTo(1, 3);
  });
});

test('a flow at half speed does in two seconds what it would in one, and at none stands still', async () => {
  const dam = async (timeScale, tickRate) => {
    const world = await createWorld({ tickRate });
    const made = water([10, 0.5], { initial: { level: [[0, -9]] } });
    world.spawn({ ...made, water: { ...made.water, timeScale } });
    world.step(60);
    return world;
  };
  const [slow, plain] = [await dam(0.5, 30), await dam(1, 60)];
  const [halved, whole] = [slow, plain].map((world) => sampleWater(world, [1, 0]));
  expect([halved.depth, 2 * halved.velocity[0]]).toEqual([whole.depth, whole.velocity[0]]);
  plain.set('water', { water: { timeScale: 0 } });
  plain.step(30);
  expect(sampleWater(plain, [1, 0])).toMatchObject({ depth: whole.depth, velocity: [0, 0, 0] });
});

test('every call takes a name in place of an id, and no more arguments than it uses', async () => {
  const { world, id } = await pool([2, 2], { sources: [{}] });
  world.step(10);
  for (const call of [flowDiagnostics, waterVolume, flowStateOf]) expect(call(world, 'water')).toEqual(call(world, id));
  for (const call of [flowDiagnostics, waterVolume, flowStateOf, resetFlow])
    expect(() => call(world, id, 1)).toThrow(`${call.name} takes at most 2 arguments`);
  expect(() => sampleWater(world, [0, 0], 1)).toThrow('sampleWater takes at most 2 arguments');
  expect(() => waterVolume(world, 'pond')).toThrow('"pond"');
  resetFlow(world, 'water');
  expect(waterVolume(world, id)).toBe(16);
});

test('waves move the surface of a flow as they do that of a lake as deep, and leave its volume alone', async () => {
  const waves = [{ wavelength: 4, amplitude: 0.2, steepness: 0.3 }];
  const { flow, ...lake } = water([6, 6], { edges: 'closed' }, 2);
  lake.water = { ...lake.water, waves };
  const [flowing, still] = await Promise.all([{ ...lake, flow }, lake].map((one) => loadScene({ entities: [one] })));
  for (const world of [flowing, still]) world.step(30);
  const heights = (world) => [0, 1, 2, 3].map((x) => sampleWater(world, [x, 0]).height);
  expect(heights(flowing)).toEqual(heights(still).map((height) => expect.closeTo(height, 5)));
  expect(Math.max(...heights(flowing))).toBeGreaterThan(0.1);
  expect(waterVolume(flowing, 'water')).toBe(288);
});
