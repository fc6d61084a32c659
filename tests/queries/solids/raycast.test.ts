import * as rapier from '@dimforge/rapier3d-deterministic-compat';
import { createSnapshot, math, raycast, readSnapshot } from 'reprise';
import { describe, expect, test } from 'vitest';
import { terrainOf, terrainSurface } from '../../../components/shape/terrain.ts';
import { randomFrom } from '../../../engine/random.ts';
import { rotationAt, vectorAt } from '../../../systems/bodies/rapier/rapier.ts';
import { at, box, cubeTriangles, expectNear, heightsOf, modelOf, plane, testWorld } from '../../systems/things.ts';

const { vec3, quat } = math;
const scatter = (random, size) => [0, 1, 2].map(() => (random() - 0.5) * size);

describe("against Rapier's ray casts", () => {
  test.each([
    [{ kind: 'box', halfExtents: [0.3, 0.9, 0.6] }, () => new rapier.Cuboid(0.3, 0.9, 0.6)],
    [{ kind: 'sphere', radius: 0.8 }, () => new rapier.Ball(0.8)],
    [{ kind: 'capsule', radius: 0.4, halfHeight: 0.7 }, () => new rapier.Capsule(0.7, 0.4)],
    [{ kind: 'cylinder', radius: 0.7, halfHeight: 0.4 }, () => new rapier.Cylinder(0.4, 0.7)],
    [{ kind: 'mesh', src: 'cube.glb' }, () => new rapier.Cuboid(0.5, 0.5, 0.5)],
  ])('%o', async (shape, theirs) => {
    const world = await testWorld({ physics: false });
    await world.load('cube.glb', await modelOf(cubeTriangles(6)));
    const [position, rotation] = [[1, 2, 3], quat.fromAxisAngle([1, 2, 3], 0.9)];
    world.spawn({ transform: { position, rotation }, shape });
    const random = randomFrom(1);
    const counts = { hit: 0, missed: 0 };
    for (let ray = 0; ray < 400; ray++) {
      const origin = vec3.addScaled(position, vec3.normalize(scatter(random, 1)), 3);
      const direction = vec3.normalize(vec3.subtract(vec3.add(position, scatter(random, 2)), origin));
      const found = raycast(world, origin, direction, 10);
      const line = new rapier.Ray(vectorAt(origin), vectorAt(direction));
      const expected = theirs().castRayAndGetNormal(line, vectorAt(position), rotationAt(rotation), 10, true);
      expect(Boolean(found)).toBe(Boolean(expected));
      counts[found ? 'hit' : 'missed']++;
      if (!found) continue;
      // Rapier finds capsules and cylinders by iteration, in single precision.
      expect(Math.abs(found.distance - expected.timeOfImpact)).toBeLessThan(5e-3);
      // From anywhere along a convex shape's normal, the nearest point of the shape is the normal's foot.
      const above = vectorAt(vec3.add(found.point, found.normal));
      const foot = theirs().projectPoint(vectorAt(position), rotationAt(rotation), above, true).point;
      expectNear(found.point, [foot.x, foot.y, foot.z], 1e-4);
    }
    expect(Math.min(counts.hit, counts.missed)).toBeGreaterThan(50);
  });
});

test('a stretched sphere is an ellipsoid', async () => {
  const world = await testWorld();
  world.spawn({ transform: { scale: [-2, 1, 1] }, shape: { kind: 'sphere', radius: 1 } });
  const { point, normal } = raycast(world, [1, 5, 0], [0, -3, 0]);
  expectNear(point, [1, Math.sqrt(0.75), 0], 1e-12);
  expectNear(normal, vec3.normalize([1 / 4, Math.sqrt(0.75), 0]), 1e-12);
});

