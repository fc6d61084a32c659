import { math } from 'reprise';
import { describe, expect, test } from 'vitest';
import {
  at,
  ballAt,
  box,
  cubeTriangles,
  eventsOver,
  expectWithin,
  flatTerrain,
  gravity,
  heightsOf,
  modelOf,
  plane,
  positionOf,
  testWorld,
  velocityOf,
} from '../things.ts';

const { quat } = math;

const cube = (position, body) => box(position, [0.25, 0.25, 0.25], { body: { friction: 0.3, ...body } });

/** Sends a body off along X, and gives how far it went, the fastest that it rose, and its events. */
function slide(world, entity, speed, ticks = 200) {
  const id = world.spawn(entity);
  world.step(20);
  const [start] = positionOf(world, id);
  const spin = entity.shape.kind === 'sphere' ? -speed / entity.shape.radius : 0;
  world.set(id, { body: { velocity: [speed, 0, 0], angularVelocity: [0, 0, spin] } });
  let kick = 0;
  const events = [];
  for (let tick = 0; tick < ticks; tick++) {
    world.step();
    kick = Math.max(kick, velocityOf(world, id)[1]);
    events.push(...world.events);
  }
  return { distance: positionOf(world, id)[0] - start, kick, events };
}

const stoppingDistance = (speed) => speed ** 2 / (2 * 0.3 * gravity);

const tileAt = (x, z, depth = 0.5) => box([x, -depth, z], [0.5, depth, 0.5]);
const places = heightsOf(24, 2, (x, z) => [x, z - 0.5]).flat();

const floors = {
  'a grid of tiles': (world) => places.map(([x, z]) => world.spawn(tileAt(x, z))),
  'tiles of unequal depth, laid like bricks': (world) =>
    places.map(([x, z]) => world.spawn(tileAt(x + (z > 0 ? 0.4 : 0), z, 0.1 + (x % 3) * 0.2))),
  'tiles that are meshes': (world) =>
    places.map(([x, z]) => world.spawn({ ...at(x, -0.5, z), shape: { kind: 'mesh', src: 'cube.glb' } })),
  'tiles let into a plane': (world) =>
    [plane, ...places.slice(6).map(([x, z]) => tileAt(x, z))].map((each) => world.spawn(each)),
  'the planks of a kinematic deck': (world) => {
    const parent = world.spawn({ body: { type: 'kinematic', friction: 0.3 } });
    for (const [x, z] of places) world.spawn({ ...tileAt(x, z), parent });
  },
  'the planks of a dynamic deck': (world) => {
    const parent = world.spawn({ body: { friction: 0.3, lockPosition: true, lockRotation: true } });
    for (const [x, z] of places) world.spawn({ ...tileAt(x, z), parent });
  },
};

async function floorOf(name) {
  const bytes = await modelOf(cubeTriangles());
  const world = await testWorld({ read: async () => bytes });
  await world.load('cube.glb');
  floors[name](world);
  return world;
}

describe.each(Object.keys(floors))('over %s', (name) => {
  test.each([
    [8, 0],
    [1.5, 0],
    [5, 0.6],
  ])('a box at %d m/s, turned by %d, slides as on a slab', async (speed, yaw) => {
    const entity = cube([0.1, 0.25, 0.1]);
    entity.transform.rotation = quat.fromAxisAngle([0, 1, 0], yaw);
    const { distance, kick } = slide(await floorOf(name), entity, speed);
    expectWithin(distance, stoppingDistance(speed), 0.03);
    expect(kick).toBeLessThan(0.05);
  });

  test('a ball rolls without a bump', async () => {
    const { distance, kick } = slide(await floorOf(name), ballAt([0, 0.11, 0.2], 0.11), 10, 120);
    expectWithin(distance, 20, 0.01);
    expect(kick).toBeLessThan(0.05);
  });
});

test('a tile that stands proud still stops a box', async () => {
  const world = await testWorld();
  for (let x = 0; x < 8; x++) world.spawn(box([x, x === 3 ? -0.4 : -0.5, 0], [0.5, 0.5, 2]));
  expect(slide(world, cube([0, 0.25, 0]), 4).distance).toBeLessThan(2.35);
});

test.each([[[4, 4, 4]], [[-4, 4, 4]]])(
  'a closed mesh scaled by %j holds a body inside it, and one on top',
  async (scale) => {
    for (const triangles of [cubeTriangles(), cubeTriangles().map((corners) => corners.toReversed())]) {
      const bytes = await modelOf(triangles);
      for (const floor of [-2, 2]) {
        const world = await testWorld({ read: async () => bytes });
        await world.load('cube.glb');
        world.spawn({ transform: { scale }, shape: { kind: 'mesh', src: 'cube.glb' } });
        const id = world.spawn(cube([0.3, floor + 2, 0]));
        world.step(90);
        expect(positionOf(world, id)[1]).toBeCloseTo(floor + 0.25, 2);
      }
    }
  },
);

test('a terrain is one surface, in its contacts and its events', async () => {
  for (const entity of [ballAt([-60, 0.25, 0.3], 0.25), cube([-60, 0.25, 0.3])]) {
    const world = await testWorld();
    world.spawn(flatTerrain(128, 512));
    const { distance, kick, events } = slide(world, entity, 20, 300);
    expectWithin(distance, entity.shape.radius ? 100 : 20 * 5 - (0.3 * gravity * 25) / 2, 0.01);
    expect(kick).toBeLessThan(0.05);
    expect(events).toEqual([]);
  }
});

test('a mesh of many triangles is one surface', async () => {
  const bytes = await modelOf(cubeTriangles(30));
  const world = await testWorld({ read: async () => bytes });
  await world.load('cube.glb');
  world.spawn({ transform: { position: [0, -0.5, 0], scale: [60, 1, 60] }, shape: { kind: 'mesh', src: 'cube.glb' } });
  const { distance, kick, events } = slide(world, ballAt([-25, 0.25, 0.3], 0.25), 15);
  expectWithin(distance, 50, 0.01);
  expect([kick < 0.05, events]).toEqual([true, []]);
});

test('a body of several parts makes one contact, and separates once', async () => {
  const world = await testWorld();
  const ground = world.spawn(plane);
  const id = world.spawn({ ...at(0, 1, 0), body: {} });
  for (const x of [-1, 0, 1]) world.spawn({ ...box([x, 0, 0]), parent: id });
  const summary = (events) => events.map(({ type, source, target }) => [type, source, target]);
  expect(summary(eventsOver(world, 90, 'contact', 'separate'))).toEqual([['contact', id, ground]]);
  world.set(id, { body: { velocity: [0, 5, 0] } });
  expect(summary(eventsOver(world, 20, 'contact', 'separate'))).toEqual([['separate', id, ground]]);
  world.step(120);
  world.remove(id);
  expect(summary(eventsOver(world, 2, 'contact', 'separate'))).toEqual([['separate', id, ground]]);
});
