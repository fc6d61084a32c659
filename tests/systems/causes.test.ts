import { applyForce, createEventFeed, createWorld, defineSystem, worldPose } from 'reprise';
import { expect, test } from 'vitest';
import { causeNumber } from '../../engine/cause.ts';

/** Each player's tank is made by a system, steers with a stick, and fires two rounds when its trigger is down. */
const tanks = defineSystem({
  name: 'tanks',
  before: 'bodies',
  run(context) {
    if (context.input('litter') === context.tick) context.spawn({ transform: {} });
    if (context.tick === 3)
      for (const z of [0, 20])
        context.spawn({
          transform: { position: [0, 0.6, z] },
          shape: { kind: 'box' },
          body: { mass: 50, friction: 0 },
        });
    for (const [player, owner] of context.query('body').entries()) {
      const { stick = 0, firesAt } = context.input(player) ?? {};
      applyForce(context, owner, [400 * stick, 0, 0]);
      if (firesAt !== context.tick) continue;
      const [x, , z] = worldPose(context, owner).position;
      for (const side of [-1, 1]) {
        const projectile = { velocity: [300, 0, side], owner, explosion: { chargeMass: 0.01 } };
        context.spawn({ transform: { position: [x + 1, 1, z] }, projectile });
      }
      context.emit({ type: 'recoil', source: owner, position: [x, 0, z] });
    }
  },
});

async function range() {
  const world = await createWorld({ systems: [tanks] });
  world.spawn({ shape: { kind: 'plane' } });
  world.spawn({ transform: { position: [33, 0, 0] }, shape: { kind: 'box', halfExtents: [1, 9, 99] } });
  world.input(1, { firesAt: 30 });
  return world;
}

function outcome(world) {
  const events = Array.from({ length: 45 }, (_, tick) => {
    world.seek(tick + 1);
    return world.events;
  }).flat();
  const seeds = world.query('explosion').map((id) => world.get(id, 'explosion').seed);
  return { events, keys: events.map(({ key }) => key), seeds };
}

test.each([
  ['moves the gun, so that its rounds land a tick sooner', 1, { stick: 5, firesAt: 30 }],
  ['shifts every id', 'litter', 2],
  ['makes another gun fire first in the same tick', 0, { firesAt: 30 }],
])('a late input that %s leaves each shot its keys and its look', async (_, player, value) => {
  const world = await range();
  const feed = createEventFeed(world);
  const before = outcome(world);
  const told = feed.read();
  expect(
    told
      .map(({ event }) => event.type)
      .sort()
      .join(),
  ).toBe('contact,contact,explosion,explosion,hit,hit,launch,launch,recoil');
  world.input(player, value, 1);
  const news = feed.read();
  const after = outcome(world);
  expect(after.events).not.toEqual(before.events);
  expect(after.keys).toEqual(expect.arrayContaining(before.keys));
  expect(after.seeds).toEqual(expect.arrayContaining(before.seeds));
  expect(new Set(after.keys).size).toBe(after.keys.length);
  expect(new Set(after.seeds).size).toBe(after.seeds.length);
  expect(news.map(({ status }) => status)).toEqual(Array(after.keys.length - before.keys.length).fill('predicted'));
  const landing = ({ events }) => events.findLast(({ type }) => type === 'hit').tick;
  expect(landing(before) - landing(after)).toBe(player === 1 ? 1 : 0);
});

test('a charge that is set off twice on one entity has two keys, even with one seed', async () => {
  const world = await createWorld({ physics: false });
  const barrel = world.spawn({ transform: {} });
  const keys = [0, 1].map(() => {
    world.set(barrel, { explosion: null });
    world.set(barrel, { explosion: { seed: 1 } });
    world.step();
    return world.events[0].key;
  });
  expect(keys[0]).not.toBe(keys[1]);
});

test('half a million like texts have as many causes', () => {
  const causes = Array.from({ length: 500_000 }, (_, index) =>
    causeNumber(`${index >> 7} guns 0 projectile ${index & 127}`),
  );
  expect(new Set(causes).size).toBe(causes.length);
  expect(causes.every(Number.isSafeInteger)).toBe(true);
});
