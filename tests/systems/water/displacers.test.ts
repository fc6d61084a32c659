import fc from 'fast-check';
import { math } from 'reprise';
import { expect, test } from 'vitest';
import { convexHull } from '../../../engine/geometry/hull.ts';
import { outlinePoints } from '../../../queries/solids/kinds/index.ts';
import { PlaneCut, Polyhedron, UnitBall } from '../../../systems/water/displacers.ts';
import { cubeTriangles, expectNear } from '../things.ts';

const { vec3 } = math;
const part = fc.integer({ min: -100, max: 100 }).map((count) => count / 100);
const side = 36;
const cells = Array.from({ length: side ** 3 }, (_, index) =>
  [index, index / side, index / side ** 2].map((step) => (2 * (Math.floor(step) % side) + 1) / side - 1),
);
const cube = cubeTriangles(3)
  .flat()
  .map((corner) => vec3.scale(corner, 2));

test.each([
  ['a ball', new UnitBall(), (point) => vec3.length(point) < 1],
  ['a cube', new Polyhedron(convexHull(cube, 64)), () => true],
])('%s is cut as a count of small cells says', (_, form, holds) => {
  const inside = cells.filter(holds);
  const agrees = (x, z, height) => {
    const rise = [x + 0.003, 0.737, z + 0.217];
    const cut = Object.assign(new PlaneCut(), { height });
    cut.rise.set(rise);
    form.cut(cut);
    const under = inside.filter((point) => height + vec3.dot(rise, point) < 0);
    expect(Math.abs(cut.share - under.length / inside.length)).toBeLessThan(0.005);
    if (cut.share > 0.05) expectNear(cut.center, vec3.scale(under.reduce(vec3.add), 1 / under.length), 0.01);
  };
  fc.assert(fc.property(part, part, part, agrees), { seed: 1, numRuns: 30, endOnFailure: true });
});

test('a hull is closed and holds every point, also where many are in one plane', () => {
  const coarse = fc.integer({ min: -2, max: 2 });
  const points = fc.array(fc.oneof(fc.tuple(coarse, coarse, coarse), fc.tuple(part, part, part)), { minLength: 30 });
  const holds = (cloud) => {
    const faces = convexHull(cloud, 200);
    const corners = new Set(faces.flatMap((face) => face.corners));
    expect(faces).toHaveLength(2 * corners.size - 4);
    const beyond = faces.flatMap(({ normal, offset }) => cloud.map((point) => vec3.dot(normal, point) - offset));
    expect(Math.max(...beyond)).toBeLessThan(1e-6);
  };
  fc.assert(fc.property(points, holds), { seed: 1, numRuns: 100, endOnFailure: true });
  for (const corners of [cube, outlinePoints({ kind: 'box', halfExtents: [1, 1, 1] })])
    expect(new Polyhedron(convexHull(corners, 64)).volume).toBeCloseTo(8, 9);
  expect(new Polyhedron(convexHull(cube, 6)).volume).toBeLessThan(7);
});
