import { bakeObjectSdf, math, sampleSdf } from 'reprise';
import seedrandom from 'seedrandom';
import { describe, expect, test } from 'vitest';
import { skinVoxels } from '../../../engine/geometry/distance-field/field.ts';
import { awkwardMeshes, boxTriangles, meshOf, torusTriangles } from './meshes.ts';

const { vec3, quat } = math;

function boxDistance(point, half) {
  const beyond = point.map((value, axis) => Math.abs(value) - half[axis]);
  return Math.hypot(...beyond.map((value) => Math.max(value, 0))) + Math.min(Math.max(...beyond), 0);
}

/** In voxels, over every sample, less a share of its distance. */
function worstError({ origin, voxelSize, counts: [columns, rows], distances }, expected, share = 0) {
  return distances.reduce((worst, distance, sample) => {
    const cell = [sample % columns, Math.floor(sample / columns) % rows, Math.floor(sample / columns / rows)];
    const error = Math.abs(distance - expected(vec3.addScaled(origin, cell, voxelSize)));
    return Math.max(worst, (error - share * Math.abs(distance)) / voxelSize);
  }, 0);
}

/** How far a ray goes through a field; Infinity if nothing stops it. */
function march(field, origin, direction) {
  for (let travelled = 0; travelled < 20; ) {
    const distance = Math.abs(sampleSdf(field, vec3.addScaled(origin, direction, travelled)));
    if (distance < skinVoxels * field.voxelSize) return travelled;
    travelled += distance;
  }
  return Infinity;
}

test('a turned box has the distances of the formula, in cubic voxels', () => {
  const half = [1, 0.3, 0.6];
  const turn = quat.fromAxisAngle([1, 2, 3], 0.7);
  const turned = boxTriangles(half).map((corners) => corners.map((corner) => quat.rotate(turn, corner)));
  const field = bakeObjectSdf(meshOf(turned), 24);
  expect(worstError(field, (point) => boxDistance(quat.rotate(quat.conjugate(turn), point), half))).toBeLessThan(0.1);
  expect(worstError(field, (point) => boxDistance(point, half))).toBeGreaterThan(1);
  expect(bakeObjectSdf(meshOf(boxTriangles(half)), 20).voxelSize).toBe(0.1);
});

test('a torus has the distances of the formula: to its facets nearby, and within 5% further off', () => {
  const field = bakeObjectSdf(meshOf(torusTriangles(48)), 32);
  const torus = ([x, y, z]) => Math.hypot(Math.hypot(x, z) - 1, y) - 0.4;
  const sagitta = (1.4 + 0.4) * (1 - Math.cos(Math.PI / 48));
  expect(worstError(field, torus, 0.05) * field.voxelSize).toBeLessThan(sagitta);
});

describe.each(Object.entries(awkwardMeshes))('%s', (name, triangles) => {
  const field = bakeObjectSdf(meshOf(triangles), 16);

  test('is finite, and positive in open air', () => {
    expect(field.distances.every(Number.isFinite)).toBe(true);
    expect(sampleSdf(field, [0.2, 1.2, 0.1])).toBeCloseTo(0.2, 2);
    expect(sampleSdf(field, [0, 9, 0])).toBeGreaterThan(7);
    expect(Math.sign(sampleSdf(field, [0.1, 0.75, 0.1]))).toBe(/missing|quad/.test(name) ? 1 : -1);
  });

  test('stops the rays that meet it, and no other', () => {
    const random = seedrandom.alea(name);
    for (let ray = 0; ray < 200; ray++) {
      const target = [1.9 * random() - 0.95, 1, 1.9 * random() - 0.95];
      const direction = vec3.normalize([random() - 0.5, -0.5, random() - 0.5]);
      const stopped = march(field, vec3.addScaled(target, direction, -3), direction);
      expect(Math.abs(stopped - 3)).toBeLessThan(field.voxelSize);
    }
    expect(march(field, [-4, 1.2, 0], [1, 0, 0])).toBe(Infinity);
  });
});

test.each([0.2, 0.01])('a room with closed walls %d m thick holds air', (thickness) => {
  const room = [...boxTriangles([1, 1, 1]), ...boxTriangles([1, 1, 1].map((half) => half - thickness))];
  expect(sampleSdf(bakeObjectSdf(meshOf(room), 16), [0.5, 0, 0])).toBeCloseTo(0.5 - thickness, 2);
});

test('faces drawn from both sides are one surface', () => {
  const twice = [...boxTriangles([1, 1, 1]), ...awkwardMeshes['an inside-out box']];
  expect(bakeObjectSdf(meshOf(twice), 8).distances).toEqual(
    bakeObjectSdf(meshOf(boxTriangles([1, 1, 1])), 8).distances,
  );
});

test('a mesh that is one point has a finite field', () => {
  expect(bakeObjectSdf({ positions: [1, 2, 3], indices: [0, 0, 0] }).distances.every(Number.isFinite)).toBe(true);
});

test.each([
  [undefined, 8, /mesh.positions is missing/],
  [{ positions: [0, 0, 0, 1] }, 8, /three numbers for each vertex/],
  [{ positions: [0, 0, 0, 1, 1, 1] }, 8, /2 vertices; a triangle needs three/],
  [{ positions: [0, 0, 0], indices: [0, 0, 1] }, 8, /mesh.indices\[2\] is 1/],
  [{ positions: [0, Number.NaN, 0], indices: [0, 0, 0] }, 8, /mesh.positions\[1\] is NaN/],
  [meshOf(boxTriangles([1, 1, 1])), 1e4, /resolution is 10000.*256/],
])('bad input %# is refused by name', (mesh, resolution, message) => {
  expect(() => bakeObjectSdf(mesh, resolution)).toThrow(message);
});
