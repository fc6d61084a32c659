// tests/queries/animation checks rays against three.js, so a picture that agrees with rays agrees with it too.
import { loadScene, math, raycast } from 'reprise';
import { expect, test } from 'vitest';
import { folder, gltf } from '../../components/files.ts';
import { contraption, writeGlb } from '../../importers/gltf/models.ts';
import { at, blackSky, floor, matt, pixel, places, placesWhere, sharedRenderer } from '../pictures.ts';
import { compareWithRays } from '../rays.ts';

const { renderer, depth, hdr, ids } = await sharedRenderer();
const files = folder({ 'rig.glb': await writeGlb(contraption()) });
const rig = (more) => ({ name: 'rig', shape: { kind: 'mesh', src: 'rig.glb' }, ...more });
const open = (...entities) => loadScene({ entities }, { ...files, physics: false });
const camera = { position: [3, 3, 9], target: [0.3, 1, 0], orthoHeight: 4.5 };

async function expectWhereRaysMeetIt(world) {
  const picture = await depth(world, camera);
  const { covered, wrong } = compareWithRays(picture, world, camera, 0.001);
  expect(covered).toBeGreaterThan(400);
  // The rasteriser snaps corners, which moves an outline past a few pixels' centres.
  expect(wrong).toBeLessThan(0.015);
  return picture;
}

test('with no animation, a model stands in its default pose', async () => {
  await expectWhereRaysMeetIt(await open(rig()));
});

test.each(['bend', 'hop'])('the clip %s is drawn within 1 mm of rays, and the same after a rewind', async (clip) => {
  const world = await open(rig({ animation: { clip } }));
  world.step(20);
  const early = await expectWhereRaysMeetIt(world);
  world.step(50);
  await expectWhereRaysMeetIt(world);
  expect(compareWithRays(early, world, camera, 0.001).wrong).toBeGreaterThan(0.3);
  world.seek(20);
  expect(await depth(world, camera)).toEqual(early);
});

test('so are a blend, an articulation and a mirrored copy at another time', async () => {
  const world = await open(
    rig({ animation: { clip: 'bend' } }),
    rig({ name: 'copy', transform: { position: [1, 0, -1], scale: [-1, 1, 1] }, animation: { speed: -0.7 } }),
  );
  world.step(30);
  await expectWhereRaysMeetIt(world);
  world.set('rig', { animation: { clip: 'hop', blendTime: 1 } });
  const rotation = math.quat.fromAxisAngle([1, 2, 3], 0.8);
  world.spawn({ parent: 'rig', articulation: { node: 'turret', rotation, position: [0.2, 0, 0] } });
  world.spawn({ parent: 'rig', articulation: { node: 'bellows', weights: [0.5, 1] } });
  world.step(25);
  await expectWhereRaysMeetIt(world);
  expect(renderer.diagnostics.counts).toMatchObject({ posed: 2, skinsLeftOut: 0 });
});

test('a model that is out of view casts the shadow of its pose', async () => {
  const direction = math.vec3.normalize([0, 1, 1]);
  const sun = { sun: { direction, intensity: Math.PI } };
  const world = await open(blackSky, sun, floor(matt([1, 1, 1])), at([0, 4, 5], rig({ animation: {} })));
  world.step(60);
  renderer.configure({ shadowResolution: 1024, shadowDistance: 12 });
  const picture = await hdr(world, { position: [0, 3, -1], target: [0, 0, -1], up: [0, 0, -1], orthoHeight: 6.4 });
  const isShaded = ([x, y]) => !!raycast(world, [(x - 47.5) / 10, 0.01, (y - 31.5) / 10 - 1], direction);
  const shaded = places(picture).filter(isShaded);
  const wrong = placesWhere(picture, ([red], place) => red < 0.5 * direction[1] !== isShaded(place));
  expect(shaded.length).toBeGreaterThan(300);
  expect(wrong.length / shaded.length).toBeLessThan(0.2);
});

test.each([
  ['lines', 1, 40],
  ['points', 0, 2],
])('%s are one pixel wide at any distance', async (_, mode, count) => {
  const document = gltf({ meshes: [{ primitives: [{ attributes: { POSITION: 0 }, mode }] }] }, [
    new Float32Array([-0.2, 0.002, 0, 0.2, 0.002, 0]),
  ]);
  for (const size of [1, 50]) {
    const entities = [{ transform: { scale: [size, size, size] }, shape: { kind: 'mesh', src: 'a.gltf' } }];
    const world = await loadScene({ entities }, folder({ 'a.gltf': document }));
    const fov = (360 / Math.PI) * Math.atan(0.32);
    const picture = await ids(world, { position: [0.001 * size, 0, size], target: [0.001 * size, 0, 0], fov });
    expect(placesWhere(picture, Boolean)).toHaveLength(count);
    expect(pixel(picture, 48, 31) > 0).toBe(mode === 1);
  }
});
