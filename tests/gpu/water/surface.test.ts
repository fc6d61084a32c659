import { loadScene, readSnapshot, sampleWater } from 'reprise';
import { waterQualities } from 'reprise/gpu';
import { describe, expect, test } from 'vitest';
import { at, difference, floor, mean, pixel, places, placesWhere, sharedRenderer, still } from '../pictures.ts';
import { above, calm, ocean, pointsOf } from './waters.ts';

const { renderer, color, depth, ids, normals } = await sharedRenderer();

async function heightError(snapshot, camera, sampled = snapshot) {
  const points = pointsOf(await depth(snapshot, camera), camera, 10);
  expect(points.length).toBeGreaterThan(1000);
  const reader = readSnapshot(sampled);
  return Math.max(...points.map(([x, y, z]) => Math.abs(sampleWater(reader, [x, z]).height - y)));
}

describe('the surface', () => {
  const camera = { position: [0, 3, 0], target: [2, 0, -4] };

  test.each(Object.keys(waterQualities))('is drawn within 1 cm of sampleWater, at %s quality', async (quality) => {
    renderer.configure(waterQualities[quality]);
    expect(await heightError(still([ocean], 3), camera)).toBeLessThan(0.01);
    expect(await heightError(still([ocean], 3), camera, still([ocean], 3.2))).toBeGreaterThan(0.05);
  });

  test('also from below, through parallel rays, in a turned rectangle, over shallows and with rings', async () => {
    expect(await heightError(still([ocean], 3), { position: [0, -3, 0], target: [1, 0, -2] })).toBeLessThan(0.01);
    expect(await heightError(still([ocean], 3), above)).toBeLessThan(0.01);
    const turned = at([1, 0.5, -3], {
      transform: { rotation: [0, 0.6, 0, 0.8] },
      water: { preset: 'ocean', shape: 'rectangle', halfExtents: [4, 3], edgeFadeDistance: 2 },
    });
    expect(await heightError(still([turned], 3), camera)).toBeLessThan(0.01);
    const shoal = {
      shape: {
        kind: 'terrain',
        size: [30, 30],
        heights: [
          [-4, -0.05],
          [-4, -0.05],
        ],
        visible: false,
      },
    };
    expect(await heightError(still([ocean, shoal], 3), camera)).toBeLessThan(0.01);
    const rings = [calm(), at([2, -0.5, -4], { explosion: { startTime: 1 } })];
    expect(await heightError(still(rings, 3), camera)).toBeLessThan(0.01);
    expect(await heightError(still(rings, 3), camera, still([calm()]))).toBeGreaterThan(0.05);
  });

  test('is as smooth 4,000 km from the origin and after three weeks', async () => {
    const [far, late] = [4e6, 21 * 86400];
    const there = { position: [far, 3, -far], target: [far + 2, 0, -far - 4] };
    expect(await heightError(still([ocean], late), there)).toBeLessThan(0.01);
    const unevenness = ({ data }) => mean([...data.subarray(3)].map((value, index) => Math.abs(value - data[index])));
    const [start, then] = [await normals(still([ocean]), camera), await normals(still([ocean], late), there)];
    expect(Math.abs(unevenness(then) / unevenness(start) - 1)).toBeLessThan(0.25);
    // In a thousandth of a second it moves, and only a little.
    const moved = difference(await normals(still([ocean], late + 0.001), there), then);
    expect(moved).toBeGreaterThan(0);
    expect(moved).toBeLessThan(0.002);
  });

  test('is whole where one quad fills the picture, and where the mesh takes several batches', async () => {
    const swell = still([calm({ waves: [{ wavelength: 10, amplitude: 0.1 }] })]);
    const skimming = { position: [0.02, 0.11, 0.02], target: [0.02, 0, 0], near: 0.001 };
    expect(placesWhere(await depth(swell, skimming), (metres) => !(Math.abs(metres - 0.01) < 0.002))).toEqual([]);
    renderer.configure({ waterTileResolution: 64, waterLodDistanceScale: 3 });
    expect(await heightError(still([ocean], 3), { position: [0, 2, 0], target: [4, 0, -4], fov: 80 })).toBeLessThan(
      0.01,
    );
    expect(renderer.diagnostics.water.trianglesDrawn).toBeGreaterThan(2 ** 20);
  });

  test('from high above, a sea does not repeat, but a single train of waves does', async () => {
    renderer.resize(256, 128);
    const likeness = async (count) => {
      const waves = Array(count).fill({ wavelength: 16, amplitude: 0.3 / count });
      const { data } = await normals([calm({ waves })], {
        position: [0, 900, 0],
        target: [0, 0, 0],
        fov: 2 * Math.atan(128 / 900) * 57.29578,
      });
      // A pixel is 2 m, so these are compared four wavelengths apart.
      const slopes = [...data].filter((_, index) => index % 3 === 0);
      return (
        mean(slopes.slice(32).map((slope, index) => slope * slopes[index])) / mean(slopes.map((slope) => slope ** 2))
      );
    };
    expect(await likeness(1)).toBeGreaterThan(0.95);
    expect(await likeness(8)).toBeLessThan(0.6);
  });

  test('has no crack out to the horizon, and does not pop as the camera moves', async () => {
    renderer.resize(320, 120);
    for (let x = 0; x < 3; x += 0.37) {
      // A ray that passed through a crack would next meet the surface from below, or nothing.
      const facing = await normals([ocean], { position: [x, 2.5, 0], target: [x + 30, 0, 17] });
      expect(placesWhere(facing, ([, up], [, y]) => y > 50 && !(up > 0))).toEqual([]);
    }
    const heights = async (x) =>
      (
        await depth([{ water: { ...ocean.water, rippleStrength: 0 } }], {
          ...above,
          position: [x, 6, 0],
          target: [x, 0, 0],
          orthoHeight: 60,
        })
      ).data;
    const [left, right] = [await heights(0), await heights(8)];
    expect(
      Math.max(
        ...places({ width: 300, height: 120 }).map(([x, y]) => Math.abs(left[y * 320 + x + 16] - right[y * 320 + x])),
      ),
    ).toBeLessThan(0.02);
  });
});

