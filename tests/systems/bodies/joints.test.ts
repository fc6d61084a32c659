import { applyForce, applyImpulse, math, worldPose } from 'reprise';
import { describe, expect, test } from 'vitest';
import {
  at,
  ballAt,
  box,
  crate,
  eventsOver,
  expectNear,
  expectWithin,
  gravity,
  positionOf,
  testWorld,
  velocityOf,
  weightless,
} from '../things.ts';

const { quat } = math;

/** Seconds between the upward crossings of a signal, on average. */
function periodOf(world, seconds, signal) {
  const crossings = [];
  for (let last = signal(); world.time < seconds; ) {
    world.step();
    const now = signal();
    if (last < 0 && now >= 0) crossings.push(world.time - (world.dt * now) / (now - last));
    last = now;
  }
  return (crossings.at(-1) - crossings[0]) / (crossings.length - 1);
}

describe.each([20, 60, 240])('at %d Hz', (tickRate) => {
  test.each(['hinge', 'ball', 'rope'])('a pendulum on a %s has the period of its formula', async (kind) => {
    const world = await testWorld({ tickRate });
    const [length, angle, radius] = [2, 0.1, 0.1];
    const a = world.spawn(ballAt([length * Math.sin(angle), -length * Math.cos(angle), 0], radius));
    world.spawn({ joint: { kind, a, anchor: [0, 0, 0], axis: [0, 0, 1] } });
    const equivalent = length + (kind === 'rope' ? 0 : (0.4 * radius ** 2) / length);
    const expected = 2 * Math.PI * Math.sqrt(equivalent / gravity) * (1 + angle ** 2 / 16);
    expectWithin(
      periodOf(world, 12, () => positionOf(world, a)[0]),
      expected,
      0.003,
    );
  });

  test.each([0.5, 3, 8])('a spring of %d Hz has that frequency, and keeps its swing', async (frequency) => {
    const world = await testWorld({ tickRate, ...weightless });
    const a = world.spawn(ballAt([1.2, 0, 0], 0.1, { mass: 2 }));
    const rate = 2 * Math.PI * frequency;
    world.spawn({ joint: { kind: 'spring', a, anchor: [0, 0, 0], length: 1, stiffness: 2 * rate ** 2 } });
    expectWithin(
      periodOf(world, Math.max(10 / frequency, 4), () => positionOf(world, a)[0] - 1),
      1 / frequency,
      0.01,
    );
    expectWithin(Math.hypot(positionOf(world, a)[0] - 1, velocityOf(world, a)[0] / rate), 0.2, 0.15);
  });

  const hangers = {
    fixed: { anchor: [1, 0.5, 0.3] },
    hinge: { anchor: [0, 1, 0], axis: [1, 0, 0] },
    'hinge against its limit': { kind: 'hinge', anchor: [0, 0, 1], axis: [1, 0, 0], limits: [0, 0] },
    slider: { anchor: [0.5, 0, 0], axis: [1, 0, 1] },
    'slider against its limit': { kind: 'slider', anchor: [0.5, 0, 0], limits: [0, 1] },
    ball: { anchor: [0, 1, 0] },
    rope: { anchor: [0, 2, 0] },
    spring: { anchor: [0, 2, 0], length: 2 - (50 * gravity) / 2000, stiffness: 2000 },
  };

  test.each(Object.keys(hangers))(
    'a %s holds nine tenths of its break force, and parts at eleven tenths',
    async (name) => {
      for (const share of [0.9, 1.1]) {
        const world = await testWorld({ tickRate });
        const a = world.spawn(ballAt([0, 0, 0], 0.3, { mass: 50 }));
        const id = world.spawn({ joint: { kind: name, a, ...hangers[name], breakForce: (50 * gravity) / share } });
        const events = eventsOver(world, tickRate, 'break');
        expect(events.map(({ source, target }) => [source, target])).toEqual(share > 1 ? [[id, a]] : []);
        expect(world.has(id)).toBe(share < 1);
        // A slider rattles slightly on its limit.
        if (share < 1)
          expectWithin(world.get(id, 'joint').force, 50 * gravity, name.startsWith('slider a') ? 0.05 : 0.01);
        expect(positionOf(world, a)[1] < -3).toBe(share > 1);
      }
    },
  );

  test('a motor turns at its speed, goes to its target, and holds a long arm there', async () => {
    const world = await testWorld({ tickRate });
    const a = world.spawn(ballAt([2, 0, 0], 0.3, { mass: 100 }));
    const id = world.spawn({ joint: { kind: 'hinge', a, anchor: [0, 0, 0], axis: [0, 0, 1], motor: { speed: 2 } } });
    world.step(4 * tickRate);
    expect(world.get(id, 'joint').position).toBeCloseTo(8, 1);
    world.set(id, { joint: { motor: { target: 2 * Math.PI, speed: 1, maxForce: 5000 } } });
    world.step(8 * tickRate);
    expectNear(positionOf(world, a), [2, 0, 0], 0.01);
  });
});

