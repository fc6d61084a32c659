import { loadCheckpoint, massProperties, math, overlap, pieceMesh, raycast, saveCheckpoint } from 'reprise';
import { describe, expect, test } from 'vitest';
import {
  at,
  ballAt,
  box,
  cubeTriangles,
  eventsOver,
  expectNear,
  expectWithin,
  modelOf,
  positionOf,
  testWorld,
  velocityOf,
  weightless,
} from '../things.ts';
import { charge, looseMass, site, volumeWithin, wall } from './things.ts';

const { vec3, quat } = math;

function volumeOf(world, id) {
  const mesh = pieceMesh(world, id);
  const [x, y, z] = world.get(id, 'transform').scale;
  return volumeWithin(mesh.inner(), mesh.outer()) * Math.abs(x * y * z);
}

/** A ring of four bars: a closed mesh with a hole through it, 2 m a side and 0.4 m thick, with a hole 1 m a side. */
function frameTriangles() {
  const ring = (half, z) => [
    [-half, -half, z],
    [half, -half, z],
    [half, half, z],
    [-half, half, z],
  ];
  const loops = [ring(1, 0.2), ring(0.5, 0.2), ring(0.5, -0.2), ring(1, -0.2)];
  return loops.flatMap((from, index) => {
    const to = loops[(index + 1) % 4];
    return [0, 1, 2, 3].flatMap((i) => [
      [from[i], from[(i + 1) % 4], to[(i + 1) % 4]],
      [from[i], to[(i + 1) % 4], to[i]],
    ]);
  });
}

const densities = { brick: 1900, concrete: 2400, stone: 2600, wood: 600, glass: 2500, steel: 7850 };

describe('mass is kept', () => {
  test.each(Object.keys(densities))('by a fixed wall of %s', async (material) => {
    const world = await site();
    const id = world.spawn(wall(material, [4, 3, 0.1]));
    world.spawn(charge([0.3, 1.2, 0.1], material === 'steel' ? 500 : 8));
    const [broken] = eventsOver(world, 1, 'break');
    expect(broken).toMatchObject({ source: id, by: 'blast', fragments: world.query('fragment') });
    expect(broken.fragments.length).toBeGreaterThan(3);
    expectWithin(looseMass(world) + densities[material] * volumeOf(world, id), densities[material] * 1.2, 1e-4);
    expectWithin(broken.mass, looseMass(world), 1e-6);
    for (const piece of broken.fragments) expect(world.get(piece, 'fragment').source).toBe(id);
  });

  test.each([
    ['a box', { kind: 'box', halfExtents: [1, 1, 0.2] }, {}],
    ['a cylinder', { kind: 'cylinder', radius: 0.4, halfHeight: 1 }, { density: 2000 }],
    ['a mesh with a hole', { kind: 'mesh', src: 'frame.glb' }, { mass: 900 }],
    ['a mesh that weighs what its hull does', { kind: 'mesh', src: 'frame.glb' }, {}],
  ])('by %s on a body, mirrored and stretched', async (_, shape, body) => {
    const world = await testWorld(weightless);
    await world.load('frame.glb', await modelOf(frameTriangles()));
    const transform = { scale: [-1, 1.5, 1], rotation: quat.fromAxisAngle([0, 1, 0], 0.3) };
    const id = world.spawn({ transform, shape, body, breakable: { material: 'concrete', pieceSize: 0.3 } });
    const { mass, center } = massProperties(world, id);
    world.spawn(charge([0.3, 1, 0.5], 6));
    world.step();
    const parts = world.query('body').map((each) => massProperties(world, each));
    expect(parts.length).toBeGreaterThan(3);
    expectWithin(massProperties(world, id).mass + looseMass(world), mass, 1e-4);
    expectNear(
      parts.reduce((sum, part) => vec3.addScaled(sum, part.center, part.mass / mass), [0, 0, 0]),
      center,
      1e-4,
    );
  });
});

