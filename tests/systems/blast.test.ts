import { defineSystem, math } from 'reprise';
import { expect, test } from 'vitest';
import {
  at,
  box,
  crate,
  cubeTriangles,
  eventsOver,
  expectWithin,
  modelOf,
  plane,
  round,
  testWorld,
  weightless,
} from './things.ts';

const { vec3, quat } = math;

/** Kingery and Bulmash's reflected impulse for a ground burst of 1 kg, in Pa·s, at some scaled distances. */
const reflected = { 0.5: 2371, 1: 885, 2: 364, 5: 126, 10: 59, 20: 29 };

const plate = (x, half = 0.1) => box([x, 0, 0], [0.005, half, half]);

/** The momentum that a body gains from a charge at the origin. */
async function gain(subject, explosion, ...others) {
  const world = await testWorld(weightless);
  await world.load('cube.glb', await modelOf(cubeTriangles()));
  const id = world.spawn({ body: { mass: 2 }, ...subject });
  for (const other of others) world.spawn(other);
  world.spawn({ explosion });
  world.step(2);
  return vec3.scale(world.get(id, 'body').velocity, world.get(id, 'body').mass);
}

const ground = { burst: 'ground' };

test.each(
  Object.keys(reflected).flatMap((z) => [
    [Number(z), 1],
    [Number(z), 27],
  ]),
)('a slab at Z = %f from %i kg gains the reflected impulse, and nothing behind a wall', async (z, chargeMass) => {
  const scale = Math.cbrt(chargeMass);
  const slab = plate(z * scale, 0.15 * z * scale);
  const expected = reflected[z] * scale * (0.3 * z * scale) ** 2;
  const heavy = { ...slab, body: { mass: 1e5 } };
  expectWithin((await gain(heavy, { chargeMass, ...ground }))[0], expected, 0.15);
  const wall = box([(z * scale) / 2, 0, 0], [0.02, 30, 30]);
  expect(await gain(heavy, { chargeMass, ...ground }, wall)).toEqual([0, 0, 0]);
});

test('the wave clears round a small plate, which gets little more than the side-on impulse', async () => {
  // The side-on impulse at Z = 10 is 31 Pa·s.
  const perArea = (await gain(plate(10, 0.01), ground))[0] / 4e-4;
  expect(perArea).toBeGreaterThan(31);
  expect(perArea).toBeLessThan(36);
});

test('a small plate that is set into a wall gets what the wall does', async () => {
  const wall = [-1, 1].flatMap((side) => [
    box([10, 0, 2.02 * side], [0.005, 4, 2]),
    box([10, 2.02 * side, 0], [0.005, 2, 0.02]),
  ]);
  expectWithin((await gain(plate(10, 0.01), ground, ...wall))[0] / 4e-4, reflected[10], 0.02);
});

test('a burst in free air acts as a ground burst 1.8 times smaller', async () => {
  expectWithin((await gain(plate(5, 1), { chargeMass: 1.8 }))[0], (await gain(plate(5, 1), ground))[0], 1e-6);
});

const turned = (angle) => ({ position: [10, 0, 0], rotation: quat.fromAxisAngle([0, 1, 0], angle) });

test('a turned slab is pushed along its normal, and less', async () => {
  const angle = Math.PI / 3;
  const [x, , z] = await gain({ ...plate(10, 1), transform: turned(angle) }, ground);
  expectWithin(Math.atan2(-z, x), angle, 0.02);
  expect(Math.hypot(x, z) / 4).toBeLessThan(reflected[10] * Math.cos(angle));
  expect(Math.hypot(x, z) / 4).toBeGreaterThan(31 * Math.cos(angle));
});

// Pressure acts along the normal, so a round shape gets the mean cosine over what it shows: 2/3, or π/4.
test.each([
  ['a sphere', { transform: turned(0.4), shape: { kind: 'sphere', radius: 0.01 } }, (2 / 3) * Math.PI * 1e-4],
  [
    'a cylinder',
    { transform: turned(0), shape: { kind: 'cylinder', radius: 0.01, halfHeight: 0.03 } },
    (Math.PI / 4) * 12e-4,
  ],
  [
    'a mesh',
    { transform: { ...turned(0), scale: [0.01, 0.02, 0.03] }, shape: { kind: 'mesh', src: 'cube.glb' } },
    6e-4,
  ],
])('%s is pushed by the area that it shows', async (_, subject, area) => {
  const perArea = (await gain(plate(10, 0.01), ground))[0] / 4e-4;
  expectWithin((await gain(subject, ground))[0], perArea * area, 0.08);
});

test('a body half behind a wall gains half, and spins; a game hears of it after the blast', async () => {
  const heard = [];
  const run = (context) => heard.push(...context.events.filter(({ type }) => type === 'blast'));
  const world = await testWorld({ ...weightless, systems: [defineSystem({ name: 'damage', after: 'blast', run })] });
  world.spawn(box([5, -2, 0], [0.1, 2, 2]));
  const target = world.spawn({ ...plate(10, 0.5), body: { mass: 10 } });
  world.spawn({ ...box([10, -3, 0]), body: {} });
  const source = world.spawn({ explosion: { owner: 1, ...ground } });
  world.step();
  expect(heard).toMatchObject([{ source, target, owner: 1 }]);
  expect(heard[0].area).toBeCloseTo(0.5, 2);
  expect(heard[0].impulse / reflected[10]).toBeCloseTo(0.5, 1);
  // It acts a quarter of the way up a square plate, whose inertia is m/12.
  expect(world.get(target, 'body').angularVelocity[2]).toBeCloseTo((-0.25 * heard[0].impulse) / (10 / 12), 1);
});

