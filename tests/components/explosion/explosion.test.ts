import { expect, test } from 'vitest';
import { explosionDuration } from '../../../components/explosion/scaling.ts';
import { createWorld, loadScene, readSnapshot } from '../../../index.ts';

const charge = (position, fields) => ({ transform: { position }, explosion: { ...fields } });
const withGround = () => loadScene({ entities: [{ shape: { kind: 'plane' } }] });
const shown = (world) => {
  const reader = readSnapshot(world.snapshot());
  return reader.query('explosion').map((id) => [id, reader.get(id, 'transform').position[0]]);
};

async function twoCharges(seed, first) {
  const world = await createWorld({ seed });
  first?.(world);
  const seeds = [1, 2].map(() => world.get(world.spawn(charge([0, 5, 0])), 'explosion').seed);
  world.step();
  const events = world.events.filter(({ type, position }) => type === 'explosion' && position[1] === 5);
  return { seeds, keys: events.map(({ key }) => key) };
}

test('two equal charges on one tick differ, and a second run matches the first', async () => {
  const run = await twoCharges('a');
  expect([new Set(run.seeds).size, new Set(run.keys).size]).toEqual([2, 2]);
  expect(await twoCharges('a')).toEqual(run);
  expect((await twoCharges('b')).seeds).not.toEqual(run.seeds);
});

test('an unrelated spawn changes neither seeds nor event keys', async () => {
  const others = (world) => [{ light: {} }, charge([9, 9, 9], { owner: 1 })].map((entity) => world.spawn(entity));
  expect(await twoCharges('a', others)).toEqual(await twoCharges('a'));
});

test('a charge goes off once, at its start time', async () => {
  const world = await createWorld();
  world.spawn(charge([0, 5, 0], { startTime: 0.5 }));
  const ticks = [];
  for (; world.tick < 60; world.step())
    for (const { type, tick } of world.events) if (type === 'explosion') ticks.push(tick);
  expect(ticks).toEqual([30]);
});

test('burst is found once, by height scaled with the cube root of mass', async () => {
  const world = await withGround();
  const ids = [
    [0.9, 1],
    [1.9, 1],
    [1.9, 8],
  ].map(([y, chargeMass]) => world.spawn(charge([0, y, 0], { chargeMass })));
  world.remove(1);
  world.set(ids[0], { explosion: { sizeScale: 2 } });
  expect(ids.map((id) => world.get(id, 'explosion').burst)).toEqual(['ground', 'air', 'ground']);
  expect(world.get(ids[0], 'explosion').groundHeight).toBe(0);
});

test('when the wind changes, drift bends and does not jump', async () => {
  const world = await loadScene({ entities: [{ air: { wind: [3, 0, 0] } }, charge([0, 5, 0])] });
  const drift = (alpha) => readSnapshot(world.snapshot(alpha)).get(2, 'explosion').drift;
  const near = (values) => values.map((value) => expect.closeTo(value, 9));
  world.step(120);
  world.set(1, { air: { wind: [0, 0, -12] } });
  expect(drift(1)).toEqual(near([6, 0, 0]));
  world.step();
  expect([drift(0), drift(0.5), drift(1)]).toEqual([0, -0.1, -0.2].map((z) => near([6, 0, z])));
});

test('it expires when nothing of it shows, and eight times the mass lasts twice as long', async () => {
  const world = await createWorld({ tickRate: 10 });
  const ids = [1, 8].map((chargeMass) => world.spawn(charge([0, 50, 0], { chargeMass })));
  const barrel = world.spawn({ ...charge([9, 50, 0]), shape: { kind: 'box' } });
  const seconds = explosionDuration(world.get(ids[0], 'explosion'));
  expect(seconds).toBeGreaterThanOrEqual(8);
  const alive = [10, 20].flatMap((rate) =>
    [0, 1].map((more) => {
      world.seek(Math.floor(seconds * rate) + more);
      return ids.filter((id) => world.has(id)).length;
    }),
  );
  expect(alive).toEqual([2, 1, 1, 0]);
  expect([world.has(barrel), world.has(barrel, 'explosion')]).toEqual([true, false]);
});

test('a restore drops it, brings it back, and lets another take its id', async () => {
  const world = await withGround();
  const before = world.checkpoint();
  const id = world.spawn(charge([3, 0, 0]));
  world.step(30);
  const [middle, snapshot] = [world.checkpoint(), world.snapshot()];
  world.restore(before);
  expect(shown(world)).toEqual([]);
  world.spawn(charge([-7, 0, 0]));
  expect(shown(world)).toEqual([[id, -7]]);
  world.restore(middle);
  expect(world.snapshot()).toEqual(snapshot);
  world.remove(id);
  world.step(40);
  world.seek(31);
  expect(shown(world)).toEqual([]);
});
