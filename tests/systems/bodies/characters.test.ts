import { math } from 'reprise';
import { describe, expect, test } from 'vitest';
import {
  at,
  box,
  crate,
  eventsOver,
  expectNear,
  expectWithin,
  gravity,
  heightsOf,
  plane,
  positionOf,
  testWorld,
  velocityOf,
} from '../things.ts';

const { quat, vec3 } = math;

const walker = (x, velocity, more = {}) => ({ ...at(x, 0.9, 0), character: { velocity, ...more } });
const stateOf = (world, id) => world.get(id, 'character');

async function onPlane(options) {
  const world = await testWorld(options);
  world.spawn(plane);
  return world;
}

/** A slope that rises along X from x = 2. */
const ramp = (degrees) => ({
  transform: { position: [2, 0, 0], rotation: quat.fromAxisAngle([0, 0, 1], (degrees * Math.PI) / 180) },
  ...plane,
});

describe.each([20, 60, 240])('at %d Hz', (tickRate) => {
  test('it lands, walks at its wish, and stops', async () => {
    const world = await onPlane({ tickRate });
    const id = world.spawn({ ...at(0, 6, 0), character: {} });
    world.step(tickRate / 2);
    expect(stateOf(world, id).grounded).toBe(false);
    world.step(tickRate);
    expectNear(positionOf(world, id), [0, 0.9, 0], 0.002);
    expect(stateOf(world, id)).toMatchObject({ grounded: true, ground: 1, thrown: false });
    world.set(id, { character: { velocity: [3, 0, 4] } });
    world.step(tickRate);
    expectNear(velocityOf(world, id), [3, 0, 4], 0.001);
    world.set(id, { character: { velocity: [0, 0, 0] } });
    world.step(tickRate);
    expectNear(positionOf(world, id), [3, 0.9, 4], 0.01);
  });

  test.each([
    [0.35, true],
    [0.45, false],
  ])('a step of %d m is climbed: %s', async (height, isClimbed) => {
    const world = await onPlane({ tickRate });
    world.spawn(box([12, 0, 0], [10, height, 5]));
    const id = world.spawn(walker(0, [2, 0, 0]));
    world.step(3 * tickRate);
    expectNear(positionOf(world, id), isClimbed ? [5.95, 0.9 + height, 0] : [1.7, 0.9, 0], 0.06);
  });

  test('it jumps as high as its speed says', async () => {
    const world = await onPlane({ tickRate });
    const id = world.spawn(walker(0, [0, 0, 0]));
    world.step(3);
    world.set(id, { character: { velocity: [0, 5, 0] } });
    world.step();
    world.set(id, { character: { velocity: [0, 0, 0] } });
    let highest = 0;
    for (let tick = 0; tick < 1.5 * tickRate; tick++) {
      world.step();
      highest = Math.max(highest, positionOf(world, id)[1] - 0.9);
    }
    expectWithin(highest, 25 / (2 * gravity), 0.02);
    expect(stateOf(world, id).grounded).toBe(true);
  });
});

test('it goes up and down stairs without leaving them', async () => {
  const world = await onPlane();
  for (let step = 0; step < 8; step++) world.spawn(box([6, 0.18 * step, 0], [4 - 0.28 * step, 0.18, 2]));
  const id = world.spawn(walker(0, [2, 0, 0]));
  for (let tick = 1; tick <= 360; tick++) {
    world.step();
    expect(stateOf(world, id).grounded).toBe(true);
    if (tick === 180) expectNear(positionOf(world, id), [5.95, 0.9 + 8 * 0.18, 0], 0.1);
  }
  expectNear(positionOf(world, id), [11.9, 0.9, 0], 0.1);
});

test('it walks up a gentle slope and stands there, and cannot climb a steep one', async () => {
  const [gentle, steep] = [await onPlane(), await onPlane()];
  gentle.spawn(ramp(40));
  steep.spawn(ramp(50));
  for (const world of [gentle, steep]) {
    world.spawn(walker(0, [3, 0, 0]));
    world.step(180);
    world.set(3, { character: { velocity: [0, 0, 0] } });
    world.step(30);
  }
  const before = positionOf(gentle, 3);
  expectWithin(before[1] - 0.9, (before[0] - 2) * Math.tan((40 * Math.PI) / 180), 0.03);
  expect(before[0]).toBeGreaterThan(8.5);
  gentle.step(120);
  expectNear(positionOf(gentle, 3), before, 0.001);
  expect(positionOf(steep, 3)[1]).toBeLessThan(1.1);
});

test('it slides down steep ground, whatever it wishes', async () => {
  const world = await testWorld();
  world.spawn(ramp(60));
  const id = world.spawn({ ...at(2, 1.4, 0), character: { velocity: [3, 0, 0] } });
  world.step(60);
  expect(stateOf(world, id).grounded).toBe(false);
  expectWithin(vec3.length(velocityOf(world, id)), gravity * Math.sin(Math.PI / 3), 0.1);
  const [x, y] = positionOf(world, id);
  expect(y - 0.9).toBeGreaterThan((x - 2) * Math.sqrt(3));
});

