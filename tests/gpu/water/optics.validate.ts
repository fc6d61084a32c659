import { createWorld, readSnapshot, sampleWater } from 'reprise';
import { cameraRay } from 'reprise/gpu';
import { describe, expect, test } from 'vitest';
import {
  at,
  blackSky,
  box,
  centroid,
  changedPlaces,
  errorOf,
  floor,
  glowing,
  matt,
  meanColor,
  pixel,
  places,
  placesWhere,
  sharedRenderer,
  still,
  uniformSky,
  whiteSky,
} from '../pictures.ts';
import { above, absorption, calm, clear, ocean, reflectance } from './waters.ts';

const { renderer, color, hdr, ids } = await sharedRenderer();

describe('optics', () => {
  test("reflectance is 2.0% face on, and follows Fresnel's equations", async () => {
    const ink = [whiteSky, calm({ absorption: [50, 50, 50] })];
    expect(pixel(await hdr(ink, above))[0]).toBeCloseTo(0.0204, 3);
    for (const degrees of [45, 70, 85]) {
      const slanted = { position: [0, 6, 6 * Math.tan((degrees * Math.PI) / 180)], target: [0, 0, 0], orthoHeight: 1 };
      expect(pixel(await hdr(ink, slanted))[0] / reflectance(degrees)).toBeCloseTo(1, 1);
    }
  });

  test("Snell's window is 97° wide, and outside it the surface mirrors the floor", async () => {
    renderer.resize(401, 9);
    const upward = { position: [0, -2, 0], target: [0, 0, 0], fov: 3 };
    const picture = await hdr([uniformSky([0, 0, 1]), clear(), floor(glowing([1, 0, 0]), -4)], upward);
    const lit = placesWhere(picture, ([, , blue], [, y]) => y === 4 && blue > 0.4);
    const degrees = (2 * Math.atan((lit.length / 9) * Math.tan((1.5 * Math.PI) / 180)) * 180) / Math.PI;
    expect(Math.abs(degrees - 97)).toBeLessThan(0.7);
    renderer.resize(96, 64);
    const grazing = await hdr([uniformSky([0, 0, 1]), clear(), floor(glowing([1, 0, 0]), -4)], {
      position: [0, -2, 0],
      target: [0, -2, -1],
      fov: 80,
    });
    expect(pixel(grazing, 48, 20)[0]).toBeCloseTo(1, 1);
  });

  test.each([0.5, 2, 5])('a floor %f m down is dimmed by Beer–Lambert, on the way down and back', async (metres) => {
    const sun = { sun: { direction: [0, 1, 0], intensity: Math.PI } };
    const slanted = { position: [0, 6, 6], target: [0, 0, 0], orthoHeight: 1 };
    const path = metres * (1 + 1 / Math.cos(Math.asin(Math.SQRT1_2 / 1.333)));
    const expected = absorption.map((part) => (1 - reflectance(0.01)) * (1 - reflectance(45)) * Math.exp(-part * path));
    expect(
      errorOf(pixel(await hdr([blackSky, sun, calm(), floor(matt([1, 1, 1]), -metres)], slanted)), expected),
    ).toBeLessThan(0.03);
  });

  test('scattering is brighter towards the sun, by the Henyey–Greenstein ratio', async () => {
    const scene = [
      blackSky,
      { sun: { direction: [0, 1, 0] } },
      calm({ absorption: [1, 1, 1], scattering: [0.001, 0.001, 0.001], scatteringAnisotropy: 0.6 }),
    ];
    const look = async (rise) =>
      pixel(
        await hdr(scene, {
          position: [0, -3, 0],
          target: [Math.sqrt(1 - rise * rise), rise - 3, 0],
          orthoHeight: 0.01,
        }),
      )[0];
    const phase = (cosine) => (1 + 0.36 - 1.2 * cosine) ** -1.5;
    expect((await look(0)) / (await look(-0.8)) / (phase(0) / (phase(-0.8) / 1.8))).toBeCloseTo(1, 1);
  });

  test('caustics keep the mean light, and come only where the sun reaches', async () => {
    const scene = (causticStrength) => [
      uniformSky([0.2, 0.2, 0.2]),
      { sun: { direction: [0.3, 1, 0] } },
      clear({ causticStrength }),
      floor(matt([0.5, 0.5, 0.5]), -2),
      box([-8, 9, 0], [11.3, 0.1, 20], matt([0, 0, 0])),
    ];
    const view = { ...above, orthoHeight: 4 };
    renderer.resize(192, 128);
    const [plain, patterned] = [await hdr(scene(0), view), await hdr(scene(1), view)];
    const changed = changedPlaces(plain, patterned, 0.05);
    expect(changed.length).toBeGreaterThan(5000);
    expect(Math.min(...changed.map(([x]) => x))).toBeGreaterThan(88);
    expect(errorOf(meanColor(patterned), meanColor(plain))).toBeLessThan(0.2);
    renderer.configure({ waterCaustics: false });
    expect(changedPlaces(await hdr(scene(1), view), plain)).toEqual([]);
  });

  test('shafts of sunlight under water keep its mean brightness', async () => {
    const murk = { absorption: [0.1, 0.1, 0.1], scattering: [0.03, 0.03, 0.03] };
    const row = async (causticStrength, x) => {
      const scene = [blackSky, { sun: { direction: [0, 1, 0] } }, calm({ ...murk, causticStrength })];
      const { data } = await hdr(scene, { position: [x, -3, 0], target: [x, -3, -1], fov: 90 });
      return [...data.subarray(4 * 96 * 36, 4 * 96 * 37)].filter((_, index) => index % 4 === 0);
    };
    const plain = await row(0, 0);
    const ratios = [];
    for (const x of [0, 7, 19, 31]) ratios.push(...(await row(0.6, x)).map((value, index) => value / plain[index]));
    expect(Math.max(...ratios) / Math.min(...ratios)).toBeGreaterThan(1.5);
    expect(Math.abs(ratios.reduce((sum, ratio) => sum + ratio) / ratios.length - 1)).toBeLessThan(0.15);
    expect(await row(0, 7)).toEqual(plain);
  });

  test('foam lines what pierces the surface, covers compressed crests and thins out behind them', async () => {
    const ink = { absorption: [50, 50, 50], foamColor: [1, 0, 0] };
    const foamy = async (...scene) => placesWhere(await hdr([whiteSky, ...scene], above), ([red]) => red > 0.2);
    const round = await foamy(
      calm({ ...ink, shorelineFoamDepth: 0.6 }),
      box([0, -0.45, 0], [1, 0.5, 1], matt([0, 0, 0])),
    );
    expect(round.length).toBeGreaterThan(40);
    expect(Math.max(...round.map(([x, y]) => Math.max(Math.abs(x - 47.5), Math.abs(y - 31.5)) / 8))).toBeLessThan(2);
    const crests = (steepness) =>
      foamy(calm({ ...ink, crestFoamStrength: 1, waves: [{ wavelength: 20, amplitude: 0.5, steepness }] }));
    // The crest is in the middle, and travels to the right.
    const metres = (await crests(0.9)).map(([x]) => (x - 47.5) / 8);
    const between = (from, to) => metres.filter((x) => x > from && x < to).length;
    expect(between(-0.5, 0.5)).toBeGreaterThan(100);
    expect(Math.max(...metres)).toBeLessThan(1.5);
    expect(between(-4, -3)).toBeGreaterThan(0);
    expect(between(-4, -3)).toBeLessThan(0.75 * between(-0.5, 0.5));
    expect(await crests(0.3)).toEqual([]);
  });

  const low = { position: [0, 1.5, 10], target: [0, 0, 0] };

  test('solids on screen near and far, fireballs and smoke are mirrored', async () => {
    const scene = (...things) => hdr([uniformSky([0, 0, 1]), calm({ absorption: [50, 50, 50] }), ...things], low);
    renderer.configure({ flashLight: false, sparks: false });
    const mirrored = async (...things) => pixel(await scene(...things), 48, 42);
    const post = box([0, 1.5, 0], [1, 1.5, 0.2], glowing([1, 0, 0]));
    const sky = (await mirrored())[2];
    expect((await mirrored(post))[0] / sky).toBeCloseTo(1, 1);
    // A wall far past the search's end, in water further off, whose ray stays in the picture.
    const wall = await scene(box([0, 200, -900], [300, 200, 1], glowing([1, 0, 0])));
    expect(pixel(wall, 48, 28)[0] / pixel(await scene(), 48, 28)[2]).toBeCloseTo(1, 1);
    const burst = (age) =>
      at([0, 1.7, 0], { explosion: { burst: 'air', startTime: -age, smokeColor: [0, 0, 0], seed: 2 } });
    expect((await mirrored(burst(0.15)))[0]).toBeGreaterThan(0.1);
    expect((await mirrored(burst(1.3)))[2]).toBeLessThan(0.2 * sky);
    renderer.configure({ waterScreenSpaceReflections: false });
    expect((await mirrored(post))[0]).toBe(0);
  });

  test("what lies on the floor is seen where Snell's law puts it, and a pole breaks at the surface", async () => {
    renderer.resize(128, 128);
    renderer.configure({ waterScreenSpaceReflections: false });
    const view = { position: [0, 6, 6], target: [0, 0, 0], orthoHeight: 8 };
    const seen = async (thing) =>
      placesWhere(await hdr([blackSky, clear(), floor(glowing([0, 1, 0]), -2), thing], view), ([red]) => red > 0.3);
    // A ray at 45° goes on at 32°, and a pixel is 1/16 m.
    const rowOf = (drop, z) => 64 + 16 * Math.SQRT1_2 * (z + drop * Math.tan(Math.asin(Math.SQRT1_2 / 1.333)));
    const [, coin] = centroid(await seen(box([0, -2, -1], [0.3, 0.01, 0.3], glowing([1, 0, 0]))));
    expect(Math.abs(coin - rowOf(2, -1))).toBeLessThan(1);
    const pole = await seen(box([0, 0, 0], [0.2, 2, 0.02], glowing([1, 0, 0])));
    const rows = pole.map(([, y]) => y + 0.5);
    expect(Math.abs(Math.min(...rows) - (64 - 32 * Math.SQRT1_2))).toBeLessThan(1.5);
    expect(Math.abs(Math.max(...rows) - rowOf(2, 0))).toBeLessThan(1.5);
  });

  test('water is seen behind water', async () => {
    const tank = at([0, 4, 0], calm({ shape: 'rectangle', halfExtents: [2, 2], depth: 1, absorption: [0, 1, 0] }));
    const lake = calm({ absorption: [0.5, 0, 0] });
    const picture = await hdr([blackSky, tank, lake, floor(glowing([1, 1, 1]), -2)], above);
    const passed = 1 - reflectance(0.01);
    expect(
      errorOf(
        pixel(picture),
        [Math.exp(-1), Math.exp(-1), 1].map((share) => share * passed ** 2),
      ),
    ).toBeLessThan(0.02);
    expect(
      errorOf(
        pixel(picture, 90, 32),
        [Math.exp(-1), 1, 1].map((share) => share * passed),
      ),
    ).toBeLessThan(0.02);
  });

  test('the underwater overlay tints and hazes a picture that has no water', async () => {
    const underwaterTint = [0.2, 0.5, 0.8];
    renderer.configure({ underwaterEnabled: true, underwaterTint, underwaterVisibility: 3 });
    const seen = pixel(await hdr([blackSky, floor(glowing([1, 1, 1]))], above));
    expect(
      errorOf(
        seen,
        underwaterTint.map((share) => share * Math.exp(-2)),
      ),
    ).toBeLessThan(0.01);
  });

  test('refraction does not pull in what stands in front', async () => {
    renderer.configure({ waterScreenSpaceReflections: false });
    const scene = [
      blackSky,
      clear({ rippleStrength: 4 }),
      floor(glowing([0, 1, 0]), -3),
      box([0, 2, 2], [0.5, 0.5, 0.5], glowing([1, 0, 0])),
    ];
    const view = { position: [0, 5, 5], target: [0, 0, 0] };
    const dry = placesWhere(await hdr(scene, view, { water: false }), ([red]) => red > 0);
    expect(dry.length).toBeGreaterThan(100);
    expect(placesWhere(await hdr(scene, view), ([red]) => red > 0)).toEqual(dry);
  });

  test('a tank seen through its side dims what is in it', async () => {
    const tank = calm({ shape: 'rectangle', halfExtents: [3, 2], depth: 3 });
    const picture = await hdr([whiteSky, tank, box([0, -1.5, 0], [0.5, 0.5, 0.5], glowing([1, 1, 1]))], {
      position: [0, -1.5, 9],
      target: [0, -1.5, 0],
      orthoHeight: 6,
    });
    const through = (metres) => absorption.map((part) => Math.exp(-part * metres));
    expect(errorOf(pixel(picture), through(1.5))).toBeLessThan(0.01);
    expect(errorOf(pixel(picture, 66, 32), through(4))).toBeLessThan(0.01);
    expect(pixel(picture, 90, 32)).toEqual([1, 1, 1]);
  });
});

