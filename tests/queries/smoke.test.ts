import { clearEffects, createSnapshot, createWorld, math, readSnapshot, visibility } from 'reprise';
import { expect, test } from 'vitest';
import { corridor, ground, hut, outsideHut, pointsIn, slab, turnedPoint } from './rooms.ts';

const { vec3 } = math;
const at = (position, entity) => ({ transform: { position }, ...entity });
const grenade = (fields = {}, position = [0, 0.1, 0]) => at(position, { smoke: { startTime: 0, ...fields } });
const charge = (fields = {}) => at([0, 0.5, 0], { explosion: { chargeMass: 5, startTime: 0, ...fields } });
const still = (entities, time) => readSnapshot(createSnapshot({ time, entities: [ground, ...entities] }));

async function worldOf(entities) {
  const world = await createWorld();
  for (const entity of [ground, ...entities]) world.spawn(entity);
  return world;
}

/** In 1/m. */
const extinctionAt = (source, [x, y, z]) => -Math.log(visibility(source, [x, y - 0.005, z], [x, y + 0.005, z])) / 0.01;

/** The places where smoke is as thick as passes 5% across 5 m. */
const smokyIn = (source, points) => [...points].filter((point) => extinctionAt(source, point) > 0.6);

test('default smoke fills its volume in 3 s, passes under 5% across 5 m, thins, and is gone after 20 s', async () => {
  const world = await worldOf([{ name: 'screen', ...grenade() }]);
  const volume = () => smokyIn(world, pointsIn([-7, 0, -7], [7, 6, 7], 0.4)).length * 0.4 ** 3;
  const across = () => visibility(world, [-2.5, 1.5, 0], [2.5, 1.5, 0]);
  world.step(30);
  expect(volume()).toBeLessThan(75);
  for (const tick of [180, 700]) {
    world.step(tick - world.tick);
    expect(Math.abs(volume() / 150 - 1)).toBeLessThan(0.2);
    expect(across()).toBeLessThan(0.05);
  }
  world.step(1090 - world.tick);
  expect(across()).toBeGreaterThan(0.5);
  expect(across()).toBeLessThan(1);
  world.step(112);
  expect(world.has('screen')).toBe(false);
  expect(across()).toBe(1);
});

test.each([
  [150, 0],
  [150, 0.7],
  [40, 0.3],
  [300, 0],
])('%d m³ of smoke keep their volume in a corridor at a heading of %d', (volume, heading) => {
  const source = still([...corridor(heading), grenade({ volume })], 4);
  const points = [...pointsIn([-40, 0, -1], [40, 2.5, 1], 0.25)].map((point) => turnedPoint(point, heading));
  expect(Math.abs((smokyIn(source, points).length * 0.25 ** 3) / volume - 1)).toBeLessThan(0.2);
  const beside = [-1.11, 1.11].map((z) => [-30, 30].map((x) => turnedPoint([x, 1.2, z], heading)));
  for (const [from, to] of beside) expect(visibility(source, from, to)).toBe(1);
});

test.each([5, 3000])('%d m³ of smoke keep their volume in the open, on the ground and in the air', (volume) => {
  const side = Math.cbrt(volume);
  for (const height of [0.1, 2 * side]) {
    const source = still([grenade({ volume }, [0, height, 0])], 4);
    const points = pointsIn([-1.3 * side, 0, -1.3 * side], [1.3 * side, 3 * side, 1.3 * side], side / 10);
    expect(Math.abs(smokyIn(source, points).length / 1000 - 1)).toBeLessThan(0.2);
  }
});

