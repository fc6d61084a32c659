import { readFileSync } from 'node:fs';
import { createSnapshot } from 'reprise';
import { createEffectsRenderer, createRenderer } from 'reprise/gpu';
import { afterAll, expect, test } from 'vitest';
import { mat4d } from 'wgpu-matrix';
import { camera, createShieldPass, createYard, shield } from '../../../demos/examples/shield.ts';
import { drawHosted, lookAt, wall } from '../hosts/host.ts';
import { at, blackSky, box, centroid, changedPlaces, glowing, sharedRenderer } from '../pictures.ts';

const { device } = (await sharedRenderer()).renderer;
const passes = [await createShieldPass(readFileSync('demos/examples/shield.wgsl', 'utf8'))];
const stage = await createRenderer({ device, passes, prepare: [], width: 48, height: 48, shadowResolution: 128 });
const guest = await createEffectsRenderer({ device, passes, prepare: [], shadowResolution: 128 });
afterAll(() => [stage, guest].map((renderer) => renderer.dispose()));

const snapshotOf = (entities) => createSnapshot({ time: 0, entities }, { components: [shield] });
const gray = [0.1, 0.1, 0.1];
/** Each draws 12 m square, at 4 pixels to the metre, from along Z. */
const hosts = {
  stage: (wallAt, entities) =>
    stage.capture(
      snapshotOf([blackSky, box([0, 0, wallAt - 1], [30, 30, 1], glowing(gray)), ...entities]),
      { position: [0, 0, 20], target: [0, 0, 0], orthoHeight: 12 },
      { output: 'hdr' },
    ),
  'another renderer': (wallAt, entities) => {
    const matrices = { viewMatrix: lookAt([0, 0, 20], [0, 0, 0]), projectionMatrix: mat4d.ortho(-6, 6, -6, 6, 0, 50) };
    return drawHosted(device, { size: [48, 48], ...matrices }, [wall(wallAt, gray)], (textures) =>
      guest.render(snapshotOf(entities), { ...textures, ...matrices }),
    );
  },
};

test.each(Object.keys(hosts))("the example's shield is a disc on %s, and a wall hides it", async (name) => {
  const draw = hosts[name];
  const entities = [at([2, 1, 0], { shield: { radius: 3 } })];
  const disc = changedPlaces(await draw(-5, entities), await draw(-5, []), 0.005);
  expect(disc.length / (Math.PI * 12 ** 2)).toBeCloseTo(1, 1);
  for (const [axis, middle] of centroid(disc).entries()) expect(middle).toBeCloseTo([32, 20][axis], 0);
  // A wall 2.4 m in front of its centre leaves a cap whose radius is 1.8 m.
  const cap = changedPlaces(await draw(2.4, entities), await draw(2.4, []), 0.005);
  expect(cap.length / (Math.PI * 7.2 ** 2)).toBeCloseTo(1, 1);
  expect(changedPlaces(await draw(4, entities), await draw(4, []), 0.005)).toEqual([]);
});

test("the example's own scene is timed under the name of its pass, and is the same after a rewind", async () => {
  const world = await createYard();
  const draw = (tick) => {
    world.seek(tick);
    return stage.capture(world.snapshot(), camera);
  };
  world.step(60);
  const [first, later, again] = [await draw(30), await draw(60), await draw(30)];
  expect(stage.diagnostics.passes.shields).toBeGreaterThan(0);
  expect(again).toEqual(first);
  expect(later).not.toEqual(first);
});
