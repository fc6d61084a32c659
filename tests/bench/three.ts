import { createSnapshot } from 'reprise';
import { writePng } from 'reprise/node';
import { WaterMesh } from 'three/addons/objects/WaterMesh.js';
import * as THREE from 'three/webgpu';
import { describeAdapter } from '../../gpu/device/request.ts';
import { createThreeEffects } from '../../gpu/three/index.ts';
import { headlessThree, openDevice } from '../gpu/three/headless.ts';
import { createBallast } from './ballast.ts';
import type { FrameOptions } from './frames.ts';
import { floaters, overOcean } from './ocean.ts';
import { percentile, type Row, summary } from './rows.ts';

const sunDirection = new THREE.Vector3(0.6, 0.65, 0.45).normalize();

/** The floaters of the ocean workload, one instanced draw for each kind, under the same sun. */
function floatingScene(): THREE.Scene {
  const scene = new THREE.Scene();
  scene.background = new THREE.Color(0.35, 0.5, 0.75);
  const sun = new THREE.DirectionalLight(0xffffff, 4);
  sun.position.copy(sunDirection);
  scene.add(sun, new THREE.HemisphereLight(scene.background, 0x404030, Math.PI));
  const geometries = {
    sphere: new THREE.SphereGeometry(0.5),
    box: new THREE.BoxGeometry(),
    capsule: new THREE.CapsuleGeometry(0.5, 1, 8, 32),
    cylinder: new THREE.CylinderGeometry(0.5, 0.5, 1),
  };
  const all = floaters();
  for (const [kind, geometry] of Object.entries(geometries)) {
    const own = all.filter(({ shape }) => shape.kind === kind);
    const mesh = new THREE.InstancedMesh(geometry, new THREE.MeshStandardMaterial({ roughness: 0.6 }), own.length);
    for (const [index, { transform, material }] of own.entries()) {
      mesh.setMatrixAt(index, new THREE.Matrix4().setPosition(...transform.position));
      mesh.setColorAt(index, new THREE.Color(...material.color));
    }
    scene.add(mesh);
  }
  return scene;
}

/** A normal map that tiles: the slopes of sine waves with whole numbers of periods across it. */
function rippleNormals(side = 512): THREE.DataTexture {
  const waves = Array.from({ length: 32 }, (_, index) =>
    [Math.cos, Math.sin].map((part) => Math.round(6 * 1.09 ** index * part(2.4 * index))),
  );
  const data = new Uint8Array(4 * side * side);
  for (let texel = 0; texel < side * side; texel++) {
    const normal = new THREE.Vector3(0, 0, 1);
    for (const [index, [x, y]] of waves.entries()) {
      const phase = (2 * Math.PI * (x * (texel % side) + y * Math.floor(texel / side))) / side + index * index;
      const slope = (0.06 * Math.cos(phase)) / Math.hypot(x, y);
      normal.x += slope * x;
      normal.y += slope * y;
    }
    data.set([...normal.normalize().addScalar(1).multiplyScalar(127.5), 255], 4 * texel);
  }
  return Object.assign(new THREE.DataTexture(data, side, side), {
    wrapS: THREE.RepeatWrapping,
    wrapT: THREE.RepeatWrapping,
    magFilter: THREE.LinearFilter,
    minFilter: THREE.LinearMipmapLinearFilter,
    generateMipmaps: true,
    needsUpdate: true,
  });
}

/**
 * What three.js's own water adds to its frame, and what ours does. Its timer runs from the start of its first pass to
 * the end of its last, and ours come between those.
 */
export async function benchThree(options: FrameOptions): Promise<Row[]> {
  const [width, height] = options.size;
  const device = await openDevice();
  const ballast = describeAdapter(device).software ? undefined : createBallast(device);
  const { renderer, shown } = await headlessThree(device, width, height);
  renderer.toneMapping = THREE.ACESFilmicToneMapping;
  const timer = new THREE.GPUTimer(renderer);
  const scene = floatingScene();
  const camera = new THREE.PerspectiveCamera(50, width / height, 0.1, 20_000);
  camera.position.fromArray(overOcean.position);
  camera.lookAt(new THREE.Vector3().fromArray(overOcean.target));

  async function time(draw: () => void): Promise<{ gpuTimes: number[]; cpuTime: number }> {
    const [gpuTimes, cpuTimes]: number[][] = [[], []];
    for (let frame = 0; frame < Math.ceil(1.25 * options.frames); frame++) {
      // Reflections are drawn again only in a new frame.
      renderer.updateFrame(1 / 60);
      // The frame queues behind this, so that the GPU never waits for the CPU between its passes.
      ballast?.();
      timer.begin();
      const begun = performance.now();
      draw();
      cpuTimes.push(performance.now() - begun);
      const timing = timer.end();
      renderer.updateFrame(0);
      gpuTimes.push((await timing)?.delta ?? Number.NaN);
    }
    return { gpuTimes: gpuTimes.slice(-options.frames), cpuTime: percentile(cpuTimes.slice(-options.frames), 0.5) };
  }

  const plain = (): void => renderer.render(scene, camera);
  const bare = await time(plain);
  const base = percentile(bare.gpuTimes, 0.5);

  async function added(name: string, draw: () => void): Promise<Row> {
    const { gpuTimes, cpuTime } = await time(draw);
    await writePng(`${options.out}/${name.replaceAll(/\W+/g, '-')}.png`, await shown());
    const note = `bare frame ${base.toFixed(2)} ms; CPU ${cpuTime.toFixed(2)} ms, bare ${bare.cpuTime.toFixed(2)} ms`;
    const times = gpuTimes.map((gpuTime) => gpuTime - base);
    return summary(name, times, 'ms added', note);
  }

  const look = { waterNormals: rippleNormals(), sunDirection, waterColor: 0x0a3040, distortionScale: 3.7, size: 4 };
  const water = new WaterMesh(new THREE.PlaneGeometry(10_000, 10_000), look);
  scene.add(water.rotateX(-Math.PI / 2));
  const rows = [await added('three.js, WaterMesh', plain)];
  water.removeFromParent();
  const effects = await createThreeEffects(renderer, scene);
  const guests = {
    'no effects': [],
    'our ocean': [{ water: { preset: 'ocean' } }],
    'an explosion': [{ transform: { position: [0, 3, 15] }, explosion: { chargeMass: 5, startTime: -0.5 } }],
  } as const;
  for (const [name, entities] of Object.entries(guests)) {
    const snapshot = createSnapshot({ time: 0, entities });
    rows.push(await added(`three.js, ${name}`, () => effects.render(snapshot, camera)));
  }
  effects.dispose();
  await renderer.dispose();
  device.destroy();
  return rows;
}
