import { defineEffect, loadReplay, loadScene, math, saveReplay } from 'reprise';
import { expect, test } from 'vitest';
import {
  blackSky,
  box,
  centroid,
  changedPlaces,
  floor,
  glowing,
  matt,
  mean,
  pixel,
  placesWhere,
  sharedRenderer,
  whiteSky,
} from '../pictures.ts';

const { renderer, hdr } = await sharedRenderer({ width: 64, height: 64, sparks: false, flashLight: false });
/** A pixel is 10 cm, and the origin is at column 32 and row 52. */
const side = { position: [0, 2, 40], target: [0, 2, 0], orthoHeight: 6.4 };
const black = matt([0, 0, 0]);
const fire = (more = {}) => ({ fire: { seed: 1, startTime: -5, smokeColor: [0, 0, 0], ...more } });
const flamesIn = (picture) => placesWhere(picture, ([red]) => red > 0.1);
const greenShare = (picture, where) =>
  mean(where.map((place) => pixel(picture, ...place)[1] / pixel(picture, ...place)[0]));

async function worldAt(seconds, ...entities) {
  const world = await loadScene({ entities }, { physics: false });
  world.step(60 * seconds);
  return world;
}

test('flames are hottest in their heart, lean with the wind, and take a hue', async () => {
  const picture = await hdr([blackSky, fire()], side);
  const all = flamesIn(picture);
  const heart = all.filter(([x, y]) => Math.hypot(x - 32, y - 44) < 3);
  const tips = all.filter(([, y]) => y < 24);
  expect(greenShare(picture, heart)).toBeGreaterThan(1.3 * greenShare(picture, tips));
  const blown = flamesIn(await hdr([blackSky, fire(), { air: { wind: [5, 0, 0] } }], side));
  const upperColumn = (where) => centroid(where.filter(([, y]) => y < 37))[0];
  expect(upperColumn(blown) - upperColumn(all)).toBeGreaterThan(6);
  const [red, , blue] = pixel(await hdr([blackSky, fire({ flameColor: [0.05, 0.3, 1] })], side), 32, 44);
  expect(blue).toBeGreaterThan(5 * red);
});

test('flames have depth: the further into them a wall stands, the less shows', async () => {
  const light = [];
  // It does not collide, so it hides flames and does not confine them.
  for (const z of [-2, 0, 0.4, 2]) {
    const picture = await hdr([blackSky, fire(), box([0, 2, z], [3, 3, 0.01], black, { collides: false })], side);
    light.push(mean(Array.from({ length: 24 }, (_, row) => pixel(picture, 32, 28 + row)[0])));
  }
  for (const index of [1, 2, 3]) expect(light[index]).toBeLessThan(0.95 * light[index - 1]);
  expect([light[2] > 0, light[3]]).toEqual([true, 0]);
});

test('hot air shifts what is behind it, and nothing else', async () => {
  const stripes = Array.from({ length: 16 }, (_, index) =>
    box([0.4 * index - 3, 2, -4], [0.1, 4, 0.1], glowing([0, 0, 1])),
  );
  const flames = { kind: 'volume', form: 'flames', name: 'flames', burst: 1, lifetime: 9, size: 2, heat: 1 };
  const src = defineEffect({ layers: [flames] });
  const shown = await hdr([blackSky, ...stripes, { effect: { src, startTime: -1 } }], side);
  const shifted = changedPlaces(shown, await hdr([blackSky, ...stripes], side)).filter(
    (place) => pixel(shown, ...place)[0] === 0,
  );
  expect(shifted.length).toBeGreaterThan(30);
  expect(shifted.every(([x]) => Math.abs(x - 32) < 18)).toBe(true);
});