test.each([0, 0.3, Math.PI / 4, 1.2])(
  'nothing leaves a sealed hut at a heading of %d, but for an open door',
  (heading) => {
    const skin = [...pointsIn([-3.6, 0, -3.6], [3.6, 3.6, 3.6], 0.18)]
      .map((point) => turnedPoint(point, heading))
      .filter((point) => outsideHut(point, heading) > 0.006);
    const beforeDoor = [-2, 2].map((x) => turnedPoint([x, 1.5, 3.6], heading));
    for (const [effect, time] of [
      [grenade(), 4],
      [charge(), 3],
      [charge(), 6],
    ]) {
      const sealed = still([...hut({ heading }), effect], time);
      expect(skin.filter((point) => extinctionAt(sealed, point) > 0)).toEqual([]);
      expect(visibility(sealed, ...[-2.8, 2.8].map((x) => turnedPoint([x, 2.7, -2.7], heading)))).toBeLessThan(0.05);
      expect(visibility(still([...hut({ heading, isOpen: true }), effect], time), ...beforeDoor)).toBeLessThan(0.3);
    }
  },
);

test('smoke from outside stays out of a sealed hut', () => {
  const source = still([...hut({ heading: 0.4 }), grenade({ volume: 600 }, [5, 0.1, 0])], 5);
  expect(visibility(source, [0, 3.3, 0], [5, 3.3, 0])).toBeLessThan(0.3);
  const inside = [...pointsIn([-3, 0, -3], [3, 3, 3], 0.2)].map((point) => turnedPoint(point, 0.4));
  expect(inside.filter((point) => extinctionAt(source, point) > 0)).toEqual([]);
});

test('a fireball flattens under a ceiling, and rolls round a wall without passing through it', () => {
  const under = still([slab([0, 3, 0], [20, 0.05, 20]), charge()], 4);
  const open = still([charge()], 4);
  const [high, wide] = [
    [
      [-9, 7, 0],
      [9, 7, 0],
    ],
    [
      [-9, 2.6, 5],
      [9, 2.6, 5],
    ],
  ];
  expect([visibility(open, ...high) < 0.1, visibility(open, ...wide) > 0.9]).toEqual([true, true]);
  expect([visibility(under, ...high), visibility(under, ...wide) < 0.1]).toEqual([1, true]);

  const behind = (halfWidth) =>
    visibility(still([slab([0, 4, 1], [halfWidth, 4, 0.025]), grenade({ volume: 300 })], 4), [0, 1, 1.05], [0, 1, 9]);
  expect(behind(20)).toBe(1);
  expect(behind(1.5)).toBeLessThan(0.5);
});

test('smoke pours out, and does not jump out, when a wall goes; and a rewind puts it back', async () => {
  const world = await worldOf([...hut(), grenade({ volume: 200 })]);
  const outside = () => smokyIn(world, pointsIn([3.2, 0, -5], [9, 5, 5], 0.5)).length * 0.5 ** 3;
  world.step(240);
  world.remove('east wall');
  const volumes = Array.from({ length: 30 }, () => {
    world.step(3);
    return outside();
  });
  expect(volumes[0]).toBe(0);
  expect(Math.max(...volumes.slice(1).map((volume, index) => volume - volumes[index]))).toBeLessThan(25);
  // The room holds 108 m³.
  expect(volumes.at(-1)).toBeGreaterThan(0.8 * 200 - 108);
  world.seek(239);
  expect(outside()).toBe(0);
  world.seek(240 + 3 * 18);
  expect(outside()).toBe(volumes[17]);
});

test('a door that is a body holds smoke while it stands still', async () => {
  const parts = hut().map((part) => (part.name === 'door' ? { ...part, body: { type: 'kinematic' } } : part));
  const world = await worldOf([...parts, grenade()]);
  const beforeDoor = () => visibility(world, [-2, 1, 3.6], [2, 1, 3.6]);
  world.step(200);
  expect(beforeDoor()).toBe(1);
  world.set('door', { body: { velocity: [0, 2, 0] } });
  world.step(100);
  expect(beforeDoor()).toBeLessThan(0.2);
});

test('smoke drifts at half the speed of the wind, but not under a roof', async () => {
  const world = await worldOf([{ air: { wind: [2, 0, 0] } }, grenade({}, [0, 0.1, 20]), ...corridor(), grenade()]);
  world.step(480);
  const middle = (low, high) => {
    const places = smokyIn(world, pointsIn(low, high, 0.5));
    return places.reduce((sum, [x]) => sum + x, 0) / places.length;
  };
  expect(Math.abs(middle([-2, 0, 14], [18, 5, 26]) - 8)).toBeLessThan(0.5);
  expect(Math.abs(middle([-30, 0, -1], [30, 2.5, 1]))).toBeLessThan(1);
});

