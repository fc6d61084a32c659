import {
  ageEffects,
  clearEffects,
  createSnapshot,
  createWorld,
  defineEffect,
  defineSystem,
  describeEffect,
  effectPresets,
  loadReplay,
  loadScene,
  math,
  readSnapshot,
  sampleParticles,
  saveReplay,
} from 'reprise';
import { syncTest } from 'reprise/testing';
import { expect, test } from 'vitest';
import { distance, effectOf, mean, plane, sampleAt, worldWith } from '../../queries/effects/effects.ts';

const sample = (source) => sampleParticles(source, 'it', 'a');
const bySeed = (particles) => new Map(particles.map((one) => [one.seed, one]));
const circle = (time) => [5 * math.cos(3 * time), 0, 5 * math.sin(3 * time)];

function goRound(world, ticks) {
  for (let tick = 0; tick < ticks; tick++) {
    world.set('it', { transform: { position: circle(world.time + world.dt) } });
    world.step();
  }
}

test('what a moving effect has emitted stays where it was emitted', async () => {
  const world = await worldWith(effectOf({ rate: 30, lifetime: 6 }), {
    entity: { transform: { position: circle(0) } },
  });
  goRound(world, 100);
  const early = bySeed(sample(world));
  goRound(world, 200);
  const late = sample(world);
  expect(late).toHaveLength(151);
  for (const { position, age, seed } of late) {
    expect(distance(position, circle(world.time - age))).toBeLessThan(1e-6);
    if (early.has(seed)) expect(distance(position, early.get(seed).position)).toBeLessThan(1e-9);
  }
});

test('a rate by distance spaces its particles evenly, and leaves none across a jump', async () => {
  const world = await worldWith(effectOf({ rateByDistance: 2, lifetime: 9, inherit: { velocity: 1e-9 } }));
  for (const x of [0.1, 0.9, 2, 2, 2, 100, 101]) {
    world.set('it', { transform: { position: [x, 0, 0] } });
    world.step();
  }
  const places = [0.25, 0.75, 1.25, 1.75, 100.25, 100.75];
  expect(sample(world).map(({ position }) => position[0])).toEqual(places.map((x) => expect.closeTo(x, 6)));
});

test('a change of parameters reaches only what is emitted after it', async () => {
  const src = effectOf(
    { rate: 'rate', lifetime: 'life', size: 'size' },
    { parameters: { size: 1, rate: 10, life: 5 } },
  );
  const world = await worldWith(src);
  world.step(57);
  const before = sample(world);
  world.set('it', { effect: { parameters: { size: 3, rate: 20, life: 1 } } });
  expect(sample(world).filter(({ age }) => age > 0)).toEqual(before);
  world.step(30);
  expect(sample(world).map(({ size }) => size)).toEqual([...new Array(10).fill(1), ...new Array(11).fill(3)]);
  world.set('it', { effect: { duration: 0 } });
  world.step(200);
  expect(sample(world)).toHaveLength(10);
  world.step(75);
  expect(world.has('it')).toBe(false);
});

test('a change of wind bends smoke with no jump, and leaves what has landed', async () => {
  const src = defineEffect({
    layers: [
      { name: 'a', burst: 1, lifetime: 9, drag: 50 },
      { name: 'b', burst: 1, lifetime: 9, position: [0, 1, 0], drag: 1, gravity: 1, collision: {} },
    ],
  });
  const world = await worldWith(src, { others: [plane, { name: 'air', air: { wind: [1, 0, 0] } }] });
  world.step(60);
  const [smoke, landed] = [sample(world), sampleParticles(world, 'it', 'b')];
  world.set('air', { air: { wind: [0, 0, 4] } });
  expect(distance(sample(world)[0].position, smoke[0].position)).toBeLessThan(1e-9);
  world.step(60);
  expect(distance(sample(world)[0].position, [1, 0, 4])).toBeLessThan(0.05);
  expect(sampleParticles(world, 'it', 'b')[0].position).toEqual(landed[0].position);
});

test.each(['the round', 'a child of the round'])(
  'a trail on %s outlives it, and reaches to where it struck',
  async (where) => {
    const world = await createWorld({ physics: false, gravity: [0, 0, 0] });
    const effect = { src: effectOf({ rateByDistance: 1, lifetime: 2 }) };
    world.spawn({ transform: { position: [50.5, 0, 0] }, shape: { kind: 'box' } });
    const round = world.spawn({
      transform: {},
      projectile: { velocity: [130, 0, 0], dragCoefficient: 0 },
      ...(where === 'the round' && { effect }),
    });
    if (where !== 'the round') world.spawn({ parent: round, effect });
    world.step(60);
    expect(world.has(round)).toBe(false);
    const trail = sampleParticles(world, world.query('effect')[0], 'a');
    expect(trail.map(({ position }) => position[0])).toEqual(
      Array.from({ length: 50 }, (_, n) => expect.closeTo(n + 0.5, 5)),
    );
    world.step(90);
    expect(world.query('effect')).toEqual([]);
  },
);

test('its first particles inherit the velocity of what it is on', async () => {
  const src = effectOf({ burst: 1, inherit: { velocity: 0.5 } });
  const world = await worldWith(src, { entity: { projectile: { velocity: [20, 0, 0] } } });
  world.step(10);
  expect(distance(sample(world)[0].velocity, [10, 0, 0])).toBeLessThan(1e-6);
});

