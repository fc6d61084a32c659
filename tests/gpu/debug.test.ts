import { createSnapshot } from 'reprise';
import { expect, test } from 'vitest';
import { sharedRenderer } from './pictures.ts';

const { renderer, hdr } = await sharedRenderer({ width: 64, height: 64 });

test("the debug view draws an unseen collider's edges where they are, and nothing when it is off", async () => {
  const entities = [
    { sky: { kind: 'uniform', color: [0, 0, 0] } },
    { shape: { kind: 'box', visible: false }, body: {} },
  ];
  const snapshot = createSnapshot({ time: 0, entities });
  const camera = { position: [0, 0, 10.5], target: [0, 0, 0], fov: (360 / Math.PI) * Math.atan(0.1) };
  const greenAlongRow = async (debugBodies) => {
    renderer.configure({ debugBodies });
    const { data } = await hdr(snapshot, camera);
    return Array.from({ length: 64 }, (_, x) => x).filter((x) => data[(32 * 64 + x) * 4 + 1] > 0.5);
  };
  const columns = await greenAlongRow(true);
  // The near face is half as wide as the picture, and the far one ten elevenths of that.
  expect([columns.at(0), columns.at(-1)]).toEqual([15, 48]);
  expect(columns.filter((x) => x > 18 && x < 45)).toEqual([]);
  expect(await greenAlongRow(false)).toEqual([]);
});
