import { defineSystem, math } from 'reprise';
import { expect, test } from 'vitest';
import { at, box, crate, cubeTriangles, modelOf, plane, round, testWorld, weightless } from './things.ts';

const { vec3, quat } = math;

/** Kinney and Graham's free-air impulse, in Pa·s. */
function curve(charge, distance) {
  const z = Math.max(distance / Math.cbrt(charge), 0.25);
  return (Math.cbrt(charge) * 6.7 * Math.sqrt(1 + (z / 0.23) ** 4)) / (z ** 2 * Math.cbrt(1 + (z / 1.55) ** 3));
}

const plate = (x, half = 0.1) => box([x, 0, 0], [0.005, half, half]);

/** The momentum that a 2 kg body gains from a charge at the origin. */
async function gain(subject, explosion, ...others) {
  const world = await testWorld(weightless);
  await world.load('cube.glb', await modelOf(cubeTriangles()));
  const id = world.spawn({ ...subject, body: { mass: 2 } });
  for (const other of others) world.spawn(other);
  world.spawn({ explosion });
  world.step(2);
  return vec3.scale(world.get(id, 'body').velocity, 2);
}

test.each(
  [2, 5, 10].flatMap((z) => [
    [z, 1],
    [z, 27],
  ]),
)(
  "a plate at Z = %i from %i kg gains the curve's impulse times its area, and under a tenth behind a wall",
  async (z, chargeMass) => {
    const distance = z * Math.cbrt(chargeMass);
    const expected = curve(chargeMass, distance) * 0.04;
    const free = await gain(plate(distance), { chargeMass });
    expect(vec3.distance(free, [expected, 0, 0])).toBeLessThan(expected * 0.01);
    const wall = box([distance / 2, 0, 0], [0.05, 3, 3]);
    expect(vec3.length(await gain(plate(distance), { chargeMass }, wall))).toBeLessThan(expected / 10);
  },
);

test('Z is held at 0.25, and a ground burst counts 1.8 times', async () => {
  expect((await gain(plate(0.1, 0.01), {}))[0] / (curve(1, 0) * 4e-4)).toBeCloseTo(1, 1);
  expect((await gain(plate(5), { burst: 'ground' }))[0] / (curve(1.8, 5) * 0.04)).toBeCloseTo(1, 2);
});

const turned = (angle) => ({ position: [10, 0, 0], rotation: quat.fromAxisAngle([0, 1, 0], angle) });

test.each([
  ['a turned plate', { ...plate(10), transform: turned(Math.PI / 3) }, 0.02 + 0.002 * Math.sin(Math.PI / 3)],
  ['a sphere', { transform: turned(0.4), shape: { kind: 'sphere', radius: 0.2 } }, Math.PI * 0.04],
  ['a cylinder', { transform: turned(0), shape: { kind: 'cylinder', radius: 0.1, halfHeight: 0.3 } }, 0.12],
  ['a mesh', { transform: { ...turned(0), scale: [0.1, 0.2, 0.3] }, shape: { kind: 'mesh', src: 'cube.glb' } }, 0.06],
])('%s is pushed by the area that it shows', async (_, subject, area) => {
  expect(Math.abs((await gain(subject, {}))[0] / (curve(1, 10) * area) - 1)).toBeLessThan(0.05);
});

test('a body half behind a wall gains half, and spins; a game hears of it after the blast', async () => {
  const heard = [];
  const run = (context) => heard.push(...context.events.filter(({ type }) => type === 'blast'));
  const world = await testWorld({ ...weightless, systems: [defineSystem({ name: 'damage', after: 'blast', run })] });
  world.spawn(box([5, -2, 0], [0.1, 2, 2]));
  const target = world.spawn({ ...plate(10, 0.5), body: { mass: 10 } });
  world.spawn({ ...box([10, -3, 0]), body: {} });
  const source = world.spawn({ explosion: { owner: 1, burst: 'air' } });
  world.step();
  expect(heard).toMatchObject([{ source, target, owner: 1 }]);
  expect(heard[0].area).toBeCloseTo(0.5, 2);
  expect(heard[0].impulse / curve(1, 10)).toBeCloseTo(0.5, 2);
  // It acts a quarter of the way up a square plate, whose inertia is m/12.
  expect(world.get(target, 'body').angularVelocity[2]).toBeCloseTo((-0.25 * heard[0].impulse) / (10 / 12), 1);
});

test('a charge with no force, or too far away, does nothing', async () => {
  expect(await gain(plate(2), { force: false })).toEqual([0, 0, 0]);
  expect(await gain(plate(41), {})).toEqual([0, 0, 0]);
});

test('the ground that a charge lies on or in shields nothing', async () => {
  for (const y of [0, -0.3]) {
    const world = await testWorld();
    world.spawn(plane);
    const id = world.spawn(crate([3, 0.5, 0], { mass: 20 }));
    world.spawn({ ...at(0, y, 0), explosion: {} });
    world.step();
    expect(world.get(id, 'body').velocity[0] * 20).toBeGreaterThan(0.8 * curve(1.8, 2.6));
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
  expect((await speed()) * 20).toBeGreaterThan(curve(1, 0.5) / 3);
  expect(await speed(box([4, 0, 0], [0.005, 3, 3]))).toBe(0);
});
