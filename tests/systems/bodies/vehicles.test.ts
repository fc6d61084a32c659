import { math, worldPose } from 'reprise';
import { describe, expect, test } from 'vitest';
import { at, box, expectNear, expectWithin, gravity, plane, positionOf, testWorld, velocityOf } from '../things.ts';

const { quat, vec3 } = math;

const roadWheels = [-2, -1, 0, 1, 2].flatMap((z) => [-1.3, 1.3].map((x) => ({ position: [x, -0.5, z], radius: 0.4 })));

const kinds = {
  car: (vehicle, body) => box([0, 0.76, 0], [0.9, 0.4, 2], { body: { mass: 1200, ...body }, vehicle }),
  tank: (vehicle, body) =>
    box([0, 0.9, 0], [1.5, 0.5, 3], {
      body: { mass: 40_000, ...body },
      vehicle: { tracks: true, wheels: roadWheels, topSpeed: 12, ...vehicle },
    }),
};

async function onGround(entity, options = {}, ground = plane) {
  const world = await testWorld(options);
  world.spawn(ground);
  return [world, world.spawn(entity)];
}

describe.each(Object.keys(kinds))('a %s', (kind) => {
  test.each([
    [20, 20, 1],
    [60, 20, 1],
    [240, 20, 1],
    [60, 10, 0.4],
  ])(
    'at %d Hz brakes from %d m/s with a friction of %d in v² / 2μg, in a straight line',
    async (tickRate, speed, friction) => {
      const [world, id] = await onGround(kinds[kind]({ brake: 1, friction }, { velocity: [0, 0, -speed] }), {
        tickRate,
      });
      world.step(5 * tickRate);
      const [x, , z] = positionOf(world, id);
      expectWithin(-z, speed ** 2 / (2 * friction * gravity), 0.04);
      expect(Math.abs(x)).toBeLessThan(0.1);
    },
  );

  test('rests at the height of its wheels, and bounces at its frequency', async () => {
    const [world, id] = await onGround(kinds[kind]({ damping: 0 }));
    const [, height] = positionOf(world, id);
    world.step(60);
    expectNear(positionOf(world, id), [0, height, 0], 0.002);
    expect(world.get(id, 'vehicle').wheelsOnGround).toBe(world.get(id, 'vehicle').wheels.length);
    world.set(id, { body: { velocity: [0, -0.5, 0] } });
    const start = world.time;
    for (const sign of [1, -1])
      do world.step();
      while (sign * (positionOf(world, id)[1] - height) < 0);
    expectWithin(world.time - start, 1 / 1.5, 0.05);
  });

  test('drives forwards, reaches its top speed, and turns right', async () => {
    const [world, id] = await onGround(kinds[kind]({ throttle: 1, topSpeed: 10 }));
    world.step(30);
    // Tyres resist with 1.5% of their load.
    expectWithin(-velocityOf(world, id)[2], (kind === 'car' ? 4 - 0.015 * gravity : 4) / 2, 0.04);
    world.step(600);
    expectNear(velocityOf(world, id), [0, 0, -10], 0.25);
    world.set(id, { vehicle: { steer: 0.2 } });
    world.step(90);
    // A car follows the circle of its wheelbase and its wheels' angle.
    const rate = kind === 'car' ? (vec3.length(velocityOf(world, id)) * Math.tan(0.12)) / 2.8 : 0.2;
    expectWithin(-world.get(id, 'body').angularVelocity[1], rate, 0.05);
    expect(positionOf(world, id)[0]).toBeGreaterThan(1);
  });

  test('stands still on a slope with its brake on', async () => {
    const rotation = quat.fromAxisAngle([1, 0, 1], 0.35);
    const entity = kinds[kind]({ brake: 1 });
    entity.transform = { position: quat.rotate(rotation, entity.transform.position), rotation };
    const [world, id] = await onGround(entity, {}, { ...plane, transform: { rotation } });
    world.step(180);
    const before = positionOf(world, id);
    world.step(600);
    expectNear(positionOf(world, id), before, 0.02);
  });
});

test('a tank turns on the spot, and a car slides on ice', async () => {
  const [world, id] = await onGround(kinds.tank({ steer: -1, turnRate: 0.8 }));
  world.step(120);
  expectNear(world.get(id, 'body').angularVelocity, [0, 0.8, 0], 0.02);
  expectNear(positionOf(world, id), [0, 0.9, 0], 0.05);
  const [rink, car] = await onGround(
    kinds.car({ brake: 1 }, { velocity: [0, 0, -5] }),
    {},
    { shape: { kind: 'plane', friction: 0.1 } },
  );
  rink.step(400);
  expectWithin(-positionOf(rink, car)[2], 25 / (0.2 * gravity), 0.03);
});

test('a ferry carries a car and bears its weight, and a hard landing does not pass the stops', async () => {
  const world = await testWorld();
  world.spawn({ water: {} });
  const ferry = world.spawn(
    box([0, 0.4, 0], [4, 0.5, 6], { body: { mass: 9600, velocity: [2, 0, 0], waterDrag: [0, 1, 1] } }),
  );
  const id = world.spawn({ ...kinds.car({ brake: 1 }, { velocity: [2, 0, 0] }), ...at(0, 3, 0) });
  world.step(900);
  expectWithin(0.5 - positionOf(world, ferry)[1], 10_800 / 96_000, 0.03);
  expectNear(vec3.subtract(positionOf(world, id), positionOf(world, ferry)), [0, 1.26, 0], 0.05);
});

test("a wheel's entity follows its spring, its steering and its rolling", async () => {
  const [world, id] = await onGround(kinds.car({ steer: 0 }, { velocity: [0, 0, -1] }));
  const wheels = world.get(id, 'vehicle').wheels.map((wheel) => {
    const shape = { kind: 'cylinder', radius: wheel.radius, halfHeight: 0.1, collides: false, density: 0 };
    return { ...wheel, entity: world.spawn({ parent: id, shape }) };
  });
  world.set(id, { vehicle: { wheels } });
  const [{ entity, radius }] = wheels;
  const rim = () => quat.rotate(worldPose(world, entity).rotation, [0, 0, 1]);
  world.step();
  const [before, start] = [rim(), positionOf(world, id)[2]];
  world.step(30);
  const turned = (start - positionOf(world, id)[2]) / radius;
  expectNear(rim(), quat.rotate(quat.fromAxisAngle([-1, 0, 0], turned), before), 0.02);
  expect(worldPose(world, entity).position[1]).toBeCloseTo(radius, 2);
  world.set(id, { vehicle: { steer: 1 } });
  world.step();
  expectNear(quat.rotate(worldPose(world, entity).rotation, [0, 1, 0]), [Math.cos(0.6), 0, Math.sin(0.6)], 0.03);
});
