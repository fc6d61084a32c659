import { massProperties, raycast } from 'reprise';
import { expect, test } from 'vitest';
import { at, box, eventsOver, gravity, positionOf } from '../things.ts';
import { charge, looseMass, site } from './things.ts';

const concrete = { breakable: { material: 'concrete' } };
const loose = { ...concrete, body: { density: 2400 } };
const [tension, weight, thickness] = [4.5e6, 2400 * gravity, 0.3];
const cases = [
  [0.8, false],
  [1.25, true],
];

test.each(cases)('a loose slab that overhangs by %f times what beam theory allows: %s', async (share, breaks) => {
  // The stress at the edge is 3ρgL²/t.
  const length = share * Math.sqrt((tension * thickness) / (3 * weight));
  const world = await site();
  world.spawn(box([-10, 1, 0], [10, 1, 2]));
  world.spawn(box([-length / 4, 2 + thickness / 2, 0], [1.25 * length, thickness / 2, 0.5], loose));
  expect(eventsOver(world, 150, 'break')[0]?.by).toBe(breaks ? 'load' : undefined);
});

test.each(cases)('a loose beam on two trestles, %f times the span that it can bear: %s', async (share, breaks) => {
  // Nothing holds its ends down, so the stress at the middle is 3ρgL²/4t.
  const span = share * Math.sqrt((4 * tension * thickness) / (3 * weight));
  const world = await site();
  for (const side of [-1, 1]) world.spawn(box([side * (span / 2 + 0.3), 1, 0], [0.5, 1, 2]));
  world.spawn(box([0, 2 + thickness / 2, 0], [span / 2 + 0.2, thickness / 2, 0.5], loose));
  expect(eventsOver(world, 150, 'break').length > 0).toBe(breaks);
});

test('a long beam bears itself on the ground, and breaks when it is left on its ends', async () => {
  const world = await site();
  const [, middle] = [-8, 0, 8].map((x) => world.spawn(box([x, 1, 0], [x ? 0.5 : 7.5, 1, 2])));
  world.spawn(box([0, 2 + thickness / 2, 0], [8, thickness / 2, 0.5], loose));
  expect(eventsOver(world, 200, 'break')).toEqual([]);
  world.remove(middle);
  expect(eventsOver(world, 200, 'break')[0]).toMatchObject({ by: 'load' });
});

test.each([
  [0, false],
  [7.5, true],
])('a beam of 15 m that is carried by a frame %f m short of its tip: %s', async (overhang, breaks) => {
  const world = await site();
  const parent = world.spawn({ ...at(0, 3, 0), body: { type: 'kinematic' } });
  world.spawn({ parent, ...box([-overhang / 2, -0.5, 0], [7.5 - overhang / 2, 0.5, 1]) });
  world.spawn({ parent, ...box([0, thickness / 2, 0], [7.5, thickness / 2, 0.5], concrete) });
  expect(eventsOver(world, 30, 'break').length > 0).toBe(breaks);
});

test.each([
  [0.002, false],
  [1, true],
])('a beam that bears itself on two trestles is dropped on them from %f m: %s', async (height, breaks) => {
  const world = await site();
  for (const side of [-1, 1]) world.spawn(box([side * 2.8, 1, 0], [0.5, 1, 2]));
  const beam = world.spawn(box([0, 2 + height + thickness / 2, 0], [2.7, thickness / 2, 0.5], loose));
  world.step(150);
  const spansGap = raycast(world, [0, 5, 0], [0, -1, 0]).point[1] > 2;
  expect([spansGap, world.get(beam, 'shape').pieces === undefined]).toEqual([!breaks, !breaks]);
});

/** Two tables on a slab of steel, which stands on a block high up. */
async function tables() {
  const world = await site();
  const foot = world.spawn(box([0, 20, 0], [4, 0.5, 1]));
  const steel = { breakable: { material: 'steel' } };
  const slab = world.spawn(box([0, 20.6, 0], [3, 0.1, 0.5], steel));
  for (const x of [-2, 2]) {
    world.spawn(box([x, 21.2, 0], [0.2, 0.5, 0.2], concrete));
    world.spawn(box([x, 21.8, 0], [0.6, 0.1, 0.5], concrete));
  }
  world.step(2);
  world.remove(foot);
  world.step(2);
  return { world, slab, mass: 0.2 * 6 * 7850 + 2 * (0.16 + 0.24) * 2400 };
}

test('joined solids fall as one body, whose parts keep their own densities', async () => {
  const { world, slab, mass } = await tables();
  const [whole, ...others] = world.query('fragment');
  expect(others).toEqual([]);
  expect(massProperties(world, whole).mass / mass).toBeCloseTo(1, 3);
  expect(world.get(whole, 'fragment')).toMatchObject({ source: slab, volume: expect.closeTo(2, 6) });
});

test('it parts into a body for each island when what joined them goes', async () => {
  const { world, slab } = await tables();
  const [whole] = world.query('fragment');
  world.step(10);
  world.remove(world.childrenOf(whole).find((id) => world.get(id, 'shape').pieces.source === slab));
  world.step(2);
  const bodies = world.query('fragment');
  expect(bodies.map((id) => world.childrenOf(id).length)).toEqual([2, 2]);
  const [first, second] = bodies.map((id) => massProperties(world, id));
  expect([first.mass, second.mass]).toEqual([expect.closeTo(960, 0), expect.closeTo(960, 0)]);
  expect(Math.abs(first.center[0] - second.center[0])).toBeCloseTo(4, 3);
  expect(first.center[1]).toBeCloseTo(second.center[1], 3);
});

test('it breaks up as it lands, keeps its mass, and does the same after any restore', async () => {
  const { world, mass } = await tables();
  world.spawn(charge([2, 21.1, 0.3], 1));
  const past = Array.from({ length: 240 }, () => {
    world.step();
    return [world.checkpoint(), world.hash()];
  });
  expect(world.query('fragment').length).toBeGreaterThan(3);
  expect(looseMass(world) / mass).toBeCloseTo(1, 3);
  for (let tick = 235; tick >= 0; tick -= 3) {
    world.restore(past[tick][0]);
    world.step(4);
    expect(world.hash(), `from ${tick}`).toBe(past[tick + 4][1]);
  }
});

test('a breakable part that never touched its body stays with it', async () => {
  const world = await site();
  const parent = world.spawn(box([0, 5, 0], undefined, { body: {} }));
  const part = world.spawn({ parent, ...box([0, 2, 0], [0.2, 0.2, 0.2], concrete) });
  expect(eventsOver(world, 10, 'break')).toEqual([]);
  expect(positionOf(world, part)[1]).toBe(2);
});
