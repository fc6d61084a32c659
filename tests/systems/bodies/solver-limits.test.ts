import { applyImpulse, loadReplay, loadScene, math, saveReplay } from 'reprise';
import { describe, expect, test } from 'vitest';
import {
  ballAt,
  box,
  crate,
  eventsOver,
  expectNear,
  expectWithin,
  plane,
  positionOf,
  testWorld,
  velocityOf,
  weightless,
} from '../things.ts';

const { vec3 } = math;

describe.each([20, 60, 240])('at %d Hz', (tickRate) => {
  test('a football keeps rolling at 15 m/s', async () => {
    const world = await testWorld({ tickRate });
    world.spawn(plane);
    const id = world.spawn(
      ballAt([0, 0.11, 0], 0.11, { mass: 0.43, velocity: [15, 0, 0], angularVelocity: [0, 0, -15 / 0.11] }),
    );
    world.step(4 * tickRate);
    expectWithin(velocityOf(world, id)[0], 15, 0.01);
    expectWithin(positionOf(world, id)[0], 60, 0.01);
  });

  test('a ball that is slid takes up five sevenths of its speed as it rolls', async () => {
    const world = await testWorld({ tickRate });
    world.spawn(plane);
    const id = world.spawn(ballAt([0, 0.05, 0], 0.05, { velocity: [14, 0, 0] }));
    world.step(2 * tickRate);
    expectWithin(velocityOf(world, id)[0], 10, 0.015);
  });

  test('a body keeps 1,000 m/s and 1,000 rad/s', async () => {
    const world = await testWorld({ tickRate, ...weightless });
    const id = world.spawn(ballAt([0, 0, 0], 0.5, { velocity: [1000, 0, 0], angularVelocity: [0, 1000, 0] }));
    world.step(tickRate);
    expectWithin(positionOf(world, id)[0], 1000, 1e-4);
    expectNear(velocityOf(world, id), [1000, 0, 0], 0.01);
    expectNear(world.get(id, 'body').angularVelocity, [0, 1000, 0], 0.1);
  });

  test.each([
    ['fixed', undefined, 0, 300],
    ['kinematic', { type: 'kinematic' }, 0, 10],
    ['kinematic', { type: 'kinematic' }, 100, 0],
    ['dynamic', { density: 8000 }, 0, 10],
    ['dynamic', { density: 8000 }, 0, 1000],
    ['dynamic', { density: 8000 }, 100, 100],
  ])(
    'no ball passes through a thin %s deck (%j) that rises at %d m/s as they fall at %d',
    async (_, body, rise, fall) => {
      const world = await testWorld({ tickRate, ...weightless });
      const deck = world.spawn(box([0, 0, 0], [9, 0.05, 9], body && { body: { ...body, velocity: [0, rise, 0] } }));
      const balls = Array.from({ length: 8 }, (_, index) =>
        world.spawn(ballAt([index - 3.5, 3 + index * 0.137, 0], 0.05, { mass: 0.4, velocity: [0, -fall, 0] })),
      );
      world.step(tickRate / 2);
      for (const id of balls) expect(positionOf(world, id)[1]).toBeGreaterThan(positionOf(world, deck)[1]);
    },
  );

  test('a stack of 1,000 to 1 stands', async () => {
    const world = await testWorld({ tickRate });
    world.spawn(plane);
    const [light, heavy] = [10, 10_000].map((mass, index) =>
      world.spawn(crate([index * 0.05, 0.5 + index, 0], { mass })),
    );
    world.step(4 * tickRate);
    expectNear(positionOf(world, heavy), [0.05, 1.5, 0], 0.015);
    expectNear(positionOf(world, light), [0, 0.5, 0], 0.015);
  });

  test.each([40, 400])('a foam raft with %d kg on it floats at its draft', async (cargo) => {
    const world = await testWorld({ tickRate });
    world.spawn({ water: {} });
    const raft = world.spawn(box([0, 0.1, 0], [1, 0.1, 1], { body: { density: 30 } }));
    world.spawn(box([0, 0.45, 0], [0.25, 0.25, 0.25], { body: { mass: cargo } }));
    world.step(10 * tickRate);
    expectWithin(0.1 - positionOf(world, raft)[1], (24 + cargo) / 4000, 0.02);
  });
});