describe('both sides', () => {
  test('a camera rolled 30° and lowered in 1 cm steps never shows undimmed magenta under the waterline', async () => {
    const snapshot = still([uniformSky([1, 0, 1]), { water: { preset: 'ocean', crestFoamStrength: 0 } }], 2);
    const reader = readSnapshot(snapshot);
    const level = sampleWater(reader, [0, 0]).height;
    let crossed = 0;
    for (let step = 8; step >= -8; step--) {
      const y = level + step / 100;
      const camera = { position: [0, y, 0], target: [0, y, -1], up: [0.5, Math.sqrt(0.75), 0], near: 0.1 };
      const picture = await hdr(snapshot, camera);
      const gaps = places(picture).map(([column, row]) => {
        const { direction } = cameraRay(camera, 96, 64, column + 0.5, row + 0.5);
        const start = direction.map((part) => (part * 0.1) / -direction[2]);
        return {
          red: pixel(picture, column, row)[0],
          over: y + start[1] - sampleWater(reader, [start[0], start[2]]).height,
          rise: direction[1],
        };
      });
      // Fresnel's reflection alone takes more than a tenth of what comes in at these angles.
      expect(gaps.filter(({ red, over }) => over < -0.003 && red > 0.9)).toEqual([]);
      expect(gaps.filter(({ red, over, rise }) => over > 0.003 && rise > 0.3 && red < 0.99)).toEqual([]);
      crossed += Number(gaps.some(({ over }) => over < -0.003) && gaps.some(({ red }) => red > 0.99));
    }
    expect(crossed).toBeGreaterThan(5);
  });

  test("drawing another view in between does not change a view's bytes", async () => {
    const snapshot = still([{ sun: {} }, ocean, box([0, 0, 0], [1, 1, 1])], 2);
    const camera = { position: [0, 2, 6], target: [0, 0, 0] };
    const first = await color(snapshot, camera);
    const other = await color(snapshot, { position: [3, -2, 0], target: [0, 0, 0] });
    expect((await color(snapshot, camera)).data).toEqual(first.data);
    expect(other.data).not.toEqual(first.data);
  });

  test('sparks 1 m above and 1 m below are both seen from both sides, the far one dimmed', async () => {
    renderer.configure({ flashLight: false });
    const water = calm({ absorption: [0.3, 0.3, 0.3] });
    const sparks = (y) => at([0, y, 0], { hit: { energy: 2e5, seed: 1, startTime: -0.01, groundHeight: -50 } });
    const share = async (y, eye) => {
      const camera = { position: [0, eye, 0], target: [0, 0, 0], fov: 30 };
      const peak = async (...scene) =>
        Math.max(...(await hdr([blackSky, ...scene], camera)).data.filter((_, index) => index % 4 === 0));
      return (await peak(water, sparks(y))) / (await peak(sparks(y)));
    };
    expect(await share(1, 3)).toBeCloseTo(1, 2);
    expect(await share(-1, 3)).toBeCloseTo(0.98 * Math.exp(-0.3 * 0.9), 1);
    expect(await share(-1, -3)).toBeCloseTo(Math.exp(-0.3 * 2.1), 1);
    expect(await share(1, -3)).toBeCloseTo(0.98 * Math.exp(-0.3 * 3), 1);
  });

  test('glass and smoke are seen across the surface, dimmed', async () => {
    const pane = (y) => box([0, y, 0], [9, 0.001, 9], { ...glowing([1, 1, 1]), opacity: 0.5 });
    const through = (metres) => absorption.map((part) => 0.5 * 0.98 * Math.exp(-part * metres));
    const upward = { ...above, position: [0, -3, 0] };
    expect(errorOf(pixel(await hdr([blackSky, calm(), pane(-2)], above)), through(2))).toBeLessThan(0.01);
    expect(errorOf(pixel(await hdr([blackSky, calm(), pane(2)], upward)), through(3))).toBeLessThan(0.01);
    const soot = (y) => at([0, y, 0], { explosion: { burst: 'air', startTime: -2.5, smokeColor: [0, 0, 0], seed: 2 } });
    expect(pixel(await hdr([whiteSky, clear(), soot(3)], upward))[0]).toBeLessThan(0.1);
    expect(pixel(await hdr([blackSky, clear(), floor(glowing([1, 1, 1]), -12), soot(-6)], above))[0]).toBeLessThan(0.1);
  });

  test('a boat is dry inside', async () => {
    const seen = async (dryInside) => {
      const world = await createWorld();
      const [water, boat] = [world.spawn(ocean), world.spawn({ body: { type: 'kinematic', dryInside } })];
      world.spawn({ parent: boat, ...box([0, -1.5, 0], [2, 0.05, 2]) });
      for (const side of [-2, 2]) world.spawn({ parent: boat, ...box([side, 0, 0], [0.05, 1.5, 2]) });
      return pixel(await ids(world, above)) === water;
    };
    expect([await seen(false), await seen(true)]).toEqual([true, false]);
  });
});
