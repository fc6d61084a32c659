import {
  applyForce,
  applyImpulse,
  applyTorque,
  createSnapshot,
  defineSystem,
  loadScene,
  massProperties,
  math,
  raycast,
  worldPose,
} from 'reprise';
import { expect, test } from 'vitest';
import { randomFrom } from '../../../engine/random.ts';
import {
  at,
  box,
  crate,
  cubeTriangles,
  eventsOver,
  expectNear,
  flatTerrain,
  heightsOf,
  modelOf,
  plane,
  positionOf,
  testWorld,
  weightless,
} from '../things.ts';

const { vec3, quat } = math;
const cube = { kind: 'mesh', src: 'cube.glb' };

async function withModels(options = {}) {
  const world = await testWorld(options);
  await world.load('cube.glb', await modelOf(cubeTriangles(2)));
  await world.load('sheet.glb', await modelOf(cubeTriangles().slice(8, 10)));
  return world;
}

test.each([
  [{ kind: 'box', halfExtents: [0.5, 0.2, 0.4] }, [1, 2, -1], 0.4, 0.64],
  [{ kind: 'sphere', radius: 0.25 }, [2, 2, 2], 0.5, Math.PI / 6],
  [{ kind: 'sphere', radius: 0.5 }, [2, 0.5, 2], 0.25, Math.PI / 3],
  [{ kind: 'capsule', radius: 0.3, halfHeight: 0.001 }, [1, 1, 1], 0.3, Math.PI * 0.036],
  [{ kind: 'cylinder', radius: 0.5, halfHeight: 0.1 }, [1, 3, 1], 0.3, Math.PI * 0.15],
  [{ kind: 'cylinder', radius: 0.5, halfHeight: 0.1 }, [2, 1, 1], 0.1, Math.PI * 0.1],
  [cube, [2, 0.5, -1], 0.25, 1],
])('%o scaled by %o has its mass, and comes to rest at its height', async (shape, scale, height, volume) => {
  const world = await withModels();
  world.spawn(plane);
  const id = world.spawn({ transform: { position: [0, 1, 0], scale }, shape, body: { density: 500 } });
  expect(Math.abs(massProperties(world, id).mass / (500 * volume) - 1)).toBeLessThan(0.04);
  world.step(120);
  expect(positionOf(world, id)[1]).toBeCloseTo(height, 2);
});

test.each([
  ['plane', plane],
  ['thin box', box([0, -0.005, 0], [5, 0.005, 5])],
  ['terrain', flatTerrain(10, 10)],
  ['mesh', { transform: { position: [0, -5, 0], scale: [10, 10, 10] }, shape: cube }],
])('a fixed %s stops a slow body and a fast one', async (_, ground) => {
  const world = await withModels();
  world.spawn(ground);
  const ids = [0, -150].map((speed, x) =>
    world.spawn(box([x, 3, 0.3], [0.1, 0.1, 0.1], { body: { velocity: [0, speed, 0] } })),
  );
  world.step(120);
  for (const id of ids) expect(positionOf(world, id)[1]).toBeCloseTo(0.1, 1);
});

test('a flat mesh can be a body', async () => {
  const world = await withModels();
  world.spawn(plane);
  const id = world.spawn({ ...at(0, 2, 0), shape: { kind: 'mesh', src: 'sheet.glb' }, body: {} });
  world.step(120);
  expect(massProperties(world, id).mass).toBeGreaterThan(0);
  expect(Math.abs(massProperties(world, id).center[1] - 0.25)).toBeLessThan(0.3);
});

test.each([[[1, 1, 1]], [[-1, 2, 1.5]]])(
  'bodies meet the triangles that rays do, on a terrain scaled by %o',
  async (scale) => {
    const world = await testWorld(weightless);
    const random = randomFrom(4);
    const heights = heightsOf(6, 140, () => random());
    const rotation = quat.fromAxisAngle([0, 1, 0], 0.01);
    world.spawn({ transform: { rotation, scale }, shape: { kind: 'terrain', size: [278, 20], heights } });
    const gaps = [];
    for (let x = -135; x < 136; x += 9.1) {
      const { point } = raycast(world, [x, 5, random() * 10 - 5], [0, -1, 0]);
      const ball = { shape: { kind: 'sphere', radius: 0.01 }, body: { velocity: [0, -0.3, 0] } };
      const id = world.spawn({ ...at(...vec3.add(point, [0, 0.1, 0])), ...ball });
      gaps.push(vec3.distance(eventsOver(world, 30, 'contact')[0].position, point));
      world.remove(id);
    }
    expect(Math.max(...gaps)).toBeLessThan(0.04);
  },
);

