import { applyForce, math } from 'reprise';
import { expect, test } from 'vitest';
import {
  at,
  ballAt,
  box,
  crate,
  eventsOver,
  expectNear,
  expectWithin,
  flatTerrain,
  plane,
  positionOf,
  testWorld,
  velocityOf,
  weightless,
} from '../things.ts';

const { vec3 } = math;

const grounds = {
  plane: () => [plane],
  'box 400 km across': () => [box([0, -1, 0], [2e5, 1, 2e5])],
  terrain: (origins) => origins.map((origin) => ({ ...at(...origin), ...flatTerrain(64, 64) })),
};

/** A ball rolls into a stack, beside a hull, a slow slider and a pendulum. It gives their ids. */
function spawnGroup(world, origin) {
  const place = (...offset) => vec3.add(origin, offset);
  const ids = [0, 1, 2].map((level) => world.spawn(crate(place(0.1 * level, 0.5 + level, 0))));
  ids.push(world.spawn(ballAt(place(-4, 0.3, 0.1), 0.3, { velocity: [4, 0, 0] })));
  ids.push(
    world.spawn({ transform: { position: place(0, 1, 4), scale: [1, 0.6, 1] }, shape: { kind: 'sphere' }, body: {} }),
  );
  ids.push(world.spawn(crate(place(0, 0.5, -4), { friction: 0, velocity: [0.02, 0, 0] })));
  ids.push(world.spawn(ballAt(place(1, 5, 8), 0.1)));
  world.spawn({ joint: { kind: 'ball', a: ids.at(-1), anchor: place(0, 5, 8) } });
  return ids;
}

test.each(Object.keys(grounds))('groups 100 km apart on a %s each behave as one does at the origin', async (name) => {
  const world = await testWorld();
  const origins = [
    [0, 0, 0],
    [1e5, 0, 0],
    [-70_000.37, 0, 70_000.81],
  ];
  for (const ground of grounds[name](origins)) world.spawn(ground);
  const groups = origins.map((origin) => spawnGroup(world, origin));
  world.step(180);
  const [home, ...others] = groups.map((ids, index) =>
    ids.map((id) => vec3.subtract(positionOf(world, id), origins[index])),
  );
  expectNear(home[5], [0.06, 0.5, -4], 0.002);
  // The hull still rocks on its facets.
  expect(home[4][1]).toBeCloseTo(0.3, 1);
  for (const places of others) for (const [index, place] of places.entries()) expectNear(place, home[index], 0.01);
});

test('a body that travels from one group to another strikes it, and neither momentum nor events are lost', async () => {
  const world = await testWorld(weightless);
  const elastic = { mass: 10, restitution: 1 };
  const near = world.spawn(ballAt([0, 3, 0], 0.5, { velocity: [0, 0.01, 0] }));
  const traveller = world.spawn(ballAt([0, 0, 0], 0.5, { ...elastic, velocity: [5000, 0, 0] }));
  const far = world.spawn(ballAt([1e5, 0, 0], 0.5, elastic));
  const contacts = eventsOver(world, 21 * 60, 'contact');
  expect(contacts.map(({ source, target }) => [source, target])).toEqual([[far, traveller]]);
  expectNear(velocityOf(world, far), [5000, 0, 0], 5);
  expectNear(vec3.add(velocityOf(world, far), velocityOf(world, traveller)), [5000, 0, 0], 0.01);
  expectNear(positionOf(world, near), [0, 3.21, 0], 0.002);
});

test('a loaded sledge goes for a kilometre with no jolt and no event', async () => {
  const world = await testWorld();
  world.spawn(plane);
  const moving = { velocity: [50, 0, 0] };
  world.spawn({
    ...at(0, 0.25, 0),
    shape: { kind: 'box', halfExtents: [2, 0.25, 2] },
    body: { ...moving, friction: 0 },
  });
  const load = world.spawn(crate([0, 1, 0], moving));
  world.step(10);
  expect(eventsOver(world, 1190, 'contact', 'separate')).toEqual([]);
  expectNear(positionOf(world, load), [1000, 1, 0], 0.02);
});

test('a body that is teleported 100 km lands on what is there', async () => {
  const world = await testWorld();
  world.spawn(plane);
  const [moved] = [0, 1.2, 1e5].map((x) => world.spawn(crate([x, 0.5, 0])));
  world.step(100);
  world.set(moved, at(1e5 + 0.123, 2, 0));
  world.step(100);
  expectNear(positionOf(world, moved), [1e5 + 0.123, 1.5, 0], 0.02);
});

test('a ship 100 km away gathers way as one at the origin does', async () => {
  const world = await testWorld({ tickRate: 240 });
  world.spawn({ water: {} });
  const ships = [0, 1e5].map((x) =>
    world.spawn(box([x, 0.2, 0], [10, 1, 3], { body: { density: 400, waterDrag: [0, 1, 1] } })),
  );
  for (let tick = 0; tick < 1200; tick++) {
    for (const id of ships) applyForce(world, id, [960, 0, 0]);
    world.step();
  }
  for (const [index, id] of ships.entries())
    expectWithin(positionOf(world, id)[0] - index * 1e5, (0.01 * 25) / 2, 0.01);
});