test('a grenade with a fuse smokes where it is when that runs out', async () => {
  const thrown = { shape: { kind: 'sphere', radius: 0.05 }, body: { type: 'kinematic', velocity: [20, 0, 0] } };
  const world = await worldOf([{ name: 'grenade', ...grenade({ startTime: 1 }), ...thrown }]);
  world.step(240);
  expect(vec3.distance(world.get('grenade', 'smoke').origin, [20, 0.1, 0])).toBeLessThan(0.4);
  expect(visibility(world, [20, 1, -9], [20, 1, 9])).toBeLessThan(0.01);
  clearEffects(world);
  expect(visibility(world, [20, 1, -9], [20, 1, 9])).toBe(1);
});

test('a round bores a hole that closes, and a blast clears smoke for a while', async () => {
  const world = await worldOf([grenade(), slab([9, 2, 0], [0.1, 2, 2])]);
  const along = (y, z = 0) => visibility(world, [-8, y, z], [8, y, z]);
  world.step(200);
  world.spawn(at([-20, 1.5, 0], { projectile: { velocity: [900, 0, 0], mass: 0.01, diameter: 0.008 } }));
  world.step(10);
  expect([along(1.5) > 0.8, along(1.5, 1) < 0.01]).toEqual([true, true]);
  world.step(95);
  expect(along(1.5)).toBeLessThan(0.01);
  world.spawn(at([0, 0.3, 0], { explosion: { chargeMass: 2, smokeLifetime: 0.2 } }));
  world.step(120);
  expect(along(2, 1)).toBeGreaterThan(0.6);
  world.step(200);
  expect(along(2, 1)).toBeLessThan(0.01);
});

test('a restored world, a snapshot and the straight run see the same smoke, to the bit', async () => {
  const build = () =>
    worldOf([
      ...hut({ heading: 0.3 }),
      ...[{ air: { wind: [1, 0, 2] } }, grenade(), grenade({ startTime: 0.5 }, [6, 0.1, 0])],
      at([2, 0, -2], { fire: { size: 0.4 } }),
      charge({ startTime: 2 }),
    ]);
  const lines = [...pointsIn([-6, 0, -6], [9, 6, 6], 1.5)].map((point) => [point, vec3.add(point, [0.3, 0, 0.2])]);
  const look = (source) => lines.map(([from, to]) => visibility(source, from, to));
  const world = await build();
  world.step(70);
  world.remove('door');
  const checkpoints = [];
  const seen = Array.from({ length: 5 }, () => {
    checkpoints.push(world.checkpoint());
    world.step(17);
    return [look(world), world.hash()];
  });
  expect(look(readSnapshot(world.snapshot()))).toEqual(seen[4][0]);
  expect(new Set(seen[4][0]).size).toBeGreaterThan(3);
  const other = await build();
  for (const index of [3, 0, 4, 1]) {
    other.restore(checkpoints[index]);
    other.step(17);
    expect([look(other), other.hash()]).toEqual(seen[index]);
  }
});

test('visibility counts the smoke of fires, effects and stylised explosions, and names a bad point', () => {
  const through = (entity, time, y) => visibility(still([at([0, 0, 0], entity)], time), [-9, y, 0], [9, y, 0]);
  expect(through({ fire: { startTime: 0 } }, 6, 4)).toBeLessThan(0.2);
  expect(through({ effect: { preset: 'dust', startTime: 0 } }, 0.3, 0.3)).toBeLessThan(0.3);
  expect(through({ effect: { preset: 'portal', startTime: 0 } }, 1, 30)).toBe(1);
  expect(through({ explosion: { style: 'stylized', startTime: 0 } }, 0.4, 0.5)).toBe(0);
  expect(() => visibility(still([], 0), [0, 0], [1, 1, 1])).toThrow(/from/);
});
