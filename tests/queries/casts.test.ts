import { math, overlap, raycast, readSnapshot, shapecast } from 'reprise';
import seedrandom from 'seedrandom';
import { expect, test } from 'vitest';
import * as rapier from '../../systems/bodies/rapier/rapier.ts';
import { convexShape } from '../../systems/bodies/rapier/shapes.ts';
import { at, box, cubeTriangles, expectNear, heightsOf, modelOf, plane, testWorld } from '../systems/things.ts';

const { quat, vec3 } = math;
const ball = (radius) => ({ kind: 'sphere', radius });

function halfWidth({ kind, halfExtents, radius, halfHeight }, rotation, direction) {
  const [x, y, z] = quat.rotate(quat.conjugate(rotation), direction).map(Math.abs);
  if (kind === 'box') return vec3.dot(halfExtents, [x, y, z]);
  return radius * (kind === 'cylinder' ? Math.hypot(x, z) : 1) + (kind === 'sphere' ? 0 : halfHeight * y);
}

test("casts and overlaps of random convex shapes agree with Rapier's", async () => {
  await rapier.ready;
  const random = seedrandom('casts');
  const vector = (size) => [0, 0, 0].map(() => (random() - 0.5) * size);
  const size = () => 0.1 + random();
  const anyShape = () => ({
    kind: ['box', 'sphere', 'capsule', 'cylinder'][Math.floor(random() * 4)],
    halfExtents: [size(), size(), size()],
    radius: size(),
    halfHeight: size(),
  });
  const anyTurn = () => quat.fromAxisAngle(vector(1), random() * 6);
  const world = await testWorld({ physics: false });
  const id = world.spawn(box([0, 0, 0]));
  const seen = { hits: 0, misses: 0, overlaps: 0 };
  for (let count = 0; count < 1500; count++) {
    const [fixed, moving, turn, rotation, origin] = [anyShape(), anyShape(), anyTurn(), anyTurn(), vector(8)];
    const direction = vec3.normalize(vec3.subtract(vector(4), origin));
    world.set(id, { shape: fixed, transform: { rotation: turn } });
    const [ours, theirs] = [moving, fixed].map((shape) => convexShape(shape, [1, 1, 1]));
    const [zero, from] = [rapier.vectorAt([0, 0, 0]), rapier.vectorAt(origin)];
    const gap = (place) =>
      ours.contactShape(rapier.vectorAt(place), rapier.rotationAt(rotation), theirs, zero, rapier.rotationAt(turn), 99)
        .distance;
    if (Math.abs(gap(origin)) < 0.01) continue;
    const hit = shapecast(world, { ...moving, rotation }, origin, direction, 20);
    expect(overlap(world, { ...moving, rotation }, origin)).toEqual(gap(origin) < 0 ? [id] : []);
    if (gap(origin) < 0) {
      seen.overlaps++;
      expect(hit).toBeUndefined();
    } else if (hit) {
      seen.hits++;
      // There, the plane through the point parts the two and touches both.
      const height = vec3.dot(hit.point, hit.normal);
      const center = vec3.addScaled(origin, direction, hit.distance);
      expect(halfWidth(fixed, turn, hit.normal)).toBeCloseTo(height, 3);
      expect(vec3.dot(center, hit.normal) - halfWidth(moving, rotation, hit.normal)).toBeCloseTo(height, 3);
      expect(gap(center)).toBeLessThan(0.01);
      expect(vec3.dot(hit.normal, direction)).toBeLessThan(0);
    } else {
      seen.misses++;
      const along = rapier.vectorAt(direction);
      const found = ours.castShape(
        from,
        rapier.rotationAt(rotation),
        along,
        theirs,
        zero,
        rapier.rotationAt(turn),
        zero,
        0,
        20,
        true,
      );
      if (found) expect(gap(vec3.addScaled(origin, direction, found.time_of_impact + 0.05))).toBeGreaterThan(-3e-3);
    }
  }
  expect(Math.min(...Object.values(seen))).toBeGreaterThan(0);
});

