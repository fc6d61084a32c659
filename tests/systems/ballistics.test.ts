import { defineSystem, math } from 'reprise';
import { describe, expect, test } from 'vitest';
import {
  at,
  box,
  crate,
  cubeTriangles,
  eventsOver,
  expectNear,
  flatTerrain,
  modelOf,
  plane,
  positionOf,
  round,
  testWorld,
  weightless,
} from './things.ts';

const { vec3 } = math;

/** Where and when a shot comes down on y = 0, by the midpoint method in steps of 0.1 ms. */
function landing({ velocity, mass, diameter, dragCoefficient }, wind) {
  const drag = (0.5 * 1.225 * dragCoefficient * Math.PI * (diameter / 2) ** 2) / mass;
  const pull = (speed) => {
    const air = vec3.subtract(speed, wind);
    return vec3.addScaled([0, -9.81, 0], air, -drag * vec3.length(air));
  };
  let [position, speed, time] = [[0, 0, 0], velocity, 0];
  for (; position[1] >= 0; time += 1e-4) {
    const middle = vec3.addScaled(speed, pull(speed), 0.5e-4);
    position = vec3.addScaled(position, middle, 1e-4);
    speed = vec3.addScaled(speed, pull(middle), 1e-4);
  }
  return { position, time, energy: (mass * vec3.dot(speed, speed)) / 2 };
}

describe.each([10, 60])('flight at %i Hz', (tickRate) => {
  test.each([
    ['a tank shell', { velocity: [880, 150, 0], mass: 10, diameter: 0.12, dragCoefficient: 0.25 }, [-8, 0, 12]],
    ['a bullet', { velocity: [900, 20, 0], mass: 0.01, diameter: 0.0078, dragCoefficient: 0.3 }, [0, 0, 10]],
    ['a table-tennis ball', { velocity: [300, 100, 0], mass: 0.0027, diameter: 0.04, dragCoefficient: 0.5 }, [3, 0, 0]],
  ])('%s is within 0.1%% of a fine integration', async (_, shot, wind) => {
    const world = await testWorld({ tickRate, physics: false });
    world.spawn({ ...plane, air: { wind } });
    world.spawn({ projectile: shot });
    while (!world.query('hit').length && world.time < 30) world.step();
    const [id] = world.query('hit');
    const expected = landing(shot, wind);
    const tolerance = vec3.length(expected.position) / 1000;
    expectNear(positionOf(world, id), expected.position, tolerance);
    expect(Math.abs(world.get(id, 'hit').startTime / expected.time - 1)).toBeLessThan(0.001);
    expect(Math.abs(world.get(id, 'hit').energy / expected.energy - 1)).toBeLessThan(0.002);
    expect(vec3.distance(positionOf(world, id), landing(shot, [0, 0, 0]).position)).toBeGreaterThan(tolerance);
  });
});

test('a speck falls at its terminal velocity', async () => {
  const world = await testWorld();
  const id = world.spawn(round([0, 0, 0], [900, 0, 0], { mass: 1e-6, diameter: 1, dragCoefficient: 1 }));
  world.step(10);
  expectNear(world.get(id, 'projectile').velocity, [0, -Math.sqrt((8e-6 * 9.81) / (1.225 * Math.PI)), 0], 1e-7);
});

describe('a 900 m/s round', () => {
  const wall = (x, more = {}) => box([x, 0, 0], [0.005, 5, 5], more);
  const shoot = (world) => world.spawn(round([0, 0.1, 0.2], [900, 0, 0]));

  test.each([
    ['box', wall(0)],
    ['mesh', { transform: { scale: [0.01, 10, 10] }, shape: { kind: 'mesh', src: 'cube.glb' } }],
  ])('does not pass a 1 cm %s, wherever it stands', async (_, solid) => {
    const world = await testWorld({ ...weightless, physics: false });
    await world.load('cube.glb', await modelOf(cubeTriangles()));
    world.spawn({ air: { density: 0 } });
    const target = world.spawn(solid);
    for (const x of [0.005, 3.3, 14.995, 15, 15.005, 29.999, 30.005, 77.7]) {
      world.set(target, at(x, 0, 0));
      shoot(world);
      const hits = eventsOver(world, 7, 'hit');
      expect(hits).toMatchObject([{ target, normal: [-1, 0, 0] }]);
      expectNear(hits[0].position, [x - 0.005, 0.1, 0.2], 1e-9);
    }
    world.set(target, { shape: { collides: false } });
    shoot(world);
    expect(eventsOver(world, 7, 'hit')).toEqual([]);
  });

  test('strikes a body that was spawned in that tick', async () => {
    const run = (context) => context.tick === 2 && context.spawn(wall(20, { body: {} }));
    const world = await testWorld({ systems: [defineSystem({ name: 'build', before: 'ballistics', run })] });
    shoot(world);
    expect(eventsOver(world, 3, 'hit')).toMatchObject([{ tick: 2 }]);
  });

  test('strikes a wall that comes to meet it', async () => {
    const world = await testWorld(weightless);
    // The wall steps from 15.5 to 14.5 just as the round sets out from about 14.95.
    world.spawn(wall(16.5, { body: { type: 'kinematic', velocity: [-60, 0, 0] } }));
    shoot(world);
    expect(eventsOver(world, 3, 'hit')).toHaveLength(1);
  });

  test('does not slip through a joint that is narrower than itself', async () => {
    const world = await testWorld(weightless);
    for (const z of [-0.502, 0.502]) world.spawn(box([5, 0, z]));
    for (const diameter of [0.0127, 0.003]) world.spawn(round([0, 0, 0], [900, 0, 0], { diameter }));
    expect(eventsOver(world, 1, 'hit')).toMatchObject([{ projectile: 3 }]);
  });
});

