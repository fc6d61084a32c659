import { loadScene, math } from 'reprise';
import { expect, test } from 'vitest';
import { folder, png } from '../../components/files.ts';
import { exr } from '../../importers/images/writers.ts';
import { at, centroid, errorOf, floor, matt, pixel, placesWhere, sharedRenderer } from '../pictures.ts';

const { hdr } = await sharedRenderer({ ambientOcclusion: false });
const { vec3, quat } = math;
const [width, height] = [256, 128];
const polarOf = (row) => ((row + 0.5) / height) * Math.PI;
const above = { position: [0, 20, 0], target: [0, 0, 0], up: [0, 0, -1], orthoHeight: 8 };
const tint = [1, 0.8, 0.5];

/** An even sky, with a sun of some irradiance in one pixel. */
function sunny(row, column, irradiance, blue = 0.2) {
  const radiance = irradiance / (Math.sin(polarOf(row)) * (Math.PI / height) ** 2);
  const longitude = ((column + 0.5) / width - 0.5) * 2 * Math.PI;
  const rows = Array.from({ length: height }, () => Array(width).fill([blue, blue, blue]));
  rows[row][column] = tint.map((part) => blue + part * radiance);
  const across = Math.sin(polarOf(row));
  const direction = [across * Math.cos(longitude), Math.cos(polarOf(row)), across * Math.sin(longitude)];
  return {
    file: exr(rows),
    direction,
    ground: tint.map((part) => blue + (part * irradiance * direction[1]) / Math.PI),
  };
}

function under(name, file, sky, ...entities) {
  const scene = { entities: [{ sky: { kind: 'map', src: name, ...sky } }, floor(matt([1, 1, 1])), ...entities] };
  return loadScene(scene, { ...folder({ [name]: file }), physics: false });
}

test.each([
  ['at the seam', 40, 0, 3],
  ['overhead', 0, 70, 3],
  ['far brighter than a half float', 30, 100, 3000],
])('a sun %s keeps all its light, with a sun entity or without', async (_, row, column, irradiance) => {
  const { file, ground } = sunny(row, column, irradiance);
  expect(errorOf(pixel(await hdr(await under('a.exr', file), above)), ground)).toBeLessThan(0.02);
  const low = { sun: { direction: [1, 0, 0] } };
  expect(errorOf(pixel(await hdr(await under('a.exr', file, {}, low), above)), ground)).toBeLessThan(0.05);
});

test.each([0, 2])('turned by %d radians, its sun is seen where it shines from, and casts a shadow', async (angle) => {
  const { file, direction, ground } = sunny(32, 100, 3);
  const toSun = quat.rotate(quat.fromAxisAngle([0, 1, 0], angle), direction);
  const ball = at([0, 2, 0], { shape: { kind: 'sphere' }, material: { emissive: [9, 9, 9] } });
  const world = await under('a.exr', file, { angleRadians: angle, color: [0.5, 0.5, 0.5] }, ball);
  const picture = await hdr(world, above);
  const middle = centroid(placesWhere(picture, ([red]) => red < 0.25 * ground[0]));
  const expected = [48 - (16 * toSun[0]) / toSun[1], 32 - (16 * toSun[2]) / toSun[1]];
  expect(Math.hypot(middle[0] - expected[0], middle[1] - expected[1])).toBeLessThan(1);
  expect(errorOf(pixel(picture, ...middle), [0.1, 0.1, 0.1])).toBeLessThan(0.05);
  expect(pixel(await hdr(world, { position: [0, 9, 0], target: vec3.add([0, 9, 0], toSun) }))[0]).toBeGreaterThan(1000);
});

test('a panorama in nits is as bright as one in our units, once its colour scales it', async () => {
  const { file, ground } = sunny(40, 9, 3e6, 2e5);
  const picture = await hdr(await under('a.exr', file, { color: [1e-6, 1e-6, 1e-6] }), above);
  expect(errorOf(pixel(picture), vec3.scale(ground, 1e-6))).toBeLessThan(0.02);
});

test('an image is an sRGB sky, with +X at its centre', async () => {
  const row = [0, 1, 2, 3, 4, 5, 6, 7].map((column) => (column === 3 || column === 4 ? [255, 188, 0] : [0, 188, 255]));
  const world = await under('a.png', png(Array(4).fill(row), { type: 'rgb' }), { color: [2, 2, 2] });
  const seen = async (x) => pixel(await hdr(world, { position: [0, 1, 0], target: [x, 1.3, 0] })).map(Math.round);
  expect([await seen(1), await seen(-1)]).toEqual([
    [2, 1, 0],
    [0, 1, 2],
  ]);
  expect(pixel(await hdr(world, above))[1]).toBeCloseTo(1, 1);
});
