import { burnAt, changes, diffCheckpoints, loadReplay, math, readSnapshot, saveReplay, visibility } from 'reprise';
import { expect, test } from 'vitest';
import { at, box, eventsOver, testWorld } from '../things.ts';

/** A terrain that rises along X. */
const meadow = (flammable = {}, slope = 0, side = 80) => ({
  name: 'meadow',
  shape: { kind: 'terrain', size: [side, side], heights: [0, 1].map(() => [(-slope * side) / 2, (slope * side) / 2]) },
  flammable,
});
const middle = [0.25, 0, 0.25];
const litMeadow = (more = {}, ...rest) => meadow({ burning: true, origin: middle, resistance: 1, ...more }, ...rest);
const hasCaught = (world, x, z = 0) => burnAt(world, 'meadow', [x, 0, z]) !== undefined;

async function worldOf(...entities) {
  const world = await testWorld();
  for (const entity of entities) world.spawn(entity);
  return world;
}

/** The manual's speed along a heading, for a resistance of 1. */
function speedOf([pushX, pushZ], [x, z]) {
  const push = Math.hypot(pushX, pushZ);
  return (2 + 2 * push) / (2 + push - (pushX * x + pushZ * z) / Math.hypot(x, z));
}

const windAt = (speed, angle) => [speed * Math.cos(angle), 0, speed * Math.sin(angle)];

test.each([
  ['in still air', [0, 0, 0], 0, 0.015],
  ['in a wind along the grid', windAt(5, 0), 0, 0.03],
  ['in a wind just off it', windAt(5, 0.1), 0, 0.03],
  ['in a wind across it', windAt(5, Math.PI / 4), 0, 0.03],
  ['in a gale', windAt(20, 2), 0, 0.06],
  ['on a slope', [0, 0, 0], 0.36, 0.03],
  ['on a slope in a cross wind', [0, 0, 4], -0.3, 0.03],
])('a front follows its formula at every heading %s', async (_, wind, slope, tolerance) => {
  const world = await worldOf(litMeadow({}, slope, 44), { air: { wind } });
  world.step(22 * 60);
  const push = [0.6 * wind[0] + 25 * slope * Math.abs(slope), 0.6 * wind[2]];
  const start = burnAt(world, 'meadow', middle).startTime;
  for (let degrees = 0; degrees < 360; degrees += 3) {
    const [x, , z] = windAt(20, (degrees * Math.PI) / 180).map((part) => Math.round(2 * part) / 2);
    const seconds = burnAt(world, 'meadow', [x + 0.25, 0, z + 0.25]).startTime - start;
    expect(Math.abs(Math.hypot(x, z) / seconds / speedOf(push, [x, z]) - 1), `${degrees}°`).toBeLessThan(tolerance);
  }
});

test('the speed is in the world, whatever the turn, the scale and the cells of a ground', async () => {
  const transform = { rotation: math.quat.fromAxisAngle([0, 1, 0], 1), scale: [2, 1, -1.5] };
  const ground = { name: 'meadow', transform, shape: { kind: 'plane', size: [40, 40] } };
  const flammable = { burning: true, resistance: 2, cellSize: 0.2 };
  const world = await worldOf({ ...ground, flammable }, { air: { wind: [5, 0, 0] } });
  world.step(10 * 60);
  expect([19, 21, -4.4, -5.6].map((x) => hasCaught(world, x))).toEqual([true, false, true, false]);
});

test('a front follows a change of wind', async () => {
  const world = await worldOf(litMeadow({ resistance: 4 }), { name: 'air', air: {} });
  world.step(20 * 60);
  world.set('air', { air: { wind: [10, 0, 0] } });
  world.step(15 * 60);
  const expected = 20 * 0.25 + 15 * 0.25 * 7;
  expect([hasCaught(world, 0.9 * expected), hasCaught(world, 1.1 * expected)]).toEqual([true, false]);
});

test('ground burns for its fuel, and then for ever stays burnt', async () => {
  const world = await worldOf(litMeadow({ fuel: 2 }, 0, 6));
  expect(eventsOver(world, 60, 'ignite')).toMatchObject([{ source: world.find('meadow') }]);
  const { startTime, endTime, burning } = burnAt(readSnapshot(world.snapshot()), 'meadow', middle);
  expect([Math.round(endTime - startTime), burning]).toEqual([2, true]);
  world.step(8 * 60);
  expect(world.get('meadow', 'flammable').burning).toBe(false);
  world.spawn({ fire: {} });
  expect(eventsOver(world, 3 * 60, 'ignite')).toEqual([]);
  expect(burnAt(world, 'meadow', middle)).toEqual({ startTime, endTime, burning: false });
  expect(burnAt(world, 'meadow', [9, 0, 0])).toBeUndefined();
  expect(() => burnAt(world, world.query('fire')[0], middle)).toThrow('a flammable terrain or plane');
});

test.each([
  ['a small fire', { ...at(0.1, 0, 0.4), fire: { size: 0.05 } }, true],
  ['a fireball', { ...at(0, 0.5, 0), explosion: {} }, true],
  ['a burning crate', box([0, 0.5, 0], [0.5, 0.5, 0.5], { flammable: { burning: true } }), true],
  ['a fire on a pole', { ...at(0, 2, 0), fire: { size: 0.3 } }, false],
  ['a burst high up', { ...at(0, 6, 0), explosion: {} }, false],
])('whether %s lights the ground', async (_, source, lights) => {
  const world = await worldOf(meadow({ resistance: 1 }), source);
  const lit = eventsOver(world, 6 * 60, 'ignite').filter((event) => event.source === world.find('meadow'));
  expect([lit.length, hasCaught(world, 3)]).toEqual([Number(lights), lights]);
});

