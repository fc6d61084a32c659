import { readFileSync } from 'node:fs';
import { createRoot, extend } from '@react-three/fiber';
import { createElement, StrictMode } from 'react';
import * as THREE from 'three/webgpu';
import { expect, test, vi } from 'vitest';
import { QuayScene } from '../../../../demos/examples/fiber.tsx';
import { createQuayWorld } from '../../../../demos/examples/quay.ts';
import { blocksOf } from '../../../docs/examples.ts';
import { headlessThree } from '../../three/headless.ts';
import { fieryPixels, height, width } from '../adapter-checks.ts';
import { device } from '../device.ts';

test("the manual's recipe is the example's", () => {
  const [{ code }] = blocksOf({ text: readFileSync('docs/three.md', 'utf8') }, 'tsx');
  expect(code).toContain('export function Effects');
  expect(readFileSync('demos/examples/fiber.tsx', 'utf8')).toContain(code.replace(/^(import .*\n)+/, ''));
});

test('the recipe draws the blast and moves the crates, in strict mode, and leaves nothing behind', async () => {
  extend(THREE);
  const { renderer, shown } = await headlessThree(device, width, height);
  const root = createRoot(renderer.domElement);
  const size = { width, height, top: 0, left: 0 };
  await root.configure({ gl: renderer, size, dpr: 1, frameloop: 'never', camera: { position: [3, 5, 16], fov: 50 } });
  const quay = await createQuayWorld();
  const store = root.render(createElement(StrictMode, null, createElement(QuayScene, quay)));
  const { scene, advance } = store.getState();
  const pooledLights = () => scene.getObjectsByProperty('isPointLight', true).length;
  function frameAt(seconds) {
    renderer.updateFrame(0);
    advance(seconds);
    return shown();
  }
  const crate = () => scene.getObjectsByProperty('isMesh', true)[9];
  await vi.waitUntil(() => advance(0) ?? crate()?.position.x === 2, { timeout: 60_000 });
  expect(pooledLights()).toBe(4);
  const first = await frameAt(0);
  quay.world.step(59);
  await frameAt(1 / 60);
  expect(fieryPixels(await frameAt(0.22))).toBeGreaterThan(fieryPixels(first) + 20);
  expect(crate().position.x).toBeGreaterThan(2.1);
  root.render(null);
  await vi.waitUntil(() => pooledLights() === 0);
  quay.world.dispose();
});