test('a fragment has the inertia of its triangles', async () => {
  const world = await site();
  world.spawn(wall('concrete', [2, 2, 0.3]));
  world.spawn(charge([0, 1, 0.3], 2));
  world.step();
  for (const id of world.query('fragment').slice(0, 8)) {
    const mesh = pieceMesh(world, id);
    // Tonon's formula for each tetrahedron from the origin, which is the centre of mass.
    const second = [0, 1, 2].map(() => [0, 0, 0]);
    for (const { positions, indices } of [mesh.inner(), mesh.outer()]) {
      for (let first = 0; first < indices.length; first += 3) {
        const [a, b, c] = [...indices.subarray(first, first + 3)].map((vertex) => [
          ...positions.subarray(3 * vertex, 3 * vertex + 3),
        ]);
        const sum = vec3.add(vec3.add(a, b), c);
        for (const i of [0, 1, 2])
          for (const j of [0, 1, 2])
            second[i][j] +=
              (vec3.dot(a, vec3.cross(b, c)) / 120) * (a[i] * a[j] + b[i] * b[j] + c[i] * c[j] + sum[i] * sum[j]);
      }
    }
    const trace = second[0][0] + second[1][1] + second[2][2];
    const { inertia } = massProperties(world, id);
    for (const i of [0, 1, 2])
      expectNear(
        inertia[i],
        second[i].map((part, j) => 2400 * ((i === j ? trace : 0) - part)),
        2400 * trace * 1e-4,
      );
  }
});

test('each material cracks within a factor of 2 of the distance that published criteria give, glass first', async () => {
  async function breaks(material, sides, distance) {
    const world = await site();
    world.spawn(wall(material, sides));
    world.spawn(charge([0, 0, distance], 1000));
    return eventsOver(world, 3, 'break').length > 0;
  }
  // Clancey's table: windows shatter at 3.4 to 6.9 kPa side-on, and brick of 20 to 30 cm fails at 48 to 55. Glasstone
  // and Dolan have reinforced concrete severely damaged at 138 (20 psi). These are Kingery and Bulmash's distances.
  const criteria = [
    ['glass', [1.5, 1.5, 0.005], 230],
    ['brick', [4, 3, 0.25], 46],
    ['concrete', [4, 3, 0.25], 27],
  ];
  for (const [index, [material, sides, distance]] of criteria.entries()) {
    expect(await breaks(material, sides, 2 * distance), material).toBe(false);
    expect(await breaks(material, sides, distance / 2), material).toBe(true);
    const [next, nextSides] = criteria[index + 1] ?? [];
    let onset = 2 * distance;
    while (next && !(await breaks(material, sides, onset))) onset *= 0.9;
    if (next) expect(await breaks(next, nextSides, onset), next).toBe(false);
  }
});

test('rays, overlaps and bodies meet the hole at once, and a rewind mends it', async () => {
  const world = await site({ ...weightless });
  const id = world.spawn(wall('concrete', [8, 4, 0.4]));
  world.spawn({ rubble: { budget: 0 } });
  world.step();
  const whole = world.checkpoint();
  world.spawn(charge([0, 2, 0.25], 5));
  world.step();
  const through = (x) => raycast(world, [x, 2, 3], [0, 0, -1], 6)?.entity;
  expect([through(0), through(3.5)]).toEqual([undefined, id]);
  const found = (x) => overlap(world, { kind: 'sphere', radius: 0.1 }, [x, 2, 0]).length;
  expect([found(0), found(3.5)]).toEqual([0, 1]);
  const balls = [0, 3.5].map((x) => world.spawn(ballAt([x, 2, 1], 0.05, { velocity: [0, 0, -4] })));
  world.step(40);
  expect(balls.map((ball) => positionOf(world, ball)[2] < 0)).toEqual([true, false]);
  world.restore(whole);
  expect(through(0)).toBe(id);
  expect(pieceMesh(world, id)).toBeUndefined();
});

