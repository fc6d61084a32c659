import { createWorld, loadScene, raycast } from 'reprise';
import { cameraRay } from 'reprise/gpu';
import { describe, expect, test } from 'vitest';
import { folder, gltf, png } from '../../components/files.ts';
import {
  at,
  blackSky,
  box,
  difference,
  errorOf,
  floor,
  glowing,
  matt,
  meanColor,
  pixel,
  places,
  placesWhere,
  sharedRenderer,
  sum,
  uniformSky,
  whiteSky,
} from '../pictures.ts';

const { renderer, color, hdr, depth, ids, normals } = await sharedRenderer();
const above = { position: [0, 20, 0], target: [0, 0, 0], orthoHeight: 16 };
const grey = matt([0.5, 0.5, 0.5]);

describe('geometry', () => {
  const turned = { rotation: [0.2, 0.3, 0.1, Math.sqrt(0.86)] };
  const shapes = [
    { shape: { kind: 'plane' } },
    at([-4, 1.5, 0], { transform: turned, shape: { kind: 'box', halfExtents: [1, 0.6, 0.8] } }),
    at([-1, 1, 1], { shape: { kind: 'sphere', radius: 1 } }),
    at([1.5, 1.6, 0], { transform: turned, shape: { kind: 'capsule', radius: 0.6, halfHeight: 0.8 } }),
    at([4, 1.5, 0], { transform: turned, shape: { kind: 'cylinder', radius: 0.8, halfHeight: 1 } }),
    at([0, 0.1, -6], {
      shape: {
        kind: 'terrain',
        size: [14, 6],
        heights: [
          [3, 4, 2],
          [0, 1, 0],
        ],
      },
    }),
  ];

  test.each([{ fov: 50 }, { orthoHeight: 8 }])('depth, id and normal agree with ray casts through %o', async (lens) => {
    const world = await loadScene({ entities: shapes });
    const camera = { position: [0, 6, 8], target: [0, 0, 0], ...lens };
    const [depths, seen, facing] = [await depth(world, camera), await ids(world, camera), await normals(world, camera)];
    // A curved outline is drawn as a polygon.
    const inner = placesWhere(seen, (id, [x, y]) =>
      [
        [1, 0],
        [-1, 0],
        [0, 1],
        [0, -1],
      ].every(([right, down]) => pixel(seen, x + right, y + down) === id),
    );
    const agreeing = inner.filter(([x, y]) => {
      const { origin, direction } = cameraRay(camera, 96, 64, x + 0.5, y + 0.5);
      const hit = raycast(world, origin, direction, 1000);
      const along = hit.distance * (-0.6 * direction[1] - 0.8 * direction[2]);
      const cosine = pixel(facing, x, y).reduce((total, part, axis) => total + part * hit.normal[axis], 0);
      return pixel(seen, x, y) === hit.entity && Math.abs(pixel(depths, x, y) - along) < 0.05 && cosine > 0.9;
    });
    expect(new Set(seen.data).size).toBe(shapes.length);
    // The rest are at creases, which terrain's normals smooth over.
    expect(agreeing.length / inner.length).toBeGreaterThan(0.99);
  });

  test('a crater shows, and a rewind fills it in', async () => {
    const heights = Array.from({ length: 65 }, () => Array(65).fill(0));
    const world = await loadScene({ entities: [{ shape: { kind: 'terrain', size: [16, 16], heights } }] });
    const before = world.checkpoint();
    world.spawn({ explosion: { chargeMass: 8, crater: true } });
    world.step(2);
    const dug = pixel(await depth(world, above));
    expect(dug).toBeGreaterThan(20.2);
    expect(dug).toBeCloseTo(raycast(world, [0.125, 20, 0.125], [0, -1, 0], 50).distance, 2);
    world.restore(before);
    expect(pixel(await depth(world, above))).toBeCloseTo(20, 3);
  });

  test('a scene far from the origin looks as it does there', async () => {
    const shown = (x) =>
      hdr([{ sun: {} }, floor(grey), box([x, 1, 0], [1, 1, 1], grey)], { position: [x + 3, 3, 6], target: [x, 1, 0] });
    expect(difference(await shown(4e6), await shown(0))).toBeLessThan(0.001);
  });
});

