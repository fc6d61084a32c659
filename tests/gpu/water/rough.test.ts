import { loadScene, readSnapshot, sampleWater } from 'reprise';
import { describe, expect, test } from 'vitest';
import { difference, matt, mean, pixel, places, placesWhere, sharedRenderer, still, whiteSky } from '../pictures.ts';
import { calm, pointsOf } from './waters.ts';

const { renderer, hdr, depth, normals } = await sharedRenderer({ sparks: false });

/** Only foam is red, under a sky whose reflection is the same in every colour. */
const dyed = { foamColor: [1, 0, 0], absorption: [99, 99, 99], scattering: [0, 0, 0], shorelineFoamDepth: 0 };
const foamIn = (picture) =>
  places(picture)
    .map((place) => pixel(picture, ...place))
    .map(([red, green]) => red - green);
const overhead = (x, z, orthoHeight) => ({ position: [x, 40, z], target: [x, 0, z], orthoHeight });

const beach = {
  shape: { kind: 'terrain', size: [400, 400], heights: [0, 1].map(() => [-8, 8]) },
  material: matt([0.5, 0.5, 0.5]),
};
const swell = { waves: [{ wavelength: 60, amplitude: 0.6, direction: [3, 1] }], surf: true };

async function passage(water) {
  const boat = {
    shape: { kind: 'box', halfExtents: [2, 0.4, 0.7], visible: false },
    body: { type: 'kinematic', velocity: [6, 0, 0] },
  };
  const world = await loadScene({ entities: [whiteSky, water, boat] });
  world.step(300);
  return world;
}

async function errors(snapshot, camera, reach, sampled = snapshot) {
  const points = pointsOf(await depth(snapshot, camera), camera, reach);
  expect(points.length).toBeGreaterThan(1000);
  const reader = readSnapshot(sampled);
  const misses = points.map(([x, y, z]) => sampleWater(reader, [x, z]).height - y);
  return Math.sqrt(mean(misses.map((miss) => miss * miss)));
}

describe('sampleWater is within 1 cm RMS of what is drawn', () => {
  test('in a 20 m/s sea', async () => {
    const storm = (time) => still([{ water: { sea: { windSpeed: 20, fetch: 3e5 } } }], time);
    const camera = { position: [0, 12, 0], target: [10, 0, -15] };
    expect(await errors(storm(5), camera, 60)).toBeLessThan(0.01);
    expect(await errors(storm(5), camera, 60, storm(5.2))).toBeGreaterThan(0.05);
  });

  test('in surf', async () => {
    const surf = (time) => still([calm(swell), beach], time);
    const camera = { position: [-25, 15, 14], target: [-25, 0, 0] };
    expect(await errors(surf(2), camera, 40)).toBeLessThan(0.01);
    expect(await errors(surf(2), camera, 40, surf(2.5))).toBeGreaterThan(0.05);
  });

  test('in a wake', async () => {
    const snapshot = (await passage(calm())).snapshot();
    const camera = { position: [22, 9, 7], target: [22, 0, 0] };
    expect(await errors(snapshot, camera, 30)).toBeLessThan(0.01);
    expect(await errors(snapshot, camera, 30, still([calm()]))).toBeGreaterThan(0.03);
  });
});