test('a solid of which nothing is left stays as an entity that nothing meets', async () => {
  const world = await site();
  const id = world.spawn({ name: 'pane', ...wall('glass', [1, 1, 0.005]) });
  const other = world.spawn(box([0, 0.5, 3]));
  world.spawn(charge([0, 0.5, 2], 5));
  world.step(30);
  expect(world.get('pane', 'shape').pieces.kept).toEqual([]);
  expect(raycast(world, [0, 0.5, 2], [0, 0, -1], 2.5)?.entity).not.toBe(id);
  expect(raycast(world, [0, 5, 3], [0, -1, 0]).entity).toBe(other);
});

test('a thrown ball goes through glass and stops at concrete', async () => {
  const world = await site(weightless);
  const [pane, slab] = [wall('glass', [2, 2, 0.006]), wall('concrete', [2, 2, 0.3], -2)].map((each) =>
    world.spawn(each),
  );
  const ball = world.spawn(ballAt([0, 1, 1], 0.1, { mass: 5, restitution: 0.5, velocity: [0, 0, -12] }));
  const struck = eventsOver(world, 12, 'break');
  expect(struck[0]).toMatchObject({ source: pane, by: 'blow' });
  expect(velocityOf(world, ball)[2]).toBeLessThan(-4);
  world.step(30);
  expect(pieceMesh(world, slab)).toBeUndefined();
  expect(positionOf(world, ball)[2]).toBeGreaterThan(-2);
});

test('a falling piece breaks what it lands on, and itself', async () => {
  const world = await site();
  const hook = world.spawn(box([0, 8.5, 0], [0.5, 0.1, 0.5]));
  const block = world.spawn(box([0, 7.9, 0], [0.8, 0.5, 0.8], { breakable: {} }));
  for (const x of [-1.6, 1.6]) world.spawn(box([x, 0.5, 0], [0.2, 0.5, 1]));
  const shelf = world.spawn(box([0, 1.05, 0], [1.8, 0.05, 1], { breakable: { material: 'wood' } }));
  expect(eventsOver(world, 5, 'break')).toEqual([]);
  world.remove(hook);
  const breaks = eventsOver(world, 90, 'break').map(({ by, target }) => `${by} ${target}`);
  expect(breaks[0]).toBe(`load ${block}`);
  expect(breaks).toContain(`blow ${shelf}`);
  expect(breaks).toContain(`blow ${block}`);
});

test('rubble falls asleep, and the budget retires the smallest pieces', async () => {
  const world = await site();
  world.spawn(wall('brick', [4, 2.5, 0.25]));
  world.spawn(charge([0, 0.6, 0.6], 10));
  world.step(600);
  const pieces = world.query('fragment');
  expect(pieces.length).toBeGreaterThan(12);
  expect(pieces.filter((id) => !world.get(id, 'body').asleep)).toEqual([]);
  const volumes = () =>
    world
      .query('fragment')
      .map((id) => world.get(id, 'fragment').volume)
      .sort((a, b) => b - a);
  const before = volumes();
  world.spawn({ rubble: { budget: 5 } });
  world.step();
  expect(volumes()).toEqual(before.slice(0, 5));
});

test('a restore at every tick of a collapse equals the straight run, and a saved one opens', async () => {
  const world = await site();
  for (const x of [-1.5, 1.5]) world.spawn(box([x, 1.25, 0], [0.2, 1.25, 0.2], { breakable: { material: 'brick' } }));
  world.spawn(box([0, 2.6, 0], [2, 0.1, 1], { breakable: { pieceSize: 0.7 } }));
  world.spawn({ ...at(-1.5, 0.5, 0.3), explosion: { chargeMass: 1, startTime: 0.05 } });
  const moments = [];
  let breaks = 0;
  for (let tick = 0; tick < 90; tick++) {
    moments.push({ checkpoint: world.checkpoint(), hash: world.hash() });
    breaks += eventsOver(world, 1, 'break').length;
  }
  expect(breaks).toBeGreaterThan(2);
  for (let tick = 86; tick >= 0; tick--) {
    world.restore(moments[tick].checkpoint);
    world.step(3);
    expect(world.hash(), `tick ${tick}`).toBe(moments[tick + 3].hash);
  }
  const other = await testWorld();
  other.restore(await loadCheckpoint(other, saveCheckpoint(world, moments[20].checkpoint)));
  other.step(69);
  expect(other.hash()).toBe(moments[89].hash);
});

