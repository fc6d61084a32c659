import { createWorld, math, nodePose, raycast, readSnapshot } from 'reprise';
import { Raycaster, Vector3 } from 'three/webgpu';
import { describe, expect, test } from 'vitest';
import { figureGlb } from '../../../demos/sources/models/figure.ts';
import { posingOf } from '../../../queries/animation/posing.ts';
import { reachOf } from '../../../queries/animation/reach.ts';
import { contraption, packed, withDraco, withMeshopt, writeGlb } from '../../importers/gltf/models.ts';
import { cornersInThree, loadInThree, poseInThree } from '../../importers/gltf/three-reader.ts';
import { largestGap, posedCorners, restingCorners } from './corners.ts';

const plain = await writeGlb(contraption());
const figure = await figureGlb();
const millimetre = 1e-3;

async function open(bytes, entity = {}) {
  const world = await createWorld({ physics: false, tickRate: 100 });
  const model = await world.load('a.glb', bytes);
  return { world, model, id: world.spawn({ name: 'it', shape: { kind: 'mesh', src: 'a.glb' }, ...entity }) };
}

async function inThree(bytes, clips) {
  const loaded = await loadInThree(bytes);
  poseInThree(loaded, clips);
  return loaded;
}

describe.each([
  ['plain', () => plain],
  ['Draco', () => withDraco(contraption())],
  ['meshopt', () => withMeshopt(contraption())],
  ['gltfpack', () => packed(plain, [])],
  ['gltfpack -cc', () => packed(plain, ['-cc', '-mi'])],
  ['gltfpack -cz', () => packed(figure, ['-cz'])],
])('a %s file', (_, make) => {
  test('has the vertices of three.js, at rest and through each clip', async () => {
    const bytes = await make();
    const { world, model, id } = await open(bytes);
    expect(model.warnings).toEqual([]);
    const resting = cornersInThree(await inThree(bytes, []));
    expect(largestGap(restingCorners(model), resting)).toBeLessThan(millimetre);
    for (const clip of [0, 1]) {
      world.set(id, { animation: { clip } });
      for (const time of [0, 0.13, 0.61, 1.07]) {
        world.step(Math.round((world.get(id, 'animation').startTime + time) * 100) - world.tick);
        const theirs = cornersInThree(await inThree(bytes, [[clip, time]]));
        expect(largestGap(posedCorners(world, id), theirs), `clip ${clip} at ${time} s`).toBeLessThan(millimetre);
        // Control: the clip does move it.
        expect(largestGap(resting, theirs)).toBeGreaterThan(10 * millimetre);
      }
    }
  });
});

test('a blend between clips has the vertices of three.js’s mixer', async () => {
  const { world, id } = await open(plain, { animation: { clip: 'bend' } });
  world.step(50);
  world.set(id, { animation: { clip: 'hop', blendTime: 1 } });
  for (const share of [0.3, 0.8]) {
    world.step(50 + share * 100 - world.tick);
    const theirs = await inThree(plain, [
      [0, 0.5 + share, 1 - share],
      [1, share, share],
    ]);
    expect(largestGap(posedCorners(world, id), cornersInThree(theirs))).toBeLessThan(millimetre);
  }
});

test('a node is where three.js has it, under the entity’s transform, between ticks too', async () => {
  const transform = { position: [5, 6, 7], rotation: math.quat.fromAxisAngle([1, 2, 3], 1), scale: [2, 2, 2] };
  const { world } = await open(plain, { transform, animation: { clip: 'hop' } });
  world.step(70);
  const { scene } = await inThree(plain, [[1, 0.695]]);
  for (const name of ['hand', 'muzzle']) {
    const local = scene.getObjectByName(name).getWorldPosition(new Vector3()).toArray();
    const expected = math.vec3.addScaled(transform.position, math.quat.rotate(transform.rotation, local), 2);
    expect(largestGap([nodePose(readSnapshot(world.snapshot(0.5)), 'it', name).position], [expected])).toBeLessThan(
      1e-5,
    );
  }
  expect(() => nodePose(world, 'it', 'muzle')).toThrow('no node named "muzle"; did you mean "muzzle"?');
});

test('rays meet the posed triangles, where three.js’s do, and again after a rewind', async () => {
  const { world } = await open(plain, { animation: { clip: 'hop' } });
  const origins = Array.from({ length: 900 }, (_, at) => [(at % 45) / 5 - 4.01, Math.floor(at / 45) / 5 - 0.29, 9]);
  const ours = () => origins.map((origin) => raycast(world, origin, [0, 0, -1])?.distance ?? 99);
  const atStart = ours();
  world.step(25);
  const { scene } = await inThree(plain, [[1, 0.25]]);
  const cast = (origin) =>
    new Raycaster(new Vector3(...origin), new Vector3(0, 0, -1)).intersectObject(scene)[0]?.distance ?? 99;
  expect(largestGap([ours()], [origins.map(cast)])).toBeLessThan(millimetre);
  expect(ours().filter((distance, at) => distance !== atStart[at]).length).toBeGreaterThan(50);
  world.seek(0);
  expect(ours()).toEqual(atStart);
});

test('no clip, blend or articulation takes a vertex out of the bounds that it is culled by', async () => {
  const { world, model, id } = await open(plain, { animation: { clip: 'bend', blendTime: 0.7 } });
  const offset = { position: [30, 0, 0], scale: [1, 1.5, 1], rotation: math.quat.fromAxisAngle([1, 0, 0], 2) };
  world.spawn({ parent: id, articulation: { node: 'elbow', ...offset } });
  world.spawn({ parent: id, articulation: { node: 'bellows', weights: [2, 0] } });
  const { parts } = reachOf(world, posingOf(world, id));
  expect(parts.map(Boolean)).toEqual([true, false, true, true, true, true]);
  const owners = model.parts.flatMap((part, at) =>
    Array(model.geometries[part.geometry].indices.length).fill(parts[at]),
  );
  for (let step = 0; step < 60; step++) {
    if (step % 25 === 24) world.set(id, { animation: { clip: step === 24 ? 'hop' : 'bend' } });
    world.step(7);
    const isInside = (point, at) =>
      point.every(
        (part, axis) => !owners[at] || (part > owners[at].bounds[axis] && part < owners[at].bounds[3 + axis]),
      );
    expect(posedCorners(world, id).every(isInside)).toBe(true);
  }
});
