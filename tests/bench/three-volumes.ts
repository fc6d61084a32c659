import { readSnapshot, worldPose } from 'reprise';
import { createThreeEffects } from 'reprise/three';
import { ImprovedNoise } from 'three/addons/math/ImprovedNoise.js';
import { RaymarchingBox } from 'three/addons/tsl/utils/Raymarching.js';
import { Break, Fn, If, positionGeometry, screenUV, smoothstep, texture, texture3D, vec3, vec4 } from 'three/tsl';
import * as THREE from 'three/webgpu';
import type { Bench } from './bench.ts';
import type { Row } from './rows.ts';
import { openThree, sunDirection } from './three-host.ts';
import { type Workload, workloads } from './workloads.ts';

/** A lumpy ball that nearly fills its box. */
function cloudTexture(side = 128): THREE.Data3DTexture {
  const noise = new ImprovedNoise();
  const data = Uint8Array.from({ length: side ** 3 }, (_, index) => {
    const [x, y, z] = [1, side, side * side].map((stride) => (Math.floor(index / stride) % side) / side - 0.5);
    const lumps = noise.noise(7 * x, 7 * y, 7 * z) + 0.5 * noise.noise(17 * x, 17 * y, 17 * z);
    return 255 * THREE.MathUtils.clamp(2.5 * (0.46 - Math.hypot(x, y, z)) + 0.16 * lumps, 0, 1);
  });
  const filters = { minFilter: THREE.LinearFilter, magFilter: THREE.LinearFilter };
  const cloud = new THREE.Data3DTexture(data, side, side, side);
  return Object.assign(cloud, { format: THREE.RedFormat, ...filters, needsUpdate: true });
}

/**
 * three.js's own `RaymarchingBox` through a baked texture. A step takes one sample for density and one towards the sun,
 * and a ray ends once it is opaque. It has no fire, no shadow and no depth test, and its cloud does not move.
 */
function cloudMaterial(steps: number): THREE.NodeMaterial {
  const density = texture3D(cloudTexture(), null, 0);
  const material = new THREE.NodeMaterial();
  material.fragmentNode = Fn(() => {
    const seen = vec4(0).toVar();
    RaymarchingBox(steps, ({ positionRay, stepSize }) => {
      const here = density.sample(positionRay.add(0.5)).r.toVar();
      const sunward = density.sample(positionRay.add(0.5).add(vec3(sunDirection).mul(0.06))).r;
      const opacity = smoothstep(0.05, 0.3, here).mul(stepSize).mul(-20).exp().oneMinus();
      const light = sunward.mul(-7).exp().mul(0.3).add(0.04);
      seen.addAssign(vec4(vec3(light), 1).mul(opacity).mul(seen.a.oneMinus()));
      If(seen.a.greaterThan(0.98), () => void Break());
    });
    return seen;
  })();
  return overlaid(Object.assign(material, { side: THREE.BackSide }));
}

/** Blends a colour that is already multiplied by its opacity. */
function overlaid(material: THREE.NodeMaterial): THREE.NodeMaterial {
  const blend = { blending: THREE.CustomBlending, blendSrc: THREE.OneFactor, blendDst: THREE.OneMinusSrcAlphaFactor };
  return Object.assign(material, { transparent: true, depthTest: false, depthWrite: false, ...blend });
}

/** Our smoke screen in a three.js frame, and as many three.js volumes in the same places, grown until they cover as much. */
export async function benchThreeVolumes(bench: Bench): Promise<Row[]> {
  const { camera: view, loaded } = workloads().find(({ name }) => name === 'smoke screen') as Workload;
  const ground = new THREE.Mesh(
    new THREE.PlaneGeometry(2000, 2000),
    new THREE.MeshStandardMaterial({ color: 0x77705f }),
  );
  const three = await openThree(bench, view, [ground.rotateX(-Math.PI / 2)]);
  const { renderer, scene, camera, plain } = three;

  const effects = await createThreeEffects(renderer, scene, { lights: 0 });
  const { marchSteps } = effects.settings;
  const ours = (): void => effects.render(loaded, camera);
  effects.configure({ smokeShadows: false, scorchMarks: false, flashLight: false });
  const share = await three.shareOf(ours);
  effects.configure({ smokeShadows: true, scorchMarks: true, flashLight: true });
  const rows = [await three.added(`our smoke screen, ${marchSteps} steps, half resolution`, ours, share)];
  effects.configure({ volumeDownsample: 1 });
  rows.push(await three.added('our smoke screen, full resolution', ours, share));
  effects.dispose();

  const reader = readSnapshot(loaded);
  const [box, material] = [new THREE.BoxGeometry(), cloudMaterial(marchSteps)];
  const places = reader.query('explosion').map((id) => worldPose(reader, id).position);
  const clouds = new THREE.Group().add(...places.map(() => new THREE.Mesh(box, material)));
  scene.add(clouds);
  for (let [least, most] = [1, 30]; most - least > 0.05; ) {
    const size = (least + most) / 2;
    for (const [index, [x, , z]] of places.entries()) {
      clouds.children[index].position.set(x, 0.42 * size, z);
      clouds.children[index].scale.setScalar(size);
    }
    if ((await three.shareOf(plain)) < share) least = size;
    else most = size;
  }
  const full = await three.added('its own march, full resolution', plain);

  const half = new THREE.RenderTarget(bench.width >> 1, bench.height >> 1, {
    type: THREE.HalfFloatType,
    depthBuffer: false,
  });
  const enlarged = overlaid(new THREE.NodeMaterial());
  Object.assign(enlarged, {
    vertexNode: vec4(positionGeometry.xy, 0, 1),
    fragmentNode: texture(half.texture, screenUV),
  });
  scene.add(Object.assign(new THREE.Mesh(new THREE.PlaneGeometry(2, 2), enlarged), { frustumCulled: false }));
  const apart = new THREE.Scene().add(clouds);
  const halved = (): void => {
    const target = renderer.getRenderTarget();
    renderer.setRenderTarget(half);
    renderer.render(apart, camera);
    renderer.setRenderTarget(target);
    plain();
  };
  rows.push(await three.added(`its own march, ${marchSteps} steps, half resolution`, halved), full);
  await three.dispose();
  return rows;
}