test('what cannot break is refused, and says why', async () => {
  const world = await testWorld();
  await world.load('open.glb', await modelOf(cubeTriangles().slice(1)));
  const spawn =
    (shape, breakable = {}) =>
    () =>
      world.spawn({ shape, breakable });
  expect(spawn({ kind: 'sphere' })).toThrow(/"box", "cylinder" or "mesh"/);
  expect(spawn(undefined)).toThrow(/shape/);
  expect(spawn({ kind: 'mesh', src: 'open.glb' })).toThrow(/closed mesh/);
  expect(spawn({ kind: 'box' }, { pieceSize: 0.01 })).toThrow(/1000000 pieces/);
  expect(world.query('shape')).toEqual([]);
});

test('fragments break again after their source has been removed', async () => {
  const world = await site();
  const [foot, id] = [box([0, 0.1, 0], [1, 0.1, 1]), box([0, 1.2, 0], [1, 1, 0.1], { breakable: {} })].map((each) =>
    world.spawn(each),
  );
  world.step();
  world.remove(foot);
  world.step();
  world.remove(id);
  world.spawn(charge([0, 1, 0.3], 5));
  world.step();
  expect(world.query('fragment').length).toBeGreaterThan(3);
  expectWithin(looseMass(world), 2400 * 0.8, 1e-4);
});

test('rubble at rest gives way to a body, and falls when its floor goes', async () => {
  const world = await site();
  const floor = world.spawn(box([0, 1.5, 0], [4, 0.5, 4]));
  const hook = world.spawn(box([0, 2.5, 0], [0.3, 0.1, 0.3]));
  world.spawn(box([0, 2.25, 0], [0.15, 0.15, 0.15], { breakable: { material: 'wood' } }));
  world.step();
  world.remove(hook);
  world.step(60);
  const [piece] = world.query('fragment');
  expect(world.get(piece, 'body').asleep).toBe(true);
  const resting = world.checkpoint();
  const ball = world.spawn(ballAt([-2, 2.15, 0], 0.15, { mass: 500, velocity: [4, 0, 0], friction: 0 }));
  world.step(40);
  expect(velocityOf(world, ball)[0]).toBeGreaterThan(3);
  expect(positionOf(world, piece)[0]).toBeGreaterThan(0.4);
  world.restore(resting);
  world.remove(floor);
  world.step(60);
  expect(positionOf(world, piece)[1]).toBeLessThan(0.3);
});

test('rubble falls asleep at the bottom of a lake', async () => {
  const world = await site();
  world.spawn({ ...at(0, 3, 0), water: { preset: 'calmLake', depth: 3 } });
  const foot = world.spawn(box([0, 0.5, 0]));
  world.spawn(box([0, 1.3, 0], [0.3, 0.3, 0.3], { breakable: {} }));
  world.step();
  world.remove(foot);
  world.step(180);
  const [piece] = world.query('fragment');
  expect(positionOf(world, piece)[1]).toBeLessThan(0.4);
  for (let tick = 0; tick < 30; tick++) {
    world.step();
    expect(world.get(piece, 'body').asleep).toBe(true);
  }
});

test.each([
  [0.4, false],
  [1.2, true],
])('a charge that shatters %f times the thickness of a wall opens it, and no piece jams: %s', async (share, opens) => {
  // The manual gives 0.3 m for 1 kg on concrete, and that grows with the cube root of the charge.
  const kilograms = ((share * 0.5) / 0.3) ** 3;
  for (const seed of [1, 2, 3, 4, 5, 6, 7, 8]) {
    const world = await site();
    world.spawn(wall('concrete', [6, 3, 0.5], 0, { seed }));
    world.spawn(charge([0, 1.5, 0.27], kilograms));
    world.step(90);
    expect(!raycast(world, [0, 1.5, 0.5], [0, 0, -1], 1), `seed ${seed}`).toBe(opens);
  }
});
