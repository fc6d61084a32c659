import { build } from 'esbuild';
import { expect, test } from 'vitest';
import { codecPlugin } from '../../../tools/build/codecs.ts';
import { commonOptions } from '../../../tools/build/script.ts';
import { shaderPlugin } from '../../../tools/build/shaders/plugin.ts';
import { findSwiftShader } from '../../../tools/node/chromium.ts';
import { openInFirefox } from '../../portability/firefox.ts';
import { resultFrom } from '../../portability/host.ts';
import { temporaryFolder } from '../../tools/folders.ts';
import { at, box, changedPlaces, difference, floor, sharedRenderer } from '../pictures.ts';

const folder = temporaryFolder();
const size = { width: 160, height: 90 };
const { renderer, color } = await sharedRenderer(size);
const camera = { position: [0, 4, 14], target: [0, 1.5, 0] };
const entities = [
  { sun: {} },
  floor({}, -1),
  { water: { preset: 'ocean' } },
  box([3, 0.5, 2], [1, 1.5, 1], { surface: 'planks' }),
  at([-2, 2, 0], { explosion: { chargeMass: 2, startTime: -0.4, seed: 1 } }),
];

test('Firefox builds every pipeline, draws what Dawn does, and keeps up with a loop that does not wait', async () => {
  const { outputFiles } = await build({
    ...commonOptions,
    entryPoints: ['tests/gpu/stage/browser-page.ts'],
    plugins: [shaderPlugin, codecPlugin],
    external: ['node:*'],
    write: false,
  });
  const pages = {
    '/': ['text/html', '<body><script type="module" src="page.js"></script>'],
    '/page.js': ['text/javascript', outputFiles[0].text],
    '/work': ['application/json', JSON.stringify({ entities, camera, size, settings: renderer.settings })],
  };
  const preferences = { 'dom.webgpu.enabled': true, 'gfx.webgpu.ignore-blocklist': true };
  const env = { VK_ICD_FILENAMES: process.env.VK_ICD_FILENAMES ?? findSwiftShader() };
  const { failure, engine, picture, loop } = await resultFrom(pages, (url) =>
    openInFirefox(url, folder, { preferences, env }),
  );
  expect(failure).toBeUndefined();
  console.log(`${loop.drawn} of ${loop.offered} frames were drawn, in ${(loop.time / 1000).toFixed(2)} s`);
  expect(engine).toContain('Firefox/');
  const [theirs, ours] = [{ ...size, data: Uint8Array.from(picture) }, await color(entities, camera)];
  expect(changedPlaces(theirs, ours, 10).length).toBeLessThan(0.005 * size.width * size.height);
  expect(difference(theirs, await color(entities.slice(0, -1), camera))).toBeGreaterThan(1);
  // A loop that waited would draw one animation frame in six.
  expect(loop.drawn / loop.offered).toBeGreaterThan(0.75);
});