test.each([0, 0.3, 0.785])('no flame shows outside a closet with 5 cm walls, turned by %f', async (angle) => {
  const closet = { name: 'closet', transform: { rotation: math.quat.fromAxisAngle([0, 1, 0], angle) } };
  const walls = [-0.6, 0.6].flatMap((out) => [
    box([out, 0.7, 0], [0.025, 0.7, 0.625], black),
    box([0, 0.7, out], [0.625, 0.7, 0.025], black),
  ]);
  const lids = [-0.025, 1.425].map((y) => box([0, y, 0], [0.625, 0.025, 0.625], black));
  const shown = async (parts) =>
    flamesIn(await hdr([blackSky, closet, ...parts.map((part) => ({ ...part, parent: 'closet' })), fire()], side));
  expect(await shown([...walls, ...lids])).toEqual([]);
  expect((await shown([...walls, lids[0]])).length).toBeGreaterThan(50);
});

test('the flames of burning ground do not lean through a wall that they are blown against', async () => {
  const field = { shape: { kind: 'plane' }, material: black, air: { wind: [9, 0, 0] } };
  const lit = { ...field, flammable: { fuel: 8, burning: true, origin: [-2, 0, 0] } };
  const world = await worldAt(1.7, blackSky, lit, box([0, 2, 0], [0.025, 2, 30], black));
  const columns = flamesIn(await hdr(world, side)).map(([x]) => x);
  expect(Math.max(...columns)).toBeGreaterThan(27);
  expect(Math.max(...columns)).toBeLessThan(33);
});

test('flames wrap a slanting beam from end to end', async () => {
  const beam = { ...box([0, 1.5, 0], [2.8, 0.1, 0.1], black), flammable: { burning: true } };
  beam.transform.rotation = math.quat.fromAxisAngle([0, 0, 1], 0.5);
  const where = flamesIn(await hdr(await worldAt(4, blackSky, beam), side));
  const heightOverBeam = ([x, y]) => (52 - y) / 10 - 1.5 - ((x - 32) / 10) * Math.tan(0.5);
  for (const column of [12, 22, 32, 42, 52]) {
    const heights = where.filter(([x]) => Math.abs(x - column) < 4).map(heightOverBeam);
    expect(Math.abs(Math.min(...heights) + 0.1)).toBeLessThan(0.45);
  }
});

test('a thing chars with the fuel that it has used, and its neighbour does not', async () => {
  const shade = async (burnt) => {
    const [first, second] = [-1, 1].map((x) => box([x, 2, 0], [1, 1, 1], matt([0.5, 0.5, 0.5])));
    const picture = await hdr([whiteSky, { ...first, flammable: { fuel: 100, burnt } }, second], side);
    return [22, 42].map((x) => mean([26, 29, 32, 35, 38].map((y) => pixel(picture, x, y)[1])));
  };
  const [fresh, half, spent] = [await shade(0), await shade(12), await shade(100)];
  expect(half[0]).toBeLessThan(0.8 * fresh[0]);
  expect(spent[0]).toBeLessThan(0.15 * fresh[0]);
  expect(spent[1]).toBeCloseTo(fresh[1], 2);
});

test('ground is black behind its front and alight along it, with the same bytes when rewound and loaded cold', async () => {
  const field = {
    ...floor(matt([0.5, 0.5, 0.5])),
    flammable: { burning: true, origin: [4, 0, 0], resistance: 0.5, fuel: 1.5 },
  };
  // A pixel is 50 cm.
  const above = { position: [0, 40, 0], target: [0, 0, 0], orthoHeight: 32 };
  const world = await worldAt(5, whiteSky, field);
  const bare = await hdr(world, above, { smoke: false });
  expect(pixel(bare, 40, 32)[1]).toBeLessThan(0.12);
  expect(pixel(bare, 16, 32)[1]).toBeCloseTo(0.5, 1);
  const played = await hdr(world, above);
  const radii = placesWhere(played, ([red]) => red > 0.8).map(([x, y]) => Math.hypot(x - 40, y - 32) / 2);
  expect(radii.length).toBeGreaterThan(50);
  expect(mean(radii)).toBeGreaterThan(7.5);
  expect(Math.max(...radii)).toBeLessThan(11);
  const cold = await loadReplay(saveReplay(world));
  world.step(120);
  expect((await hdr(world, above)).data).not.toEqual(played.data);
  for (const other of [world, cold]) {
    other.seek(300);
    expect((await hdr(other, above)).data).toEqual(played.data);
  }
  expect(renderer.diagnostics.counts.flamesLeftOut).toBe(0);
});