test('a joint between two bodies feels the force that it passes on', async () => {
  const world = await testWorld(weightless);
  const [a, b] = [10, 30].map((mass, index) => world.spawn(crate([0, 2 * index, 0], { mass, lockRotation: true })));
  const id = world.spawn({ joint: { a, b, anchor: [1, 1, 1] } });
  for (let tick = 0; tick < 30; tick++) {
    applyForce(world, a, [400, 0, 0]);
    world.step();
  }
  expectWithin(world.get(id, 'joint').force, 300, 0.01);
  expectWithin(velocityOf(world, b)[0], 5, 0.01);
});

test('a sudden blow breaks a joint', async () => {
  const world = await testWorld(weightless);
  const a = world.spawn(crate([0, 0, 0], { mass: 10 }));
  world.spawn({ ...at(0, 0, 0), joint: { a, breakForce: 5000 } });
  world.step(200);
  applyImpulse(world, a, [150, 0, 0]);
  expect(eventsOver(world, 5, 'break')).toEqual([]);
  applyImpulse(world, a, [300, 0, 0]);
  expect(eventsOver(world, 1, 'break')).toHaveLength(1);
  expect(world.componentsOf(2)).toEqual(['transform']);
});

test('limits stop a door and a drawer, and a weak motor speeds up as its force says', async () => {
  const world = await testWorld(weightless);
  const door = world.spawn(box([0.5, 0, 0], [0.5, 1, 0.03], { body: { mass: 30 } }));
  const drawer = world.spawn(crate([0, 5, 0], { mass: 20 }));
  const hinge = world.spawn({ joint: { kind: 'hinge', a: door, anchor: [0, 0, 0], limits: [-0.2, 1.2] } });
  const slider = world.spawn({
    joint: { kind: 'slider', b: drawer, axis: [0, 0, 3], limits: [0, 2], motor: { speed: 9, maxForce: 40 } },
  });
  for (let tick = 1; tick <= 180; tick++) {
    applyForce(world, door, [0, 0, -60]);
    world.step();
    if (tick === 60) expectWithin(velocityOf(world, drawer)[2], 2, 0.01);
  }
  expect(world.get(hinge, 'joint').position).toBeCloseTo(1.2, 2);
  expectNear(positionOf(world, door), [0.5 * Math.cos(1.2), 0, -0.5 * Math.sin(1.2)], 0.005);
  expectNear([world.get(slider, 'joint').position, ...positionOf(world, drawer)], [2, 0, 5, 2], 0.01);
});

test('a heavy weight does not stretch a light chain', async () => {
  const world = await testWorld();
  let above = 0;
  for (let link = 0; link <= 10; link++) {
    const a = world.spawn(box([0, -0.25 - link / 2, 0], [0.05, 0.24, 0.05], { body: { mass: link < 10 ? 1 : 300 } }));
    world.spawn({ joint: { kind: 'ball', a, b: above, anchor: [0, -link / 2, 0] } });
    above = a;
  }
  world.step(180);
  expectNear(positionOf(world, above), [0, -5.25, 0], 0.02);
});