test('it slides along a wall that it walks into', async () => {
  const world = await onPlane();
  for (let z = 0; z < 12; z++) world.spawn(box([1.5, 1, z], [0.5, 1, 0.5]));
  const id = world.spawn(walker(0.6, [3, 0, 3]));
  world.step(180);
  expectNear(positionOf(world, id), [0.7, 0.9, 8.8], 0.3);
  expect(stateOf(world, id).thrown).toBe(false);
});

test('it rides a platform that moves, rises and turns', async () => {
  const world = await testWorld();
  world.spawn(
    box([0, -0.5, 0], [4, 0.5, 4], { body: { type: 'kinematic', velocity: [2, 1, 0], angularVelocity: [0, 1, 0] } }),
  );
  const id = world.spawn({ ...walker(2, [0, 0, 0]), body: { mass: 80, velocity: [2, 1, -2] } });
  world.step(300);
  expectNear(positionOf(world, id), [10 + 2 * Math.cos(5), 5.9, -2 * Math.sin(5)], 0.03);
});

test('it rides a boat, which bears its weight', async () => {
  const world = await testWorld();
  world.spawn({ water: {} });
  const boat = world.spawn(
    box([0, 0.2, 0], [2, 0.3, 1], { body: { mass: 400, waterDrag: [0, 1, 1], velocity: [1, 0, 0] } }),
  );
  const id = world.spawn({ ...at(0, 1.4, 0), character: {}, body: { mass: 80, velocity: [1, 0, 0] } });
  world.step(600);
  expectWithin(0.3 - positionOf(world, boat)[1], 480 / 8000, 0.03);
  expectNear(vec3.subtract(positionOf(world, id), positionOf(world, boat)), [0, 1.2, 0], 0.03);
  expect(positionOf(world, id)[0]).toBeGreaterThan(9);
});

test('it pushes a crate, but not one that is too heavy', async () => {
  for (const mass of [40, 2000]) {
    const world = await onPlane();
    const pushed = world.spawn(crate([1.5, 0.5, 0], { mass }));
    world.spawn(walker(0, [1.5, 0, 0]));
    world.step(180);
    expectNear(positionOf(world, pushed), [mass < 100 ? 5.1 : 1.5, 0.5, 0], mass < 100 ? 0.3 : 0.03);
  }
});

test('it wades more slowly, swims with its head out, dives, and walks out again', async () => {
  const world = await testWorld();
  world.spawn({ water: {} });
  const heights = heightsOf(2, 5, (_, column) => [0.5, -0.7, -4, -4, 0.5][column]);
  world.spawn({ ...at(20, 0, 0), shape: { kind: 'terrain', size: [40, 10], heights } });
  const id = world.spawn({ ...at(1, 1.3, 0), character: { velocity: [3, 0, 0] } });
  const until = (x) => {
    while (positionOf(world, id)[0] < x && world.time < 60) world.step();
    return { ...stateOf(world, id), speed: velocityOf(world, id)[0], y: positionOf(world, id)[1] };
  };
  const wading = until(10);
  expect(wading).toMatchObject({ grounded: true, swimming: false });
  expect(wading.speed).toBeLessThan(2.4);
  const swimming = until(22);
  expect(swimming).toMatchObject({ grounded: false, swimming: true });
  expectWithin(swimming.speed, 1.5, 0.01);
  expect(swimming.y + 0.9).toBeGreaterThan(0.25);
  world.set(id, { character: { velocity: [3, -3, 0] } });
  expect(until(26).y).toBeCloseTo(-3.1, 1);
  world.set(id, { character: { velocity: [3, 0, 0] } });
  expect(until(39.5)).toMatchObject({ grounded: true, swimming: false });
});

test('a blast throws it, and it gets up again', async () => {
  const world = await onPlane();
  const id = world.spawn(walker(0, [0, 0, 0]));
  world.step(10);
  world.spawn({ ...at(-2, 0.1, 0), explosion: { chargeMass: 20 } });
  const [{ impulse }] = eventsOver(world, 3, 'blast');
  expect(stateOf(world, id)).toMatchObject({ thrown: true, grounded: false });
  expectWithin(vec3.length(velocityOf(world, id)), impulse / 80, 0.1);
  world.step(400);
  expect(stateOf(world, id)).toMatchObject({ thrown: false, grounded: true });
  expect(positionOf(world, id)[0]).toBeGreaterThan((impulse / 80) ** 2 / 20);
});

test('a character is refused a kinematic body, and a world without physics', async () => {
  const [world, bare] = [await testWorld(), await testWorld({ physics: false })];
  expect(() => world.spawn({ character: {}, body: { type: 'kinematic' } })).toThrow(/"dynamic" for a character/);
  expect(() => bare.spawn({ character: {} })).toThrow(/a character needs physics/);
});
