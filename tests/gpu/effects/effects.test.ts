import { ageEffects, createWorld, loadScene } from 'reprise';
import { expect, test } from 'vitest';
import { swelling } from '../../../queries/clouds/stylized.ts';
import {
  at,
  blackSky,
  box,
  centroid,
  changedPlaces,
  difference,
  floor,
  glowing,
  matt,
  meanColor,
  pixel,
  placesWhere,
  sharedRenderer,
  whiteSky,
} from '../pictures.ts';

const { renderer, hdr, ids } = await sharedRenderer({ flashLight: false, scorchMarks: false });
const side = (orthoHeight, y = 0, x = 0) => ({ position: [x, y, 40], target: [x, y, 0], orthoHeight });
const lit = (picture, threshold = 0.05) => placesWhere(picture, ([red]) => red > threshold);
const span = (where, axis) =>
  Math.max(...where.map((place) => place[axis])) - Math.min(...where.map((place) => place[axis]));
/** Its smoke is gone at once, which leaves what it throws. */
const throwing = (position, age, more) =>
  at(position, { explosion: { seed: 3, startTime: -age, smokeLifetime: 0.01, ...more } });

test('a round that is launched and lands between two frames shows its flash and its hit', async () => {
  const world = await loadScene({ entities: [blackSky, box([4, 0, 0], [0.1, 3, 3], matt([0, 0, 0]))] });
  world.spawn(at([-4, 0, 0], { projectile: { velocity: [900, 0, 0], mass: 0.5, tracer: false } }));
  world.step(2);
  expect(world.query('projectile')).toEqual([]);
  const across = lit(await hdr(world, side(8))).map(([x]) => (x - 48) / 8);
  expect(across.some((x) => x > -4.2 && x < -2)).toBe(true);
  expect(across.some((x) => x > 3 && x < 4)).toBe(true);
  expect(across.some((x) => Math.abs(x) < 0.5)).toBe(false);
});

test('a muzzle flash grows with the cube root of the energy', async () => {
  renderer.configure({ sparks: false });
  const length = async (energy) =>
    span(lit(await hdr([blackSky, { launch: { energy, seed: 1, startTime: -0.002 } }], side(3, 0, 1.5))), 0);
  expect(Math.abs((await length(3.2e6)) / (await length(4e5)) - 2)).toBeLessThan(0.2);
});

test('a tracer trails behind its round, unless tracers are off', async () => {
  const world = await loadScene(
    { entities: [blackSky, at([-50, 0, 0], { projectile: { velocity: [200, 0, 0], dragCoefficient: 0 } })] },
    { gravity: [0, 0, 0] },
  );
  world.step(15);
  const streak = lit(await hdr(world, side(8)));
  expect(Math.max(...streak.map(([x]) => x))).toBeLessThan(50);
  expect(span(streak, 0)).toBeGreaterThan(8 * span(streak, 1));
  renderer.configure({ tracers: false });
  expect(lit(await hdr(world, side(8)))).toEqual([]);
});

test('debris on the ground stays as it lies, also when the wind changes', async () => {
  renderer.resize(192, 128);
  const above = { position: [0, 60, 0], target: [0, 0, 0], orthoHeight: 10 };
  const stage = [whiteSky, floor(glowing([1, 1, 1])), { name: 'air', air: { wind: [0.5, 0, 0] } }];
  const world = await loadScene(
    { entities: [...stage, throwing([0, 0.1, 0], 0, { sizeScale: 2 })] },
    { physics: false },
  );
  const frames = [];
  world.step(195);
  for (let frame = 0; frame < 4; frame++) {
    frames.push(await hdr(world, above));
    if (frame === 2) world.set(world.find('air'), { air: { wind: [-9, 0, 4] } });
    world.step(6);
  }
  const dark = placesWhere(frames[0], ([red]) => red < 0.9);
  expect(dark.length).toBeGreaterThan(30);
  for (const frame of frames.slice(1))
    expect(changedPlaces(frame, frames[0], 0.01).length).toBeLessThan(dark.length / 10);
});

