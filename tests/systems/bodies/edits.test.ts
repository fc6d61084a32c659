import { applyImpulse, defineSystem, massProperties, raycast, readSnapshot, worldPose } from 'reprise';
import { expect, test } from 'vitest';
import {
  at,
  ballAt,
  box,
  crate,
  eventsOver,
  expectNear,
  expectWithin,
  gravity,
  plane,
  positionOf,
  round,
  testWorld,
  velocityOf,
  weightless,
} from '../things.ts';

test.each([
  ['asleep', 300, { shape: { halfExtents: [2, 0.1, 2] } }],
  ['asleep', 300, { transform: { scale: [1, 0.2, 1] } }],
  ['asleep', 300, { transform: { position: [0, -0.4, 0] } }],
  ['awake', 5, { shape: { halfExtents: [2, 0.1, 2] } }],
])('a body that is %s after %d ticks follows its support: %j', async (_, ticks, change) => {
  for (const body of [undefined, { type: 'kinematic' }]) {
    const world = await testWorld();
    const floor = world.spawn(box([0, 0, 0], [2, 0.5, 2], body && { body }));
    const id = world.spawn(box([1.3, 0.7, 0.2], [0.2, 0.2, 0.2], { body: {} }));
    world.step(ticks);
    world.set(floor, change);
    world.step(90);
    expectNear(positionOf(world, id), [1.3, 0.3, 0.2], 0.01);
  }
});

test.each([{ mask: 2 }, { collides: false }, { sensor: true }])(
  'a sleeper falls when its support gets %j',
  async (shape) => {
    const world = await testWorld();
    const floor = world.spawn(box([0, -0.5, 0]));
    const id = world.spawn(crate([0, 0.5, 0]));
    world.step(100);
    world.set(floor, { shape });
    world.step(60);
    expect(positionOf(world, id)[1]).toBeLessThan(-4);
  },
);

test('a sleeper stays asleep while another body passes solids nearby', async () => {
  const world = await testWorld();
  world.spawn(plane);
  for (let x = 0; x < 30; x++) world.spawn(box([x, 0.5, 6.2], [0.3, 0.5, 0.5]));
  const sleeper = world.spawn(crate([0, 0.5, 0]));
  world.step(100);
  world.spawn(ballAt([0, 0.5, 5], 0.5, { velocity: [10, 0, 0] }));
  for (let tick = 0; tick < 120; tick++) {
    world.step();
    expect(world.get(sleeper, 'body').asleep).toBe(true);
  }
});

test('a slow kinematic body pushes a sleeper', async () => {
  const world = await testWorld();
  world.spawn(plane);
  const id = world.spawn(crate([0, 0.5, 0]));
  world.step(100);
  world.spawn(crate([-1.1, 0.6, 0], { type: 'kinematic', velocity: [0.03, 0, 0] }));
  world.step(600);
  expectNear(positionOf(world, id), [0.2, 0.5, 0], 0.01);
});

test('a part that is set free keeps its place and the velocity that it had there', async () => {
  const world = await testWorld(weightless);
  const motion = { velocity: [5, 0, 0], angularVelocity: [0, 2, 0] };
  const parent = world.spawn({ ...crate([10, 0, 0], motion), transform: { position: [10, 0, 0], scale: [2, 2, 2] } });
  const [own, given] = [3, -3].map((z, index) =>
    world.spawn({ ...box([0, 0, z]), parent, body: index ? undefined : {} }),
  );
  const before = worldPose(world, own);
  world.set(own, { parent: null });
  expect(world.get(own, 'transform')).toEqual(before);
  expectNear(velocityOf(world, own), [5 + 2 * 6, 0, 0], 1e-9);
  world.set(given, { parent: null, transform: { position: [0, 9, 0] }, body: { mass: 3, angularVelocity: [0, 0, 0] } });
  expect(world.get(given, 'transform')).toMatchObject({ position: [0, 9, 0], scale: [2, 2, 2] });
  expectNear(velocityOf(world, given), [5 - 2 * 3, 0, 0], 1e-9);
});

test('a new parent leaves nothing in between in a snapshot', async () => {
  const run = (context) => void (context.tick === 5 && context.set('item', { parent: 'cart', ...at(0, 1, 0) }));
  const world = await testWorld({ physics: false, systems: [defineSystem({ name: 'pickUp', run })] });
  world.spawn({ name: 'cart', ...at(100, 0, 0) });
  world.spawn({ name: 'item', ...at(100, 1, 0) });
  world.step(5);
  for (const alpha of [0, 0.5, 1])
    expect(worldPose(readSnapshot(world.snapshot(alpha)), 'item').position).toEqual([100, 1, 0]);
});

