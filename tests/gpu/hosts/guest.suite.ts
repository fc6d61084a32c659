import { loadScene, math, readSnapshot } from 'reprise';
import { beforeEach, describe, expect, test } from 'vitest';
import { Battle } from '../../../demos/examples/effects-alone.ts';
import { at, centroid, changedPlaces, difference, errorOf, meanColor, pixel, places, still } from '../pictures.ts';
import {
  black,
  blast,
  draw,
  effects,
  fromAbove,
  gray,
  lenses,
  light,
  litGround,
  plain,
  pond,
  resetSettings,
} from './guest.ts';
import { ground, lookAt, project, quad, wall } from './host.ts';

const { vec3 } = math;
beforeEach(resetSettings);

describe.each(Object.entries(lenses))('%s', (_, lens) => {
  const host = { ...plain, ...lens };
  const offBy = (where, point) => Math.hypot(...centroid(where).map((at, axis) => at - project(host, point)[axis]));

  test("a mark lies where the host's matrices put it, and only on a surface at its height", async () => {
    const mark = at([3, 0, 1], { decal: { halfExtents: [1, 0.15, 1] } });
    const marked = changedPlaces(await draw(host, [ground(gray)], [mark]), await draw(host, [ground(gray)]));
    expect(offBy(marked, [3, 0, 1])).toBeLessThan(0.75);
    const lower = [ground(gray, -0.3)];
    expect((await draw(host, lower, [mark])).data).toEqual((await draw(host, lower)).data);
  });

  test('a fireball shows in front of a wall, and not behind it', async () => {
    effects.configure({ sparks: false, flashLight: false, smokeShadows: false, shadows: false });
    // Smoke is slow on a software driver, and every style is placed by the same view.
    const fireball = [blast([-2, 2, 0], 0.1, { style: lens.samples ? 'volumetric' : 'stylized' })];
    const [behind, before] = [[wall(-4, gray)], [wall(4, gray)]];
    const shown = changedPlaces(await draw(host, behind, fireball), await draw(host, behind), 0.1);
    expect(offBy(shown, [-2, 2, 0])).toBeLessThan(2);
    expect((await draw(host, before, fireball)).data).toEqual((await draw(host, before)).data);
  });
});