test('a fast body is not turned by what it only passes', async () => {
  const world = await testWorld(weightless);
  for (const [index, body] of [undefined, {}, { type: 'kinematic' }].entries())
    world.spawn(box([30 + 30 * index, 0, 0.65], undefined, body && { body }));
  const id = world.spawn(ballAt([0, 0, 0], 0.1, { velocity: [900, 0, 0] }));
  expect(eventsOver(world, 10, 'contact')).toEqual([]);
  expectNear(velocityOf(world, id), [900, 0, 0], 1e-3);
});

test('a body that is struck hard does not pass through the wall behind it', async () => {
  const world = await testWorld(weightless);
  world.spawn(box([24, 0, 0], [0.02, 50, 50]));
  const target = world.spawn(ballAt([20, 0, 0], 0.1, { mass: 1, restitution: 1, asleep: true }));
  world.step();
  world.spawn(ballAt([0, 0, 0], 0.1, { mass: 50, restitution: 1, velocity: [500, 0, 0] }));
  world.step(20);
  expect(positionOf(world, target)[0]).toBeLessThan(24);
});

test('a fast blade strikes a ball in its sweep', async () => {
  for (const angle of [0.3, 1, 2.2]) {
    const world = await testWorld(weightless);
    world.spawn(box([0, 0, 0], [2, 0.3, 0.03], { body: { type: 'kinematic', angularVelocity: [0, 60, 0] } }));
    const id = world.spawn(ballAt([1.7 * Math.cos(angle), 0, -1.7 * Math.sin(angle)], 0.1));
    world.step(3);
    expect(vec3.length(velocityOf(world, id))).toBeGreaterThan(0.9 * 60 * 1.7);
  }
});

test('nothing sleeps while it moves or falls, and what rests does', async () => {
  const falling = await testWorld({ gravity: [0, -0.02, 0] });
  const drifting = await testWorld(weightless);
  const sliding = await testWorld();
  falling.spawn(crate([0, 0, 0]));
  drifting.spawn(crate([0, 0, 0], { velocity: [0.0005, 0, 0] }));
  sliding.spawn(crate([0, 0.5, 0], { velocity: [0.01, 0, 0], friction: 0 }));
  const resting = sliding.spawn(crate([0, 0.5, 5]));
  sliding.spawn(plane);
  for (const world of [falling, drifting, sliding]) world.step(600);
  expectWithin(positionOf(falling, 1)[1], -1, 0.01);
  expectWithin(positionOf(drifting, 1)[0], 0.005, 0.01);
  expectWithin(positionOf(sliding, 1)[0], 0.1, 0.01);
  expect(sliding.get(resting, 'body').asleep).toBe(true);
});

test('a speed that cannot be simulated is refused, and a stored one is adjusted by name', async () => {
  const world = await testWorld();
  const id = world.spawn(crate([0, 0, 0], { mass: 1 }));
  const hash = world.hash();
  expect(() => world.set(id, { body: { velocity: [2e4, 0, 0] } })).toThrow(/body.velocity .* to 10000 m\/s/);
  expect(() => world.set(id, { body: { angularVelocity: [0, 6e3, 0] } })).toThrow(/to 5000 rad\/s/);
  expect(() => applyImpulse(world, id, [2e4, 0, 0])).toThrow(/body.velocity .* at most 10000 m\/s/);
  expect([world.hash(), world.adjustments]).toEqual([hash, []]);

  const stored = await loadScene({ format: 1, entities: [{ name: 'slug', body: { velocity: [5e5, 1, 0] } }] });
  expect(stored.get('slug', 'body').velocity).toEqual([1e4, 1, 0]);
  expect(stored.adjustments).toEqual([expect.stringMatching(/body.velocity of "slug" was \[500000, 1, 0\]/)]);
  expect((await loadReplay(saveReplay(stored))).hash()).toBe(stored.hash());
  await expect(loadScene({ entities: [{ body: { velocity: [2e6, 0, 0] } }] })).rejects.toThrow(/body.velocity/);
});
