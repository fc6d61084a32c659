import { ageEffects, fireStrength, sampleWater, waterBodies } from 'reprise';
import { describe, expect, test } from 'vitest';
import { at, box, crate, eventsOver, expectNear, positionOf, round, testWorld, weightless } from '../things.ts';

async function sea(water = {}, options = {}) {
  const world = await testWorld(options);
  world.spawn({ name: 'sea', water });
  return world;
}

const floor = (y) => ({ ...at(0, y, 0), shape: { kind: 'plane' } });

/** Per metre, for the default round: ρ·Cd·A / 2m. */
const waterDrag = (1000 * 0.3 * Math.PI * 0.0127 ** 2) / (8 * 0.046);

test('a falling crate splashes once, and one that is placed in the water does not', async () => {
  const world = await sea();
  const id = world.spawn(crate([3, 2.5, 4], { density: 500 }));
  world.spawn(crate([9, -3, 0], { velocity: [0, -2, 0] }));
  world.spawn(crate([20, 0, 0], { density: 500 }));
  const splashes = eventsOver(world, 60, 'splash');
  expect(splashes).toMatchObject([{ source: id, target: world.find('sea') }]);
  expectNear(splashes[0].position, [3, 0, 4], 1e-6);
  expect(splashes[0].energy / (500 * 9.81 * 2)).toBeCloseTo(1, 1);
  expect(world.get(world.query('hit')[0], 'hit').onWater).toBe(true);
  expect(waterBodies(world)[0].rings).toMatchObject([{ x: 3, z: 4 }]);
  expect(eventsOver(world, 300, 'splash')).toEqual([]);
  expect(world.query('hit')).toEqual([]);
});

describe('a round', () => {
  test('splashes on the waves as they are drawn, and makes no hit event there', async () => {
    const world = await sea({ preset: 'ocean' }, { physics: false });
    const id = world.spawn(round([-20, 3, 1], [900, -100, 0]));
    world.step(2);
    const [splash, ...others] = world.events;
    expect([splash.type, splash.source, others]).toEqual(['splash', id, []]);
    const [x, y, z] = splash.position;
    expect(Math.abs(y - sampleWater(world, [x, z]).height)).toBeLessThan(0.001);
    expect(Math.abs(y)).toBeGreaterThan(0.01);
  });

  test('slows by quadratic drag, and hits the bed with what is left', async () => {
    const world = await sea({}, weightless);
    world.spawn({ ...floor(-5), air: { density: 0, wind: [30, 0, 0] } });
    world.spawn(round([0, 7, 0], [0, -900, 0]));
    const [hit] = eventsOver(world, 30, 'hit');
    expectNear(hit.position, [0, -5, 0], 1e-6);
    expect(hit.energy / (0.023 * 900 ** 2 * Math.exp(-2 * waterDrag * 5))).toBeCloseTo(1, 2);
  });

  test('sinks at its terminal velocity, and leaves others in the wind', async () => {
    const [wet, dry] = [await sea(), await testWorld()];
    const sinker = wet.spawn(round([0, -1, 0], [0, 0, 0]));
    const [inWet, inDry] = [wet, dry].map((world) => {
      world.spawn({ air: { wind: [10, 0, 0] } });
      const id = world.spawn(round([0, 100, 0], [0, 50, 0]));
      expect(eventsOver(world, 240, 'splash')).toEqual([]);
      return positionOf(world, id);
    });
    expectNear(wet.get(sinker, 'projectile').velocity, [0, -Math.sqrt(9.81 / waterDrag), 0], 1e-3);
    expectNear(inWet, inDry, 1e-9);
  });

  test('passes through a tank within one tick', async () => {
    const world = await sea({ shape: 'rectangle', halfExtents: [0.5, 1] }, weightless);
    world.spawn({ air: { density: 0 } });
    const id = world.spawn(round([-4.3, -1, 0], [900, 0, 0]));
    expect(eventsOver(world, 1, 'splash')).toHaveLength(1);
    expect(world.get(id, 'projectile').velocity[0] / (900 * Math.exp(-waterDrag))).toBeCloseTo(1, 2);
    expect(world.get(id, 'projectile').inWater).toBe(false);
  });

  test('with a charge bursts on the surface', async () => {
    const world = await sea();
    world.spawn(round([0, 5, 0], [0, -500, 0], { explosion: { chargeMass: 2 } }));
    world.step();
    expect(world.events.map(({ type }) => type)).toEqual(['launch', 'splash', 'hit', 'explosion']);
    expect(world.get(world.query('explosion')[0], 'explosion')).toMatchObject({ burst: 'water', waterHeight: 0 });
    expect(world.query('projectile')).toEqual([]);
  });
});

