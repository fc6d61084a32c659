import { defineEffect, loadScene, math, RepriseError, readSnapshot } from 'reprise';
import { createEffectsRenderer } from 'reprise/gpu';
import { beforeEach, describe, expect, test } from 'vitest';
import { mat4d } from 'wgpu-matrix';
import { Battle } from '../../../demos/examples/effects-alone.ts';
import { at, centroid, changedPlaces, difference, errorOf, meanColor, pixel, places, still } from '../pictures.ts';
import { device } from './device.ts';
import { drawHosted, ground, lookAt, project, quad, wall } from './host.ts';

const { vec3 } = math;
const effects = await createEffectsRenderer({ device, shadowResolution: 256, waterSkyCaptureResolution: 32 });
const initial = effects.settings;
beforeEach(() => effects.configure(initial));

const [black, gray] = [
  [0, 0, 0],
  [0.4, 0.4, 0.4],
];
const light = { sun: { direction: [0.6, 0.8, 0], intensity: 3 }, ambient: { color: [0.2, 0.25, 0.3] } };
const plain = {
  size: [72, 48],
  viewMatrix: lookAt([2, 7, 13], [0, 1, 0]),
  projectionMatrix: mat4d.perspective(0.8, 1.5, 0.1, 500),
  light,
};
const fromAbove = { ...plain, viewMatrix: lookAt([0, 20, 0], [0, 0, 0], [0, 0, -1]) };

/** Matt level ground of albedo 0.5, under `light`. */
const litGround = light.ambient.color.map((sky) => 0.5 * (sky + (3 * 0.8) / Math.PI));

const blast = (position, age, more) => at(position, { explosion: { startTime: -age, seed: 1, ...more } });
const pond = (more) => ({
  water: {
    shape: 'ocean',
    waves: [],
    rippleStrength: 0,
    causticStrength: 0,
    shorelineFoamDepth: 0,
    absorption: black,
    scattering: black,
    ...more,
  },
});

function draw(host, quads, subject) {
  const snapshot = Array.isArray(subject) ? still(subject) : subject;
  return drawHosted(
    device,
    host,
    quads,
    snapshot && ((textures) => effects.render(snapshot, { ...host, ...textures })),
  );
}

/** As Direct3D's `LookAtLH` and `PerspectiveOffCenterLH` are defined. */
const leftHanded = {
  handedness: 'left',
  viewMatrix: mat4d.multiply(mat4d.scaling([-1, 1, -1]), plain.viewMatrix),
  projectionMatrix: [5 / 3, 0, 0, 0, 0, 2.5, 0, 0, -0.2, 0.1, 500 / 499.9, 1, 0, 0, -50 / 499.9, 0],
};

const lenses = {
  'standard depth': {},
  'reversed depth': { reversed: true, projectionMatrix: mat4d.perspectiveReverseZ(0.8, 1.5, 0.1, 500) },
  'no far plane, in 32-bit floats': {
    reversed: true,
    projectionMatrix: Float32Array.from(mat4d.perspectiveReverseZ(0.8, 1.5, 0.1)),
  },
  'four samples, with stencil': { samples: 4, depthFormat: 'depth24plus-stencil8', writeDepth: true },
  'orthographic, off centre, near behind the camera': { projectionMatrix: mat4d.ortho(-6, 12, -7, 5, -50, 100) },
  'orthographic and reversed': { reversed: true, projectionMatrix: mat4d.ortho(-9, 9, -6, 6, 100, 1) },
  'off centre': { projectionMatrix: mat4d.frustum(-0.04, 0.08, -0.05, 0.03, 0.1, 500) },
  stretched: { projectionMatrix: mat4d.perspective(0.8, 1, 0.1, 500) },
  'a viewport': { size: [90, 60], viewport: { x: 15, y: 4, width: 72, height: 48 } },
  'left-handed and off centre': leftHanded,
  'left-handed, upside down, in a viewport of a storage texture': {
    ...leftHanded,
    yDirection: 'down',
    size: [90, 60],
    viewport: { x: 15, y: 4, width: 72, height: 48 },
    usage: GPUTextureUsage.STORAGE_BINDING,
  },
  'left-handed and orthographic': {
    ...leftHanded,
    projectionMatrix: mat4d.scale(mat4d.ortho(-6, 12, -7, 5, -50, 100), [1, 1, -1]),
  },
  'flipped by its matrix': { projectionMatrix: mat4d.frustum(-0.04, 0.08, 0.03, -0.05, 0.1, 500) },
  "OpenGL's depth": {
    depthRange: 'minus-one-to-one',
    projectionMatrix: [5 / 3, 0, 0, 0, 0, 2.5, 0, 0, 0, 0, -500.1 / 499.9, -1, 0, 0, -100 / 499.9, 0],
  },
  rolled: { viewMatrix: lookAt([2, 7, 13], [0, 1, 0], [1, 1, 0]) },
};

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