test('a charge with no force, or too far away, does nothing', async () => {
  expect(await gain(plate(2), { force: false })).toEqual([0, 0, 0]);
  expect(await gain(plate(41), {})).toEqual([0, 0, 0]);
});

test('the ground that a charge lies on shields nothing', async () => {
  for (const y of [0, -0.02]) {
    const world = await testWorld();
    world.spawn(plane);
    const id = world.spawn(crate([3, 0.5, 0], { mass: 20 }));
    world.spawn({ ...at(0, y, 0), explosion: {} });
    world.step();
    expect(world.get(id, 'body').velocity[0] * 20).toBeGreaterThan(reflected[5]);
  }
});

test('a shell throws what it bursts on, but not what is behind a wall that it bursts on', async () => {
  const speed = async (...others) => {
    const world = await testWorld(weightless);
    const id = world.spawn(crate([5, 0, 0], { mass: 20 }));
    for (const other of others) world.spawn(other);
    world.spawn(round([0, 0, 0], [400, 0, 0], { mass: 1e-4, diameter: 0, explosion: {} }));
    world.step();
    return world.get(id, 'body').velocity[0];
  };
  expect((await speed()) * 20).toBeGreaterThan(reflected[0.5] / 3);
  expect(await speed(box([4, 0, 0], [0.005, 3, 3]))).toBe(0);
});

/** The N·s that a crate, or whatever `build` gives the id of, gets from a charge. */
async function impulseOn(position, chargeMass, build) {
  const world = await testWorld();
  world.spawn(plane);
  const target = build(world);
  world.spawn({ ...at(...position), explosion: { chargeMass } });
  return eventsOver(world, 1, 'blast').find((event) => event.target === target)?.impulse ?? 0;
}

test('the deeper a charge is buried, the less comes out', async () => {
  const impulses = [];
  for (const y of [0, -0.1, -0.3, -5, -30])
    impulses.push(await impulseOn([0, y, 0], 1, (world) => world.spawn(crate([2, 0.5, 0]))));
  expect(impulses[1]).toBeLessThan(impulses[0]);
  expect(impulses[2]).toBeLessThan(impulses[1]);
  expect(impulses[2]).toBeGreaterThan(0);
  expect(impulses.slice(3)).toEqual([0, 0]);
  const inRock = (world) => world.spawn(box([0, 5, 0], [5, 5, 5])) && world.spawn(crate([7, 0.5, 0]));
  expect(await impulseOn([0, 5, 0], 1, inRock)).toBe(0);
});

test.each([
  [1000, 1],
  [5000, 2],
  [10_000, 3],
])('%i kg in a sealed room %i m high reaches nothing outside', async (mass, height) => {
  const build = (world) => {
    world.spawn(box([0, height + 0.25, 0], [3.5, 0.25, 3.5]));
    for (const side of [-3.25, 3.25]) {
      world.spawn(box([side, height / 2, 0], [0.25, height / 2, 3.5]));
      world.spawn(box([0, height / 2, side], [3.5, height / 2, 0.25]));
    }
    return world.spawn(box([15, 2, 0], [2, 2, 2], { body: { mass: 1000 } }));
  };
  expect(await impulseOn([0, 0.2, 0], mass, build)).toBe(0);
});

test('a light loose sheet or a pane that breaks hardly shields, and a heavy slab does', async () => {
  const behind = (more) =>
    impulseOn([0, 1, 0], 5, (world) => {
      if (more) world.spawn(box([2, 1.5, 0], [0.002, 1.5, 1.5], more));
      return world.spawn(crate([4, 0.5, 0]));
    });
  const open = await behind();
  expect((await behind({ body: { mass: 4 } })) / open).toBeGreaterThan(0.9);
  expect((await behind({ breakable: { material: 'glass' } })) / open).toBeGreaterThan(0.7);
  expect((await behind({ body: { mass: 8000 } })) / open).toBeLessThan(0.1);
  expect(await behind({})).toBe(0);
});

test('a fixed solid hears of a blast only if it asks', async () => {
  const heard = (more) => impulseOn([0, 0, 0], 1, (world) => world.spawn(box([5.1, 0.5, 0], [0.1, 0.5, 0.5], more)));
  expect(await heard({})).toBe(0);
  expectWithin(await heard({ blastTarget: {} }), reflected[5], 0.15);
});

test("under water a wall gets twice Cole's impulse, and less near the surface", async () => {
  const perArea = async (depth) => {
    const world = await testWorld();
    world.spawn({ water: { preset: 'calmLake', depth: 100 } });
    world.spawn(box([10.1, -depth, 0], [0.1, 0.25, 0.25], { blastTarget: {} }));
    world.spawn({ ...at(0, -depth, 0), explosion: { chargeMass: 8 } });
    const [{ impulse, area }] = eventsOver(world, 1, 'blast');
    return impulse / area;
  };
  // 5.75 W^⅓ (W^⅓ / R)^0.89 kPa·s.
  const cole = 5750 * 2 * 0.2 ** 0.89;
  expectWithin(await perArea(30), 2 * cole, 0.02);
  expect(await perArea(0.6)).toBeLessThan(cole);
});