test('each sensor view chooses whether it sees water', async () => {
  const world = await loadScene({
    entities: [
      { name: 'lake', ...calm() },
      { name: 'bed', ...floor(undefined, -2) },
    ],
  });
  expect([pixel(await depth(world, above)), pixel(await ids(world, above))]).toEqual([6, world.find('lake')]);
  expect(pixel(await normals(world, above))[1]).toBeCloseTo(1, 4);
  expect(pixel(await ids(world, above, { water: false }))).toBe(world.find('bed'));
});

test('diagnostics describe the last frame, and settings are clamped', async () => {
  const pool = still([{ water: { preset: 'pool' } }], 4);
  await color(pool, { position: [0, -1, 0], target: [1, -0.5, 0] });
  const { water } = renderer.diagnostics;
  expect(water).toMatchObject({
    bodyCount: 1,
    bodiesDrawn: 1,
    cameraUnderwater: true,
    underwaterFogDrawn: true,
    timeSeconds: 4,
  });
  expect(water.trianglesDrawn).toBe(water.tilesDrawn * 2 * 32 * 32);
  await color(pool, { position: [0, 5, 0], target: [1, 9, 0] });
  expect(Object.entries(renderer.diagnostics.water).filter(([, value]) => value)).toEqual([['bodyCount', 1]]);
  renderer.configure({ waterTileResolution: 500, waterLodDistanceScale: 1.5, waterReflectionSteps: 0 });
  expect(renderer.settings).toMatchObject({
    waterTileResolution: 64,
    waterLodDistanceScale: 1.5,
    waterReflectionSteps: 4,
  });
});