test('children join the body, and one that is set free falls by itself', async () => {
  const world = await testWorld();
  world.spawn(plane);
  const table = world.spawn({ ...at(0, 3, 0), body: { density: 100 } });
  const legs = [-2, 2].map((x) => world.spawn({ ...box([x, -1, 0]), parent: table }));
  const lamp = world.spawn({ ...crate([0, 2, 0]), parent: table });
  const { mass, center, inertia } = massProperties(world, legs[0]);
  expect(mass).toBeCloseTo(300, 3);
  expectNear(center, [0, 3, 0], 1e-6);
  expectNear(inertia[2], [0, 0, 300 / 6 + 100 * (5 + 5 + 4)], 1e-2);
  world.step(120);
  expectNear(worldPose(world, lamp).position, [0, 3.5, 0], 0.01);
  world.set(lamp, { parent: null, ...at(0, 3.5, 0) });
  for (const leg of legs) world.set(leg, { shape: { halfExtents: [0.5, 0.25, 0.5] } });
  world.step(120);
  expectNear(positionOf(world, lamp), [0, 0.5, 0], 0.01);
  expectNear(positionOf(world, table), [0, 1.25, 0], 0.01);
});

test('a body under a parent that has none moves in the world, and keeps a local transform', async () => {
  const world = await testWorld();
  world.spawn(plane);
  const transform = { position: [5, 4, 0], rotation: quat.fromAxisAngle([0, 0, 1], Math.PI / 2), scale: [2, 2, 2] };
  const id = world.spawn({ ...crate([0, 0, 0]), parent: world.spawn({ transform }) });
  world.step(300);
  expectNear(worldPose(world, id).position, [5, 1, 0], 0.01);
  expectNear(positionOf(world, id), [-1.5, 0, 0], 0.01);
  expect(world.get(id, 'body').asleep).toBe(true);
});

test('a kinematic body keeps its velocity and carries what rests on it', async () => {
  const world = await testWorld();
  const lift = world.spawn(crate([0, 0, 0], { type: 'kinematic', velocity: [0, 1, 0] }));
  const load = world.spawn(crate([0, 1, 0]));
  applyImpulse(world, lift, [1000, 0, 0]);
  world.step(120);
  expectNear(positionOf(world, lift), [0, 2, 0], 1e-4);
  expectNear(positionOf(world, load), [0, 3, 0], 0.02);
  world.set(lift, { body: { type: 'dynamic', velocity: [0, 0, 0] } });
  world.remove(load);
  world.step(60);
  expect(positionOf(world, lift)[1]).toBeCloseTo(2 - 9.81 / 2, 1);
});

test("a body's own friction and restitution hold against fixed solids", async () => {
  const world = await testWorld();
  world.spawn(plane);
  const sled = world.spawn(crate([0, 0.5, 0], { velocity: [4, 0, 0], friction: 0.2 }));
  const ball = world.spawn({ ...at(0, 2.5, 5), shape: { kind: 'sphere' }, body: { restitution: 0.8 } });
  world.step(69);
  expect(Math.abs((positionOf(world, ball)[1] - 0.5) / (2 * 0.8 ** 2) - 1)).toBeLessThan(0.1);
  world.step(120);
  expect(positionOf(world, sled)[0] / (16 / (2 * 0.2 * 9.81))).toBeCloseTo(1, 1);
});

test('a sleeper wakes when it is moved, or its support is moved or removed', async () => {
  const world = await testWorld();
  const shelf = world.spawn(box([0, 0, 0]));
  const id = world.spawn(crate([0, 1, 0]));
  world.step(200);
  const asleep = world.checkpoint();
  expect(world.get(id, 'body')).toMatchObject({ asleep: true, velocity: [0, 0, 0] });
  for (const edit of [
    () => world.set(id, at(5, 1, 0)),
    () => world.set(shelf, at(5, 0, 0)),
    () => world.remove(shelf),
  ]) {
    world.restore(asleep);
    edit();
    world.step(60);
    expect(positionOf(world, id)[1]).toBeLessThan(-3);
  }
});

test('a body spawned asleep stays until it is pushed', async () => {
  const world = await testWorld();
  const id = world.spawn(crate([0, 5, 0], { asleep: true }));
  world.step(30);
  expect(positionOf(world, id)).toEqual([0, 5, 0]);
  applyImpulse(world, id, [1, 0, 0]);
  world.step(30);
  expect(positionOf(world, id)[1]).toBeLessThan(4);
});