test('a front lights a crate, and goes round a wall but not through it', async () => {
  const crate = (name, x, z) => box([x, 0.5, z], [0.5, 0.5, 0.5], { name, flammable: {} });
  const world = await worldOf(
    litMeadow(),
    box([2, 1, 0], [0.025, 1, 12]),
    crate('open', -3, 0),
    crate('behind', 2.6, 0),
  );
  world.step(12 * 60);
  expect(['open', 'behind'].map((name) => world.get(name, 'flammable').burning)).toEqual([true, false]);
  expect([hasCaught(world, 1.7), hasCaught(world, 2.3, 3)]).toEqual([true, false]);
  world.step(12 * 60);
  const way = Math.hypot(1.75, 11.75) + Math.hypot(0.25, 8.75);
  expect(Math.abs(burnAt(world, 'meadow', [2.25, 0, 3.25]).startTime / way - 1)).toBeLessThan(0.15);
});

test('a narrow stream at a slant stops a front in a gale', async () => {
  const transform = { position: [5, 0.1, 0], rotation: math.quat.fromAxisAngle([0, 1, 0], 0.5) };
  const stream = { transform, water: { shape: 'rectangle', halfExtents: [0.15, 40], waves: [] } };
  const world = await worldOf(litMeadow({}, 0, 30), stream, { air: { wind: [20, 0, 0] } });
  world.step(12 * 60);
  for (const z of [-4, 0, 4])
    expect([-1, 1].map((side) => hasCaught(world, 5 + z * Math.tan(0.5) + side, z))).toEqual([true, false]);
});

test('the smoke of burning ground hides what is behind it, until it has blown away', async () => {
  const world = await worldOf(litMeadow({ fuel: 5, resistance: 0.3 }, 0, 16));
  const across = () => visibility(world, [-20, 5, 0], [20, 5, 0]);
  world.step(6 * 60);
  expect(across()).toBeLessThan(0.8);
  world.step(12 * 60);
  expect(across()).toBe(1);
});

const flood = {
  water: { shape: 'rectangle', halfExtents: [8, 8], depth: 1, waves: [] },
  flow: { cellSize: 0.5, initial: { level: [[-1]] }, sources: [{ position: [-6, 0], radius: 1.5, flowRate: 6 }] },
};

test('a flood that arrives puts out the ground and what stands on it', async () => {
  const crate = box([0, 0.2, 1], [0.2, 0.2, 0.2], { name: 'crate', flammable: { burning: true, fuel: 100 } });
  const world = await worldOf(litMeadow({ resistance: 4, fuel: 100 }, 0, 16), crate);
  world.step(4 * 60);
  world.spawn(flood);
  const doused = new Set(eventsOver(world, 12 * 60, 'douse').map(({ source }) => world.nameOf(source)));
  expect([...doused].sort()).toEqual(['crate', 'meadow']);
  expect(world.query('flammable').map((id) => world.get(id, 'flammable').burning)).toEqual([false, false]);
  expect([hasCaught(world, 0.25), hasCaught(world, 5)]).toEqual([true, false]);
});

test('an edit puts a ground out, and nothing changes while nothing burns', async () => {
  const world = await worldOf(litMeadow(), box([9, 0.5, 0], [0.5, 0.5, 0.5], { flammable: {} }));
  world.step(120);
  world.set('meadow', { flammable: { burning: false } });
  expect(eventsOver(world, 60, 'douse')).toHaveLength(1);
  const before = world.snapshot();
  world.step(300);
  expect(changes(before, world.snapshot())).toEqual([]);
  expect(world.snapshot().resources.groundBurns[1]).toBe(before.resources.groundBurns[1]);
  expect(hasCaught(world, 3)).toBe(false);
});

test('restores, in the same world, in a fresh one and from a replay, equal the straight run', async () => {
  const world = await worldOf(
    litMeadow({ resistance: 0.4, fuel: 0.7 }, 0.1, 14),
    { air: { wind: [2, 0, 1] } },
    { ...at(0, 0.1, -6), water: { shape: 'rectangle', halfExtents: [9, 1] } },
    box([2, 0.6, 1], [0.3, 0.3, 0.3], { body: {}, flammable: { resistance: 0.2, fuel: 1, explosion: {} } }),
    box([-3, 0.2, 0], [0.1, 0.6, 1], { breakable: { material: 'wood' }, flammable: { resistance: 0.2, fuel: 2 } }),
  );
  const types = new Set();
  const moments = Array.from({ length: 420 }, () => {
    world.step();
    for (const { type } of world.events) types.add(type);
    return { checkpoint: world.checkpoint(), hash: world.hash() };
  });
  expect([types.has('ignite'), types.has('explosion'), world.get('meadow', 'flammable').burning]).toEqual([
    true,
    true,
    false,
  ]);
  const replayed = await loadReplay(await saveReplay(world));
  replayed.seek(420);
  expect(replayed.hash()).toBe(moments[419].hash);
  const fresh = await testWorld();
  for (let index = 400; index >= 0; index -= 13) {
    const other = index % 2 ? world : fresh;
    other.restore(index % 2 ? moments[index].checkpoint : structuredClone(moments[index].checkpoint));
    other.step(19);
    expect(other.hash(), `from tick ${index + 1}`).toBe(moments[index + 19].hash);
  }
  expect(JSON.stringify([...diffCheckpoints(world, moments[60].checkpoint, moments[90].checkpoint)])).toContain('tile');
});
