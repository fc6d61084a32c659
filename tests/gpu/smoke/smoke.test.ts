import { loadScene, readSnapshot } from 'reprise';
import { beforeEach, expect, test } from 'vitest';
import { cloudOf } from '../../../queries/clouds/outline.ts';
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
  mean,
  meanColor,
  pixel,
  places,
  placesWhere,
  sharedRenderer,
  still,
  sum,
  whiteSky,
} from '../pictures.ts';

const { renderer, hdr, ids, depth } = await sharedRenderer({ sparks: false });
const camera = { position: [0, 2, 12], target: [0, 2, 0] };
const cloud = (position, age, more) => at(position, { explosion: { burst: 'air', seed: 7, startTime: -age, ...more } });
const soot = { smokeColor: [0, 0, 0] };
const opacities = (picture) => places(picture).map((place) => 1 - pixel(picture, ...place)[2]);
const hidden = (picture) => placesWhere(picture, ([, , blue]) => blue < 0.5);

beforeEach(() => renderer.configure({ flashLight: false }));

test('it cools from white through orange and dull red to soot', async () => {
  const [flash, fire, dying, cold] = await Promise.all(
    [0.01, 0.2, 0.9, 3].map(async (age) => meanColor(await hdr([blackSky, cloud([0, 1, 0], age)], camera))),
  );
  expect(flash[2] / flash[0]).toBeGreaterThan(0.3);
  expect(fire[1] / fire[0]).toBeLessThan(0.5);
  expect(dying[1] / dying[0]).toBeLessThan(fire[1] / fire[0]);
  expect(dying[0]).toBeLessThan(0.3 * fire[0]);
  expect(dying[0]).toBeGreaterThan(0);
  expect(cold[0]).toBeLessThan(1e-4);
});

test('eight times the mass gives twice the size at twice the age', async () => {
  const shown = (chargeMass, age, scale) =>
    hdr([whiteSky, cloud([0, 0, 0], age, { chargeMass })], { position: [0, scale, 12 * scale], target: [0, scale, 0] });
  const small = await shown(1, 0.6, 1);
  expect(difference(await shown(8, 1.2, 2), small)).toBeLessThan(0.001);
  expect(difference(await shown(8, 0.6, 2), small)).toBeGreaterThan(0.005);
});

test('when the wind changes, smoke bends and does not jump', async () => {
  const view = { position: [2, 4, 30], target: [2, 4, 0], orthoHeight: 12 };
  const world = await loadScene({
    entities: [whiteSky, { name: 'air', air: { wind: [2, 0, 0] } }, cloud([0, 0, 0], 0, soot)],
  });
  const across = async () => (centroid(hidden(await hdr(world, view)))[0] * 12) / 64;
  world.step(120);
  const before = await across();
  world.set(world.find('air'), { air: { wind: [-4, 0, 0] } });
  world.step();
  // Had it been in the new wind all along, it would be 10 m away.
  expect(Math.abs((await across()) - before)).toBeLessThan(0.15);
  world.step(30);
  expect((await across()) - before).toBeCloseTo(-2, 0);
});

test.each([1, 2, 4])(
  'smoke behind a pole one pixel wide does not cover it, at 1/%i resolution',
  async (volumeDownsample) => {
    renderer.configure({ volumeDownsample });
    const view = { position: [0, 2, 12], target: [0, 2, 0], orthoHeight: 6.4 };
    const scene = (z) => [whiteSky, cloud([0, 0, 0], 2), box([0.05, 2, z], [0.04, 9, 0.04], glowing([0, 1, 0]))];
    const [inFront, behind] = [await hdr(scene(5), view), await hdr(scene(-5), view)];
    for (let row = 0; row < 64; row++) expect(pixel(inFront, 48, row)).toEqual([0, 1, 0]);
    expect(pixel(behind, 48, 28)[1]).toBeLessThan(0.3);
    // Nor does the pole cut a gap in the smoke beside it.
    expect(Math.abs(pixel(inFront, 49, 28)[2] - pixel(behind, 49, 28)[2])).toBeLessThan(0.01);
  },
);

test("a camera just inside and just outside a cloud's bounds sees nearly the same", async () => {
  const snapshot = still([whiteSky, { sun: {} }, cloud([0, 0, 0], 2)]);
  const unmoved = { position: [0, 0, 0], drift: [0, 0, 0], ground: -Infinity, slope: [0, 0] };
  const { high, rise } = cloudOf({ ...unmoved, form: 'air', size: 1, age: 2, lifetime: 8 });
  const from = (offset) => hdr(snapshot, { position: [0, rise, high[2] + offset], target: [0, rise, 0], fov: 100 });
  const outside = await from(0.002);
  expect(difference(await from(-0.002), outside)).toBeLessThan(0.002);
  expect(difference(await from(1), outside)).toBeGreaterThan(0.02);
});

test.each([0.5, 20])('thick smoke is about as bright as ground of its albedo, under a sun of %f', async (intensity) => {
  const albedo = [0.3, 0.3, 0.3];
  const scene = [
    blackSky,
    { sun: { direction: [0, 1, 0], intensity } },
    floor(matt(albedo), -50),
    cloud([0, 0, 0], 2.5, { smokeColor: albedo }),
  ];
  const above = { position: [0, 20, 0], target: [0, 0, 0], orthoHeight: 12 };
  const picture = await hdr(scene, above);
  const middle = places(picture).filter(([x, y]) => Math.hypot(x - 48, y - 32) < 6);
  const ground = (0.3 * intensity) / Math.PI;
  expect(pixel(picture, 2, 2)[0] / ground).toBeCloseTo(1, 2);
  expect(Math.abs(meanColor(picture, middle)[0] / ground - 1)).toBeLessThan(0.25);
});

