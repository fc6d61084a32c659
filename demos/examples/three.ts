// A three.js scene with a Reprise world in it. three.js draws every solid; Reprise moves the crates, and draws the rest.
import { createDriver, createWorld, type Vec3 } from 'reprise';
import { createThreeEffects, type ThreeEffects } from 'reprise/three';
import * as THREE from 'three/webgpu';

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

  const world = await createWorld();

  function addBox(position: Vec3, halfExtents: Vec3, color: number, body?: { density: number }): number {
    const id = world.spawn({ transform: { position }, shape: { kind: 'box', halfExtents }, body });
    const geometry = new THREE.BoxGeometry(...halfExtents.map((half) => 2 * half));
    const mesh = new THREE.Mesh(geometry, new THREE.MeshStandardMaterial({ color, roughness: 0.8 }));
    mesh.castShadow = mesh.receiveShadow = true;
    scene.add(mesh);
    effects.attach(mesh, id);
    return id;
  }

  world.spawn({ transform: { position: [0, -0.8, 0] }, water: { preset: 'calmLake', shape: 'ocean' } });
  world.spawn({ air: { wind: [-1.5, 0, -0.5] } });
  addBox([-2, -2, -1], [8, 2, 6], 0xa09a8c);
  for (let crate = 0; crate < 9; crate++)
    addBox([2, 0.3 + 0.6 * Math.floor(crate / 3), 0.65 * (crate % 3)], [0.3, 0.3, 0.3], 0xa06a34, { density: 60 });
  const brazier = addBox([-6, 0.4, 2], [0.6, 0.4, 0.6], 0x404448, { density: 900 });
  world.spawn({ parent: brazier, transform: { position: [0, 0.4, 0] }, fire: { size: 0.6 } });
  const start = world.checkpoint();
  const driver = createDriver(world);

  function frame(elapsed: number): void {
    const before = world.time;
    const { alpha } = driver.update(elapsed);
    if (before < 1 && world.time >= 1)
      world.spawn({ transform: { position: [0, 0.2, 0] }, explosion: { chargeMass: 4 } });
    if (world.time > 10) world.restore(start);
    const { width, height } = renderer.getSize(new THREE.Vector2());
    camera.aspect = width / height;
    camera.updateProjectionMatrix();
    effects.render(world.snapshot(alpha), camera);
  }
  return { world, frame };
}

if (typeof document !== 'undefined') {
  const renderer = new THREE.WebGPURenderer({ antialias: true });
  const fit = (): void => renderer.setSize(innerWidth, innerHeight);
  addEventListener('resize', fit);
  fit();
  const scene = new THREE.Scene();
  const effects = await createThreeEffects(renderer, scene).catch((error) => {
    document.body.textContent = error.message;
    throw error;
  });
  const { frame } = await createQuay(renderer, scene, effects);
  document.body.append(renderer.domElement);
  const timer = new THREE.Timer();
  renderer.setAnimationLoop(() => frame(timer.update().getDelta()));
}
