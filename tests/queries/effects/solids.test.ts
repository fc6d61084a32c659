import { createSnapshot, createWorld, defineEffect, readSnapshot, sampleParticles, visibility } from 'reprise';
import { expect, test } from 'vitest';
import { ground, hut, outsideHut, slab } from '../rooms.ts';

const at = (position, entity) => ({ name: 'it', transform: { position }, ...entity });
const still = (entities, time) => readSnapshot(createSnapshot({ time, entities: [ground, ...entities] }));
const own = (layer, position = [0, 1, 0]) =>
  at(position, { effect: { src: defineEffect({ layers: [{ name: 'own', size: 0.02, ...layer }] }), startTime: 0 } });
const sample = (entities, time, layer = 'own') => sampleParticles(still(entities, time), 'it', layer);

const charge = at([2.9, 0.3, 0], { explosion: { chargeMass: 5, startTime: 0 } });
const sources = [
  [charge, ['sparks', 'clods', 'debris', 'earth', 'streamers'], [0.05, 0.3, 1.2]],
  [at([0, 0, 2], { fire: { startTime: 0 } }), ['smoke', 'young smoke', 'embers'], [9]],
  [own({ burst: 60, speed: 9, lifetime: 3, size: 1.5, curl: { strength: 9 }, noise: { amount: 2 } }), ['own'], [2]],
  [own({ burst: 200, speed: 6.5, lifetime: 4, gravity: 1, collision: { bounces: 4 } }), ['own'], [0.5, 0.7, 3]],
];

test.each([0, 0.5, Math.PI / 4])('no part of a particle leaves a sealed hut at a heading of %d', (heading) => {
  for (const [source, layers, times] of sources)
    for (const layer of layers) {
      const furthest = (walls) =>
        Math.max(
          ...times
            .flatMap((time) => sample([...walls, source], time, layer))
            .filter(({ position }) => position[1] > -1e-6)
            .map(({ position, size }) => outsideHut(position, heading) + size / 2),
        );
      expect(furthest(hut({ heading })), layer).toBeLessThan(0.005);
      expect(furthest([]), layer).toBeGreaterThan(0.1);
    }
});

test('sparks leave by an open door, and a layer that passes solids goes through the walls', () => {
  const outside = (layer) =>
    sample([...hut({ isOpen: true }), own({ burst: 2000, speed: 10, lifetime: 1, ...layer })], 0.5)
      .map(({ position }) => position)
      .filter((position) => outsideHut(position) > 0 && position[1] > 0);
  const through = outside({ collision: { linger: 0 } });
  expect(through.length).toBeGreaterThan(10);
  expect(through.every(([x, , z]) => Math.abs(x) < z / 6 + 0.01)).toBe(true);
  expect(outside({ solids: 'pass' }).length).toBeGreaterThan(1000);
});

test('a ball bounces off a wall as off a mirror, and what would stick to it drops to the ground', () => {
  const wall = slab([2.05, 5, 0], [0.05, 5, 5]);
  const thrown = { burst: 1, velocity: [4, 0, 1], lifetime: 9 };
  const [{ position }] = sample(
    [wall, own({ ...thrown, collision: { bounces: 1, restitution: 1, friction: 0 } })],
    1.5,
  );
  // It turns 1 cm from the face.
  expect(position.map((metres, axis) => Math.abs(metres - [-2.02, 1, 1.5][axis]) < 1e-3)).toEqual([true, true, true]);
  const [dropped] = sample([wall, own({ ...thrown, gravity: 1, collision: {} }, [0, 6, 0])], 5);
  expect([dropped.position[0] < 2, Math.abs(dropped.position[1]) < 1e-3]).toEqual([true, true]);
});

test.each([
  ['sphere', { radius: 1 }, 1 + Math.sqrt(0.75)],
  ['cylinder', { radius: 1, halfHeight: 0.5 }, 1.5],
  ['capsule', { radius: 1, halfHeight: 0.5 }, 1.5 + Math.sqrt(0.75)],
])('a particle lands on a %s', (kind, sizes, height) => {
  const solid = { transform: { position: [0, 1, 0] }, shape: { kind, ...sizes } };
  const [{ position }] = sample([solid, own({ burst: 1, gravity: 1, lifetime: 9, collision: {} }, [0.5, 5, 0])], 3);
  expect(Math.abs(position[1] - height)).toBeLessThan(0.025);
});

test('rain falls on a roof and not under it, even if it would start there', () => {
  for (const height of [3, 20]) {
    const rain = at([0, 0, 0], { effect: { preset: 'rain', startTime: 0, parameters: { radius: 6, rate: 10 } } });
    const entities = [slab([0, height, 0], [3, 0.025, 3]), rain];
    const isUnder = ({ position: [x, y, z] }) => Math.max(Math.abs(x), Math.abs(z)) < 3 && y < height;
    const drops = sample(entities, 3, 'drops');
    expect([drops.length > 500, drops.filter(isUnder).length]).toEqual([true, 0]);
    const onRoof = sample(entities, 3, 'ripples').filter(({ position }) => position[1] > 1);
    expect(onRoof.length > 20).toBe(height === 3);
  }
});

test("a fire's smoke pools under a roof, where no wind blows", () => {
  const fire = at([0, 0, 0], { fire: { size: 0.6, startTime: 0 } });
  const entities = [slab([0, 4, 0], [15, 0.05, 15]), { air: { wind: [5, 0, 0] } }, fire];
  const old = sample(entities, 20, 'smoke').filter(({ age }) => age > 3);
  expect(old.every(({ position: [x, y, z] }) => y > 3 && y < 4 && Math.hypot(x, z) < 9)).toBe(true);
  const across = (source, y) => visibility(source, [-9, y, 2], [9, y, 2]);
  const roofed = still(entities, 20);
  expect([across(roofed, 3.7) < 0.1, across(roofed, 1.5), across(roofed, 4.1)]).toEqual([true, 1, 1]);
  expect(across(still([fire], 20), 3.7)).toBeGreaterThan(0.9);
});

test('what met a wall before it broke stays as it was, and what comes later goes through the hole', async () => {
  const world = await createWorld();
  const wall = { ...slab([2, 1.5, 0], [0.1, 1.5, 3]), breakable: { material: 'brick' } };
  const jet = own({ rate: 60, velocity: [8, 0, 0], lifetime: 4, collision: {}, gravity: 0.01 });
  for (const entity of [ground, wall, jet]) world.spawn(entity);
  world.step(60);
  world.spawn({ transform: { position: [1.7, 1, 0] }, explosion: { chargeMass: 3 } });
  world.step(45);
  const particles = sampleParticles(world, 'it', 'own');
  const beyond = (older) => particles.filter(({ age, position }) => older(age) && position[0] > 2.2).length;
  expect(beyond((age) => age > 1.1)).toBe(0);
  expect(beyond((age) => age > 0.3 && age < 0.6)).toBeGreaterThan(15);
  world.dispose();
});