test('clods come down on terrain, not through it', async () => {
  renderer.resize(192, 128);
  // A valley along Z whose sides rise 1 in 4, seen end on, and itself unseen.
  const heights = [
    [25, 0, 25],
    [25, 0, 25],
  ];
  const clear = { shape: { kind: 'terrain', size: [200, 200], heights, visible: false } };
  const aboveGround = async (ground) => {
    const picture = await hdr([whiteSky, ground, throwing([0, 0.1, 0], 4.2, { sizeScale: 2.5 })], side(24, 4));
    return placesWhere(picture, ([red]) => red < 0.97).map(
      ([x, y]) => 4 + (63.5 - y - Math.abs(x - 95.5) / 4) * (24 / 128),
    );
  };
  const gaps = await aboveGround(clear);
  expect(gaps.length).toBeGreaterThan(30);
  expect(Math.min(...gaps)).toBeGreaterThan(-0.45);
  expect(gaps.filter((gap) => gap < 0.5).length).toBeGreaterThan(0.8 * gaps.length);
  expect(Math.min(...(await aboveGround({ shape: { kind: 'plane', visible: false } })))).toBeLessThan(-2);
});

test('a fire lights its surroundings, dies down, and its smoke leans with the wind', async () => {
  renderer.configure({ flashLight: true });
  const fire = (age) => ({ fire: { size: 0.8, duration: 20, seed: 1, startTime: -age } });
  const view = { position: [0, 6, 10], target: [0, 0, 0] };
  const glow = async (age) =>
    meanColor(await hdr([blackSky, floor(matt([0.5, 0.5, 0.5])), fire(age)], view, { smoke: false }));
  const [burning, flickered, dying, out] = [await glow(10), await glow(10.2), await glow(19.6), await glow(20.1)];
  expect(burning[0]).toBeGreaterThan(3 * burning[2]);
  expect(Math.abs(flickered[0] / burning[0] - 1)).toBeGreaterThan(0.01);
  expect(dying[0]).toBeLessThan(0.25 * burning[0]);
  expect(out[0]).toBe(0);

  const lean = async (wind) =>
    centroid(placesWhere(await hdr([whiteSky, { air: { wind } }, fire(10)], side(12, 5)), ([red]) => red < 0.6))[0] -
    48;
  expect(Math.abs(await lean([0, 0, 0]))).toBeLessThan(2);
  expect(await lean([2, 0, 0])).toBeGreaterThan(8);
});

test("a fire's smoke shades the ground, on the side away from the sun", async () => {
  const sun = { sun: { direction: [1, 1, 0], intensity: Math.PI * Math.SQRT2 } };
  const scene = [blackSky, sun, floor(matt([1, 1, 1])), { fire: { seed: 1, startTime: -10 } }];
  const above = { position: [0, 60, 0], target: [0, 0, 0], orthoHeight: 16 };
  const shaded = await hdr(scene, above);
  expect(pixel(shaded, 48 - 5 * 4, 32)[0]).toBeLessThan(0.4);
  expect(pixel(shaded, 48 + 5 * 4, 32)[0]).toBeCloseTo(1, 2);
  expect(pixel(await hdr(scene, above, { smoke: false }), 48 - 5 * 4, 32)[0]).toBeCloseTo(1, 2);
  renderer.configure({ smokeShadows: false });
  expect(pixel(await hdr(scene, above), 48 - 5 * 4, 32)[0]).toBeCloseTo(1, 2);
});

test('particles in several blocks of the sort come out in one order, whatever their order in the scene', async () => {
  const fires = Array.from({ length: 24 }, (_, seed) =>
    at([(seed % 4) - 1.5, 0, 1.37 * seed], { fire: { seed: 100 * seed, startTime: -9 } }),
  );
  const picture = await hdr([whiteSky, ...fires], side(12, 5));
  expect(renderer.diagnostics.counts.particles).toBeGreaterThan(32 * 32);
  expect(difference(await hdr([whiteSky, ...fires.toReversed()], side(12, 5)), picture)).toBeLessThan(1e-4);
  const mirrored = fires.map((fire) => at(fire.transform.position.with(2, -fire.transform.position[2]), fire));
  expect(difference(await hdr([whiteSky, ...mirrored], side(12, 5)), picture)).toBeGreaterThan(0.003);
});