test('a slanting ray meets rough terrain where a fine march first goes under it', async () => {
  const world = await testWorld({ physics: false });
  const random = randomFrom(2);
  const heights = heightsOf(37, 50, (row, column) => 2 * Math.sin(row / 5) * Math.cos(column / 7) + random() / 3);
  const terrain = terrainOf(world, world.spawn({ shape: { kind: 'terrain', size: [40, 30], heights } }));
  const isUnder = ([x, y, z]) => y < (terrainSurface(terrain, x, z)?.height ?? -Infinity);
  let hits = 0;
  for (let ray = 0; ray < 150; ray++) {
    const origin = [(random() - 0.5) * 38, 2.5, (random() - 0.5) * 28];
    const direction = vec3.normalize([ray % 7 ? random() - 0.5 : 0, -0.1 * random(), ray % 5 ? random() - 0.5 : 0]);
    let marched = 0;
    while (marched < 50 && !isUnder(vec3.addScaled(origin, direction, marched))) marched += 0.004;
    const found = raycast(world, origin, direction, 50);
    expect(Math.abs((found?.distance ?? 50) - marched)).toBeLessThan(0.005);
    if (found) expectNear(found.normal, terrainSurface(terrain, found.point[0], found.point[2]).normal, 1e-9);
    if (found) hits++;
  }
  expect(hits).toBeGreaterThan(40);
  for (const x of [-20, -20 + 40 / 49, 0, 20]) expect(raycast(world, [x, 9, 0], [0, -1, 0])).toBeDefined();
  expect(raycast(world, [20.01, 9, 0], [0, -1, 0])).toBeUndefined();
});

test('a world that has been through many edits answers like a fresh reader of its snapshot', async () => {
  const world = await testWorld();
  const random = randomFrom(3);
  const ids = Array.from({ length: 80 }, () => world.spawn(box(scatter(random, 10).map(Math.round))));
  const start = world.checkpoint();
  let hits = 0;
  for (let edit = 0; edit < 100; edit++) {
    const id = ids[1 + Math.floor(random() * 79)];
    const changes = [at(...scatter(random, 10)), { parent: ids[0] }, { shape: { kind: 'sphere' } }, { shape: null }];
    if (edit === 60) world.restore(start);
    else world.set(edit % 9 ? id : ids[0], edit % 9 ? changes[edit % 4] : changes[0]);
    const snapshot = world.snapshot();
    for (let ray = 0; ray < 20; ray++) {
      const line = [scatter(random, 12), scatter(random, 1)];
      const found = raycast(world, ...line);
      expect(found).toEqual(raycast(readSnapshot(snapshot), ...line));
      if (found) hits++;
    }
  }
  expect(hits).toBeGreaterThan(200);
});

test('it leaves what it starts in, and passes what is ignored, out of reach or does not collide', async () => {
  const world = await testWorld();
  const ground = world.spawn(plane);
  const upper = world.spawn(box([0, 5, 0]));
  const lower = world.spawn({ ...box([0, -2, 0]), parent: upper });
  const down = (...rest) => raycast(world, [0, 5, 0], [0, -1, 0], ...rest);
  expect(down()).toEqual({ entity: lower, point: [0, 3.5, 0], normal: [0, 1, 0], distance: 1.5 });
  expect(down(1.4)).toBeUndefined();
  expect(down(10, { ignore: upper }).entity).toBe(ground);
  world.set(lower, { shape: { collides: false } });
  expect(down().entity).toBe(ground);
});

test('bad rays are refused by name', async () => {
  const world = await testWorld();
  expect(() => raycast(world, [0, 0, 0], [0, 0, 0])).toThrow(/raycast: direction is \[0, 0, 0\]/);
  expect(() => raycast(world, [0, Number.NaN, 0], [1, 0, 0])).toThrow(/origin/);
  expect(() => raycast(world, [0, 0, 0], [1, 0, 0], -1)).toThrow(/maxDistance/);
});

test.each([
  ['on a roof', [0, 10.7, 0], {}, 'ground', 10.5],
  ['sunk in a roof', [0, 10.4, 0], {}, 'ground', 10.5],
  ['beside a roof', [3, 10.7, 0], {}, 'air', 0],
  ['under a roof', [0, 9, 0], {}, 'air', 0],
  ['buried', [3, -4, 0], {}, 'ground', 0],
  ['that digs', [3, 5, 0], { crater: true }, 'ground', 0],
  ['said to be in the air', [3, 0, 0], { burst: 'air', crater: true }, 'air', 0],
])('a charge %s', (_, position, explosion, burst, groundHeight) => {
  const entities = [{ name: 'charge', ...at(...position), explosion }, plane, box([0, 10, 0])];
  const reader = readSnapshot(createSnapshot({ time: 0, entities }));
  const charge = reader.get(reader.find('charge'), 'explosion');
  expect(charge.burst).toBe(burst);
  expect(charge.groundHeight).toBeCloseTo(groundHeight, 9);
});
