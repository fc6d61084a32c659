// The water's caches look only at what has changed. A world that has just been restored has none, and is the oracle.
import { createWorld, loadScene, readSnapshot, sampleWater, waterBodies } from 'reprise';
import seedrandom from 'seedrandom';
import { expect, test } from 'vitest';
import { SnapshotFollower } from '../../../engine/snapshot-reader.ts';
import { bedsOf } from '../../../queries/water/bed.ts';
import { dryVolumesOf } from '../../../queries/water/dry.ts';
import { block, terrain, water } from './scenes.ts';

const height = (x, z) => -0.6 - 0.02 * x + 0.01 * z * z;

/** A flow and a pond among fixed, driven and loose blocks, and a function that makes one random edit to them. */
async function yard(seed) {
  const random = seedrandom.alea(seed);
  const between = (low, high) => low + (high - low) * random();
  const pick = (items) => items[Math.floor(random() * items.length)];
  const thing = () => {
    const [x, z, half] = [between(-7, 7), between(-3, 7), [between(0.1, 0.8), between(0.1, 0.5), between(0.1, 0.8)]];
    const driven = { type: 'kinematic', velocity: [pick([0, 0.8]), 0, 0] };
    return block(
      [x, height(x, z) + half[1], z],
      half,
      pick([undefined, driven, { density: 2500 }, { density: 400, dryInside: true }]),
    );
  };
  const names = Array.from({ length: 14 }, (_, index) => `thing ${index}`);
  const turned = { rotation: [0, Math.sin(0.1), 0, Math.cos(0.1)] };
  const world = await loadScene({
    entities: [
      { name: 'group', transform: {} },
      { name: 'land', parent: 'group', shape: terrain([20, 20], 0.5, height) },
      water([6, 3], { initial: { level: [[0.2, -9]] } }, 3, turned),
      {
        name: 'pond',
        parent: 'group',
        transform: { position: [0, 0, 6] },
        water: { preset: 'pool', halfExtents: [6, 2] },
      },
      ...names.map((name) => ({ name, ...thing() })),
    ],
  });
  let earlier = world.checkpoint();
  const edits = [
    (name) => (world.has(name) ? world.remove(name) : world.spawn({ name, ...thing() })),
    (name) => world.has(name) && world.set(name, { transform: thing().transform }),
    (name) => world.has(name) && world.set(name, { body: thing().body ?? null }),
    (name) => world.has(name) && world.set(name, { shape: { ...thing().shape, formsBed: random() < 0.7 } }),
    (name) => world.has(name) && world.spawn({ parent: name, ...block([0.5, 0.3, 0], [0.3, 0.3, 0.3]) }),
    (name) => world.has(name) && world.set(name, { parent: pick(['group', null]) }),
    () => world.set('group', { transform: { position: [between(-0.2, 0.2), between(-0.05, 0.05), 0] } }),
    () => world.set('land', { shape: { formsBed: random() < 0.8 } }),
    () => world.set('pond', { water: { preset: pick(['pool', 'calmLake']), shape: 'rectangle' } }),
    () =>
      world.spawn({
        transform: { position: [between(-5, 5), -0.3, pick([0, 6])] },
        explosion: { chargeMass: 0.3, crater: true },
      }),
    () => (earlier = world.checkpoint()),
    () => world.restore(earlier),
  ];
  return { world, edit: () => pick(edits)(pick(names)), point: () => [between(-6, 6), -0.1, pick([0, 6])] };
}

test.each(['a', 'b'])('after any edits, a world steps as one that has no caches (seed %s)', async (seed) => {
  const { world, edit } = await yard(seed);
  for (let round = 0; round < 40; round++) {
    edit();
    const fresh = await createWorld();
    fresh.restore(structuredClone(world.checkpoint()));
    for (const one of [world, fresh]) one.step(2);
    expect(world.hash(), `round ${round}`).toBe(fresh.hash());
    fresh.dispose();
  }
});

test.each(['c', 'd'])(
  'a world, and a reader that follows its snapshots, see what a new reader sees (seed %s)',
  async (seed) => {
    const { world, edit, point } = await yard(seed);
    const follower = new SnapshotFollower();
    const seen = { rings: 0, dry: 0 };
    for (let round = 0; round < 80; round++) {
      edit();
      world.step(round % 3);
      const points = [point(), point(), point()];
      const look = (reader) => ({
        bodies: waterBodies(reader),
        beds: bedsOf(reader).map(({ id, pose, terrain }) => [id, pose, terrain.dug]),
        dry: dryVolumesOf(reader),
        samples: points.map((one) => sampleWater(reader, one)),
      });
      const expected = look(readSnapshot(world.snapshot()));
      expect(JSON.stringify([look(world), look(follower.follow(world.snapshot()))]), `round ${round}`).toBe(
        JSON.stringify([expected, expected]),
      );
      seen.rings += expected.bodies.flatMap(({ rings }) => rings).length;
      seen.dry += expected.dry.length;
    }
    expect(Math.min(seen.rings, seen.dry)).toBeGreaterThan(0);
  },
);

test('a tick in which no solid changes keeps the survey of the ground and the record of resting bodies', async () => {
  const floor = { transform: { position: [0, -1, 0] }, shape: { kind: 'plane' } };
  const stone = block([1, -0.6, 0], [0.4, 0.4, 0.4], { type: 'kinematic' });
  const world = await loadScene({ entities: [floor, water([4, 4]), block([-1, 0, 0], [0.3, 2, 0.3]), stone] });
  const savedAfter = (ticks) => {
    world.step(ticks);
    return world.resource({ name: 'flows' }).capture()[world.find('water')];
  };
  const before = savedAfter(3);
  world.spawn(block([50, 0, 0], [1, 1, 1]));
  const now = savedAfter(1);
  expect([Object.keys(now.survey.imprints).length, now.resting.areas.length]).toEqual([2, 1]);
  expect(now.survey).toBe(before.survey);
  expect(now.resting).toBe(before.resting);
});
