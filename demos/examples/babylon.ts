// A Babylon.js scene with a Reprise world in it. Babylon.js draws every solid; Reprise moves the crates, and draws the rest.
import { FreeCamera } from '@babylonjs/core/Cameras/freeCamera.js';
import { WebGPUEngine } from '@babylonjs/core/Engines/webgpuEngine.js';
import { DirectionalLight } from '@babylonjs/core/Lights/directionalLight.js';
import { HemisphericLight } from '@babylonjs/core/Lights/hemisphericLight.js';
import { ShadowGenerator } from '@babylonjs/core/Lights/Shadows/shadowGenerator.js';
import { PBRMaterial } from '@babylonjs/core/Materials/PBR/pbrMaterial.js';
import { Color3, Color4 } from '@babylonjs/core/Maths/math.color.js';
import { Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import { CreateBox } from '@babylonjs/core/Meshes/Builders/boxBuilder.js';
import { Scene } from '@babylonjs/core/scene.js';
import { createBabylonEffects } from 'reprise/babylon';
import { createQuayWorld, showFailure } from './quay.ts';

/** Fills the scene, and gives its world and the call that draws it `elapsed` seconds later. */
export async function createQuay(scene: Scene) {
  scene.clearColor = new Color4(0.7, 0.82, 1, 1);
  scene.imageProcessingConfiguration.toneMappingEnabled = true;
  new FreeCamera('camera', new Vector3(3, 5, 16), scene).setTarget(new Vector3(0, 2, 0));
  const sun = new DirectionalLight('sun', new Vector3(-20, -25, -12), scene);
  Object.assign(sun, { intensity: 4, autoCalcShadowZBounds: true });
  const shadows = Object.assign(new ShadowGenerator(1024, sun), { usePercentageCloserFiltering: true, bias: 0.005 });
  Object.assign(new HemisphericLight('sky', Vector3.Up(), scene), {
    intensity: 0.4,
    diffuse: new Color3(0.5, 0.65, 1),
  });

  const effects = await createBabylonEffects(scene);
  const { world, boxes, advance } = await createQuayWorld();
  for (const {
    id,
    size: [width, height, depth],
    color,
  } of boxes) {
    const mesh = CreateBox('box', { width, height, depth }, scene);
    const albedoColor = Color3.FromHexString(color).toLinearSpace();
    mesh.material = Object.assign(new PBRMaterial('box', scene), { albedoColor, metallic: 0, roughness: 0.8 });
    mesh.receiveShadows = true;
    shadows.addShadowCaster(mesh);
    effects.attach(mesh, id);
  }
  await scene.whenReadyAsync(true);
  return { world, frame: (elapsed: number) => effects.render(advance(elapsed)) };
}

if (typeof document !== 'undefined') {
  const canvas = document.body.appendChild(document.createElement('canvas'));
  canvas.style.cssText = 'width: 100vw; height: 100vh';
  const engine = new WebGPUEngine(canvas, { antialias: true });
  await engine.initAsync().catch(showFailure);
  addEventListener('resize', () => engine.resize());
  const { frame } = await createQuay(new Scene(engine)).catch(showFailure);
  engine.runRenderLoop(() => frame(engine.getDeltaTime() / 1000));
}
