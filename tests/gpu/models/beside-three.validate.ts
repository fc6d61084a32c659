// Draws each sample here and through three.js's loader, and writes the pairs to out/beside-three.
import { readdirSync, readFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { createWorld, math, measureModel } from 'reprise';
import { writePng } from 'reprise/node';
import * as THREE from 'three/webgpu';
import { expect, test } from 'vitest';
import { texturesOf } from '../../../gpu/hosts/three/backend.ts';
import { readImage } from '../../../importers/images/decode.ts';
import { loadInThree, poseInThree } from '../../importers/gltf/three-reader.ts';
import { dataPath } from '../../reference-data.ts';
import { blackSky, pixel, placesWhere, sharedRenderer } from '../pictures.ts';
import { openDevice } from '../three/dawn.ts';
import { headlessThree, readRadiance } from '../three/headless.ts';

const side = 192;
const folder = dataPath('gltf');
const models = readdirSync(folder, { recursive: true }).filter((name) => /\.(glb|gltf)$/.test(name));
const { hdr } = await sharedRenderer({ width: side, height: side, shadows: false });
const device = await openDevice();
const { renderer } = await headlessThree(device, side, side);
const target = new THREE.RenderTarget(side, side, {
  type: THREE.HalfFloatType,
  depthTexture: new THREE.DepthTexture(side, side),
});
const sun = { direction: [0.3, 0.6, 1], intensity: 3 };
const seconds = 0.7;

async function drawInThree(path, view) {
  const readBeside = (uri) => new Uint8Array(readFileSync(join(dirname(path), decodeURIComponent(uri))));
  const loaded = await loadInThree(readFileSync(path), { decodeImage: readImage, readBeside });
  if (loaded.animations.length > 0) poseInThree(loaded, [[0, seconds]]);
  loaded.scene.traverse(({ material }) => {
    if (!material) return;
    // It adds light that bounces between a metal's facets, which the formulas of glTF leave out.
    material.metalness = 0;
    for (const texture of Object.values(material).filter((value) => value?.isTexture))
      Object.assign(texture, { anisotropy: 8, minFilter: THREE.LinearMipmapLinearFilter });
  });
  const light = new THREE.DirectionalLight(0xffffff, sun.intensity);
  light.position.fromArray(sun.direction);
  const half = view.orthoHeight / 2;
  const camera = new THREE.OrthographicCamera(-half, half, half, -half, 0, 8 * half);
  camera.position.fromArray(view.position);
  camera.lookAt(...view.target);
  renderer.setRenderTarget(target);
  renderer.render(new THREE.Scene().add(loaded.scene, light), camera);
  return readRadiance(device, texturesOf(renderer, target).color);
}

const shown = (value) => 255 * Math.min(value, 1) ** (1 / 2.2);

function sideBySide(...pictures) {
  const data = Uint8Array.from({ length: 8 * side * side }, (_, at) => {
    const [x, y] = [(at >> 2) % (2 * side), Math.floor((at >> 2) / (2 * side))];
    return at % 4 === 3 ? 255 : shown(pixel(pictures[Math.floor(x / side)], x % side, y)[at % 4]);
  });
  return { width: 2 * side, height: side, data };
}

test.each(models)('%s looks as it does in three.js', async (name) => {
  const src = join(folder, name);
  const world = await createWorld({ physics: false });
  const model = await world.load(src);
  const { min, max } = measureModel(model).bounds;
  world.spawn(blackSky);
  world.spawn({ sun });
  world.spawn({
    shape: { kind: 'mesh', src },
    material: { metallic: 0 },
    ...(model.clips.length > 0 && { animation: {} }),
  });
  world.step(Math.round(seconds * world.tickRate));
  const [middle, size] = [math.vec3.lerp(min, max, 0.5), math.vec3.distance(min, max)];
  const view = { position: math.vec3.addScaled(middle, [0.5, 0.4, 1], size), target: middle, orthoHeight: size };
  const [ours, theirs] = [await hdr(world, view), await drawInThree(src, view)];
  await writePng(`out/beside-three/${basename(name)}.png`, sideBySide(ours, theirs));
  const lit = placesWhere(theirs, (color) => Math.max(...color) > 0.01);
  const apart = placesWhere(ours, (color, place) =>
    color.some((value, channel) => Math.abs(shown(value) - shown(pixel(theirs, ...place)[channel])) > 16),
  );
  console.log(`${name}: ${((100 * apart.length) / lit.length).toFixed(1)}% of pixels are over 16 levels apart`);
  expect(lit.length).toBeGreaterThan(500);
  expect(apart.length / lit.length).toBeLessThan(0.01);
});
