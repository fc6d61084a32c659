import { loadScene } from 'reprise';
import { createAccelerator } from 'reprise/gpu';
import { expect, test, vi } from 'vitest';
import { sharedRenderer } from '../gpu/pictures.ts';
import { coupled } from './coupled.ts';

const { renderer, hdr } = await sharedRenderer({ width: 48, height: 32 });
const camera = { position: [-4, 6, 7], target: [-8, 0, 0] };

/** A picture, and whether any of a grid was sent to the device for it. */
async function draw(snapshot) {
  const write = vi.spyOn(renderer.device.queue, 'writeBuffer');
  const { data } = await hdr(snapshot, camera);
  const isUploaded = write.mock.calls.some(([{ label }]) => label === 'flow grid');
  write.mockRestore();
  return { data, isUploaded };
}

test("a renderer on the solver's device draws the same picture from its buffers, while they hold that tick", async () => {
  const accelerator = createAccelerator(renderer.device);
  const world = await loadScene(coupled, { accelerator });
  await world.advance(2);
  const earlier = world.snapshot(0.5);
  const resident = await draw(earlier);
  expect(resident.isUploaded).toBe(false);
  await world.advance(1);
  expect(await draw(earlier)).toEqual({ data: resident.data, isUploaded: true });
  const later = await draw(world.snapshot());
  expect(later.data).not.toEqual(resident.data);
  expect(await draw(structuredClone(world.snapshot()))).toEqual({ data: later.data, isUploaded: true });
  world.dispose();
  accelerator.dispose();
});