describe('light', () => {
  test('a matt floor has albedo × irradiance × cosine / π under the sun, and its albedo under a white sky', async () => {
    const sun = { sun: { direction: [3, 4, 0], color: [1, 0.5, 0.25], intensity: 2 } };
    const expected = [1, 0.5, 0.25].map((part) => (0.5 * 2 * part * 0.8) / Math.PI);
    expect(errorOf(pixel(await hdr([blackSky, sun, floor(grey)], above)), expected)).toBeLessThan(0.005);
    expect(errorOf(pixel(await hdr([whiteSky, floor(grey)], above)), [0.5, 0.5, 0.5])).toBeLessThan(0.01);
  });

  test('sky light has no seams: a matt ball is even all over', async () => {
    const ball = { shape: { kind: 'sphere', radius: 7 }, material: matt([1, 0.5, 1]) };
    const picture = await hdr([whiteSky, ball], above);
    expect(placesWhere(picture, ([red]) => Math.abs(red - 1) > 0.03)).toEqual([]);
    // In red it cannot be told from the sky, so its green shows that it is there.
    expect(pixel(picture)[1]).toBeCloseTo(0.5, 1);
  });

  test('a white metal ball vanishes against a uniform sky, at any roughness, and a grey one does not', async () => {
    for (const roughness of [0.1, 0.5, 0.9]) {
      const ball = { shape: { kind: 'sphere', radius: 6 }, material: { color: [1, 1, 1], metallic: 1, roughness } };
      expect(errorOf(meanColor(await hdr([whiteSky, ball], above)), [1, 1, 1])).toBeLessThan(0.02);
      const dull = { ...ball, material: { ...ball.material, color: [0.8, 0.8, 0.8] } };
      expect(errorOf(meanColor(await hdr([whiteSky, dull], above)), [1, 1, 1])).toBeGreaterThan(0.02);
    }
  });

  test('a point light falls off with the square of distance', async () => {
    const picture = await hdr([blackSky, floor(grey), at([0.125, 3, 0.125], { light: { intensity: 100 } })], above);
    for (const aside of [0, 4]) {
      const distance = Math.hypot(3, aside);
      expect(pixel(picture, 48 + 4 * aside, 32)[0] / ((0.5 * 100 * 3) / distance ** 3 / Math.PI)).toBeCloseTo(1, 1);
    }
  });

  test('a shadow falls where the sun is hidden, unless the solid casts none or it is past the shadow distance', async () => {
    const scene = (castsShadow) => [
      blackSky,
      { sun: { direction: [1, 1, 0] } },
      floor(grey),
      box([0, 5, 0], [1.5, 0.1, 1.5], grey, { castsShadow }),
    ];
    const shade = async (castsShadow, camera = above) =>
      placesWhere(await hdr(scene(castsShadow), camera), ([red]) => red < 0.22).map(([x]) => (x - 47.5) / 4);
    const dark = await shade(true);
    expect(Math.abs(Math.min(...dark) + 6.5)).toBeLessThan(0.4);
    expect(Math.abs(Math.max(...dark) + 3.5)).toBeLessThan(0.4);
    expect(await shade(false)).toEqual([]);
    const inPerspective = { position: [0, 20, 0], target: [0, 0, 0] };
    expect(await shade(true, inPerspective)).not.toEqual([]);
    renderer.configure({ shadowDistance: 10 });
    expect(await shade(true, inPerspective)).toEqual([]);
  });

  test.each([
    ['rectangle', 4, 2, 4],
    ['rectangle', 10, 0.75, 4],
    ['disc', 10, 3, Math.PI],
  ])('a %s decal of half extents %d and %d m paints its area', async (kind, x, z, areaFactor) => {
    const decal = { kind, halfExtents: [x, 1, z], color: [0.9, 0, 0] };
    const picture = await hdr([whiteSky, floor(grey), { decal }], above);
    const [bare, painted] = [pixel(picture, 0, 0)[1], pixel(picture)[1]];
    const area = sum(places(picture).map((place) => (bare - pixel(picture, ...place)[1]) / (bare - painted)));
    // There are 4 pixels to the metre, and an edge fades inward over 1.5 pixels.
    expect(area / (areaFactor * (4 * x - 0.75) * (4 * z - 0.75))).toBeCloseTo(1, 1);
    expect(pixel(picture)[0]).toBeCloseTo(0.9, 1);
  });

  test('fog follows Beer–Lambert', async () => {
    const picture = await hdr([{ sky: { ...blackSky.sky, fogDensity: 0.05 } }, floor(glowing([1, 1, 1]))], above);
    expect(pixel(picture)[0]).toBeCloseTo(Math.exp(-1), 2);
  });

  test('the atmosphere is blue overhead and lights the scene blue; a low sun reddens it', async () => {
    const sky = (direction) => [{ sky: { clouds: 0 } }, { sun: { direction } }];
    const [red, , blue] = pixel(await hdr(sky([1, 1, 0]), { position: [0, 0, 0], target: [-0.3, 1, 0] }));
    expect(blue).toBeGreaterThan(2 * red);
    const shaded = pixel(await hdr([...sky([1, 1, 0]), floor(grey), box([9, 9, 0], [4, 0.1, 4], grey)], above));
    expect(shaded[2]).toBeGreaterThan(1.3 * shaded[0]);
    const dusk = pixel(await hdr(sky([1, 0.03, 0]), { position: [0, 0, 0], target: [1, 0.03, 0.2] }));
    expect(dusk[0]).toBeGreaterThan(dusk[2]);
  });

  test('an .hdr sky is seen and lights the scene', async () => {
    const texels = places({ width: 4, height: 16 }).flatMap(([, y]) => (y < 8 ? [128, 64, 0, 130] : [0, 0, 128, 129]));
    const file = Buffer.concat([
      Buffer.from('#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 16 +X 4\n'),
      Buffer.from(texels),
    ]);
    const world = await loadScene(
      { entities: [{ sky: { kind: 'map', src: 'sky.hdr' } }, floor(grey)] },
      folder({ 'sky.hdr': file }),
    );
    expect(
      errorOf(pixel(await hdr(world, { position: [0, 1, 0], target: [1, 3, 0] })).slice(0, 2), [2, 1]),
    ).toBeLessThan(0.02);
    expect(errorOf(pixel(await hdr(world, above)).slice(0, 2), [1, 0.5])).toBeLessThan(0.04);
  });
});

