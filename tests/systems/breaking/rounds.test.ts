import { math, worldPose } from 'reprise';
import { expect, test } from 'vitest';
import { box, eventsOver, expectNear, expectWithin, round, testWorld, velocityOf, weightless } from '../things.ts';

const { vec3 } = math;

/** A 7.62 mm rifle round, of 3.3 kJ at 830 m/s. */
const rifle = { mass: 0.0096, diameter: 0.00762, dragCoefficient: 0 };

async function shoot(material, thickness, degrees = 90, more = {}) {
  const world = await testWorld(weightless);
  const target = world.spawn(
    box([0, 0, -thickness / 2], [1.5, 0.5, thickness / 2], { breakable: material && { material }, ...more }),
  );
  const way = [Math.cos((degrees * Math.PI) / 180), 0, -Math.sin((degrees * Math.PI) / 180)];
  const id = world.spawn(round(vec3.scale(way, -5), vec3.scale(way, 830), rifle));
  const events = eventsOver(world, 2, 'hit', 'ricochet', 'break');
  return { world, target, events, velocity: world.get(id, 'projectile')?.velocity };
}

// Its energy over the area of its hole is 72 MJ/m², and the manual gives the energy that each m³ of a material takes.
test.each([
  ['concrete', 7e8],
  ['wood', 1.2e8],
  ['steel', 6.4e9],
])('a rifle round goes through as much %s as it has the energy to bore', async (material, boring) => {
  const [thin, thick] = [0.95, 1.05].map((share) => (share * 72.5e6) / boring);
  expect((await shoot(material, thin)).velocity[2]).toBeLessThan(0);
  expect((await shoot(material, thick)).velocity).toBeUndefined();
});

test('the energy that a round loses follows the length of its path, and its hit has that', async () => {
  const loss = ({ velocity }) => (rifle.mass * (830 ** 2 - vec3.dot(velocity, velocity))) / 2;
  const [square, slanting] = [await shoot('wood', 0.1), await shoot('wood', 0.1, 30)];
  expectWithin(loss(slanting), 2 * loss(square), 1e-6);
  expectWithin(loss(await shoot('wood', 0.3)), 3 * loss(square), 1e-6);
  expectWithin(square.events[0].energy, loss(square), 1e-6);
});

test('a flat shot glances off steel, and stops at a solid with no material', async () => {
  const { events, velocity, target } = await shoot('steel', 0.03, 15);
  expect(velocity[2]).toBeGreaterThan(0);
  expect(vec3.length(velocity)).toBeLessThan(830);
  const ricochet = events.find(({ type }) => type === 'ricochet');
  expect(ricochet).toMatchObject({ target, normal: [0, 0, 1] });
  expectNear(ricochet.direction, vec3.normalize(velocity), 1e-9);
  expect((await shoot('steel', 0.03, 60)).velocity).toBeUndefined();
  expect((await shoot(undefined, 0.001, 15)).velocity).toBeUndefined();
});

test('a body gets the momentum that a round loses, and carries its marks', async () => {
  const { world, target, velocity } = await shoot('wood', 0.1, 90, { body: { mass: 50 } });
  expectWithin(50 * velocityOf(world, target)[2], rifle.mass * (-830 - velocity[2]), 1e-4);
  world.set(target, { transform: { position: [7, 0, 0] } });
  const places = world.query('mark').map((id) => worldPose(world, id).position);
  expect(places.length).toBe(2);
  expectNear(places[0], [7, 0, 0.05], 0.003);
  expectNear(places[1], [7, 0, -0.05], 0.003);
});

test('a round shatters glass round its hole, and the mark goes with its piece', async () => {
  const { world, events } = await shoot('glass', 0.006);
  const { fragments, by } = events.find(({ type }) => type === 'break');
  expect(by).toBe('round');
  expect(fragments).toContain(world.parentOf(world.query('mark')[0]));
});

test('only the newest marks are kept', async () => {
  const { world } = await shoot('concrete', 0.5);
  world.spawn({ rubble: { marks: 3 } });
  for (let shot = 1; shot <= 5; shot++) world.spawn(round([shot / 10, 0, 1], [0, 0, -830], rifle));
  world.step();
  expect(world.query('mark').map((id) => Math.round(10 * worldPose(world, id).position[0]))).toEqual([3, 4, 5]);
});