test('particles are ordered against each other, glass and volumes', async () => {
  const flash = at([0, 0, 0], { hit: { energy: 3e6, seed: 1, startTime: -0.01 } });
  const brightness = async (...others) => pixel(await hdr([blackSky, flash, ...others], side(6)), 48, 29)[0];
  const pane = (z) => box([0, 0, z], [3, 3, 0.01], { ...matt([0, 0, 0]), opacity: 0.75 });
  const soot = (z) =>
    at([0, -2.5, z], { explosion: { burst: 'air', seed: 7, startTime: -3.3, smokeColor: [0, 0, 0] } });
  const plume = (z) => at([0, -3.2, z], { fire: { seed: 2, size: 0.8, startTime: -9 } });
  const alone = await brightness();
  expect(alone).toBeGreaterThan(1);
  expect((await brightness(pane(5))) / alone).toBeCloseTo(0.25, 2);
  for (const cover of [soot, plume]) expect((await brightness(cover(8))) / alone).toBeLessThan(0.3);
  for (const cover of [pane, soot, plume]) expect((await brightness(cover(-8))) / alone).toBeGreaterThan(0.99);
});

test('particles are lit by the sun and by the sky', async () => {
  const dust = { hit: { energy: 3e6, seed: 1, startTime: -1.3 } };
  const radiance = async (...lights) => meanColor(await hdr([...lights, dust], side(6, 1)))[0];
  const sun = (intensity) => ({ sun: { direction: [0, 1, 1], intensity } });
  expect(await radiance(blackSky)).toBe(0);
  expect((await radiance(blackSky, sun(6))) / (await radiance(blackSky, sun(2)))).toBeCloseTo(3, 1);
  expect(await radiance(whiteSky, box([0, 0, -20], [30, 30, 1], matt([0, 0, 0])))).toBeGreaterThan(0.001);
});

const ball = (age, more) => at([0, 3, 0], { explosion: { style: 'stylized', seed: 1, startTime: -age, ...more } });

test("a stylised explosion takes the user's gradient, is unique, and dissolves without turning transparent", async () => {
  const gradient = [
    { at: 0, color: [0, 0, 4] },
    { at: 1, color: [0, 0, 4] },
  ];
  expect(pixel(await hdr([blackSky, ball(0.1, { gradient })], side(8, 3)))).toEqual([0, 0, 4]);
  const smoke = (age, seed) => hdr([whiteSky, ball(age, { seed, smokeColor: [0, 0, 0] })], side(8, 3));
  const [whole, torn] = [await smoke(0.95, 1), await smoke(1.2, 1)];
  expect(new Set(torn.data)).toEqual(new Set([0, 1]));
  expect(lit(torn).length).toBeGreaterThan(lit(whole).length + 100);
  expect(changedPlaces(whole, await smoke(0.95, 2)).length).toBeGreaterThan(50);
  expect(lit(await smoke(1.6, 1)).length).toBe(96 * 64);
  expect(pixel(await ids([ball(0.3)], side(8, 3), { smoke: true }))).not.toBe(0);
});

test('its smoke takes over the speed that its fire had', () => {
  const speed = (time) => (swelling(time + 1e-4) - swelling(time)) / 1e-4;
  expect(speed(0)).toBeGreaterThan(5 * speed(0.99));
  expect(speed(1) / speed(0.9998)).toBeCloseTo(1, 2);
});

test('it casts a shadow', async () => {
  const scene = [blackSky, { sun: { direction: [1, 0.6, 0], intensity: 5 } }, floor(matt([1, 1, 1])), ball(0.6)];
  const picture = await hdr(scene, { position: [0, 20, 0], target: [0, 0, 0], orthoHeight: 16 });
  expect(pixel(picture, 48 - 5 * 4, 32)[0]).toBeLessThan(0.05);
  expect(pixel(picture, 48 + 5 * 4, 32)[0]).toBeGreaterThan(0.7);
});

test('a time offset ages effects in a world that stands still, and can be folded into it', async () => {
  const world = await createWorld({ physics: false });
  for (const entity of [
    whiteSky,
    { air: { wind: [1, 0, 0] } },
    at([-3, 0, 0], { explosion: {} }),
    at([4, -2, 0], { fire: {} }),
  ])
    world.spawn(entity);
  world.step(20);
  const [before, checkpoint] = [await hdr(world, side(10, 1)), world.checkpoint()];
  const offset = await hdr(world.snapshot(1, { timeOffset: 1 }), side(10, 1));
  ageEffects(world, 1);
  expect(difference(await hdr(world, side(10, 1)), offset)).toBeLessThan(0.001);
  world.restore(checkpoint);
  world.step(60);
  expect(difference(await hdr(world, side(10, 1)), offset)).toBeLessThan(0.001);
  expect(difference(before, offset)).toBeGreaterThan(0.02);
});