describe('whitecaps', () => {
  const gale = (windSpeed, time = 0) => still([whiteSky, { water: { ...dyed, sea: { windSpeed } } }], time);

  test.each([8, 13, 20])("cover a %d m/s sea to within a factor of 2 of Monahan's fit", async (wind) => {
    renderer.resize(128, 128);
    const covers = [];
    for (const x of [0, 5e3]) covers.push(mean(foamIn(await hdr(gale(wind), overhead(x, 0, 25 * wind)))));
    const ratio = mean(covers) / (3.84e-6 * wind ** 3.41);
    expect(Math.abs(Math.log2(ratio))).toBeLessThan(1);
  });

  test('leave foam that fades where it lies', async () => {
    const foamAt = async (time) => foamIn(await hdr(gale(15, time), overhead(0, 0, 250)));
    const [first, soon, late] = [await foamAt(0), await foamAt(2), await foamAt(20)];
    const left = (later) => mean(later.filter((_, index) => first[index] > 0.6));
    expect(left(soon)).toBeLessThan(0.6);
    expect(left(soon)).toBeGreaterThan(2 * left(late));
  });

  test('lose spray to a gale, and not to a breeze', async () => {
    const camera = { position: [0, 6, 0], target: [0, 0, -25] };
    const spray = async (wind) => {
      const pictures = [];
      for (const sparks of [true, false]) {
        renderer.configure({ sparks });
        pictures.push(await hdr(gale(wind), camera));
      }
      return difference(...pictures);
    };
    expect([await spray(9), (await spray(24)) > 1e-4]).toEqual([0, true]);
  });
});

test("the short waves of a sea have about Cox and Munk's slopes, and do not repeat with their tiles", async () => {
  renderer.resize(384, 32);
  // The two views are one tile apart, of the cascade whose waves are from 10 to 36 cm long.
  const tile = 144 / 3.55 ** 3;
  const sea = [{ water: { sea: { windSpeed: 10, fetch: 1e5 }, crestFoamStrength: 0 } }];
  const [near, next] = [await normals(sea, overhead(0, 0, 0.3)), await normals(sea, overhead(tile, 0, 0.3))];
  const slopesOf = (picture) =>
    places(picture)
      .map((place) => pixel(picture, ...place))
      .map(([x, y, z]) => [x / y, z / y]);
  const squares = mean([near, next].flatMap(slopesOf).map(([x, z]) => x * x + z * z));
  const ripples = (picture) => slopesOf(picture).map(([x], index, all) => x - (all[index + 8] ?? [x])[0]);
  const [first, second] = [ripples(near), ripples(next)];
  const likeness = mean(first.map((value, index) => value * second[index])) / mean(first.map((value) => value * value));
  expect(Math.abs(Math.log2(squares / (0.003 + 0.00512 * 10)))).toBeLessThan(1);
  expect(likeness).toBeLessThan(0.3);
});

test('a boat leaves foam along its track, and throws spray from its bow', async () => {
  const world = await passage(calm(dyed));
  const picture = await hdr(world, overhead(20, 0, 16));
  const white = placesWhere(picture, ([red, green]) => red - green > 0.1);
  expect(white.length).toBeGreaterThan(100);
  expect(white.filter(([x, y]) => x > 12 * 4 + 48 + 4 || Math.abs(y - 32) > 20)).toEqual([]);
  const abeam = { position: [30, 0.6, 8], target: [30, 0.6, 0], orthoHeight: 3 };
  const plain = await hdr(world, abeam);
  renderer.configure({ sparks: true });
  expect(difference(await hdr(world, abeam), plain)).toBeGreaterThan(1e-3);
});

test('surf is white inside its breakers, and leaves the sand wet up to where it runs', async () => {
  const camera = overhead(-40, 0, 100);
  const scene = (surf) => [whiteSky, calm({ ...dyed, ...swell, surf }), beach];
  const [surf, plain] = [await hdr(scene(true), camera), await hdr(scene(false), camera)];
  const strip = (picture, from, to, value) =>
    mean(
      places(picture)
        .filter(([x]) => x >= 48 + (from + 40) * 0.64 && x < 48 + (to + 40) * 0.64)
        .map((place) => value(pixel(picture, ...place))),
    );
  const foam = ([red, green]) => red - green;
  expect(strip(surf, -35, -5, foam)).toBeGreaterThan(0.05);
  expect(Math.max(strip(surf, -110, -80, foam), strip(plain, -35, -5, foam))).toBeLessThan(0.005);
  const darkening = (from, to) =>
    strip(surf, from, to, ([, green]) => green) / strip(plain, from, to, ([, green]) => green);
  expect(darkening(12, 15)).toBeLessThan(0.85);
  expect(darkening(25, 33)).toBeCloseTo(1, 3);
});
