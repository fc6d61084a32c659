// A PlayCanvas scene with a Reprise world in it. PlayCanvas draws every solid; Reprise moves the crates, and draws the rest.
import * as pc from 'playcanvas';
import { createPlayCanvasEffects } from 'reprise/playcanvas';
import { createQuayWorld, showFailure } from './quay.ts';

export function createApp(graphicsDevice: pc.GraphicsDevice): pc.AppBase {
  const app = new pc.AppBase(graphicsDevice.canvas);
  const componentSystems = [pc.RenderComponentSystem, pc.CameraComponentSystem, pc.LightComponentSystem];
  app.init(Object.assign(new pc.AppOptions(), { graphicsDevice, componentSystems }));
  return app;
}

/** Fills the app's scene, and gives its world. */
export async function createQuay(app: pc.AppBase) {
  function add(component: 'camera' | 'light' | 'render', data: object): pc.Entity {
    const entity = new pc.Entity(component, app);
    entity.addComponent(component, data);
    app.root.addChild(entity);
    return entity;
  }

  app.scene.ambientLight = new pc.Color(0.5, 0.57, 0.7);
  app.scene.exposure = 0.6;
  const sun = add('light', { intensity: 1.3, castShadows: true, shadowBias: 0.2, normalOffsetBias: 0.05 });
  sun.setEulerAngles(43, 59, 0);
  const camera = add('camera', { fov: 50, farClip: 5000, clearColor: new pc.Color(0.3, 0.5, 1) });
  camera.setPosition(3, 5, 16);
  camera.lookAt(0, 2, 0);
  const frame = new pc.CameraFrame(app, camera.camera as pc.CameraComponent);
  Object.assign(frame.rendering, { toneMapping: pc.TONEMAP_ACES2, samples: 4 });

  const effects = await createPlayCanvasEffects(frame);
  const { world, boxes, advance } = await createQuayWorld();
  for (const { id, size, color } of boxes) {
    const material = Object.assign(new pc.StandardMaterial(), { diffuse: new pc.Color().fromString(color) });
    material.update();
    const entity = add('render', { type: 'box', material });
    entity.setLocalScale(...size);
    effects.attach(entity, id);
  }
  app.on('update', (elapsed: number) => effects.update(advance(elapsed)));
  return world;
}

if (typeof document !== 'undefined') {
  const canvas = document.body.appendChild(document.createElement('canvas'));
  const app = createApp(await pc.createGraphicsDevice(canvas, { deviceTypes: ['webgpu'], antialias: false }));
  app.setCanvasFillMode(pc.FILLMODE_FILL_WINDOW);
  app.setCanvasResolution(pc.RESOLUTION_AUTO);
  addEventListener('resize', () => app.resizeCanvas());
  await createQuay(app).catch(showFailure);
  app.start();
}
