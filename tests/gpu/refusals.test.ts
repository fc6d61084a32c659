import { createRenderer } from 'reprise/gpu';
import { expect, onTestFinished, test, vi } from 'vitest';
import { PassTimer } from '../../gpu/core/device/timer.ts';
import { box, pixel, sharedRenderer, still, uniformSky } from './pictures.ts';

const { renderer } = await sharedRenderer({ width: 8, height: 8 });
const { device } = renderer;
const camera = { position: [0, 0, 5], target: [0, 0, 0] };

test('a viewport that is wider than the canvas is refused, with the widths that fit', () => {
  expect(() => renderer.render(still([]), camera, { viewport: { width: 9, height: 8 } })).toThrow(
    /viewport.width is 9.*0 to 8/,
  );
});

test('a canvas that has outgrown the device is refused, and spoils no later picture', async () => {
  const mirror = box([0, 0, 0], [3, 3, 0.1], { color: [1, 1, 1], metallic: 1, roughness: 0 });
  const scene = still([uniformSky([0.37, 0.37, 0.37]), mirror]);
  const tooWide = device.limits.maxTextureDimension2D + 1;
  // A renderer's width is its canvas's, which a page can set behind its back.
  const width = vi.spyOn(renderer, 'width', 'get').mockReturnValue(tooWide);
  onTestFinished(() => width.mockRestore());
  expect(() => renderer.render(scene, camera)).toThrow(`width is ${tooWide}`);
  width.mockRestore();
  await renderer.finish();
  expect(pixel(await renderer.capture(scene, camera, { output: 'hdr' }))[0]).toBeCloseTo(0.37, 1);
});

test('a canvas with a context of another kind leaves no device behind', async () => {
  const made = { destroy: vi.fn() };
  const gpu = { requestAdapter: async () => ({ features: new Set(), limits: {}, requestDevice: async () => made }) };
  const canvas = { width: 8, height: 8, getContext: () => null };
  await expect(createRenderer({ gpu, canvas })).rejects.toThrow(/context of another kind/);
  expect(made.destroy).toHaveBeenCalledOnce();
});

test('times that arrive after the timer is disposed leave no buffer behind', async () => {
  const create = vi.spyOn(Object.getPrototypeOf(device), 'createBuffer');
  const timer = new PassTimer(device);
  const encoder = device.createCommandEncoder();
  encoder.beginComputePass({ timestampWrites: timer.writesFor('empty') }).end();
  const read = timer.resolve(encoder);
  device.queue.submit([encoder.finish()]);
  read();
  const buffers = create.mock.results.map(({ value }) => value);
  const destroy = vi.spyOn(Object.getPrototypeOf(buffers[0]), 'destroy');
  timer.dispose();
  await timer.reading;
  const destroyed = new Set(destroy.mock.contexts);
  vi.restoreAllMocks();
  expect(buffers.filter((buffer) => !destroyed.has(buffer)).map(({ label }) => label)).toEqual([]);
});