test('a rope bridge keeps its sag, with the tension of a catenary, and bears a walker across', async () => {
  const world = await testWorld();
  const [planks, span, sag, mass] = [22, 11, 0.7, 14];
  const knot = (index) => [(index / planks) * span, -sag * (1 - ((2 * index) / planks - 1) ** 2), 0];
  const ids = Array.from({ length: planks }, (_, index) => {
    const [from, to] = [knot(index), knot(index + 1)];
    const transform = {
      position: math.vec3.lerp(from, to, 0.5),
      rotation: quat.fromAxisAngle([0, 0, 1], Math.atan2(to[1] - from[1], to[0] - from[0])),
    };
    return world.spawn({
      transform,
      shape: { kind: 'box', halfExtents: [0.23, 0.025, 0.6] },
      body: { mass, linearDamping: 2 },
    });
  });
  const hinges = [...ids, 0].map((a, index) =>
    world.spawn({
      joint: { kind: 'hinge', a, b: ids[index - 1], anchor: knot(index), axis: [0, 0, 1], breakForce: 30_000 },
    }),
  );
  world.step(200);
  const hanging = -positionOf(world, ids[11])[1];
  expectWithin(hanging, sag, 0.05);
  expectWithin(world.get(hinges[11], 'joint').force, (planks * mass * gravity * span) / (8 * hanging), 0.03);
  const walker = world.spawn({ ...at(0.5, 0.85, 0), character: { velocity: [2, 0, 0] } });
  expect(eventsOver(world, 300, 'break')).toEqual([]);
  expectNear(positionOf(world, walker), [10.4, 0.75, 0], 0.4);
});

test('a kinematic tug tows a boat on a long rope, and a joint follows a fixed post that is moved', async () => {
  const world = await testWorld(weightless);
  const tug = world.spawn(crate([50, 0, 0], { type: 'kinematic' }));
  const boat = world.spawn(crate([0, 0, 0], { linearDamping: 1 }));
  const post = world.spawn(at(0, 20, 0));
  const sign = world.spawn(crate([1, 20, 0]));
  world.spawn({ joint: { kind: 'rope', a: boat, b: tug } });
  world.spawn({ joint: { a: sign, b: post } });
  world.step(300);
  expect([boat, sign].map((id) => world.get(id, 'body').asleep)).toEqual([true, true]);
  world.set(tug, { body: { velocity: [20, 0, 0] } });
  world.set(post, at(0, 21, 0));
  world.step(600);
  expectNear(positionOf(world, boat), [200, 0, 0], 0.05);
  expectNear(positionOf(world, sign), [1, 21, 0], 0.01);
});

test('a joint may name a part, and goes with either end', async () => {
  const world = await testWorld();
  const parent = world.spawn({ transform: { rotation: quat.fromAxisAngle([0, 1, 0], 1), scale: [2, 2, 2] }, body: {} });
  const part = world.spawn({ ...box([1, 0, 0]), name: 'hook', parent });
  const other = world.spawn(crate([9, 0, 0]));
  const ids = ['hook', other].map((a) => world.spawn({ joint: { kind: 'ball', a } }));
  const before = worldPose(world, part).position;
  world.step(60);
  expectNear(worldPose(world, part).position, before, 0.005);
  world.remove(part);
  world.set(ids[1], { joint: null });
  world.step(60);
  expect(world.query('joint')).toEqual([]);
  for (const id of [parent, other]) expect(positionOf(world, id)[1]).toBeLessThan(-4);
});

test('jointed bodies pass through each other unless the joint says otherwise', async () => {
  const world = await testWorld(weightless);
  const sliders = [undefined, true].map((collides, index) => {
    const [a, b] = [2, 0].map((x) => world.spawn(crate([x, 5 * index, 0], { velocity: [1 - x, 0, 0] })));
    return world.spawn({ joint: { kind: 'slider', a, b, axis: [1, 0, 0], collides } });
  });
  world.step(90);
  expectNear(
    sliders.map((id) => world.get(id, 'joint').position),
    [-3, -1],
    0.02,
  );
});

test.each([
  [{}, /needs joint.a or joint.b/],
  [{ a: 1, b: 1 }, /must differ/],
  [{ a: 'crat' }, /no entity has that name/],
  [{ a: 1, kind: 'hinge', limits: [1, 0] }, /the least and then the most/],
  [{ a: 1, kind: 'hinge', limits: [-90, 90] }, /radians/],
  [{ a: 1, kind: 'rope', motor: {} }, /"hinge" or "slider"/],
])('the joint %j is refused', async (joint, message) => {
  const world = await testWorld();
  world.spawn({ name: 'crate', ...crate([0, 0, 0]) });
  expect(() => world.spawn({ joint })).toThrow(message);
});
