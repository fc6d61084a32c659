// How each kind of layer is drawn. In these views a metre is 8 pixels, and the origin is at the pixel (48, 32).

import { encode } from 'fast-png';
import { defineEffect, loadEffect } from 'reprise';
import { expect, test } from 'vitest';
import {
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

const { renderer, hdr } = await sharedRenderer();
const side = { position: [0, 0, 40], target: [0, 0, 0], orthoHeight: 8 };
const above = { position: [0, 40, 0], target: [0, 0, 0], orthoHeight: 8 };
const named = (layers) =>
  layers.map((layer, index) => ({ name: `layer ${index}`, ...(!layer.rate && { burst: 1 }), lifetime: 2, ...layer }));
const played = (src, age = 1) => ({ effect: { src, seed: 1, startTime: -age } });
const effect = (...layers) => played(defineEffect({ layers: named(layers) }));
const squareMetres = (picture) => meanColor(picture)[0] * 12 * 8;
const disc = { look: 'solid', size: 4 };
const paint = (color, more) => ({ ...disc, blend: 'blended', color, ...more });
const closeTo = (color, digits = 2) => color.map((part) => expect.closeTo(part, digits));

test.each([
  ['a sprite', disc, side, Math.PI * 1.94 ** 2],
  ['a squeezed sprite', { ...disc, proportions: [1, 1, 0.5], rotation: 30 }, side, (Math.PI * 1.94 ** 2) / 2],
  [
    'a sprite that is drawn out',
    { ...disc, size: 2, velocity: [3, 0, 0], facing: 'velocity', stretch: 1 },
    side,
    3 * 1.88 + Math.PI * 0.94 ** 2,
  ],
  [
    'a fixed sprite, tilted by 60°',
    { ...disc, facing: 'fixed', orientation: [0, Math.sqrt(3), 1] },
    side,
    (Math.PI * 1.94 ** 2) / 2,
  ],
  ['a ring', { ...disc, kind: 'ring', size: 6, thickness: 0.5 }, above, Math.PI * (2.94 ** 2 - 1.56 ** 2)],
  [
    'a ribbon',
    { ...disc, kind: 'ribbon', size: 1, rate: 10, velocity: [4, 0, 0] },
    side,
    4 * 0.88 + Math.PI * 0.44 ** 2,
  ],
  ['a box', { kind: 'mesh', size: 3, blend: 'blended', rotation: 45 }, side, 9 * Math.SQRT2],
])('%s covers the area that it should, once', async (_, layer, camera, area) => {
  const picture = await hdr([blackSky, effect(layer)], camera);
  expect(squareMetres(picture) / area).toBeCloseTo(1, 1);
  // Where additive parts overlapped they would be brighter.
  expect(placesWhere(picture, ([red]) => red > 1.01)).toEqual([]);
});

test('a ribbon that bends has no gap and no overlap, and fades along its length', async () => {
  const ribbon = {
    ...disc,
    kind: 'ribbon',
    size: 1,
    rate: 12,
    position: [3, 0, 0],
    orbit: { speed: 180, axis: [0, 0, 1] },
  };
  const picture = await hdr(
    [
      blackSky,
      effect({
        ...ribbon,
        color: {
          curve: [
            [0, [1, 1, 0]],
            [0.5, [1, 0, 0]],
          ],
        },
      }),
    ],
    side,
  );
  for (let turn = 0.02; turn < 0.98; turn += 0.02) {
    const [x, y] = [48 + 24 * Math.cos(Math.PI * turn), 32 - 24 * Math.sin(Math.PI * turn)];
    expect(pixel(picture, x, y)).toEqual([expect.closeTo(1, 2), expect.closeTo(1 - turn, 1), 0]);
  }
});

test('blended layers are laid by depth, whatever their order in the file, and `sortOffset` moves one', async () => {
  const [red, green, blue] = [0, 1, 2].map((axis) =>
    paint([0, 0, 0].with(axis, 1), { opacity: 0.5, position: [0, 0, -axis] }),
  );
  const middle = async (...layers) => pixel(await hdr([blackSky, effect(...layers)], side));
  expect(await middle(green, blue, red)).toEqual(closeTo([0.5, 0.25, 0.125]));
  expect(await middle(red, green, { ...blue, sortOffset: 3 })).toEqual(closeTo([0.25, 0.125, 0.5]));
});

test('more particles than the old cap of 65,536 are all in order', async () => {
  renderer.resize(48, 32);
  // They lie on a line away from the camera, and are redder the nearer they are. Only the nearest shows in each place.
  const cloud = {
    burst: 70_000,
    shape: { kind: 'box', size: [11, 7, 0] },
    position: { min: [0, 0, -10], max: [0, 0, 0], by: 'shared' },
  };
  const layer = paint({ min: [0, 0, 0], max: [1, 0, 0], by: 'shared' }, { ...cloud, size: 0.8 });
  const picture = await hdr([blackSky, effect(layer)], { ...side, orthoHeight: 6 });
  expect(renderer.diagnostics.counts).toMatchObject({ particles: 70_000, particlesLeftOut: 0 });
  expect(placesWhere(picture, ([red]) => red < 0.95)).toEqual([]);
});

test('very many small glows are summed to the same picture as when they are sorted, also behind and before glass', async () => {
  const swarm = {
    burst: 5000,
    shape: { kind: 'sphere', radius: 3 },
    size: 0.2,
    color: [0.3, 0.1, 0.02],
    speed: 1,
    facing: 'velocity',
    stretch: 0.3,
    solids: 'pass',
  };
  const pane = (z) => box([2, 0, z], [2, 5, 0.01], { ...matt([0, 0, 0]), opacity: 0.75 });
  for (const others of [[], [pane(5)], [pane(-5)], [box([-3, 0, 0], [1, 5, 1], matt([0, 0, 0]))]]) {
    const summed = await hdr([blackSky, ...others, effect(swarm)], side);
    expect(renderer.diagnostics.passes).not.toHaveProperty('particle order');
    // A layer that erodes at all is sorted.
    const sorted = await hdr([blackSky, ...others, effect({ ...swarm, erosion: 1e-9 })], side);
    expect(meanColor(sorted)[0]).toBeGreaterThan(0.03);
    expect(difference(summed, sorted)).toBeLessThan(0.003 * meanColor(sorted)[0]);
  }
});

test('a sum of glows that is too great to hold stays bright', async () => {
  const [red] = pixel(await hdr([blackSky, effect({ burst: 8192, size: 0.5, color: [3000, 0, 0] })], side));
  expect(red).toBeGreaterThan(60_000);
});

test('a sprite fades into a surface over its `softness`, and erosion eats it away', async () => {
  const wall = box([0, 0, -1.4], [9, 9, 1], matt([0, 0, 0]));
  const middle = async (more) =>
    pixel(await hdr([blackSky, wall, effect({ ...disc, solids: 'pass', ...more })], side))[0];
  // 0.4 m in front of the wall is half way through a fade from 1.2 m behind it to 2 m before it.
  expect([await middle({ softness: 1 }), await middle({ softness: 0 })]).toEqual(closeTo([0.5, 1]));
  const areas = [];
  for (const erosion of [0.01, 0.55, 1.5])
    areas.push(squareMetres(await hdr([blackSky, effect({ ...disc, erosion })], side)) / 11.8);
  expect(areas).toEqual([expect.closeTo(1, 1), expect.closeTo(0.5, 0), 0]);
});

test('a lit mesh takes the sun by the cosine of each face', async () => {
  const sun = { sun: { direction: [0, 0, 1], intensity: Math.PI, color: [1, 1, 1] } };
  const picture = await hdr(
    [blackSky, sun, effect({ kind: 'mesh', size: 3, rotation: 30, color: [0.5, 0.5, 0.5] })],
    side,
  );
  expect([pixel(picture, 56, 32)[0], pixel(picture, 34, 32)[0]]).toEqual(closeTo([0.5 * Math.cos(Math.PI / 6), 0.25]));
});

test('distortion shifts what is behind it, and nothing in front', async () => {
  const bar = (z) => box([0, 0, z], [0.5, 9, 0.1], glowing([1, 1, 1]));
  const haze = effect({ look: 'soft', size: 7, color: [0, 0, 0], distortion: 1 });
  const changed = async (z) =>
    changedPlaces(await hdr([blackSky, bar(z), haze], side), await hdr([blackSky, bar(z)], side)).length;
  expect(await changed(-9)).toBeGreaterThan(60);
  expect(await changed(9)).toBe(0);
});

test('a layer casts a shadow away from the sun only if it asks to', async () => {
  const stage = [
    blackSky,
    { sun: { direction: [1, 1, 0], intensity: Math.PI * Math.SQRT2, color: [1, 1, 1] } },
    floor(matt([1, 1, 1])),
  ];
  const ball = paint([0, 0, 0], { size: 1.5, position: [0, 3, 0], burst: 3 });
  const shaded = await hdr([...stage, effect({ ...ball, castsShadow: true })], above);
  const shadow = placesWhere(shaded, ([red], [x]) => red < 0.5 && x < 38);
  // A texel of the map spans more than 3 pixels here.
  expect(Math.hypot(centroid(shadow)[0] - 24, centroid(shadow)[1] - 32)).toBeLessThan(1.5);
  expect(pixel(await hdr([...stage, effect(ball)], above), 24, 32)[0]).toBeCloseTo(1, 2);
});

test.each([1, 5000])(
  'level water mirrors %d particles where a mirror would, unless they ask not to be',
  async (burst) => {
    const pond = { water: { preset: 'calmLake', shape: 'ocean', waves: [], rippleStrength: 0 } };
    const camera = { position: [0, 1, 12], target: [0, 0, 0], fov: 30 };
    const glow = { burst, size: 1, position: [1, 1.5, 0], color: [40 / burst, 0, 0] };
    const red = async (more) =>
      placesWhere(
        await hdr([blackSky, pond, effect({ ...glow, ...more })], camera),
        ([value], [, y]) => value > 0.5 && y > 32,
      );
    const [mirrored, none] = [await red({}), await red({ mirrored: false })];
    const direct = placesWhere(
      await hdr([blackSky, effect({ ...glow, position: [1, -1.5, 0] })], camera),
      ([value]) => value > 0.5,
    );
    expect(Math.hypot(...centroid(mirrored).map((part, axis) => part - centroid(direct)[axis]))).toBeLessThan(1);
    expect(none).toEqual([]);
  },
);

test('a light falls off as the inverse square, and a decal marks the ground', async () => {
  const stage = [blackSky, floor(matt([1, 1, 1]))];
  const lamp = effect({ kind: 'light', position: [0, 2, 0], size: 0.2, range: 100, color: [400, 0, 0] });
  // A ball of radiance L and radius r gives an irradiance of π L r² / d², and white gives back 1/π of that.
  expect(pixel(await hdr([...stage, lamp], above))[0]).toBeCloseTo((400 * 0.01) / 4, 1);
  const mark = effect({ kind: 'decal', mark: 'rectangle', size: 4, proportions: [1, 1, 0.5], color: [0, 0, 0] });
  const marked = await hdr([whiteSky, stage[1], mark], above);
  const places = [
    [61, 37],
    [65, 32],
    [48, 41],
  ];
  expect(places.map((place) => pixel(marked, ...place)[0] < 0.5)).toEqual([true, false, false]);
});

test('a volume is the cloud of an explosion, and takes a gradient, as an explosion does', async () => {
  const green = [0, 3, 0];
  const own = played(
    defineEffect({
      layers: named([{ kind: 'volume', size: 4, lifetime: 8, heat: 1, color: [0, 0, 0], gradient: green }]),
    }),
    0.1,
  );
  const charge = {
    explosion: { burst: 'air', seed: 1, startTime: -0.1, smokeColor: [0, 0, 0], gradient: [{ at: 0, color: green }] },
  };
  renderer.configure({ sparks: false });
  const picture = await hdr([blackSky, own], side);
  expect(pixel(picture)).toEqual([0, expect.closeTo(3, 0), 0]);
  expect(difference(await hdr([blackSky, charge], side), picture)).toBeLessThan(1e-4);
});

/** An effect whose images are given as rows of RGBA texels, each repeated to fill 8 × 8. */
async function textured(layer, images, age = 1) {
  const read = async ({ pathname }) => {
    const rows = images[pathname.slice(1)].flatMap((row) =>
      new Array(8).fill(row.flatMap((texel) => new Array(8).fill(texel))),
    );
    return encode({ width: rows[0].length, height: rows.length, data: Uint8Array.from(rows.flat(2)) });
  };
  return played(await loadEffect({ layers: named([{ size: 4, ...layer }]) }, { base: 'file:///', read }), age);
}

const [red, green, blue, clear] = [
  [255, 0, 0, 255],
  [0, 255, 0, 255],
  [0, 0, 255, 255],
  [0, 0, 0, 0],
];
const quarters = {
  'a.png': [
    [red, green],
    [blue, [188, 188, 188, 128]],
  ],
};
const corners = (picture) =>
  [
    [40, 24],
    [56, 24],
    [40, 40],
    [56, 40],
  ].map((place) => pixel(picture, ...place));

test('a texture stands upright, is sRGB, turns anticlockwise, and can be a decal', async () => {
  const texture = { src: 'a.png' };
  const upright = [
    [1, 0, 0],
    [0, 1, 0],
    [0, 0, 1],
    [0.25, 0.25, 0.25],
  ].map((color) => closeTo(color, 1));
  expect(corners(await hdr([blackSky, await textured({ texture }, quarters)], side))).toEqual(upright);
  expect(corners(await hdr([blackSky, await textured({ texture, facing: 'fixed' }, quarters)], above))).toEqual(
    upright,
  );
  const turned = corners(await hdr([blackSky, await textured({ texture, rotation: 90 }, quarters)], side));
  expect(turned).toEqual([1, 3, 0, 2].map((corner) => upright[corner]));
  const stage = [whiteSky, floor(matt([0, 0, 0]))];
  expect(corners(await hdr([...stage, await textured({ kind: 'decal', texture }, quarters)], above))).toEqual(upright);
  const second = await textured({ kind: 'decal', texture: { ...texture, columns: 2, rows: 2, frame: 1 } }, quarters);
  expect(corners(await hdr([...stage, second], above))).toEqual(new Array(4).fill(upright[1]));
});

test('a flipbook plays over a life, and blends its frames along their motion', async () => {
  const book = { src: 'a.png', columns: 2, rows: 2 };
  const middle = async (texture, age) => pixel(await hdr([blackSky, await textured({ texture }, quarters, age)], side));
  expect(await middle({ ...book, blendFrames: false }, 1.2)).toEqual(closeTo([0, 0, 1]));
  expect(await middle(book, 2 / 3)).toEqual(closeTo([0, 1, 0]));

  // A bar moves from the second sixth of its frame to the fourth, which is a third of a side.
  const images = {
    'a.png': [new Array(12).fill(clear).with(1, red).with(9, red)],
    'm.png': [new Array(12).fill([255, 128, 0, 255])],
  };
  const bars = async (more) => {
    const picture = await hdr(
      [blackSky, await textured({ texture: { src: 'a.png', columns: 2, ...more } }, images)],
      side,
    );
    return [39, 45, 51].map((x) => pixel(picture, x, 32)[0] > 0.05);
  };
  expect(await bars({})).toEqual([true, false, true]);
  expect(await bars({ motion: 'm.png', motionScale: 1 / 3 })).toEqual([false, true, false]);
});

test('six-way light takes each side from its own channel', async () => {
  const images = { 'a.png': [[[255, 204, 153, 255]]], 'b.png': [[[102, 51, 26, 0]]] };
  const smoke = await textured({ blend: 'lit', texture: { src: 'a.png', sixWay: 'b.png' } }, images);
  const found = [];
  for (const direction of [
    [1, 0, 0],
    [0, 1, 0],
    [0, 0, -1],
    [-1, 0, 0],
    [0, 0, 1],
  ])
    found.push(
      pixel(await hdr([blackSky, { sun: { direction, intensity: Math.PI, color: [1, 1, 1] } }, smoke], side))[0],
    );
  expect(found).toEqual(closeTo([1, 0.8, 0.6, 0.4, 0.1]));
});