describe("the host's glass", () => {
  const usage = GPUTextureUsage.TEXTURE_BINDING | GPUTextureUsage.STORAGE_BINDING;
  const veilOf = (size) => device.createTexture({ size, format: 'rgba32uint', usage });
  const [fine, coarse] = [veilOf([512, 128]), veilOf([128, 64])];
  const green = [0.1, 0.9, 0.2];
  const level = { ...plain, viewMatrix: lookAt([0, 2, 13], [0, 2, 0]) };
  const unlit = { flashLight: false, smokeShadows: false, shadows: false, scorchMarks: false };

  /** Half-opaque glass gives the mean of two pictures: with it opaque, and without it. Returns the error's share of a control's. */
  async function errorOfGlass(host, pane, entities) {
    effects.configure(unlit);
    const [opaque, without] = [await draw(host, [pane], entities), await draw(host, [], entities)];
    const expected = { ...opaque, data: opaque.data.map((value, at) => (value + without.data[at]) / 2) };
    const unveiled = { ...opaque, data: without.data.map((value, at) => (value + (green[at % 4] ?? 1)) / 2) };
    const glass = await draw({ veil: fine, ...host, glass: [pane] }, [], entities);
    return difference(glass, expected) / difference(unveiled, expected);
  }

  const smoke = [blast([0, 0, 0], 2, { chargeMass: 3 })];
  const flames = [at([0, 0, 4], { fire: { startTime: -2, size: 2, seed: 1 } })];
  const swarm = { burst: 5000, lifetime: 9, shape: { kind: 'sphere', radius: 4 }, size: 0.8, color: [0.1, 0.03, 0.1] };
  const specks = defineEffect({ layers: [{ name: 'swarm', ...swarm }] });
  test.each([
    ['behind smoke', level, -8, smoke, 0.05],
    ['in the midst of smoke', level, 1, smoke, 0.2],
    ['behind a fire', level, -2, flames, 0.05],
    ['behind a stylised explosion', level, -4, [blast([0, 2, 0], 0.15, { style: 'stylized' })], 0.05],
    ['behind very many small glows', level, -6, [at([0, 2, 0], { effect: { src: specks, startTime: -1 } })], 0.05],
    ['with a coarse veil', { ...level, veil: coarse }, -8, smoke, 0.3],
    ['with reversed depth', { ...level, ...lenses['reversed depth'] }, -2, flames, 0.05],
    ['left-handed and upside down', { ...level, ...leftHanded, yDirection: 'down' }, -2, flames, 0.05],
    ['in an orthographic view', { ...level, ...lenses['orthographic and reversed'] }, -2, flames, 0.05],
  ])('is veiled as an opaque wall would be: %s', async (_, host, z, entities, limit) => {
    const pane = quad([0, 0, z], [90, 0, 0], [0, 90, 0], green);
    expect(await errorOfGlass(host, pane, entities)).toBeLessThan(limit);
  });

  test('is not veiled by smoke behind it, nor by that of the frame before', async () => {
    effects.configure({ ...unlit, sparks: false });
    const glassAt = async (z, entities) =>
      pixel(await draw({ ...level, veil: fine, glass: [wall(z, green)] }, [], entities));
    const over = async (entities) => vec3.lerp(pixel(await draw(level, [], entities)), green, 0.5);
    expect(errorOf(await glassAt(10, smoke), await over(smoke))).toBeLessThan(0.003);
    expect(errorOf(await glassAt(-8, []), await over([]))).toBeLessThan(0.003);
  });

  test("shows under water by Beer's law, and the water's depth waits for it", async () => {
    const absorption = [0.5, 0.2, 0.05];
    const host = { ...fromAbove, light: {}, veil: fine, writeDepth: true, glass: [ground(green, -1.5)] };
    const picture = await draw(host, [ground(black, -4)], [pond({ absorption })]);
    const expected = green.map((part, at) => 0.5 * part * (1 - (0.333 / 2.333) ** 2) * Math.exp(-1.5 * absorption[at]));
    expect(errorOf(pixel(picture), expected)).toBeLessThan(0.01);
    const storedAt = (y) => project(host, [0, y, 0])[2];
    expect(pixel(await picture.depths())).toBeCloseTo(storedAt(-4), 5);
    effects.finishDepth();
    expect(pixel(await picture.depths())).toBeCloseTo(storedAt(0), 5);
  });
});

