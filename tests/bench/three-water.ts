import { createSnapshot } from 'reprise';
import { createThreeEffects } from 'reprise/three';
import { WaterMesh } from 'three/addons/objects/WaterMesh.js';
import * as THREE from 'three/webgpu';
import type { Bench } from './bench.ts';
import { floaters, overOcean } from './ocean.ts';
import type { Row } from './rows.ts';
import { openThree, sunDirection } from './three-host.ts';

/** The floaters of the ocean workload, one instanced draw for each kind. */
function floatingMeshes(): THREE.Mesh[] {
  const geometries = {
    sphere: new THREE.SphereGeometry(0.5),
    box: new THREE.BoxGeometry(),
    capsule: new THREE.CapsuleGeometry(0.5, 1, 8, 32),
    cylinder: new THREE.CylinderGeometry(0.5, 0.5, 1),
  };
  const all = floaters();
  return Object.entries(geometries).map(([kind, geometry]) => {
    const own = all.filter(({ shape }) => shape.kind === kind);
    const mesh = new THREE.InstancedMesh(geometry, new THREE.MeshStandardMaterial({ roughness: 0.6 }), own.length);
    for (const [index, { transform, material }] of own.entries()) {
      mesh.setMatrixAt(index, new THREE.Matrix4().setPosition(...transform.position));
      mesh.setColorAt(index, new THREE.Color(...material.color));
    }
    return mesh;
  });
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

/** What three.js's own water adds to its frame, and what ours does. */
export async function benchThreeWater(bench: Bench): Promise<Row[]> {
  const { renderer, scene, camera, plain, added, dispose } = await openThree(bench, overOcean, floatingMeshes());
  const look = { waterNormals: rippleNormals(), sunDirection, waterColor: 0x0a3040, distortionScale: 3.7, size: 4 };
  const water = new WaterMesh(new THREE.PlaneGeometry(10_000, 10_000), look);
  scene.add(water.rotateX(-Math.PI / 2));
  const rows = [await added('its own WaterMesh', plain)];
  water.removeFromParent();
  const effects = await createThreeEffects(renderer, scene);
  const guests = {
    'no effects': [],
    'our ocean': [{ water: { preset: 'ocean' } }],
    'an explosion': [{ transform: { position: [0, 3, 15] }, explosion: { chargeMass: 5, startTime: -0.5 } }],
  } as const;
  for (const [name, entities] of Object.entries(guests)) {
    const snapshot = createSnapshot({ time: 0, entities });
    rows.push(await added(name, () => effects.render(snapshot, camera)));
  }
  // The last two rows have a pane across the whole view.
  const glass = new THREE.MeshBasicMaterial({ color: 0x80c0ff, transparent: true, opacity: 0.3 });
  scene.add(camera.add(new THREE.Mesh(new THREE.PlaneGeometry(200, 200), glass).translateZ(-60)));
  const explosion = createSnapshot({ time: 0, entities: guests['an explosion'] });
  rows.push(await added('an explosion before glass', () => effects.render(explosion, camera)));
  effects.dispose();
  rows.push(await added('that glass alone', plain));
  await dispose();
  return rows;
}
