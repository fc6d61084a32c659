// A three.js scene with a Reprise world in it. three.js draws every solid; Reprise moves the crates, and draws the rest.
import { createThreeEffects, type ThreeEffects } from 'reprise/three';
import * as THREE from 'three/webgpu';
import { createQuayWorld, showFailure } from './quay.ts';

/** Fills the scene, and gives its world and the call that draws it `elapsed` seconds later. */
export async function createQuay(renderer: THREE.WebGPURenderer, scene: THREE.Scene, effects: ThreeEffects) {
  renderer.toneMapping = THREE.ACESFilmicToneMapping;
  renderer.toneMappingExposure = 0.6;
  renderer.shadowMap.enabled = true;
  scene.background = new THREE.Color(0.45, 0.65, 1);
  const sun = new THREE.DirectionalLight(0xfff4e0, 4);
  sun.position.set(20, 25, 12);
  sun.castShadow = true;
  Object.assign(sun.shadow.camera, { left: -14, right: 14, top: 14, bottom: -14 });
  sun.shadow.normalBias = 0.05;
  scene.add(sun, new THREE.HemisphereLight(0xb0ccff, 0x605848, 1.5));
  const camera = new THREE.PerspectiveCamera(50, 1, 0.1, 5000);
  camera.position.set(3, 5, 16);
  camera.lookAt(0, 2, 0);

  const { world, boxes, advance } = await createQuayWorld();
  for (const { id, size, color } of boxes) {
    const mesh = new THREE.Mesh(
      new THREE.BoxGeometry(...size),
      new THREE.MeshStandardMaterial({ color, roughness: 0.8 }),
    );
    mesh.castShadow = mesh.receiveShadow = true;
    scene.add(mesh);
    effects.attach(mesh, id);
  }

  function frame(elapsed: number): void {
    const { width, height } = renderer.getSize(new THREE.Vector2());
    camera.aspect = width / height;
    camera.updateProjectionMatrix();
    effects.render(advance(elapsed), camera);
  }
  return { world, frame };
}

if (typeof document !== 'undefined') {
  const renderer = new THREE.WebGPURenderer({ antialias: true });
  const fit = (): void => renderer.setSize(innerWidth, innerHeight);
  addEventListener('resize', fit);
  fit();
  const scene = new THREE.Scene();
  const effects = await createThreeEffects(renderer, scene).catch(showFailure);
  const { frame } = await createQuay(renderer, scene, effects);
  document.body.append(renderer.domElement);
  const timer = new THREE.Timer();
  renderer.setAnimationLoop(() => frame(timer.update().getDelta()));
}
