import { readFileSync, writeFileSync } from 'node:fs';
import { expect, onTestFinished, test, vi } from 'vitest';
import { openDawn } from '../../../tools/node/dawn.ts';
import { blocksOf, writeExamples } from '../../docs/examples.ts';
import { textureCanvas } from '../canvas.ts';
import { blackSky, box, floor, glowing, pixel, still } from '../pictures.ts';

const { canvas, shown } = textureCanvas(32, 32);
vi.stubGlobal('canvas', canvas).stubGlobal('navigator', { gpu: await openDawn() });

const camera = { position: [0, 3, 6], target: [0, 0, 0] };
const pageOf = (name) => ({ name, text: readFileSync(`docs/${name}`, 'utf8') });

/** Runs the example of a page that has some words in it, with a quick start, and gives its `renderer`. */
function runExample(page, words, more = '') {
  const { examples } = writeExamples(`docs-${page.name}`, [page]);
  const { file } = examples.find((example) => readFileSync(example.file, 'utf8').includes(words));
  const code = readFileSync(file, 'utf8').replace('{ canvas', '{ prepare: [], shadowResolution: 128, canvas');
  writeFileSync(file, `${code}export { renderer }; ${more}`);
  return import(file);
}

test('a lost device is an error that says so, and the manual recovers from it', async () => {
  const stopping = 'export function stop() { const last = renderer; renderer = undefined; last.dispose(); }';
  const example = await runExample(pageOf('rendering.md'), 'device.lost', stopping);
  const snapshot = still([{ sun: {} }, box([0, 0, 0], [1, 1, 1], { color: [1, 0, 0] })]);
  const draw = async () => {
    example.renderer.render(snapshot, camera);
    await example.renderer.finish();
    return shown();
  };
  const first = example.renderer;
  first.configure({ exposure: 2 });
  const before = await draw();
  const dispose = vi.spyOn(first, 'dispose').mockImplementation(() => undefined);
  first.device.destroy();
  await first.device.lost;
  expect(() => first.render(snapshot, camera)).toThrow(/the GPU device has been lost.*create another/);
  await expect(first.capture(snapshot, camera)).rejects.toThrow(/has been lost/);
  await expect(first.finish()).rejects.toThrow(/has been lost/);

  await vi.waitUntil(() => example.renderer, { timeout: 120_000 });
  expect(dispose).toHaveBeenCalledOnce();
  expect(example.renderer.device).not.toBe(first.device);
  expect(await draw()).toEqual(before);
  expect(pixel(before)[0]).toBeGreaterThan(2 * pixel(before)[2]);
  example.stop();
});

test("the manual's pass hides the ground by Beer's law, and leaves what is above the mist", async () => {
  const page = pageOf('custom-passes.md');
  vi.stubGlobal('fetch', async () => new Response(blocksOf(page, 'wgsl')[0].code));
  const { renderer } = await runExample(page, 'definePass');
  onTestFinished(() => renderer.dispose());
  for (const [height, clearness] of [
    [-1, Math.exp(-2)],
    [1.5, 1],
  ]) {
    const snapshot = still([blackSky, floor(glowing([0.2, 0.2, 0.2]), height)]);
    const [red] = pixel(await renderer.capture(snapshot, camera, { output: 'hdr' }));
    expect(red).toBeCloseTo(0.2 * clearness + 0.6 * (1 - clearness), 2);
  }
});
