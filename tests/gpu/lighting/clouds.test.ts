import { expect, test } from 'vitest';
import { changedPlaces, floor, matt, sharedRenderer } from '../pictures.ts';

const { hdr } = await sharedRenderer({ width: 32, height: 32, shadows: false });

test('clouds shade the same places of a transparent surface as of an opaque one', async () => {
  const seen = (opacity, x) =>
    hdr([{ sun: {} }, { sky: { clouds: 0.5 } }, floor({ ...matt([0.5, 0.5, 0.5]), opacity })], {
      position: [x, 900, 0],
      target: [x, 0, 0],
      fov: 90,
    });
  const opaque = await seen(1, 700);
  expect(changedPlaces(await seen(1, 0), opaque).length).toBeGreaterThan(100);
  expect(changedPlaces(await seen(0.999, 700), opaque).length).toBe(0);
});
