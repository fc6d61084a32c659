import { afterAll, afterEach, describe, expect, vi } from 'vitest';
import { device } from './device.ts';

// Building pipelines is most of these tests' time, so all hosts are given the same real renderer.
vi.mock('../../../gpu/hosts/neutral/effects-renderer.ts', async (importOriginal) => {
  const { createEffectsRenderer } = await importOriginal();
  let [shared, initial] = [];
  return {
    async createEffectsRenderer({ device: given, ...settings }) {
      if (given !== device) return createEffectsRenderer({ device: given, ...settings });
      shared ??= Object.assign(await createEffectsRenderer({ device }), { dispose: () => undefined });
      initial ??= shared.settings;
      shared.configure({ ...initial, ...settings });
      return shared;
    },
  };
});

const errors = [];
device.addEventListener('uncapturederror', ({ error }) => errors.push(error.message));
afterEach(() => expect(errors.splice(0)).toEqual([]));
afterAll(() => device.destroy());

describe('a plain WebGPU host', () => import('./guest.suite.ts'));
describe('transparent objects of a plain host', () => import('./guest-veil.suite.ts'));
describe('sun shadows of a plain host', () => import('./guest-shadow.suite.ts'));
describe('input from a plain host', () => import('./guest-input.suite.ts'));
describe('Babylon.js', () => import('./engines/babylon.suite.ts'));
describe('PlayCanvas', () => import('./engines/playcanvas.suite.ts'));
describe('React Three Fiber', () => import('./engines/fiber.suite.ts'));
describe('three.js', () => import('../three/three.suite.ts'));
