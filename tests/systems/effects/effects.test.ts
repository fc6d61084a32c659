import {
  ageEffects,
  clearEffects,
  createSnapshot,
  defineComponent,
  field,
  fireStrength,
  math,
  readSnapshot,
} from 'reprise';
import { expect, test } from 'vitest';
import { at, box, crate, expectNear, round, testWorld, weightless } from '../things.ts';

const { vec3 } = math;
const kinds = ['explosion', 'launch', 'hit', 'fire'];

/** Where the smoke that left a fire at `time` is now. */
function smokeAt({ trail, drift }, time) {
  const next = trail.findIndex((knot) => knot.time > time);
  const [from, to] = [trail[next - 1], trail[next]];
  return vec3.add(vec3.lerp(from.origin, to.origin, (time - from.time) / (to.time - from.time)), drift);
}

test('a fire dies down over its last fifth', () => {
  const strengths = [-0.1, 0, 8, 9, 10, 11].map((age) => fireStrength({ duration: 10 }, age));
  expect(strengths).toEqual([0, 1, 1, 0.5, 0, 0]);
});

test.each(['on', 'a child of'])(
  'the smoke of a fire %s a body lies along its path, through a change of wind',
  async (how) => {
    const world = await testWorld(weightless);
    const air = world.spawn({ air: { wind: [0, 0, 2] } });
    const body = world.spawn(crate([0, 0, 0], { velocity: [3, 0, 0] }));
    const id = how === 'on' ? body : world.spawn({ parent: body });
    world.set(id, { fire: {} });
    world.step(6 * 60);
    world.set(air, { air: { wind: [0, 1, 0] } });
    world.set(body, { body: { velocity: [-1, 0, 0] } });
    world.step(4 * 60);
    const fire = world.get(id, 'fire');
    expectNear(smokeAt(fire, 2.1), [6.3, 4, 2 * 3.9], 0.01);
    expectNear(smokeAt(fire, 7.6), [18 - 1.6, 2.4, 0], 0.01);
    expect(fire.trail.length).toBeLessThanOrEqual(34);
  },
);

test('a fire that began long ago has the trail of one that stood still', () => {
  const entities = [{ air: { wind: [2, 0, 0] } }, { ...at(0, 1, 0), fire: { startTime: 3, duration: 1e6 } }];
  const fire = readSnapshot(createSnapshot({ time: 1000.1, entities })).get(2, 'fire');
  for (const age of [0.2, 8]) expectNear(smokeAt(fire, 1000.1 - age), [2 * age, 1, 0], 1e-9);
});

test.each([
  ['explosion', { chargeMass: 8, burst: 'air' }, 16],
  ['launch', { energy: 4e6 }, 2],
  ['hit', { energy: 4e6 }, 3],
  ['fire', { duration: 2 }, 10],
])('%s drifts from its start, and expires without taking what carries it', async (kind, fields, seconds) => {
  const health = defineComponent({ name: 'health', fields: { points: field.number({ default: 1 }) } });
  const world = await testWorld({ components: [health] });
  const effect = { [kind]: { ...fields, startTime: 1 } };
  world.spawn({ air: { wind: [2, 0, 0] } });
  const alone = world.spawn({ ...at(0, 0, 0), ...effect });
  const carriers = [box([0, 0, 0]), { health: {} }, {}].map((carrier) => world.spawn({ ...carrier, ...effect }));
  const child = world.spawn({ ...box([0, 0, 0]), parent: carriers[2] });
  world.step(60 + seconds * 60 - 1);
  expectNear(world.get(alone, kind).drift, [2 * (seconds - 1 / 60), 0, 0], 1e-9);
  world.step(2);
  expect(world.query(kind)).toEqual([]);
  expect(world.query()).toEqual([1, ...carriers, child]);
});

async function busyWorld() {
  const world = await testWorld();
  world.spawn({ air: { wind: [3, 0, 1] } });
  for (const kind of kinds) world.spawn({ name: kind, ...at(1, 2, 3), [kind]: {} });
  world.spawn({ name: 'late', fire: { startTime: 0.3 } });
  world.step(6);
  return world;
}

test('an offset folded into the world ages effects as stepping would', async () => {
  const [paused, stepped] = [await busyWorld(), await busyWorld()];
  const aged = (world, id, kind) => {
    const { startTime, drift, trail = [] } = world.get(id, kind);
    return [world.time - startTime, ...drift, ...trail.flatMap(({ time, origin }) => [world.time - time, ...origin])];
  };
  for (const ticks of [21, 45, 600]) {
    ageEffects(paused, ticks / 60);
    stepped.step(ticks);
    expect(paused.query()).toEqual(stepped.query());
    for (const kind of kinds) {
      for (const id of stepped.query(kind)) {
        expect(aged(paused, id, kind)).toHaveLength(aged(stepped, id, kind).length);
        expectNear(aged(paused, id, kind), aged(stepped, id, kind), 1e-9);
      }
    }
  }
  expect(paused.tick).toBe(6);
  expect(paused.query('hit')).toEqual([]);
});

test('switching clocks, and spawning while paused, keep each effect at its age', async () => {
  const world = await busyWorld();
  const shown = (id, timeOffset) => {
    const snapshot = world.snapshot(1, { timeOffset });
    return snapshot.time + snapshot.timeOffset - readSnapshot(snapshot).get(id, 'explosion').startTime;
  };
  const first = world.find('explosion');
  expect(shown(first, 2)).toBeCloseTo(2.1, 12);
  ageEffects(world, 2);
  const second = world.spawn({ explosion: {} });
  expect([shown(first, 0.5), shown(second, 0.5)]).toEqual([expect.closeTo(2.6, 12), expect.closeTo(0.5, 12)]);
  ageEffects(world, 0.5);
  world.step(6);
  expect([shown(first, 0), shown(second, 0)]).toEqual([expect.closeTo(2.7, 12), expect.closeTo(0.6, 12)]);
  const hash = world.hash();
  expect(() => ageEffects(world, -1)).toThrow(/seconds is -1/);
  world.seek(0);
  world.seek(12);
  expect(world.hash()).toBe(hash);
});

test('clearing effects is recorded, and leaves solids and rounds', async () => {
  const world = await busyWorld();
  const kept = [1, world.spawn({ ...box([9, 0, 0]), fire: {} }), world.spawn(round([0, 5, 0], [1, 0, 0]))];
  world.step();
  const count = () => kinds.flatMap((kind) => world.query(kind)).length;
  clearEffects(world);
  expect([world.query(), count()]).toEqual([kept, 0]);
  world.seek(6);
  expect(count()).toBe(6);
  world.seek(20);
  expect(count()).toBe(0);
});