describe("the host's picture", () => {
  test('is left alone, with no pass, until an effect starts', async () => {
    await draw(plain, [ground(gray)], [{ decal: {} }]);
    const picture = await draw(plain, [ground(gray)], [blast([0, 1, 0], -1)]);
    await effects.finish();
    expect(picture.data).toEqual((await draw(plain, [ground(gray)])).data);
    expect(effects.diagnostics.passes).toEqual({});
  });

  test('is charred where a ground or a thing has burnt', async () => {
    const field = { shape: { kind: 'plane', size: [4, 4] }, flammable: { burning: true, resistance: 0.1, fuel: 0.1 } };
    const table = at([5, 0.5, 0], { shape: { kind: 'box', halfExtents: [1, 0.5, 1] }, flammable: { burnt: 20 } });
    const world = await loadScene({ entities: [field, table] }, { physics: false, tickRate: 10 });
    world.step(400);
    const top = quad([5, 1, 0], [1, 0, 0], [0, 0, 1], gray);
    const picture = await draw(fromAbove, [ground(gray), top], world.snapshot());
    const shade = (point) => pixel(picture, ...project(fromAbove, point))[1] / gray[1];
    expect(Math.max(shade([0, 0, 0]), shade([5, 1, 0]))).toBeLessThan(0.5);
    expect(shade([-5, 0, 0])).toBeCloseTo(1, 2);
  });

  test('is lit by a flash by the inverse square law, unless the host has done that', async () => {
    effects.configure({ sparks: false, smokeShadows: false });
    const snapshot = still([blast([0, 6, -6], 0.02)]);
    const [{ position, intensity, range, radius }] = effects.lights(snapshot, fromAbove.viewMatrix);
    expect(vec3.distance(position, [0, 6, -6])).toBeLessThan(0.2);
    const squared = vec3.dot(position, position);
    const falloff = (1 - (squared / range ** 2) ** 2) ** 2 / (squared + radius ** 2);
    const added = intensity.map((part) => (0.5 / Math.PI) * part * falloff * (position[1] / Math.sqrt(squared)));
    const scene = [ground(litGround)];
    const middle = (picture) =>
      meanColor(
        picture,
        [35, 36].flatMap((x) => [23, 24].map((y) => [x, y])),
      );
    expect(errorOf(vec3.subtract(middle(await draw(fromAbove, scene, snapshot)), litGround), added)).toBeLessThan(0.06);
    expect(middle(await draw({ ...fromAbove, appliedLights: 1 }, scene, snapshot))).toEqual(
      middle(await draw(fromAbove, scene)),
    );
  });

  test("loses the sun's share of its light in the shadow of a solid fireball, and some of it under smoke", async () => {
    effects.configure({ sparks: false, flashLight: false });
    const shadowAt = project(fromAbove, [-4.5, 0, 0]);
    const under = async (fields, age) =>
      pixel(await draw(fromAbove, [ground(litGround)], [blast([0, 6, 0], age, fields)]), ...shadowAt);
    const skyAlone = vec3.scale(light.ambient.color, 0.5);
    expect(errorOf(await under({ style: 'stylized' }, 0.2), skyAlone)).toBeLessThan(0.02);
    const [smoky] = await under({}, 0.3);
    expect(smoky).toBeGreaterThanOrEqual(0.99 * skyAlone[0]);
    expect(smoky).toBeLessThan(0.5 * litGround[0]);
    effects.configure({ smokeShadows: false });
    expect(errorOf(await under({}, 0.3), litGround)).toBeLessThan(0.002);
  });

  test('keeps a scorch mark after the smoke has gone', async () => {
    const [scene, burst] = [[ground(litGround)], [blast([0, 0, 0], 20, { groundHeight: 0, chargeMass: 4 })]];
    expect(pixel(await draw(fromAbove, scene, burst))[0]).toBeLessThan(0.15 * litGround[0]);
    effects.configure({ scorchMarks: false });
    expect((await draw(fromAbove, scene, burst)).data).toEqual((await draw(fromAbove, scene)).data);
  });

  test('is opaque where smoke is, on a canvas that is see-through', async () => {
    effects.configure({ sparks: false });
    const host = { ...plain, clear: [0, 0, 0, 0] };
    const { data, width } = await draw(host, [], [blast([0, 1, 0], 0.5, { chargeMass: 4 })]);
    const [x, y] = project(host, [0, 1.5, 0]).map(Math.floor);
    expect(data[4 * (y * width + x) + 3]).toBeGreaterThan(0.95);
    expect(data[3]).toBe(0);
  });

  test('so it is where clods are, even if they are black', async () => {
    const host = { ...plain, clear: [0, 0, 0, 0], light: {} };
    const burst = [
      blast([0, 0, 0], 1.5, { chargeMass: 4, groundHeight: 0, smokeLifetime: 0.01, dustColor: [0, 0, 0] }),
    ];
    async function darkCover() {
      const { data } = await draw(host, [], burst);
      return data.filter((value, at) => at % 4 === 3 && value > 0.05 && data[at - 3] < 0.001).length;
    }
    expect(await darkCover()).toBeGreaterThan(0);
    effects.configure({ sparks: false });
    expect(await darkCover()).toBe(0);
  });
});

test("smoke is lit by the host's sun and ambient light, and takes the colour of its fog", async () => {
  effects.configure({ sparks: false, flashLight: false });
  const ambient = { color: [0, 0, 1] };
  const smokeUnder = async (given) =>
    meanColor(await draw({ ...plain, clear: [0, 0, 0, 1], light: { ambient, ...given } }, [], [blast([0, -1, 0], 4)]));
  const skylit = await smokeUnder({});
  const sunlit = await smokeUnder({ sun: { direction: [0, 1, 1], color: [1, 0, 0] } });
  const fogged = await smokeUnder({ fog: { color: [0, 50, 0], density: 0.001 } });
  expect(skylit[2]).toBeGreaterThan(20 * Math.max(skylit[0], skylit[1]));
  expect(sunlit[0]).toBeGreaterThan(20 * skylit[0]);
  expect(sunlit[2] / skylit[2]).toBeCloseTo(1, 2);
  expect(fogged[1]).toBeGreaterThan(20 * Math.max(fogged[0], skylit[1]));
  const lost = await smokeUnder({ fog: { color: [0, 1, 0], density: 2 } });
  expect(lost[1]).toBeGreaterThan(20 * lost[2]);
});