test('a shell that lands in its first tick leaves a launch, a hit and an explosion', async () => {
  const world = await testWorld();
  const ground = world.spawn(flatTerrain(40, 8));
  const owner = world.spawn({ air: { wind: [6, 0, 0], density: 0 } });
  world.spawn(round([0, 3, 0], [0, -600, 0], { mass: 10, owner, explosion: { chargeMass: 2 } }));
  world.step();
  expect(world.events).toMatchObject(['launch', 'hit', 'explosion'].map((type) => ({ type, owner })));
  expect(world.query('projectile')).toEqual([]);
  const [launch, hit, explosion] = ['launch', 'hit', 'explosion'].map((name) => world.get(world.query(name)[0], name));
  expect(launch).toMatchObject({ direction: [0, -1, 0], energy: 1.8e6, startTime: 0 });
  expect(hit).toMatchObject({ target: ground, explosive: true, normal: [0, 1, 0] });
  expect(hit.startTime).toBeCloseTo(0.005, 5);
  expectNear(hit.drift, [6 * (1 / 60 - hit.startTime), 0, 0], 1e-12);
  expect(explosion).toMatchObject({ chargeMass: 2, burst: 'ground', startTime: hit.startTime, drift: hit.drift });
});

test("keys and seeds follow from who fired and from the shell's seed, and not from ids", async () => {
  const outcome = async (bystanders, seed) => {
    const world = await testWorld();
    const owner = world.spawn({ name: 'another gun' });
    for (let count = 0; count < bystanders; count++) world.spawn(round([50, 50, count], [1, 0, 0], { owner }));
    world.spawn(plane);
    world.spawn(crate([2, 0.5, 0]));
    world.spawn(round([0, 20, 0], [0, -900, 0], { seed, explosion: {} }));
    world.step(2);
    const seeds = ['hit', 'explosion'].map((name) => world.get(world.query(name)[0], name).seed);
    return [...seeds, ...world.events.map(({ key }) => key)];
  };
  const alone = await outcome(0);
  expect(alone).toHaveLength(5);
  expect(await outcome(3)).toEqual(alone);
  expect((await outcome(0, 7)).filter((part) => alone.includes(part))).toEqual([]);
});

test('a hit gives a body the momentum of the round', async () => {
  const world = await testWorld(weightless);
  world.spawn({ air: { density: 0 } });
  const id = world.spawn(crate([5, 0, 0], { mass: 100 }));
  world.spawn(round([0, 0.3, 0], [800, 0, 0], { mass: 0.05 }));
  world.step();
  const { velocity, angularVelocity } = world.get(id, 'body');
  expectNear(velocity, [40 / 100, 0, 0], 1e-3);
  expectNear(angularVelocity, [0, 0, (-0.3 * 40) / (100 / 6)], 2e-3);
});

test('a round leaves its owner, and can fall back on it', async () => {
  const world = await testWorld();
  const tank = world.spawn(crate([0, 0, 0], { type: 'kinematic' }));
  const turret = world.spawn({ ...box([0, 1, 0]), parent: tank });
  world.spawn(round([0, 0, 0], [0, 15, 0], { owner: turret }));
  const [hit] = eventsOver(world, 240, 'hit');
  expect(hit).toMatchObject({ target: turret, body: tank });
  expect(hit.tick).toBeGreaterThan(150);
  world.spawn(round([0, 0, 0], [0, 15, 0]));
  expect(eventsOver(world, 1, 'hit')).toMatchObject([{ target: tank }]);
});

test('a round may be placed in the frame of its gun, wait for its time, and have a shape', async () => {
  const world = await testWorld(weightless);
  const gun = world.spawn(at(10, 0, 0));
  const shape = { kind: 'sphere' };
  const id = world.spawn({ ...round([0, 1, 0], [60, 0, 0], { startTime: 0.5, diameter: 0 }), parent: gun, shape });
  expect(eventsOver(world, 31, 'launch')).toMatchObject([{ tick: 30, position: [10, 1, 0], target: id }]);
  expect(world.parentOf(id)).toBeUndefined();
  expectNear(positionOf(world, id), [11, 1, 0], 1e-9);
});

test('a round that hits nothing expires', async () => {
  const world = await testWorld();
  const id = world.spawn(round([0, 0, 0], [900, 0, 0], { lifetime: 3 }));
  world.step(179);
  expect(world.has(id)).toBe(true);
  world.step();
  expect(world.query()).toEqual([]);
});

test("a game's own launch and hit are announced once", async () => {
  const world = await testWorld({ physics: false });
  world.spawn({ ...at(1, 2, 3), launch: {}, hit: { energy: 5 } });
  world.step();
  expect(world.events).toMatchObject([{ type: 'launch' }, { type: 'hit', energy: 5, position: [1, 2, 3] }]);
  world.step();
  expect(world.events).toEqual([]);
});

test('a projectile cannot be a body, nor lose its transform', async () => {
  const world = await testWorld();
  const id = world.spawn({ projectile: {} });
  world.step();
  const hash = world.hash();
  expect(() => world.set(id, { body: {} })).toThrow(/cannot also be a body/);
  expect(() => world.set(id, { transform: null })).toThrow(/needs a transform/);
  expect(world.hash()).toBe(hash);
});
