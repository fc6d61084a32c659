import { defineComponent, field, math, worldPose } from 'reprise';
import { expect, test } from 'vitest';
import { at, ballAt, box, eventsOver, expectNear, expectWithin, gravity, plane, round, testWorld } from './things.ts';

const { quat, vec3 } = math;

test('a fused charge decides its burst where it goes off', async () => {
  const world = await testWorld();
  world.spawn({ water: {} });
  world.spawn(box([20, 0, 0], [3, 1, 3]));
  for (const x of [0, 20])
    world.spawn({ ...ballAt([x, 10, 0], 0.3, { density: 3000 }), explosion: { startTime: 3, chargeMass: 10 } });
  world.spawn({ ...ballAt([-40, 0.5, 0], 0.3, { velocity: [0, 40, 0] }), explosion: { startTime: 3 } });
  const events = eventsOver(world, 181, 'explosion');
  expect(events.map(({ burst }) => burst)).toEqual(['water', 'ground', 'air']);
  expect(world.get(events[1].source, 'explosion').groundHeight).toBeCloseTo(1, 6);
});

test.each([
  ['a tank 3 cm wide', { halfExtents: [0.015, 5], depth: 2 }, [0, -1, 0], [800, 0, 0]],
  ['a tray 2 cm deep', { halfExtents: [50, 5], depth: 0.02 }, [0, 20, 0], [300, -800, 0]],
])('every round that crosses %s splashes', async (_, water, from, velocity) => {
  const world = await testWorld({ physics: false });
  world.spawn({ ...at(20, 0, 0), water: { shape: 'rectangle', ...water } });
  for (let index = 0; index < 50; index++) world.spawn(round(vec3.addScaled(from, velocity, index * 1e-4), velocity));
  expect(eventsOver(world, 6, 'splash')).toHaveLength(50);
});

test('a shell flies for as long as it takes to land', async () => {
  const world = await testWorld({ physics: false, tickRate: 20 });
  world.spawn(plane);
  world.spawn({ air: { density: 0 } });
  world.spawn(round([0, 0.001, 0], [400, 400, 0], { mass: 43 }));
  const [event, ...more] = eventsOver(world, 90 * 20, 'hit', 'expire');
  expect([event.type, more]).toEqual(['hit', []]);
  expectWithin(event.position[0], (2 * 400 * 400) / gravity, 1e-4);
});

test('a round expires at its lifetime, or once it can no longer land', async () => {
  const world = await testWorld({ physics: false, tickRate: 20 });
  const owner = world.spawn(box([0, 0, 0], [50, 1, 50]));
  const [timed, beyond] = [2, undefined].map((lifetime) =>
    world.spawn(round([0, 5, 0], [800, 100, 0], { lifetime, owner })),
  );
  const events = eventsOver(world, 31 * 20, 'hit', 'expire');
  expect(events.map(({ type, source, tick }) => [type, source, tick])).toEqual([
    ['expire', timed, 40],
    ['expire', beyond, 600],
  ]);
  expect([events[0].owner, world.query('projectile')]).toEqual([owner, []]);
});

test('a round turns along its path, and keeps the attitude that it was given', async () => {
  const world = await testWorld({ physics: false });
  const velocity = [30, 30, 10];
  const plain = world.spawn(round([0, 0, 0], velocity));
  const given = world.spawn({
    transform: { rotation: quat.between([0, 1, 0], vec3.normalize(velocity)) },
    projectile: { velocity },
  });
  const named = world.spawn(round([0, 0, 0], velocity, { nose: [2, 0, 0] }));
  world.step(300);
  for (const [id, nose] of [
    [plain, [0, 0, -1]],
    [given, [0, 1, 0]],
    [named, [1, 0, 0]],
  ])
    expectNear(
      quat.rotate(worldPose(world, id).rotation, nose),
      vec3.normalize(world.get(id, 'projectile').velocity),
      1e-9,
    );
});

test("a hit carries the game's components of its round, and they go when it does", async () => {
  const damage = defineComponent({
    name: 'damage',
    fields: { points: field.number(), kinds: field.list(field.string(), { maxLength: 3 }) },
  });
  const world = await testWorld({ physics: false, components: [damage] });
  world.spawn(plane);
  world.spawn({ ...round([0, 5, 0], [0, -900, 0]), damage: { points: 12, kinds: ['fire'] }, light: {} });
  const [{ source }] = eventsOver(world, 1, 'hit');
  expect(world.componentsOf(source)).toEqual(['transform', 'hit', 'damage']);
  expect(world.get(source, 'damage')).toEqual({ points: 12, kinds: ['fire'] });
  world.step(300);
  expect(world.query()).toEqual([1]);
});
