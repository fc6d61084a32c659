// Expected values are from the formulas of glTF 2.0 and of each extension.
import { describe, expect, test } from 'vitest';
import { blackSky, errorOf, meanColor, pixel, places, sharedRenderer, uniformSky, whiteSky } from '../pictures.ts';
import { facing, squareGltf, withModel } from './square.ts';

const { hdr } = await sharedRenderer();
const [red, green, white, clear] = [0xff0000ff, 0x00ff00ff, 0xffffffff, 0].map((bits) =>
  [24, 16, 8, 0].map((shift) => (bits >>> shift) & 255),
);
const draw = async (material, images, entities, height, more) =>
  hdr(await withModel(squareGltf(material, images, more), entities), facing(height));
const dielectric = (baseColorFactor, roughnessFactor, more) => ({
  pbrMetallicRoughness: { baseColorFactor, roughnessFactor, metallicFactor: 0, ...more },
});
const noSpecular = { KHR_materials_specular: { specularFactor: 0 } };
const lambert = { ...dielectric([1, 1, 1, 1], 1), extensions: noSpecular };
const quarters = (picture) => [0, 1, 2, 3].map((at) => pixel(picture, 32 + 32 * (at & 1), 16 + 32 * (at >> 1)));
const isGreen = ([r, g]) => Number(g > 0.9) - Number(r > 0.1);

describe('each texture has its own coordinates', () => {
  const shifted = { KHR_texture_transform: { offset: [0.5, 0] } };
  test.each([
    ['when only the base colour is moved', { extensions: shifted }, {}, [-1, 1, -1, 1]],
    ['when only it is moved', {}, { extensions: shifted }, [1, -1, 1, -1]],
    ['when it uses the second set', {}, { texCoord: 1 }, [-1, -1, 1, 1]],
  ])('%s', async (_, base, emissive, expected) => {
    const material = {
      ...dielectric([1, 1, 1, 1], 1, { baseColorTexture: { index: 0, ...base } }),
      emissiveFactor: [1, 1, 1],
      emissiveTexture: { index: 1, ...emissive },
    };
    expect(quarters(await draw(material, [[[white]], [[red, green]]], [blackSky])).map(isGreen)).toEqual(expected);
  });
});

test('an unlit material is its base colour in any light', async () => {
  const material = { ...dielectric([0.2, 0.4, 0.8, 1], 0.2), extensions: { KHR_materials_unlit: {} } };
  for (const lights of [[blackSky], [whiteSky, { sun: { direction: [0, 0, 1] } }]])
    expect(errorOf(pixel(await draw(material, [], lights)), [0.2, 0.4, 0.8])).toBeLessThan(0.01);
});

const coat = (clearcoatFactor) => ({ clearcoatFactor, clearcoatRoughnessFactor: 0.5 });

test.each([
  ['no extension', {}, [0.04, 0.04, 0.04]],
  ['an index of 2', { KHR_materials_ior: { ior: 2 } }, [1 / 9, 1 / 9, 1 / 9]],
  [
    'a specular factor and colour',
    { KHR_materials_specular: { specularFactor: 0.5, specularColorFactor: [4, 2, 1] } },
    [0.08, 0.04, 0.02],
  ],
  ['a clear coat alone', { ...noSpecular, KHR_materials_clearcoat: coat(0.5) }, [0.02, 0.02, 0.02]],
  ['a clear coat', { KHR_materials_clearcoat: coat(1) }, [0.0784, 0.0784, 0.0784]],
])('black glass with %s has the highlight of its reflectance, face on', async (_, extensions, expected) => {
  // GGX's peak is the reflectance times the irradiance, over 4π times the fourth power of the roughness.
  const sun = { sun: { direction: [0, 0, 1], intensity: 4 * Math.PI * 0.5 ** 4 } };
  const picture = await draw({ ...dielectric([0, 0, 0, 1], 0.5), extensions }, [], [blackSky, sun]);
  expect(errorOf(pixel(picture), expected)).toBeLessThan(0.02);
});

test('transmission passes what is behind, tinted, where its texture says', async () => {
  const extensions = { KHR_materials_transmission: { transmissionFactor: 1, transmissionTexture: { index: 0 } } };
  const wall = {
    transform: { position: [0, 0, -2] },
    shape: { kind: 'box', halfExtents: [3, 3, 0.1] },
    material: { color: [0, 0, 0], emissive: [2, 2, 2] },
  };
  const material = { ...dielectric([1, 0.5, 0.25, 1], 0), extensions };
  const [through, blocked] = quarters(await draw(material, [[[red, green]]], [blackSky, wall]));
  expect(errorOf(through, [2 * 0.96, 0.96, 0.48])).toBeLessThan(0.02);
  expect(Math.max(...blocked)).toBeLessThan(0.01);
});

describe("a model's lights", () => {
  const litBy = (light) =>
    draw(lambert, [], [blackSky], 2, {
      extensions: { KHR_lights_punctual: { lights: [light] } },
      nodes: [{ mesh: 0 }, { translation: [0, 0, 2], extensions: { KHR_lights_punctual: { light: 0 } } }],
      scenes: [{ nodes: [0, 1] }],
    });
  const color = [1, 0.5, 0.25];
  const times = (factor) => color.map((part) => (part * factor) / Math.PI);
  /** The cosine towards the light, at a pixel 24 to the right of the middle. */
  const cosine = 2 / Math.hypot(2, 24.5 / 32);

  test('a point falls off with the square of distance, and a directional one does not', async () => {
    const point = await litBy({ type: 'point', intensity: 8, color });
    expect(errorOf(pixel(point, 72), times(2 * cosine ** 3))).toBeLessThan(0.03);
    const directional = await litBy({ type: 'directional', intensity: 3, color });
    expect(errorOf(pixel(directional, 72), times(3))).toBeLessThan(0.03);
  });

  test.each([0.3, 0.5])('a spot fades to its outer angle of %d', async (outerConeAngle) => {
    const spot = await litBy({ type: 'spot', intensity: 8, color, spot: { innerConeAngle: 0.1, outerConeAngle } });
    const fade = Math.max((cosine - Math.cos(outerConeAngle)) / (Math.cos(0.1) - Math.cos(outerConeAngle)), 0) ** 2;
    expect(errorOf(pixel(spot), times(2))).toBeLessThan(0.03);
    expect(pixel(spot, 72)[0]).toBeCloseTo(times(2 * cosine ** 3 * fade)[0], 2);
  });
});

test.each([0.5, 4.6, 7.3])('a cut-out keeps its cover and its colour in a view %d m high', async (height) => {
  const stripes = Array(256).fill(Array.from({ length: 256 }, (_, x) => (x % 8 < 3 ? red : clear)));
  const material = {
    ...dielectric([1, 1, 1, 1], 1, { baseColorTexture: { index: 0 } }),
    alphaMode: 'MASK',
    extensions: { KHR_materials_unlit: {} },
  };
  const picture = await draw(material, [stripes], [uniformSky([0, 0, 1])], height);
  const reach = Math.min(64 / height - 1, 32);
  const inside = places(picture).filter(([x, y]) => Math.abs(x - 47.5) < reach && Math.abs(y - 31.5) < reach);
  const [solid, , open] = meanColor(picture, inside);
  expect(Math.abs(solid - 3 / 8)).toBeLessThan(0.04);
  expect(Math.abs(open - 5 / 8)).toBeLessThan(0.04);
});
