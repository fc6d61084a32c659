// The release with rules version 1 wrote these files. It read no skin, morph target or instance, and took in silence
// some values that are malformed. Never write them again.
import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { loadAsset, loadReplay, measureModel, raycast, readReplay, saveReplay } from 'reprise';
import { expect, test, vi } from 'vitest';
import { errorOf, pixel, sharedRenderer } from '../gpu/pictures.ts';
import { surfaces } from './assets.ts';

const { renderer, hdr } = await sharedRenderer({ width: 8, height: 8, ambientOcclusion: false });

const stored = (ending) => readFileSync(new URL(`rules-1-assets.${ending}`, import.meta.url));
const told = JSON.parse(gunzipSync(stored('json.gz')).toString());
const options = { read: () => expect.unreachable('the file holds all that it needs'), onWarning: vi.fn() };
const sumsOf = ({ fields }) => fields.map(({ distances }) => [...distances].reduce((a, b) => a + b));

test('each file has its hash, and its triangles to the bit, also when the replay is saved again', async () => {
  const opened = await loadReplay(stored('replay'), options);
  expect(new Set(told.surfaces.map(([name]) => name))).toEqual(
    new Set([undefined, 'rigged', 'odd', 'deep', 'coloured']),
  );
  for (const world of [opened, await loadReplay(saveReplay(opened), options)]) {
    for (const [src, hash] of Object.entries(told.hashes)) expect((await world.load(src)).hash).toBe(hash);
    expect(surfaces(world, raycast)).toEqual(told.surfaces);
    expect(world.adjustments.join('\n')).toMatch(
      /"rigged.glb": it stands as it did.*"odd.gltf": nodes\[1\].translation/s,
    );
  }
});

test('distance fields are used and not baked again: in the replay, and in the model when it is loaded with its skin', async () => {
  const recorded = await (await loadReplay(stored('replay'), options)).load('rigged.glb');
  const { bytes } = readReplay(stored('replay'))
    .files()
    .find(({ src }) => src === 'rigged.glb');
  const fresh = await loadAsset('rigged.glb', { read: async () => bytes });
  expect(fresh.hash).toBe(recorded.hash);
  expect(measureModel(fresh).triangles).toBeGreaterThan(measureModel(recorded).triangles);
  expect([sumsOf(recorded), sumsOf(fresh)]).toEqual([told.fields, told.fields]);
});

test('the sky is the same, and the light that was baked from it is used without it', async () => {
  const world = await loadReplay(stored('replay'), options);
  const radiance = [51, 102, 204].map((mantissa) => mantissa / 256);
  expect(errorOf(pixel(await hdr(world, { position: [0, 9, 0], target: [0, 20, 1] })), radiance)).toBeLessThan(0.01);
  world.set('sky', { sky: { color: [0, 0, 0] } });
  world.spawn({
    transform: { position: [-1.5, 1.4, 1.5] },
    shape: { kind: 'box' },
    material: { color: [1, 1, 1], specular: 0 },
  });
  renderer.configure({ indirectLight: 'baked' });
  renderer.useBakedLight(told.light);
  const lit = pixel(await hdr(world, { position: [-1.5, 5, 1.5], target: [-1.5, 0, 1.5], orthoHeight: 0.1 }));
  renderer.useBakedLight(undefined);
  expect(errorOf(lit, radiance)).toBeLessThan(0.1);
});