test('ageEffects shows what a time offset did, and clearEffects takes it away', async () => {
  const src = effectOf({ rate: 20, lifetime: 3, drag: 2 });
  const world = await worldWith(src, {
    entity: { transform: { position: circle(0) } },
    others: [{ name: 'air', air: { wind: [1, 0, 0] } }],
  });
  goRound(world, 50);
  world.set('air', { air: { wind: [0, 2, 0] } });
  const ahead = sample(readSnapshot(world.snapshot(1, { timeOffset: 1.01 })));
  ageEffects(world, 1.01);
  expect(ahead).toHaveLength(37);
  expect(
    Math.max(...sample(world).map(({ position }, index) => distance(position, ahead[index].position))),
  ).toBeLessThan(1e-9);
  clearEffects(world);
  expect(world.query('effect')).toEqual([]);
});

test('a host with no world gives its own path and past parameters', () => {
  const src = effectOf({ rate: 1, lifetime: 9, size: 'size' }, { parameters: { size: 1 } });
  const path = [
    { time: 0, position: [0, 0, 0] },
    { time: 1.5, position: [3, 0, 0], parameters: { size: 2 } },
  ];
  const entities = [{ name: 'it', transform: { position: [3, 2, 0] }, effect: { src, startTime: 0, path } }];
  const found = sample(readSnapshot(createSnapshot({ time: 2.5, entities })));
  expect(found.map(({ position, size }) => [...position, size])).toEqual([
    [0, 0, 0, 2],
    [2, 0, 0, 2],
    [3, 1, 0, 1],
  ]);
});

test('a definition is swapped at once in a paused world, with its past', async () => {
  const world = await worldWith(effectOf({ rate: 10, lifetime: 5 }), {
    entity: { transform: { position: circle(0) } },
  });
  goRound(world, 60);
  const before = sample(world);
  world.set('it', { effect: { src: effectOf({ rate: 10, lifetime: 5, size: 2 }) } });
  expect(sample(world)).toEqual(before.map((one) => ({ ...one, size: 2 })));
});

test('adding a layer changes no other, wherever it is put', () => {
  const child = { name: 'c', at: 'life', rate: 5, speed: { min: 1, max: 2 } };
  const layer = { name: 'a', rate: 20, lifetime: { min: 1, max: 2 }, speed: 3, children: [child] };
  const more = { name: 'new', burst: 9, lifetime: 7, speed: 3 };
  const crowded = defineEffect({ layers: [more, { ...layer, children: [{ ...more, name: 'newer' }, child] }] });
  for (const name of ['a', 'c']) {
    const alone = sampleAt(defineEffect({ layers: [layer] }), 2.2, { layer: name });
    expect(alone.length).toBeGreaterThan(20);
    expect(sampleAt(crowded, 2.2, { layer: name })).toEqual(alone);
  }
  const speeds = (name) =>
    mean(
      sampleAt(defineEffect({ layers: [{ ...more, name }] }), 1, { layer: name }).map(({ position }) => position[0]),
    );
  expect(speeds('one')).not.toBe(speeds('other'));
});

test.each(Object.keys(effectPresets))('the preset %s is a valid file, and lasts as long as it says', async (preset) => {
  const src = defineEffect(effectPresets[preset]);
  const { lifespan, layers } = describeEffect(preset);
  expect(describeEffect(src).layers).toEqual(layers);
  const world = await createWorld({ physics: false });
  const id = world.spawn({ effect: { preset, duration: lifespan > 10 ? 1 : undefined } });
  const { endAge } = world.get(id, 'effect');
  ageEffects(world, endAge - 1e-3);
  expect(world.has(id)).toBe(true);
  const late = readSnapshot(world.snapshot(1, { timeOffset: 2e-3 }));
  expect(layers.flatMap(({ layer }) => sampleParticles(late, id, layer.name))).toEqual([]);
  world.step();
  expect(world.has(id)).toBe(false);
});

test('rewinds, and a replay, give the same state and the same particles', async () => {
  const src = effectOf({ rate: 'rate', rateByDistance: 1, lifetime: 0.5, drag: 1 }, { parameters: { rate: 20 } });
  const steer = defineSystem({
    name: 'steer',
    run(context) {
      if (context.tick === 1) context.spawn({ name: 'it', transform: {}, effect: { src } });
      if (context.tick % 20 < 12) context.set('it', { transform: { position: circle(context.time) } });
      if (context.tick % 7 === 0) context.set('it', { effect: { parameters: { rate: context.tick } } });
      if (context.tick % 9 === 0) context.set('air', { air: { wind: [context.time, 0, 0] } });
    },
  });
  const options = { systems: [steer], physics: false };
  const scene = { entities: [{ name: 'air', air: {} }] };
  expect(await syncTest(await loadScene(scene, options), { ticks: 70 })).toBeUndefined();
  const world = await loadScene(scene, options);
  world.step(70);
  const replay = await loadReplay(saveReplay(world, { keyframeInterval: 30 }), { systems: [steer] });
  replay.seek(70);
  expect([replay.hash(), sample(replay)]).toEqual([world.hash(), sample(world)]);
});

test('the past stays bounded while everything changes in every tick', async () => {
  const src = effectOf({ rate: 1, lifetime: 100, size: 'size' }, { parameters: { size: 1 } });
  const world = await worldWith(src, { others: [{ name: 'air', air: {} }] });
  for (let tick = 0; tick < 1200; tick++) {
    world.set('air', { air: { wind: [Math.sin(tick), 0, 0] } });
    if (tick % 4 === 0) world.set('it', { effect: { parameters: { size: tick } } });
    goRound(world, 1);
  }
  const { pages, gusts } = world.snapshot().resources.effectHistories;
  const [{ epochs, path }] = Object.values(pages[0]);
  expect(Math.max(epochs.length, path.length / 13, gusts.length / 4)).toBeLessThanOrEqual(1024);
  expect(sample(world)).toHaveLength(21);
});
