import { defineEffect } from 'reprise';
import { describe, expect, test } from 'vitest';
import { at, blackSky, box, difference, floor, matt, meanColor, pixel, sharedRenderer } from '../pictures.ts';

const { hdr } = await sharedRenderer({ width: 48, height: 48, shadowDistance: 150, shadowResolution: 1024 });
const grey = matt([0.5, 0.5, 0.5]);

describe('a sun under the horizon', () => {
  const faceLit = async (height, others) => {
    const scene = [{ sun: { direction: [0, height, -1] } }, box([0, 2, 0], [1, 1, 1], grey), ...others];
    return pixel(await hdr(scene, { position: [0, 2, -6], target: [0, 2, 0] }))[0];
  };
  const full = (0.5 * 4) / Math.PI;

  test.each([
    ['an atmosphere', []],
    ['a plain sky over the sea', [blackSky, { water: { preset: 'ocean' } }]],
  ])('gives no light in %s', async (_, others) => {
    expect(await faceLit(-0.25, others)).toBeLessThan(0.01);
    expect(await faceLit(0, others)).toBeGreaterThan(0.99 * full);
  });

  test('shines on where there is no horizon', async () => {
    expect(await faceLit(-0.25, [blackSky])).toBeCloseTo(full / Math.hypot(1, 0.25), 2);
  });
});

test('a large particle just under a roof is in its shade', async () => {
  const src = defineEffect({ layers: [{ name: 'puff', burst: 1, lifetime: 9, size: 3, blend: 'lit' }] });
  const scene = [blackSky, { sun: { direction: [0, 1, 0] } }, at([0, 2.7, 0], { effect: { src, startTime: -1 } })];
  const seen = async (more) => pixel(await hdr([...scene, ...more], { position: [0, 2, 6], target: [0, 2.5, 0] }))[0];
  expect(await seen([])).toBeGreaterThan(0.05);
  expect(await seen([box([0, 3, 0], [9, 0.025, 9], grey)])).toBe(0);
});

describe('orthographic shadows', () => {
  const lit = [blackSky, { sun: { direction: [1, 1, 0] } }];
  const hill = {
    shape: {
      kind: 'terrain',
      size: [40, 40],
      heights: [
        [0, 0],
        [0, 0],
      ],
    },
    material: grey,
  };

  test.each([
    ['a plane', floor(grey)],
    ['a terrain', hill],
    ['a slab', box([0, -1, 0], [20, 1, 20], grey)],
  ])('on %s are the same from any distance', async (_, ground) => {
    const scene = [...lit, ground, box([4, 4, 0], [0.5, 0.5, 0.5], grey)];
    for (const [x, y, z] of [
      [0, 1, 0],
      [0, 0.6, 0.8],
    ]) {
      const from = (metres) =>
        hdr(scene, { position: [x * metres, y * metres, z * metres], target: [0, 0, 0], orthoHeight: 4 });
      const near = await from(20);
      expect(pixel(near)[0]).toBe(0);
      expect(meanColor(near)[0]).toBeGreaterThan(0.2);
      for (const metres of [200, 5000]) expect(difference(await from(metres), near)).toBeLessThan(1e-3);
    }
  });

  test('reach the ground under something that flies far above it', async () => {
    const scene = [
      ...lit,
      floor(grey),
      box([4, 4, 0], [0.5, 0.5, 0.5], grey),
      at([1.5, 900, 1.5], { shape: { kind: 'box' } }),
    ];
    expect(pixel(await hdr(scene, { position: [0, 1000, 0], target: [0, 0, 0], orthoHeight: 4 }))[0]).toBe(0);
  });
});