test('a fire that is teleported leaves no smoke in between, and one that is carried leaves a trail', async () => {
  const world = await testWorld({ physics: false });
  const [put, carried] = [0, 1].map(() => world.spawn({ ...at(0, 0, 0), fire: { size: 0.2 } }));
  for (let tick = 1; tick <= 120; tick++) {
    if (tick === 50) world.set(put, at(40, 0, 0));
    world.set(carried, at(tick, 0, 0));
    world.step();
  }
  const { trail } = world.get(put, 'fire');
  const jump = trail.findIndex(({ origin }) => origin[0] === 40);
  expect(trail[jump].time - trail[jump - 1].time).toBeLessThan(1e-3);
  expect(world.get(carried, 'fire').trail.length).toBeLessThan(12);
});

test("a shape's own friction, restitution and density hold", async () => {
  const world = await testWorld();
  world.spawn({ shape: { kind: 'plane', friction: 0.1, restitution: 0.6 } });
  const slider = world.spawn({
    ...at(0, 0.5, 0),
    shape: { kind: 'box', friction: 0.3 },
    body: { friction: 9, velocity: [4, 0, 0] },
  });
  const bouncer = world.spawn({
    ...at(0, 0.6, 5),
    shape: { kind: 'sphere', restitution: 1 },
    body: { velocity: [0, -10, 0] },
  });
  world.step(2);
  expectWithin(velocityOf(world, bouncer)[1], 8, 0.03);
  world.step(200);
  expectWithin(positionOf(world, slider)[0], 16 / (2 * 0.2 * gravity), 0.02);

  const hammer = world.spawn({ ...at(0, 9, 9), body: { density: 500 } });
  for (const [x, density] of [
    [0, undefined],
    [2, 7500],
    [9, 0],
  ])
    world.spawn({ ...at(x, 0, 0), shape: { kind: 'box', density }, parent: hammer });
  expect(massProperties(world, hammer).mass).toBeCloseTo(8000, 6);
  expectNear(massProperties(world, hammer).center, [(2 * 7500) / 8000, 9, 9], 1e-9);
});

test('gravity is scaled, and locked axes hold', async () => {
  const world = await testWorld();
  const [slow, rising] = [0.25, -1].map((gravityScale, index) =>
    world.spawn(crate([5 * index, 0, 0], { gravityScale })),
  );
  const locked = world.spawn(
    crate([0, 0, 9], { mass: 1, lockPosition: [false, true, true], lockRotation: [true, false, true] }),
  );
  applyImpulse(world, locked, [1, 1, 1], [0.1, 0.2, 9.3]);
  world.step(60);
  expectWithin(positionOf(world, slow)[1], -gravity / 8, 0.01);
  expectWithin(positionOf(world, rising)[1], gravity / 2, 0.01);
  expectNear(positionOf(world, locked), [1, 0, 9], 1e-4);
  expectNear(world.get(locked, 'body').angularVelocity, [0, (0.3 - 0.1) * 6, 0], 1e-4);
  world.set(locked, { body: { lockPosition: null } });
  world.step(60);
  expectWithin(positionOf(world, locked)[1], -gravity / 2, 0.01);
});

test('layers decide what bodies, rays and rounds meet', async () => {
  const world = await testWorld();
  const [upper, lower] = [2, 4].map((layer) => world.spawn({ ...at(0, -layer, 0), shape: { kind: 'plane', layer } }));
  const bodies = [undefined, ~2, 1].map((mask, index) =>
    world.spawn({ ...at(3 * index, 0, 0), shape: { kind: 'box', mask }, body: {} }),
  );
  for (const mask of [undefined, 4]) world.spawn(round([0, 0, 9], [0, -100, 0], { mask }));
  expect(eventsOver(world, 90, 'hit').map(({ target }) => target)).toEqual([upper, lower]);
  const [held, passed, fallen] = bodies.map((id) => positionOf(world, id)[1]);
  expectNear([held, passed], [-1.5, -3.5], 0.01);
  expect(fallen).toBeLessThan(-9);
  expect([undefined, 4, 1].map((mask) => raycast(world, [0, 0, 9], [0, -1, 0], 99, { mask })?.entity)).toEqual([
    upper,
    lower,
    undefined,
  ]);
});