describe('a charge', () => {
  test.each([
    [[0, -2.9, 0], 'water'],
    [[0, 0.99, 0], 'water'],
    [[0, 1.01, 0], 'air'],
    [[10, 0.5, 0], 'ground'],
    [[10, -0.5, 0], 'water'],
  ])('of 8 kg at %j, with a jetty at x = 10, is a %s burst', async (position, burst) => {
    const world = await sea();
    world.spawn(floor(-3));
    world.spawn(box([10, 0.2, 0], [1, 0.05, 1]));
    const charge = world.get(world.spawn({ ...at(...position), explosion: { chargeMass: 8 } }), 'explosion');
    expect([charge.burst, charge.waterHeight]).toEqual([burst, burst === 'water' ? 0 : undefined]);
  });

  test('on dry land by a sea is a ground burst, and a named burst is kept', async () => {
    const world = await sea();
    world.spawn(floor(0.1));
    const resolved = (explosion) => world.get(world.spawn({ ...at(0, 0.2, 0), explosion }), 'explosion');
    expect(resolved({}).burst).toBe('ground');
    expect(resolved({ burst: 'water' })).toMatchObject({ burst: 'water', waterHeight: 0.2, water: 0 });
  });

  test('sends out rings that spread, rock a float and end', async () => {
    const world = await sea();
    world.spawn({ ...at(0, -1, 0), explosion: { chargeMass: 8 } });
    world.step();
    const float = world.spawn(box([0, 0, 12], [0.5, 0.1, 0.5], { body: { density: 500 } }));
    const watch = (ticks) => {
      const most = { height: 0, float: 0 };
      for (let tick = 0; tick < ticks; tick++) {
        world.step();
        most.height = Math.max(most.height, Math.abs(sampleWater(world, [12, 0]).height));
        most.float = Math.max(most.float, Math.abs(positionOf(world, float)[1]));
      }
      return most;
    };
    expect(watch(60).height).toBe(0);
    const passing = watch(660);
    expect(passing.height).toBeGreaterThan(0.1);
    expect(passing.float / passing.height).toBeCloseTo(1, 0.5);
    expect(watch(10).height).toBe(0);
  });

  test('keeps its ring among any number of splashes, on its own water only', async () => {
    const world = await sea();
    world.spawn({ ...at(0, 10, 0), water: { shape: 'rectangle' } });
    world.spawn({ ...at(0, -1, 0), explosion: { chargeMass: 0.01 } });
    for (let index = 0; index < 40; index++) world.spawn({ ...at(index, 0, 0), hit: { onWater: true, energy: 1e6 } });
    expect(eventsOver(world, 30, 'splash')).toHaveLength(40);
    const [{ rings }, tank] = waterBodies(world);
    expect([rings.length, rings[0].acts, tank.rings]).toEqual([16, true, []]);
    const ahead = waterBodies(world, 0.5)[0].rings;
    ageEffects(world, 0.5);
    expect(waterBodies(world)[0].rings).toEqual(ahead);
  });
});

test('rising water puts out a fire, whose smoke drifts on until it is gone', async () => {
  const world = await sea();
  world.spawn({ air: { wind: [2, 0, 0] } });
  const [low, high] = [0.5, 2].map((y) => world.spawn({ ...at(0, y, 0), fire: {} }));
  world.step(119);
  world.set(world.find('sea'), at(0, 1, 0));
  world.step(61);
  world.set(world.find('sea'), at(0, 0, 0));
  world.step(60);
  const doused = world.get(low, 'fire');
  expect(doused.dousedAge).toBe(2);
  expect([1.9, 2, 4].map((age) => fireStrength(doused, age))).toEqual([1, 0, 0]);
  expectNear(doused.drift, [8, 0, 0], 1e-9);
  world.step(355);
  expect(world.has(low)).toBe(true);
  world.step(10);
  expect(world.query('fire')).toEqual([high]);
});
