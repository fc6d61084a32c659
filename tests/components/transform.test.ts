import fc from 'fast-check';
import { expect, test } from 'vitest';
import { mat4d, quatd, vec3d } from 'wgpu-matrix';
import { pointToLocal } from '../../components/transform.ts';
import { createSnapshot, pointToWorld, readCamera, readSnapshot, worldPose } from '../../index.ts';

const read = (entities) => readSnapshot(createSnapshot({ time: 0, entities }));
const matrixOf = ({ position, rotation, scale }) =>
  mat4d.scale(mat4d.multiply(mat4d.translation(position), mat4d.fromQuat(rotation)), scale);

const tenths = (min, max) => fc.integer({ min, max }).map((value) => value / 10);
const triple = (part) => fc.tuple(part, part, part);
const turns = (angle) => triple(angle).map((angles) => [...quatd.fromEuler(...angles, 'xyz')]);
const size = tenths(5, 20);
const sign = fc.constantFrom(1, -1);
const anyScale = triple(fc.tuple(size, sign).map(([a, b]) => a * b));
const evenScale = fc.tuple(size, triple(sign)).map(([factor, signs]) => signs.map((each) => each * factor));
const anyTurn = turns(tenths(-31, 31));
const quarterTurns = turns(fc.nat(3).map((quarters) => (quarters * Math.PI) / 2));
const chains = (rotation, scale) =>
  fc.array(fc.record({ position: triple(tenths(-50, 50)), rotation, scale }), { minLength: 2, maxLength: 4 });

function matchesMatrices(chain) {
  const reader = read(chain.map((transform, index) => ({ transform, parent: index })));
  const [pose, point] = [worldPose(reader, chain.length), [1, 2, 3]];
  const expected = vec3d.transformMat4(
    point,
    chain.map(matrixOf).reduce((outer, inner) => mat4d.multiply(outer, inner)),
  );
  expect(vec3d.distance(pointToWorld(pose, point), expected)).toBeLessThan(1e-9);
  expect(vec3d.distance(pointToLocal(pose, expected), point)).toBeLessThan(1e-9);
}

const check = (chain) => fc.assert(fc.property(chain, matchesMatrices), { seed: 3, endOnFailure: true });

test('worldPose equals the product of matrices, with any turns and mirrors', () => check(chains(anyTurn, evenScale)));

test('and with uneven scales, where turns are quarters', () => check(chains(quarterTurns, anyScale)));

test('control: a pose cannot hold a shear', () =>
  expect(() => check(chains(anyTurn, anyScale))).toThrow('Property failed'));

test('an entity with no transform is at its parent, and passes the pose on', () => {
  const reader = read([
    { transform: { position: [1, 2, 3] } },
    { parent: 1 },
    { parent: 2, transform: { position: [1, 0, 0] } },
  ]);
  expect([2, 3].map((id) => worldPose(reader, id).position.join())).toEqual(['1,2,3', '2,2,3']);
  expect(() => worldPose(reader, 4)).toThrow('id is 4');
});

test('readCamera takes the named camera, or "main", at its place in the world', () => {
  const reader = read([
    { name: 'top', transform: { position: [0, 9, 0] }, camera: { orthoHeight: 5 } },
    { name: 'main', parent: 'top', transform: { position: [1, 0, 0] }, camera: { target: [0, 0, 0] } },
  ]);
  expect(readCamera(reader)).toEqual({ position: [1, 9, 0], target: [0, 0, 0], up: [0, 1, 0], fov: 50 });
  expect(readCamera(reader, 'top')).toMatchObject({ rotation: [0, 0, 0, 1], orthoHeight: 5 });
  expect(() => readCamera(reader, 'tpo')).toThrow('did you mean "top"?');
  expect(() => readCamera(read([]))).toThrow('no entity with a camera');
});