describe('water', () => {
  const faceOn = (0.333 / 2.333) ** 2;

  test("mirrors the host's sky by Fresnel's law, and not its ambient light", async () => {
    const host = { ...fromAbove, light: { ambient: light.ambient, sky: { color: [10, 5, 2] } } };
    const seen = pixel(await draw(host, [ground(black, -2)], [pond()]));
    expect(errorOf(seen, vec3.scale([10, 5, 2], faceOn))).toBeLessThan(0.02);
  });

  test("shows the host's floor by Beer's law, on the way down and on the way up", async () => {
    const absorption = [0.5, 0.2, 0.05];
    const host = { ...fromAbove, light: { sun: { direction: [0, 1, 0] } } };
    // Off to one side of the sun's glint, the ray runs at this angle under the surface.
    const slant = 1 / Math.cos(Math.asin(Math.sin(Math.atan(6 / 22)) / 1.333));
    const expected = absorption.map((part) => 0.4 * (1 - faceOn) ** 2 * Math.exp(-part * 2 * (1 + slant)));
    const picture = await draw(host, [ground(gray, -2)], [pond({ absorption, roughness: 0.01 })]);
    expect(errorOf(pixel(picture, ...project(host, [6, -2, 0])), expected)).toBeLessThan(0.02);
  });

  test.each(['standard depth', 'reversed depth', 'orthographic and reversed'])(
    'is added to %s if asked',
    async (name) => {
      const host = { ...plain, ...lenses[name], light: {} };
      const storedWith = async (writeDepth) =>
        (await draw({ ...host, writeDepth }, [ground(gray, -2)], [pond()])).depths();
      const bareAt = async (y) => (await draw(host, [ground(gray, y)])).depths();
      const [surface, floor] = [pixel(await bareAt(0)), pixel(await bareAt(-2))];
      expect(Math.abs((pixel(await storedWith(true)) - surface) / (floor - surface))).toBeLessThan(0.01);
      expect(pixel(await storedWith(false))).toBe(floor);
    },
  );

  test('meets a multisampled edge smoothly, with no fringe of what it covers', async () => {
    const host = { ...fromAbove, samples: 4, clear: [0, 8, 0, 1], light: {} };
    const raft = [quad([0, 6, 0], [3, 0, 1], [-1, 0, 3], [1, 0, 0])];
    const [dry, wet] = [await draw(host, raft), await draw(host, raft, [pond({ absorption: [9, 9, 9] })])];
    const edges = places(dry).filter((place) => pixel(dry, ...place)[0] % 1 !== 0);
    expect(edges.length).toBeGreaterThan(50);
    for (const place of edges) {
      expect(pixel(dry, ...place)[1]).toBeGreaterThan(1);
      expect(vec3.distance(pixel(wet, ...place), [pixel(dry, ...place)[0], 0, 0])).toBeLessThan(0.01);
    }
  });
});

test('lights come strongest first, as seen from the camera', () => {
  const snapshot = still([-30, 30].map((x) => at([x, 0, 0], { fire: { startTime: -1, seed: 1 } })));
  const order = (x) => effects.lights(snapshot, lookAt([x, 2, 5], [0, 0, 0])).map(({ position }) => position[0]);
  expect([order(-20), order(20)]).toEqual([
    [-30, 30],
    [30, -30],
  ]);
});

describe('the example with no world', () => {
  const hosted = { ...plain, light: {} };
  async function frameOf(battle, elapsed, scrubbedTo) {
    let picture;
    const render = (snapshot, { position, target }) => {
      picture = draw({ ...hosted, viewMatrix: lookAt(position, target) }, [ground(gray)], snapshot);
    };
    battle.frame({ render }, elapsed, scrubbedTo);
    return picture;
  }

  test('scrubs back to the very picture that it drew, whatever its frame times were', async () => {
    const [uneven, even] = [new Battle(), new Battle()];
    for (const elapsed of [0.25, 0.0625, 0.5, 0.03125, 0.75]) uneven.advance(elapsed);
    const live = await frameOf(uneven, 0.15625);
    const shown = readSnapshot(uneven.snapshotAt(1.75));
    expect(['explosion', 'projectile'].map((name) => shown.query(name).length)).toEqual([1, 1]);
    expect(difference(await frameOf(uneven, 0.5), live)).toBeGreaterThan(0.001);
    expect((await frameOf(uneven, 0.1, 1.75)).data).toEqual(live.data);
    for (let frame = 0; frame < 200; frame++) even.advance(1 / 60);
    expect(difference(await frameOf(even, 0, 1.75), live)).toBeLessThan(1e-5);
    // From 1.5 m up, at 3 m/s.
    expect(even.rounds[0].landedAt).toBeCloseTo((3 + Math.sqrt(9 + 2 * 9.81 * 1.5)) / 9.81, 9);
  });
});