test('impulses act at once, forces and torques for one step, and all are recorded', async () => {
  const world = await testWorld(weightless);
  const ids = [0, 5, 10].map((z) => world.spawn(crate([0, 0, z], { mass: 6, centerOfMass: [0, -0.5, 0] })));
  const motion = (id) => [...world.get(id, 'body').velocity, ...world.get(id, 'body').angularVelocity];
  applyImpulse(world, ids[0], [3, 0, 0], [0, 0, 0]);
  expectNear(motion(ids[0]), [0.5, 0, 0, 0, 0, -1.5], 1e-6);
  applyForce(world, ids[1], [180, 0, 0], [0, 0, 5]);
  applyTorque(world, ids[2], [0, 60, 0]);
  world.step(10);
  expectNear(motion(ids[1]), motion(ids[0]), 1e-4);
  expectNear(motion(ids[2]), [0, 0, 0, 0, 1, 0], 1e-4);
  const hash = world.hash();
  world.seek(0);
  world.seek(10);
  expect(world.hash()).toBe(hash);
});

test('a system holds up a shapeless body with a force each tick', async () => {
  const run = (context) => applyForce(context, 1, [0, 2 * 9.81, 0]);
  const world = await testWorld({ systems: [defineSystem({ name: 'hover', before: 'bodies', run })] });
  const [held, dropped] = [0, 1].map(() => world.spawn({ body: { mass: 2 } }));
  world.step(60);
  expectNear(positionOf(world, held), [0, 0, 0], 1e-4);
  expect(positionOf(world, dropped)[1]).toBeCloseTo(-9.81 / 2, 1);
});

test('a landing is one contact, with its place and speed', async () => {
  const world = await testWorld();
  const target = world.spawn(plane);
  const source = world.spawn(crate([2, 2.5, 3]));
  const contacts = eventsOver(world, 120, 'contact');
  expect(contacts).toMatchObject([{ source, target }]);
  expectNear(contacts[0].position, [2, 0, 3], 0.06);
  expectNear(contacts[0].normal, [0, 1, 0], 1e-6);
  expect(Math.abs(contacts[0].speed - Math.sqrt(2 * 9.81 * 2))).toBeLessThan(0.2);
});

test('what cannot be simulated is refused, and changes nothing', async () => {
  const [world, bare] = [await testWorld(), await testWorld({ physics: false })];
  const [id, ground] = [world.spawn(crate([0, 1, 0])), world.spawn(plane)];
  const hash = world.hash();
  expect(() => world.set(ground, { body: {} })).toThrow(/body.type is "dynamic".*plane/);
  expect(() => world.set(id, plane)).toThrow(/no volume/);
  expect(() => applyForce(world, ground, [1, 0, 0])).toThrow(/applyForce: id is 2.*has a body/);
  expect(() => applyImpulse(world, id, [1, 0])).toThrow(/vector/);
  expect(world.hash()).toBe(hash);
  expect(() => bare.spawn({ body: {} })).toThrow(/physics: false/);
  const timeline = [{ time: 5, spawn: { body: {} } }];
  await expect(loadScene({ entities: [], timeline }, { physics: false })).rejects.toThrow(/timeline\[0\].*physics/);
  await expect(loadScene({ entities: [] }, { physics: 'no' })).rejects.toThrow(/physics is "no"/);
  expect(createSnapshot({ time: 0, entities: [crate([0, 0, 0])] }).tables.body.count).toBe(1);
});

test('values at the ends of their ranges leave every number finite', async () => {
  const world = await withModels();
  world.spawn(plane);
  const ids = [1e-6, 1, 1e6].flatMap((size) => [
    world.spawn(box([0, 1, 0], [size, size, size], { body: { velocity: [1e4, -1e4, 0] } })),
    world.spawn({ transform: { position: [1e9, 0, 0], scale: [size, 1, size] }, shape: cube, body: { mass: 1e-6 } }),
    world.spawn({
      transform: { scale: [size, size, size] },
      shape: { kind: 'sphere', radius: size },
      body: { mass: 1e12 },
    }),
  ]);
  for (const id of ids) applyForce(world, id, [1e18, 0, 0], [0, 1e9, 0]);
  world.spawn({ explosion: { chargeMass: 1e9 } });
  world.step(10);
  for (const id of ids)
    expect([...positionOf(world, id), ...world.get(id, 'body').velocity].every(Number.isFinite)).toBe(true);
});
