import { math } from 'reprise';
import { expect, test } from 'vitest';
import { at, box, changedPlaces, floor, glowing, sharedRenderer, whiteSky } from '../pictures.ts';

const { renderer, hdr, depth } = await sharedRenderer();

/** The pixels that plants change. */
async function planted(entities, camera) {
  renderer.configure({ plantSamples: 0 });
  const bare = await hdr([whiteSky, ...entities], camera);
  renderer.configure({ plantSamples: 4 });
  return changedPlaces(await hdr([whiteSky, ...entities], camera), bare, 0.005);
}

const low = { position: [0, 0.6, 4], target: [0, 0.3, 0], fov: 30 };

test('grass hides the foot of a wall, up to half a metre, and leaves depth alone', async () => {
  const scene = [floor(), box([0, 1, -0.1], [9, 1, 0.1], glowing([1, 0, 0]))];
  const rowAt = (height) =>
    32 + (32 * Math.tan(Math.atan((0.6 - height) / 4) - Math.atan(0.3 / 4))) / Math.tan(Math.PI / 12);
  const top = Math.min(...(await planted(scene, low)).map(([, row]) => row));
  expect(top).toBeLessThan(rowAt(0.1));
  expect(top).toBeGreaterThan(rowAt(0.6));
  const seen = await depth(scene, low);
  renderer.configure({ plantSamples: 0 });
  expect((await depth(scene, low)).data).toEqual(seen.data);
});

test('grass lies down in a gale, and under a blast unless a wall shields it', async () => {
  renderer.configure({ sparks: false, flashLight: false, scorchMarks: false, smokeShadows: false });
  const scene = [floor(), box([0, 1, -0.1], [3, 1, 0.1], glowing([1, 0, 0]))];
  // The foot of the wall is at row 41.
  const standing = async (...more) => (await planted([...scene, ...more], low)).filter(([, row]) => row < 40).length;
  const blast = (z) => at([z > 0 ? 7 : 0, 0.5, z], { explosion: { chargeMass: 8, startTime: -0.06, sizeScale: 0.01 } });
  const calm = await standing();
  expect(await standing({ air: { wind: [30, 0, 0] } })).toBeLessThan(0.5 * calm);
  expect(await standing(blast(1))).toBeLessThan(0.6 * calm);
  expect(await standing(blast(-3))).toBe(calm);
});

test('none grows on soil, through a slab or on worn earth', async () => {
  const down = { position: [0, 2, 2], target: [0, 0, 0], fov: 30 };
  expect((await planted([floor()], down)).length).toBeGreaterThan(0.1 * 96 * 64);
  expect(await planted([floor({ surface: 'soil' })], down)).toEqual([]);
  expect(await planted([floor(), box([0, 0, 0], [9, 0.03, 9], {})], down)).toEqual([]);
  expect(await planted([floor(), { decal: { kind: 'earth', halfExtents: [40, 1, 40] } }], down)).toEqual([]);
});

test('trees break the skyline of a highland, but not above the tree line or under another terrain', async () => {
  const plateau = (height, surface) =>
    at([0, -height, 0], {
      shape: {
        kind: 'terrain',
        size: [900, 900],
        heights: [
          [height, height],
          [height, height],
        ],
      },
      material: { surface },
    });
  const level = { position: [0, 2, 0], target: [0, 2, -1], fov: 20 };
  const inSky = async (...grounds) => (await planted(grounds, level)).filter(([, row]) => row < 30).length;
  expect(await inSky(plateau(100, 'highland'))).toBeGreaterThan(200);
  expect(await inSky(plateau(500, 'highland'))).toBe(0);
  expect(await inSky(plateau(100, 'highland'), at([0, -99, 0], plateau(100, 'soil')))).toBe(0);
});

const flat = [0, 0];

test.each([{ kind: 'plane' }, { kind: 'terrain', size: [40, 40], heights: [flat, flat] }])(
  'grass stands as thickly on a tilted $kind as on a level one',
  async (shape) => {
    const plantedAt = async (radians) => {
      const rotation = math.quat.fromAxisAngle([0, 0, 1], radians);
      const turned = (vector) => math.quat.rotate(rotation, vector);
      const camera = { position: turned([0, 3, 3]), target: [0, 0, 0], up: turned([0, 1, 0]), fov: 30 };
      return (await planted([{ transform: { rotation }, shape }], camera)).length;
    };
    const expected = await plantedAt(0);
    expect(expected).toBeGreaterThan(0.1 * 96 * 64);
    expect((await plantedAt(0.4)) / expected).toBeCloseTo(1, 1);
  },
);