test('transparent meshes blend back to front, whatever their order in the scene, and sensors may look through them', async () => {
  const panes = [
    [1, 0, 0],
    [0, 1, 0],
    [0, 0, 1],
  ].map((tint, index) => box([0, 3 - index, 0], [5, 0.01, 5], { ...glowing(tint), opacity: 0.5 }));
  for (const order of [panes, panes.toReversed()])
    expect(errorOf(pixel(await hdr([blackSky, ...order], above)), [0.5, 0.25, 0.125])).toBeLessThan(0.01);
  expect(pixel(await depth(panes, above))).toBeCloseTo(16.99, 3);
  expect(pixel(await depth(panes, above, { glass: false }))).toBe(Infinity);
});

test('anti-aliasing gives a slanted edge the shades between', async () => {
  const scene = [
    blackSky,
    { ...box([0, 0, 0], [5, 1, 5], glowing([1, 1, 1])), transform: { rotation: [0, 0.1, 0, Math.sqrt(0.99)] } },
  ];
  const between = async () => placesWhere(await color(scene, above), ([red]) => red > 20 && red < 235).length;
  renderer.configure({ bloom: 0, toneMap: 'none' });
  expect(await between()).toBeGreaterThan(60);
  renderer.configure({ antialias: false });
  expect(await between()).toBe(0);
});

