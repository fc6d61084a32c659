import { massProperties, raycast } from 'reprise';
import { expect, test } from 'vitest';
import {
  at,
  ballAt,
  crate,
  eventsOver,
  expectNear,
  gravity,
  plane,
  round,
  testWorld,
  velocityOf,
  weightless,
} from '../things.ts';

const sensor = (position, shape = {}) => ({ ...at(...position), shape: { kind: 'box', sensor: true, ...shape } });

const crossings = (world, ticks) =>
  eventsOver(world, ticks, 'enter', 'exit').map(({ type, source, target, tick }) => [type, source, target, tick]);

test('a body enters and exits when its surface does, and is not slowed', async () => {
  const world = await testWorld(weightless);
  const gate = world.spawn(sensor([2.01, 0, 0]));
  const bodies = [{}, { type: 'kinematic' }].map((body, index) =>
    world.spawn(ballAt([0, 0.6 * index - 0.3, 0], 0.25, { ...body, velocity: [1, 0, 0] })),
  );
  expect(crossings(world, 200)).toEqual([
    ...bodies.map((id) => ['enter', id, gate, Math.ceil(1.26 * 60)]),
    ...bodies.map((id) => ['exit', id, gate, Math.ceil(2.76 * 60)]),
  ]);
  expectNear(velocityOf(world, bodies[0]), [1, 0, 0], 1e-9);
});

test('a fast body does not pass unseen, and a teleported one does', async () => {
  const world = await testWorld(weightless);
  const gate = world.spawn(sensor([20, 0, 0], { halfExtents: [0.01, 1, 1] }));
  const id = world.spawn(ballAt([0, 0, 0], 0.05, { velocity: [900, 0, 0] }));
  expect(crossings(world, 5)).toEqual([
    ['enter', id, gate, 2],
    ['exit', id, gate, 2],
  ]);
  world.set(id, { ...at(0, 0, 0), body: { velocity: [0, 0, 0] } });
  expect(crossings(world, 5)).toEqual([]);
});

test('a sensor sees a sleeper, and every way in which one of them can leave', async () => {
  for (const leave of [
    (world) => world.remove('zone'),
    (world) => world.remove('crate'),
    (world) => world.set('zone', at(9, 0, 0)),
    (world) => world.set('zone', { shape: { mask: 2 } }),
    (world) => world.set('crate', { body: null }),
  ]) {
    const world = await testWorld();
    world.spawn(plane);
    const id = world.spawn({ name: 'crate', ...crate([0, 0.5, 0]) });
    world.step(100);
    const zone = world.spawn({ name: 'zone', ...sensor([0, 1, 0]) });
    expect(crossings(world, 10)).toEqual([['enter', id, zone, 101]]);
    leave(world);
    expect(crossings(world, 10)).toEqual([['exit', id, zone, 111]]);
  }
});

test('a sensor on a body moves with it, weighs nothing, and stops neither rays nor rounds', async () => {
  const world = await testWorld(weightless);
  const parent = world.spawn(crate([0, 0, 0], { velocity: [6, 0, 0] }));
  const radar = world.spawn({ ...sensor([0, 0, 0], { kind: 'sphere', radius: 3 }), parent });
  const buoy = world.spawn(ballAt([6.05, 0, 2], 0.5));
  world.spawn(round([0, 9, 2], [0, -900, 0]));
  expect(massProperties(world, parent).mass).toBeCloseTo(1000, 6);
  expect(raycast(world, [0, 9, 2], [0, -1, 0])).toBeUndefined();
  expect(eventsOver(world, 1, 'hit')).toEqual([]);
  expect(crossings(world, 60)).toEqual([['enter', buoy, radar, Math.ceil((6.05 - Math.sqrt(3.5 ** 2 - 4)) * 10)]]);
});

test('a plane catches all that falls through it', async () => {
  const world = await testWorld();
  const pit = world.spawn(sensor([0, -10, 0], { kind: 'plane' }));
  const id = world.spawn(crate([5e4, 0, 0]));
  expect(crossings(world, 200)).toEqual([['enter', id, pit, Math.ceil(Math.sqrt(19 / gravity) * 60)]]);
});