describe("the host's shadow", () => {
  const sun = { direction: [0, 1, 0], intensity: 3 };
  const fromSun = { size: [32, 32], viewMatrix: lookAt([0, 30, 0], [0, 0, 0], [0, 0, -1]) };
  const standard = { projectionMatrix: mat4d.ortho(-20, 20, -20, 20, 1, 25) };

  /** That of a roof over the quarter where X and Z are positive. */
  async function shadowOf(lens) {
    const { viewMatrix, projectionMatrix, viewport } = { ...fromSun, ...lens };
    const { depth } = await draw({ ...fromSun, ...lens }, [quad([10, 12, 10], [10, 0, 0], [0, 0, 10], gray)]);
    return { map: depth, cascades: [{ matrix: mat4d.multiply(projectionMatrix, viewMatrix), viewport }] };
  }

  test.each([
    ['standard', standard],
    ['reversed', { reversed: true, projectionMatrix: mat4d.ortho(-20, 20, -20, 20, 60, 1) }],
    ['upside down in an atlas', { ...standard, yDirection: 'down', viewport: { x: 16, y: 4, width: 16, height: 16 } }],
  ])('falls on water, from a map that is %s', async (_, lens) => {
    const host = { ...fromAbove, yDirection: lens.yDirection, light: { sun } };
    const murky = [pond({ scattering: [0.3, 0.3, 0.3], absorption: [1, 1, 1], roughness: 0.01 })];
    const [lit, shaded] = [
      await draw(host, [], murky),
      await draw({ ...host, sunShadow: await shadowOf(lens) }, [], murky),
    ];
    const shareAt = (x, z) =>
      pixel(shaded, ...project(host, [x, 0, z]))[0] / pixel(lit, ...project(host, [x, 0, z]))[0];
    expect([shareAt(-5, 5), shareAt(5, -5), shareAt(-5, -5)]).toEqual([1, 1, 1]);
    expect(shareAt(5, 5)).toBeLessThan(0.6);
  });

  test("leaves smoke as if no sun shone, and the smoke's own shadow does not darken it again", async () => {
    effects.configure({ sparks: false, flashLight: false });
    const host = { ...plain, viewMatrix: lookAt([10, 7, 22], [10, 2, 10]) };
    const seen = (more) =>
      draw({ ...host, ...more }, [quad([10, 0, 10], [8, 0, 0], [0, 0, 8], gray)], [blast([10, 3, 10], 1.5)]);
    const [sunless, sunny] = [await seen({ light: { ambient: light.ambient } }), { light: { ...light, sun } }];
    const shaded = await seen({ ...sunny, sunShadow: await shadowOf(standard) });
    expect(difference(shaded, sunless)).toBeLessThan(0.05 * difference(await seen(sunny), sunless));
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

describe('bad input', () => {
  const { TEXTURE_BINDING, RENDER_ATTACHMENT } = GPUTextureUsage;
  const texture = (format, more) =>
    device.createTexture({ size: plain.size, format, usage: TEXTURE_BINDING | RENDER_ATTACHMENT, ...more });
  const good = { ...plain, color: texture('rgba16float'), depth: texture('depth24plus') };

  test.each([
    [{ color: good.color.createView() }, /color is .*a GPUTexture, not a view/],
    [{ color: good.depth }, /color.format is "depth24plus"/],
    [{ depth: undefined }, /depth is missing/],
    [{ depth: texture('depth24plus', { usage: RENDER_ATTACHMENT }) }, /depth was created without .*TEXTURE_BINDING/],
    [{ depth: texture('depth24plus', { size: [8, 8] }) }, /depth is 8 × 8 pixels, and color is 72 × 48/],
    [{ depth: texture('depth24plus', { sampleCount: 4 }) }, /depth.sampleCount is 4; it must be 1/],
    [{ resolveTarget: texture('rgba16float') }, /resolveTarget must have one sample/],
    [{ viewport: { x: 70, y: 0, width: 9, height: 9 } }, /viewport.width is 9/],
    [{ viewMatrix: [1, 2, 3] }, /viewMatrix is .*16 finite numbers/],
    [{ viewMatrix: mat4d.transpose(plain.viewMatrix) }, /viewMatrix must only turn and move/],
    [{ viewMatrix: mat4d.scaling([2, 2, 2]) }, /viewMatrix must only turn and move/],
    [{ projectionMatrix: mat4d.transpose(plain.projectionMatrix) }, /projectionMatrix must be a right-handed/],
    [{ projectionMatrix: mat4d.scale(plain.projectionMatrix, [1, 1, -1]) }, /projectionMatrix must be a right-handed/],
    [{ projectionMatrix: mat4d.frustum(9, 9.015, 0, 0.01, 0.1, 500) }, /so far off centre/],
    [{ light: { sun: { direction: black } } }, /light.sun.direction/],
    [{ light: { ambient: gray } }, /light.ambient is .*such as/],
    [{ light: { sky: { panorama: { width: 4, height: 2, data: new Float32Array(8) } } } }, /light.sky.panorama/],
    [{ handedness: 'left' }, /must be a left-handed .* For a right-handed one, set handedness/],
    [{ depthRange: [-1, 1] }, /depthRange is .*"minus-one-to-one"/],
    [{ yDirection: -1 }, /yDirection is -1/],
    [{ veil: good.color }, /veil.format is "rgba16float"/],
    [{ veil: texture('rgba32uint') }, /veil was created without .*STORAGE_BINDING/],
    [{ sunShadow: { map: good.color } }, /sunShadow.map.format/],
    [{ sunShadow: { map: good.depth, cascades: [] } }, /sunShadow.cascades is .*1 to 4/],
    [{ sunShadow: { map: good.depth, cascades: [{ matrix: plain.projectionMatrix }] } }, /must be orthographic/],
    [{ sunShadow: { map: good.depth, cascades: [{ matrix: plain.viewMatrix, layer: 1 }] } }, /layer is 1/],
    [{ appliedLights: -1 }, /appliedLights is -1/],
  ])('is refused, by name: %#', (changes, message) => {
    const render = () => effects.render(still([]), { ...good, ...changes });
    expect(render).toThrow(RepriseError);
    expect(render).toThrow(message);
    expect(() => effects.render(still([]), good)).not.toThrow();
  });

  test("includes settings that are the host's, and a missing device", async () => {
    expect(() => effects.configure({ sparks: false, exposure: 2 })).toThrow(/settings.exposure has no effect here/);
    expect(effects.settings).toEqual(initial);
    await expect(createEffectsRenderer({})).rejects.toThrow(/device is missing/);
  });
});
