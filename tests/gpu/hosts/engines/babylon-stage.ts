import '@babylonjs/core/Engines/WebGPU/Extensions/engine.computeShader.js';
import '@babylonjs/core/Particles/computeShaderParticleSystem.js';
import { FreeCamera } from '@babylonjs/core/Cameras/freeCamera.js';
import { Constants } from '@babylonjs/core/Engines/constants.js';
import { WebGPUEngine } from '@babylonjs/core/Engines/webgpuEngine.js';
import { DirectionalLight } from '@babylonjs/core/Lights/directionalLight.js';
import { HemisphericLight } from '@babylonjs/core/Lights/hemisphericLight.js';
import { CascadedShadowGenerator } from '@babylonjs/core/Lights/Shadows/cascadedShadowGenerator.js';
import { ShadowGenerator } from '@babylonjs/core/Lights/Shadows/shadowGenerator.js';
import { PBRMaterial } from '@babylonjs/core/Materials/PBR/pbrMaterial.js';
import { StandardMaterial } from '@babylonjs/core/Materials/standardMaterial.js';
import { RawCubeTexture } from '@babylonjs/core/Materials/Textures/rawCubeTexture.js';
import { RawTexture } from '@babylonjs/core/Materials/Textures/rawTexture.js';
import { Color3, Color4 } from '@babylonjs/core/Maths/math.color.js';
import { Matrix, Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import { CreateBox } from '@babylonjs/core/Meshes/Builders/boxBuilder.js';
import { CreateGround } from '@babylonjs/core/Meshes/Builders/groundBuilder.js';
import { TransformNode } from '@babylonjs/core/Meshes/transformNode.js';
import { Logger } from '@babylonjs/core/Misc/logger.js';
import { GPUParticleSystem } from '@babylonjs/core/Particles/gpuParticleSystem.js';
import { ParticleSystem } from '@babylonjs/core/Particles/particleSystem.js';
import { DefaultRenderingPipeline } from '@babylonjs/core/PostProcesses/RenderPipeline/Pipelines/defaultRenderingPipeline.js';
import { Sprite } from '@babylonjs/core/Sprites/sprite.js';
import { SpriteManager } from '@babylonjs/core/Sprites/spriteManager.js';
import { Scene } from '@babylonjs/core/scene.js';
import { createBabylonEffects } from 'reprise/babylon';
import { vi } from 'vitest';
import { gpuTextureOf } from '../../../../gpu/hosts/babylon/backend.ts';
import { readRadiance } from '../../three/headless.ts';
import { fieldOfView, height, skyFaces, toSun, width } from '../adapter-checks.ts';
import { device } from '../device.ts';
import { canvasElement } from './element.ts';

Logger.LogLevels = Logger.WarningLogLevel | Logger.ErrorLogLevel;

export async function createEngine(options) {
  const { canvas, shown } = canvasElement();
  const engine = new WebGPUEngine(canvas, { ...options, doNotHandleContextLost: true });
  await engine.initAsync();
  function frame(draw) {
    engine.beginFrame();
    draw();
    engine.endFrame();
    return shown();
  }
  return { engine, frame };
}

/** Babylon.js decodes its table of reflectances from an image, which Node cannot do. This one has no Fresnel term. */
export function createScene(engine) {
  const scene = new Scene(engine);
  scene.environmentBRDFTexture = RawTexture.CreateRGBATexture(Uint8Array.of(0, 255, 0, 255), 1, 1, scene);
  return scene;
}

export async function createStage({ isRightHanded = false, isPlain = true, transparentKinds }) {
  const { engine, frame } = await createEngine({ antialias: !isPlain });
  engine.useReverseDepthBuffer = !isPlain;
  const scene = Object.assign(createScene(engine), { useRightHandedSystem: isRightHanded });
  scene.clearColor = new Color4(0.5, 0.6, 0.7, 1);
  const camera = Object.assign(new FreeCamera('', Vector3.Zero(), scene), { minZ: 0.1, maxZ: 500 });
  camera.fov = (fieldOfView * Math.PI) / 180;
  const sun = new DirectionalLight('', Vector3.FromArray(toSun).negate(), scene);
  Object.assign(sun, { intensity: 2, diffuse: new Color3(1.5, 1, 0.5), position: new Vector3(30, 40, 20) });
  Object.assign(sun, { shadowMinZ: 1, shadowMaxZ: 120 });
  Object.assign(new HemisphericLight('', Vector3.Up(), scene), { intensity: 0.3, diffuse: new Color3(0.5, 0.6, 1) });
  const shadows = isPlain ? new ShadowGenerator(256, sun) : new CascadedShadowGenerator(128, sun);
  Object.assign(shadows, { usePercentageCloserFiltering: true, normalBias: 0.3, shadowMaxZ: 30 });
  const effects = await createBabylonEffects(scene);
  // One that is added later takes the place of the adapter's own image processing.
  if (!isPlain) new DefaultRenderingPipeline('', true, scene, [camera]).samples = 4;
  const added = [];

  async function canvas(snapshot) {
    // Babylon.js leaves out whatever has not been compiled yet.
    await frame(() => effects.render(snapshot));
    await scene.whenReadyAsync(true);
    // That does not wait for sprites.
    for (const { spriteRenderer } of scene.spriteManagers ?? []) {
      const isReady = () => spriteRenderer._getDrawCache(camera.renderPassId).drawWrapperBase.effect.isReady();
      await vi.waitUntil(() => spriteRenderer._shadersLoaded && isReady(), { timeout: 20_000 });
    }
    return frame(() => effects.render(snapshot));
  }

  function addSprite(position) {
    const manager = new SpriteManager('', '', 1, 1, scene);
    manager.texture = RawTexture.CreateRGBATexture(Uint8Array.of(0, 0, 255, 128), 1, 1, scene);
    Object.assign(new Sprite('', manager), { position, size: 4 });
    return manager;
  }

  function addParticle(position, system) {
    system.particleTexture = RawTexture.CreateRGBATexture(Uint8Array.of(0, 0, 255, 255), 1, 1, scene);
    const still = { minEmitPower: 0, maxEmitPower: 0, minEmitBox: Vector3.Zero(), maxEmitBox: Vector3.Zero() };
    Object.assign(system, still, { emitter: position, manualEmitCount: 1, updateSpeed: 0, minSize: 4, maxSize: 4 });
    // A particle of the GPU's is drawn from the frame after its birth.
    system.preWarmCycles = 3;
    system.start();
    return system;
  }

  return {
    effects,
    transparentKinds,
    canvas,
    async radiance(snapshot) {
      await canvas(snapshot);
      const picture = await readRadiance(device, gpuTextureOf(camera._getFirstPostProcess().inputTexture.texture));
      const upright = (_, at) =>
        picture.data[(height - 1 - Math.floor(at / (4 * width))) * 4 * width + (at % (4 * width))];
      return { ...picture, data: picture.data.map(upright) };
    },
    look(from, to) {
      camera.position.fromArray(from);
      camera.setTarget(Vector3.FromArray(to));
    },
    onScreen(point) {
      const area = camera.viewport.toGlobal(width, height);
      const { x, y } = Vector3.Project(
        Vector3.FromArray(point),
        Matrix.Identity(),
        camera.getTransformationMatrix(),
        area,
      );
      return [x, y];
    },
    addBox(center, [x, y, z], gray, { isInTurnedParent } = {}) {
      const mesh = CreateBox('', { width: x, height: y, depth: z }, scene);
      mesh.position.fromArray(center);
      const matt = { metallic: 0, roughness: 1, metallicF0Factor: 0, specularIntensity: 0 };
      mesh.material = Object.assign(new PBRMaterial('', scene), matt, { albedoColor: new Color3(gray, gray, gray) });
      if (isInTurnedParent) mesh.parent = new TransformNode('', scene).addRotation(1, 2, 3).translate(Vector3.One(), 2);
      shadows.addShadowCaster(mesh);
      added.push(mesh);
      return mesh;
    },
    addBlue(center, kind) {
      const position = Vector3.FromArray(center);
      if (kind === 'a sprite') return added.push(addSprite(position));
      if (kind === 'a particle') return added.push(addParticle(position, new ParticleSystem('', 1, scene)));
      if (kind === 'a GPU particle')
        return added.push(
          addParticle(position, new GPUParticleSystem('', { capacity: 1, randomTextureSize: 16 }, scene)),
        );
      const mesh = CreateGround('', { width: 4, height: 4 }, scene);
      mesh.position = position;
      mesh.material = kind.includes('PBR')
        ? Object.assign(new PBRMaterial('', scene), { unlit: true, albedoColor: Color3.Blue() })
        : Object.assign(new StandardMaterial('', scene), { disableLighting: true, emissiveColor: Color3.Blue() });
      mesh.material.alpha = 0.5;
      if (kind.includes('additive')) mesh.material.alphaMode = Constants.ALPHA_ADD;
      if (kind.includes('premultiplied')) mesh.material.alphaMode = Constants.ALPHA_PREMULTIPLIED;
      return added.push(mesh);
    },
    addSky(turn) {
      const [sky, backdrop] = [Constants.TEXTURE_CUBIC_MODE, Constants.TEXTURE_SKYBOX_MODE].map((coordinatesMode) =>
        Object.assign(new RawCubeTexture(scene, skyFaces, 32), { rotationY: turn, coordinatesMode }),
      );
      scene.environmentTexture = sky;
      const box = Object.assign(CreateBox('', { size: 400 }, scene), { infiniteDistance: true });
      const look = { backFaceCulling: false, disableLighting: true, reflectionTexture: backdrop };
      box.material = Object.assign(new StandardMaterial('', scene), look);
      added.push(box, sky);
    },
    clear() {
      scene.environmentTexture = null;
      for (const one of added.splice(0)) one.dispose();
    },
  };
}