test('a ball meets a plane, a terrain and a mesh where geometry says, 100 km out', async () => {
  const bytes = await modelOf(cubeTriangles(8));
  const world = await testWorld({ physics: false, read: async () => bytes });
  await world.load('cube.glb');
  const normal = vec3.normalize([-0.5, 1, 0]);
  const transform = { position: [1e5, 0, 0], rotation: quat.between([0, 1, 0], normal) };
  const grounds = [
    { ...plane, transform },
    {
      ...at(1e5, 0, 0),
      shape: { kind: 'terrain', size: [200, 200], heights: heightsOf(201, 201, (_, column) => (column - 100) / 2) },
    },
    {
      transform: { ...transform, position: vec3.addScaled(transform.position, normal, -100), scale: [200, 200, 200] },
      shape: { kind: 'mesh', src: 'cube.glb' },
    },
  ];
  for (const ground of grounds) {
    const id = world.spawn(ground);
    const hit = shapecast(readSnapshot(world.snapshot()), ball(0.5), [1e5 - 70, 3, 0.2], [1, 0, 0]);
    const x = (3 * normal[1] - 0.5) / -normal[0];
    expect(hit.entity).toBe(id);
    expect(hit.distance).toBeCloseTo(70 + x, 4);
    expectNear(hit.normal, normal, 1e-5);
    expectNear(hit.point, vec3.addScaled([1e5 + x, 3, 0.2], normal, -0.5), 1e-4);
    expect([x - 0.01, x + 0.01].map((place) => overlap(world, ball(0.5), [1e5 + place, 3, 0.2]))).toEqual([[], [id]]);
    expect(shapecast(world, ball(0.5), [1e5 - 70, 3, 0.2], [1, 0, 0], 69 + x)).toBeUndefined();
    expect(shapecast(world, ball(0.5), [1e5 - 70, 3, 0.2], [-1, 0.1, 0])).toBeUndefined();
    world.remove(id);
  }
});

test('a shape that rests on a solid is stopped by it only if it moves into it', async () => {
  const world = await testWorld({ physics: false });
  const [floor, wall] = [plane, box([5, 0.5, 0])].map((entity) => world.spawn(entity));
  expect(shapecast(world, { kind: 'box' }, [0, 0.5, 0], [0, -1, 0])).toMatchObject({
    entity: floor,
    distance: 0,
    normal: [0, 1, 0],
  });
  expect(shapecast(world, { kind: 'box' }, [0, 0.5, 0], [1, 0, 0])).toMatchObject({
    entity: wall,
    distance: expect.closeTo(4, 4),
  });
});

test('all three take a mask, a list to ignore, and water', async () => {
  const world = await testWorld({ physics: false });
  const [first, second, third] = [1, 2, 4].map((layer, index) =>
    world.spawn({ name: `roof ${index}`, ...at(0, 9 - 2 * index, 0), shape: { kind: 'box', layer } }),
  );
  const lake = world.spawn({ water: {} });
  const casts = [
    (options) => raycast(world, [0, 20, 0], [0, -1, 0], 99, options),
    (options) => shapecast(world, ball(0.25), [0, 20.25, 0], [0, -1, 0], 99, options),
  ];
  for (const cast of casts) {
    const options = [
      {},
      { mask: 6 },
      { ignore: ['roof 0', second] },
      { mask: 8 },
      { mask: 8, water: true, ignore: lake },
    ];
    expect(options.map((each) => cast(each)?.entity)).toEqual([first, second, third, undefined, undefined]);
    expect(cast({ water: true }).entity).toBe(first);
    expect(cast({ mask: 8, water: true })).toMatchObject({
      entity: lake,
      distance: expect.closeTo(20, 3),
      normal: [0, 1, 0],
    });
    expect(() => cast({ ignore: ['roof'] })).toThrow(/"roof"/);
    expect(() => cast({ layers: 1 })).toThrow(/layers/);
  }
  const found = [{}, { mask: 5, ignore: [first] }, { water: true }].map((options) =>
    overlap(world, ball(6), [0, 5, 0], options),
  );
  expect(found).toEqual([[first, second, third], [third], [first, second, third, lake]]);
  expect(raycast(world, [0, -5, 3], [0, 1, 0], 99, { water: true })).toBeUndefined();
  expect(() => shapecast(world, { kind: 'plane' }, [0, 0, 0], [1, 0, 0])).toThrow(/shape.kind/);
});
