import * as THREE from 'three/webgpu';
import { afterAll, expect, test } from 'vitest';
import { checkRevision } from '../../../gpu/hosts/three/backend.ts';
import { LightPool } from '../../../gpu/hosts/three/light-pool.ts';
import { changedPlaces } from '../pictures.ts';
import { headlessThree } from '../three/headless.ts';
import { device } from './device.ts';

const { renderer, shown } = await headlessThree(device, 32, 32);
afterAll(() => device.destroy());

const camera = new THREE.PerspectiveCamera();
camera.position.z = 3;
const flashes = [
  { position: [2, 1, 2], intensity: [6, 2, 1], range: 20, radius: 0 },
  { position: [-2, 0, 2], intensity: [1, 2, 6], range: 8, radius: 0 },
];

test.each([
  ['standard', new THREE.MeshStandardMaterial({ roughness: 0.4, flatShading: true })],
  ['physical', new THREE.MeshPhysicalMaterial({ clearcoat: 1, sheen: 1, sheenColor: 0x808080, anisotropy: 0.5 })],
  ['Phong', new THREE.MeshPhongMaterial()],
  ['toon', new THREE.MeshToonMaterial()],
])('the pool lights a %s material as plain lights do, whether it is dark, half used or full', async (_, material) => {
  const [pooled, plain] = [new THREE.Scene(), new THREE.Scene()];
  const pool = new LightPool(pooled, 2);
  const lamps = flashes.map(({ position, intensity, range }) => {
    const lamp = new THREE.PointLight(new THREE.Color(...intensity), 0, range);
    lamp.position.fromArray(position);
    return lamp;
  });
  plain.add(...lamps);
  // A sun that is made after the pool is shaded after it, with values that the pool's branches needed first.
  for (const scene of [pooled, plain])
    scene.add(new THREE.Mesh(new THREE.SphereGeometry(), material), new THREE.DirectionalLight());
  const draw = (scene) => {
    renderer.updateFrame(0);
    renderer.render(scene, camera);
    return shown();
  };
  let before;
  for (const count of [0, 1, 2]) {
    pool.show(pooled, flashes.slice(0, count));
    for (const lamp of lamps.slice(0, count)) lamp.intensity = 1;
    const picture = await draw(pooled);
    expect(changedPlaces(picture, await draw(plain), 1)).toEqual([]);
    if (before) expect(changedPlaces(picture, before, 8).length).toBeGreaterThan(50);
    before = picture;
  }
});

test('a release of three.js that is not supported is refused, with what to install', () => {
  expect(() => checkRevision(THREE.REVISION)).not.toThrow();
  expect(() => checkRevision('188dev')).not.toThrow();
  for (const revision of ['170', '189'])
    expect(() => checkRevision(revision)).toThrow(`r188, and this is r${revision}. Run \`npm install three@0.188\``);
});
