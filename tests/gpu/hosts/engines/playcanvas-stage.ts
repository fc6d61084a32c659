import * as pc from 'playcanvas';
import { createPlayCanvasEffects } from 'reprise/playcanvas';
import { createApp } from '../../../../demos/examples/playcanvas.ts';
import { readRadiance } from '../../three/headless.ts';
import { fieldOfView, height, skyFaces, toSun, width } from '../adapter-checks.ts';
import { device } from '../device.ts';
import { canvasElement } from './element.ts';

export async function openApp() {
  const { canvas, shown } = canvasElement();
  const graphics = new pc.WebgpuGraphicsDevice(canvas, { antialias: false });
  graphics.initFromGpuDevice(await navigator.gpu.requestAdapter(), device);
  const app = createApp(graphics);
  function frame(elapsed = 0) {
    app.update(elapsed);
    app.render();
    return shown();
  }
  return { app, frame };
}

export async function createStage({ isPlain, transparentKinds }) {
  const { app, frame } = await openApp();
  app.systems.add(new pc.ParticleSystemComponentSystem(app));
  const added = [];
  function add(component, data, list = added) {
    const entity = new pc.Entity('', app);
    entity.addComponent(component, data);
    app.root.addChild(entity);
    list.push(entity);
    return entity;
  }
  function materialWith(fields) {
    const material = Object.assign(new pc.StandardMaterial(), fields);
    material.update();
    return material;
  }

  app.scene.ambientLight = new pc.Color(0.4, 0.5, 0.6);
  const shadows = { castShadows: true, shadowResolution: 256, normalOffsetBias: 0.4, numCascades: isPlain ? 1 : 4 };
  const sun = add('light', { color: new pc.Color(1, 0.8, 0.6), intensity: 1.2, ...shadows }, []);
  sun.setRotation(new pc.Quat().setFromDirections(pc.Vec3.UP, new pc.Vec3(toSun).normalize()));
  const camera = add('camera', { fov: fieldOfView, clearColor: new pc.Color(0.5, 0.6, 0.7) }, []);
  const cameraFrame = new pc.CameraFrame(app, camera.camera);
  Object.assign(cameraFrame.rendering, { renderFormats: [pc.PIXELFORMAT_RGBA16F], samples: isPlain ? 1 : 4 });
  const effects = await createPlayCanvasEffects(cameraFrame);

  function canvas(snapshot) {
    effects.update(snapshot);
    return frame(1 / 60);
  }

  return {
    effects,
    transparentKinds,
    canvas,
    async radiance(snapshot) {
      await canvas(snapshot);
      return readRadiance(device, cameraFrame.renderPassCamera.sceneTexture.impl.gpuTexture);
    },
    look(from, to) {
      camera.setPosition(...from);
      camera.lookAt(...to);
    },
    onScreen(point) {
      const { x, y } = camera.camera.camera.worldToScreen(new pc.Vec3(point), width, height);
      return [x, y];
    },
    addBox(center, size, gray, { isInTurnedParent } = {}) {
      const entity = add('render', {
        type: 'box',
        material: materialWith({ diffuse: new pc.Color(gray, gray, gray).gamma() }),
      });
      entity.setPosition(...center);
      entity.setLocalScale(...size);
      if (!isInTurnedParent) return entity;
      const parent = add('render', { type: 'asset' });
      parent.setEulerAngles(10, 20, 30);
      entity.reparent(parent);
      return entity;
    },
    addBlue(center, kind) {
      const blendType = { a: pc.BLEND_NORMAL, an: pc.BLEND_ADDITIVEALPHA }[kind.split(' ')[0]];
      if (kind.includes('particle')) {
        const colorMap = new pc.Texture(app.graphicsDevice, {
          width: 1,
          height: 1,
          format: pc.PIXELFORMAT_SRGBA8,
          levels: [Uint8Array.of(0, 0, 255, 128)],
        });
        const scaleGraph = new pc.Curve([0, 2]);
        const lasting = { numParticles: 1, lifetime: 100, rate: 0, initialVelocity: 0, preWarm: true };
        add('particlesystem', { ...lasting, colorMap, scaleGraph, blendType, localSpace: true }).setPosition(...center);
        return;
      }
      const look = { diffuse: pc.Color.BLACK, emissive: pc.Color.BLUE, opacity: 0.5 };
      const material = materialWith({
        ...look,
        blendType: kind.includes('premultiplied') ? pc.BLEND_PREMULTIPLIED : blendType,
      });
      const entity = add('render', { type: 'plane', material, castShadows: false });
      entity.setPosition(...center);
      entity.setLocalScale(4, 1, 4);
    },
    addSky(turn) {
      const faces = { cubemap: true, width: 32, height: 32, mipmaps: false, levels: [skyFaces] };
      const cube = new pc.Texture(app.graphicsDevice, { ...faces, format: pc.PIXELFORMAT_RGBA8 });
      if (isPlain) app.scene.skybox = cube;
      else
        app.scene.envAtlas = pc.EnvLighting.generateAtlas(cube, {
          size: 128,
          numReflectionSamples: 4,
          numAmbientSamples: 4,
        });
      app.scene.skyboxRotation = new pc.Quat().setFromEulerAngles(0, (turn * 180) / Math.PI, 0);
      app.scene.skyboxIntensity = 2;
    },
    clear() {
      app.scene.skybox = app.scene.envAtlas = null;
      for (const entity of added.splice(0)) entity.destroy();
    },
  };
}
