import { FreeCamera } from '@babylonjs/core/Cameras/freeCamera.js';
import { NullEngine } from '@babylonjs/core/Engines/nullEngine.js';
import { WebGPUEngine } from '@babylonjs/core/Engines/webgpuEngine.js';
import { HemisphericLight } from '@babylonjs/core/Lights/hemisphericLight.js';
import { Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import { CreateBox } from '@babylonjs/core/Meshes/Builders/boxBuilder.js';
import { Scene } from '@babylonjs/core/scene.js';
import { createBabylonEffects } from 'reprise/babylon';
import { describe, expect, test, vi } from 'vitest';
import { createQuay } from '../../../../demos/examples/babylon.ts';
import { changedPlaces, still } from '../../pictures.ts';
import { checkAdapter, fieryPixels } from '../adapter-checks.ts';
import { createEngine, createScene, createStage } from './babylon-stage.ts';

describe('left-handed, as it comes', async () =>
  checkAdapter(
    await createStage({
      transparentKinds: ['a standard material', 'an additive PBR material', 'a particle', 'a GPU particle', 'a sprite'],
    }),
  ));

const { engine, frame } = await createEngine({ antialias: false });

test("with no effects the canvas is Babylon.js's own, and so it is after they are disposed of", async () => {
  const scene = new Scene(engine);
  const camera = new FreeCamera('', new Vector3(0.6, 0.7, -2), scene);
  new HemisphericLight('', new Vector3(1, 2, 0), scene);
  CreateBox('', {}, scene);
  async function drawn(draw) {
    await frame(draw);
    await scene.whenReadyAsync();
    return frame(draw);
  }
  const own = await drawn(() => scene.render());
  const effects = await createBabylonEffects(scene);
  expect(changedPlaces(await drawn(() => effects.render(still([]))), own, 2)).toEqual([]);
  effects.dispose();
  expect((await drawn(() => scene.render())).data).toEqual(own.data);
  expect(camera._getFirstPostProcess()).toBeNull();
  expect(() => effects.render(still([]))).toThrow(/has been disposed/);
});

test('it says why it cannot run', async () => {
  await expect(createBabylonEffects(new Scene(new NullEngine()))).rejects.toThrow(/not running on WebGPU/);
  await expect(createBabylonEffects(engine)).rejects.toThrow(/scene is "WebGPUEngine"; it must be a Babylon.js Scene/);
  const version = vi
    .spyOn(Object.getPrototypeOf(Object.getPrototypeOf(WebGPUEngine)), 'Version', 'get')
    .mockReturnValue('8.40.0');
  await expect(createBabylonEffects(new Scene(engine))).rejects.toThrow(/9.37 or a later 9.x, and this is 8.40.0/);
  version.mockRestore();
});

test('the example has its blast', async () => {
  const scene = createScene(engine);
  const quay = await createQuay(scene);
  const after = (elapsed) => frame(() => quay.frame(elapsed));
  const first = await after(0);
  quay.world.step(59);
  await after(1 / 60);
  expect(fieryPixels(await after(0.2))).toBeGreaterThan(fieryPixels(first) + 20);
  expect(scene.meshes[9].position.x).toBeGreaterThan(2.1);
  quay.world.dispose();
});
