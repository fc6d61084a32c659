import * as pc from 'playcanvas';
import { createPlayCanvasEffects } from 'reprise/playcanvas';
import { describe, expect, test } from 'vitest';
import { createQuay } from '../../../../demos/examples/playcanvas.ts';
import { pixel, still } from '../../pictures.ts';
import { checkAdapter, fieryPixels, height, width } from '../adapter-checks.ts';
import { createStage, openApp } from './playcanvas-stage.ts';

describe('as it comes, with a skybox', async () =>
  checkAdapter(
    await createStage({
      isPlain: true,
      transparentKinds: ['a blended material', 'an additive material', 'a particle'],
    }),
  ));

test('the example has its blast', async () => {
  const { app, frame } = await openApp();
  const world = await createQuay(app);
  const first = await frame();
  world.step(59);
  await frame(1 / 60);
  expect(fieryPixels(await frame(0.2))).toBeGreaterThan(fieryPixels(first) + 20);
  expect(app.root.children[10].getPosition().x).toBeGreaterThan(2.1);
  world.dispose();
});

test('it says why it cannot run, and leaves the frame as it was when it is disposed of', async () => {
  const { app, frame } = await openApp();
  await expect(createPlayCanvasEffects(app)).rejects.toThrow(
    /cameraFrame is "_?AppBase"; it must be a `new CameraFrame/,
  );
  const entity = new pc.Entity('', app);
  const camera = entity.addComponent('camera');
  app.root.addChild(entity);
  entity.setPosition(0, 5, 40);
  const cameraFrame = new pc.CameraFrame(app, camera);
  cameraFrame.update();
  const own = await frame();
  const effects = await createPlayCanvasEffects(cameraFrame);
  effects.update(still([{ water: { shape: 'ocean' } }]));
  expect((await frame()).data).not.toEqual(own.data);
  // A resize replaces the textures that effects read.
  app.graphicsDevice.setResolution(32, 24);
  expect(pixel(await frame(), 16, 22)).not.toEqual(pixel(own, 30, 38));
  app.graphicsDevice.setResolution(width, height);
  effects.dispose();
  expect((await frame()).data).toEqual(own.data);
});