describe('glTF', () => {
  const facing = { position: [0, 0, 9], target: [0, 0, 0], orthoHeight: 2 };
  const corners = [
    [-1, 1],
    [-1, -1],
    [1, -1],
    [-1, 1],
    [1, -1],
    [1, 1],
  ];
  const arrays = [
    new Float32Array(corners.flatMap(([x, y]) => [x, y, 0])),
    new Float32Array(corners.flatMap(([x, y]) => [(x + 1) / 2, (1 - y) / 2])),
    new Float32Array(corners.flatMap(() => [0.5, 1, 0.25])),
  ];

  /** A square that faces +Z. */
  async function square(material, texels, lights, { node = {}, attributes = {} } = {}) {
    const document = gltf(
      {
        accessors: ['VEC3', 'VEC2', 'VEC3'].map((type, bufferView) => ({
          bufferView,
          componentType: 5126,
          type,
          count: 6,
        })),
        meshes: [{ primitives: [{ attributes: { POSITION: 0, TEXCOORD_0: 1, ...attributes }, material: 0 }] }],
        nodes: [{ mesh: 0, ...node }],
        materials: [material],
        images: [{ uri: 'map.png' }],
        samplers: [{ magFilter: 9728 }],
        textures: [{ source: 0, sampler: 0 }],
      },
      arrays,
    );
    const world = await createWorld(folder({ 'square.gltf': document, 'map.png': png(texels, { type: 'rgb' }) }));
    await world.load('square.gltf');
    for (const entity of [...lights, { shape: { kind: 'mesh', src: 'square.gltf' }, material: { specular: 0 } }])
      world.spawn(entity);
    return hdr(world, facing);
  }
  const map = { index: 0 };
  const lambert = { metallicFactor: 0 };
  const quarters = [
    [
      [255, 0, 0],
      [0, 255, 0],
    ],
    [
      [0, 0, 255],
      [188, 188, 188],
    ],
  ];
  const rounded = (picture, x, y) => pixel(picture, x, y).map((value) => Math.round(value * 20) / 20);

  test('base colour and emission are sRGB, with the first row at the top', async () => {
    const lit = await square({ pbrMetallicRoughness: { ...lambert, baseColorTexture: map } }, quarters, [whiteSky]);
    const emitting = await square({ emissiveTexture: map, emissiveFactor: [1, 1, 1] }, quarters, [blackSky]);
    for (const picture of [lit, emitting])
      expect([rounded(picture, 32, 16), rounded(picture, 64, 16), rounded(picture, 64, 48)]).toEqual([
        [1, 0, 0],
        [0, 1, 0],
        [0.5, 0.5, 0.5],
      ]);
  });

  test('a mirrored node is mirrored and keeps its front; vertex colours multiply', async () => {
    const material = { pbrMetallicRoughness: { ...lambert, baseColorTexture: map } };
    expect(rounded(await square(material, quarters, [whiteSky], { node: { scale: [-1, 1, 1] } }), 32, 16)).toEqual([
      0, 1, 0,
    ]);
    expect(
      rounded(await square(material, quarters, [uniformSky([0, 0, 2])], { node: { rotation: [0, 1, 0, 0] } }), 32, 16),
    ).toEqual([0, 0, 2]);
    expect(rounded(await square(material, quarters, [whiteSky], { attributes: { COLOR_0: 2 } }), 32, 16)).toEqual([
      0.5, 0, 0,
    ]);
  });

  test('a normal map tilts red to the right and green up, and the blue of roughness-metal is metal', async () => {
    const sun = (direction) => [blackSky, { sun: { direction, intensity: Math.PI } }];
    const tilted = { pbrMetallicRoughness: lambert, normalTexture: map };
    expect(pixel(await square(tilted, [[[218, 128, 218]]], sun([1, 0, 1])))[0]).toBeCloseTo(1, 1);
    expect(pixel(await square(tilted, [[[128, 218, 218]]], sun([0, 1, 1])))[0]).toBeCloseTo(1, 1);
    expect(pixel(await square(tilted, [[[128, 218, 218]]], sun([0, -1, 1])))[0]).toBeCloseTo(0, 1);
    const halves = await square(
      { pbrMetallicRoughness: { metallicRoughnessTexture: map } },
      [
        [
          [0, 255, 0],
          [0, 30, 255],
        ],
      ],
      sun([1, 0, 1]),
    );
    expect(pixel(halves, 32, 32)[0]).toBeCloseTo(Math.SQRT1_2, 1);
    expect(pixel(halves, 64, 32)[0]).toBeLessThan(0.02);
  });
});