test('overlapping clouds mix in depth order, whatever their order in the scene', async () => {
  const pair = [
    cloud([0, 0, 0.6], 2.5, { smokeColor: [0.8, 0, 0] }),
    cloud([0, 0, -0.6], 2.5, { smokeColor: [0, 0, 0.8] }),
  ];
  const middleOf = (picture) =>
    meanColor(
      picture,
      places(picture).filter(([x, y]) => Math.hypot(x - 48, y - 33) < 6),
    );
  const front = await hdr([whiteSky, ...pair], camera);
  const back = middleOf(await hdr([whiteSky, ...pair], { ...camera, position: [0, 2, -12] }));
  expect(middleOf(front)[0]).toBeGreaterThan(5 * middleOf(front)[2]);
  expect(back[2]).toBeGreaterThan(5 * back[0]);
  expect(difference(await hdr([whiteSky, ...pair.toReversed()], camera), front)).toBeLessThan(1e-4);

  // Two that share a centre are both seen, where one drawn over the other would hide it.
  const mixed = await hdr([whiteSky, pair[0], cloud([0, 0, 0.6], 2.5, { seed: 8, smokeColor: [0, 0, 0.8] })], camera);
  for (const sign of [1, -1])
    expect(placesWhere(mixed, ([red, , blue]) => sign * (red - blue) > 0.1).length).toBeGreaterThan(20);
});

test('smoke shades the ground from the sun, on the side away from it', async () => {
  const scene = [
    blackSky,
    { sun: { direction: [1, 1, 0], intensity: Math.PI * Math.SQRT2 } },
    floor(matt([1, 1, 1])),
    cloud([0, 4, 0], 2),
  ];
  const above = { position: [0, 30, 0], target: [0, 0, 0], orthoHeight: 16 };
  const shaded = await hdr(scene, above);
  expect(pixel(shaded, 48 - 6 * 4, 32)[0]).toBeLessThan(0.2);
  expect(pixel(shaded, 48 + 6 * 4, 32)[0]).toBeCloseTo(1, 2);
  renderer.configure({ smokeShadows: false });
  expect(pixel(await hdr(scene, above), 48 - 6 * 4, 32)[0]).toBeCloseTo(1, 2);
});

test('rays stop at the scene: a wall through a cloud hides the half behind it', async () => {
  const thin = cloud([0, -3, 0], 5.6, soot);
  const wall = (z) => hdr([whiteSky, thin, box([0, 2, z], [30, 30, 0.01], glowing([1, 1, 1]))], camera);
  const [whole, half, none] = [
    sum(opacities(await wall(-8))),
    sum(opacities(await wall(0))),
    sum(opacities(await wall(6))),
  ];
  expect(none).toBe(0);
  expect(half / whole).toBeGreaterThan(0.4);
  expect(half / whole).toBeLessThan(0.9);
});

test('glass is ordered against smoke', async () => {
  const pane = (z) => box([0, 2, z], [9, 9, 0.01], { ...glowing([1, 0, 0]), opacity: 0.5 });
  const redAt = async (z) => pixel(await hdr([blackSky, cloud([0, 0, 0], 2.5, soot), pane(z)], camera), 48, 33)[0];
  expect(await redAt(5)).toBeCloseTo(0.5, 2);
  expect(await redAt(-5)).toBeLessThan(0.01);
});

test('sensors see smoke only when asked to', async () => {
  const scene = [cloud([0, 0, 0], 2.5)];
  expect(pixel(await depth(scene, camera), 48, 33)).toBe(Infinity);
  expect(pixel(await ids(scene, camera, { smoke: true }), 48, 33)).toBe(
    readSnapshot(still(scene)).query('explosion')[0],
  );
  expect(Math.abs(pixel(await depth(scene, camera, { smoke: true }), 48, 33) - 10)).toBeLessThan(1.2);
});

test('`sizeScale` widens a cloud, and `enabled` turns it off', async () => {
  const view = { position: [0, 3, 30], target: [0, 3, 0], orthoHeight: 16 };
  const area = async () => hidden(await hdr([whiteSky, cloud([0, 0, 0], 1.5, soot)], view)).length;
  const plain = await area();
  renderer.configure({ sizeScale: 2 });
  expect(Math.sqrt((await area()) / plain)).toBeCloseTo(2, 0);
  renderer.configure({ enabled: false });
  expect(await area()).toBe(0);
});

test('64 scorch marks and 64 flashes all show', async () => {
  const spots = places({ width: 8, height: 8 }).map(([x, y]) => [12 * x + 6, 8 * y + 4]);
  const above = { position: [48, 50, 32], target: [48, 0, 32], orthoHeight: 64 };
  const scene = (sky, age) => [
    sky,
    floor(matt([0.5, 0.5, 0.5])),
    ...spots.map(([x, z]) => cloud([x, 0.1, z], age, { burst: 'ground' })),
  ];
  const scorched = await hdr(scene(whiteSky, 30), above);
  for (const spot of spots) expect(pixel(scorched, ...spot)[0]).toBeLessThan(0.2);
  renderer.configure({ scorchMarks: false, flashLight: true });
  expect(changedPlaces(await hdr(scene(whiteSky, 30), above), await hdr(scene(whiteSky, 900), above))).toEqual([]);

  const lit = await hdr(scene(blackSky, 0.05), above, { smoke: false });
  const between = mean(spots.map(([x, y]) => pixel(lit, x - 6, y - 4)[0]));
  for (const spot of spots) expect(pixel(lit, ...spot)[0]).toBeGreaterThan(4 * between);
  expect(renderer.diagnostics.counts.lights).toBe(64);
});
