import { Euler, Matrix4, Quaternion, Vector3 } from 'three';
import { expect, test } from 'vitest';
import { mat4d, quatd, vec3d } from 'wgpu-matrix';
import { hashOf } from '../../../engine/hash.ts';
import { math } from '../../../index.ts';

const { quat, vec3 } = math;
const spread = (low, high) => Array.from({ length: 1000 }, (_, index) => low + ((high - low) * (index + 0.5)) / 1000);

const functions = [
  ['sin', Math.sin, spread(-1e4, 1e4)],
  ['cos', Math.cos, spread(-1e4, 1e4)],
  ['tan', Math.tan, spread(-10, 10)],
  ['asin', Math.asin, spread(-1, 1)],
  ['acos', Math.acos, spread(-1, 1)],
  ['atan2', Math.atan2, spread(-5, 5)],
  ['exp', Math.exp, spread(-300, 300)],
  ['ln', Math.log, spread(0, 1e3)],
  ['cbrt', Math.cbrt, spread(-1e6, 1e6)],
  ['pow', Math.pow, spread(0, 50)],
];

test.each(functions)("%s is within four rounding errors of the platform's", (name, platform, inputs) => {
  const worst = (ours) => Math.max(...inputs.map((x) => Math.abs(ours(x, -1.7) / platform(x, -1.7) - 1)));
  expect(worst(math[name])).toBeLessThan(4 * Number.EPSILON);
  expect(worst((x, y) => Math.fround(math[name](x, y)))).toBeGreaterThan(4 * Number.EPSILON);
});

test('known values', () => {
  expect([math.cbrt(8), math.cbrt(-27), math.pow(2, 10), math.exp(0), math.ln(1)]).toEqual([2, -3, 1024, 1, 0]);
  expect([math.acos(-1), math.atan2(1, 1), math.sin(Math.PI / 2)]).toEqual([Math.PI, Math.PI / 4, 1]);
  expect([math.clamp(5, 0, 1), math.lerp(2, 4, 0.25), math.smoothstep(0, 4, 1)]).toEqual([1, 2.5, 5 / 32]);
  expect([vec3.cross([1, 2, 3], [4, 5, 6]), vec3.distance([1, 1, 1], [3, 4, 7])]).toEqual([[-3, 6, -3], 7]);
  expect(vec3.normalize([0, 0, 0])).toEqual([0, 0, 0]);
});

test('every bit is the same on every machine', () => {
  const results = functions.map(([name, , inputs]) => Float64Array.from(inputs, (x) => math[name](x, -1.7)));
  expect(hashOf(...results)).toMatchInlineSnapshot(`"89fa60ff04ec11a93bf87137e7018582"`);
});

const expectNear = (actual, expected) => expect(vec3.distance(actual, expected)).toBeLessThan(1e-12);

test('quaternions turn as matrices do', () => {
  expectNear(quat.rotate(quat.fromAxisAngle([0, 2, 0], Math.PI / 2), [1, 0, 0]), [0, 0, -1]);
  const [a, b] = [quat.fromAxisAngle([1, 2, 3], 0.7), quat.fromAxisAngle([-2, 0, 1], 2.9)];
  const matrix = mat4d.multiply(mat4d.axisRotation([1, 2, 3], 0.7), mat4d.axisRotation([-2, 0, 1], 2.9));
  expectNear(quat.rotate(quat.multiply(a, b), [3, 1, 4]), vec3d.transformMat4([3, 1, 4], matrix));
  expect(vec3.distance(quat.multiply(b, a), quatd.multiply(a, b))).toBeGreaterThan(0.1);
  expectNear(quat.rotate(quat.conjugate(a), quat.rotate(a, [3, 1, 4])), [3, 1, 4]);
});

test('between turns one direction to another, even its opposite', () => {
  for (const from of [[1, 0, 0], [0, 1, 0], vec3.normalize([1, 2, 3])])
    for (const to of [from, vec3.scale(from, -1), [0, 0.6, 0.8]])
      expectNear(quat.rotate(quat.between(from, to), from), to);
});

test("fromEuler, slerp and lookAt agree with three.js's", () => {
  // A quaternion and its negative are the same turn.
  const expectTurn = (ours, theirs) => expect(Math.abs(quat.dot(ours, theirs.toArray()))).toBeCloseTo(1, 12);
  const points = spread(-3, 3).map((x, index) => [x, Math.sin(index) * 3, Math.cos(index * 7) * 3]);
  for (const [index, angles] of points.slice(1).entries()) {
    const [order, other] = [['xyz', 'xzy', 'yxz', 'yzx', 'zxy', 'zyx'][index % 6], points[(index * 37) % 1000]];
    const [a, b] = [angles, other].map((each) =>
      new Quaternion().setFromEuler(new Euler(...each, order.toUpperCase())),
    );
    expectTurn(quat.fromEuler(...angles, order), a);
    expectTurn(quat.slerp(a.toArray(), b.toArray(), 0.3), a.clone().slerp(b, 0.3));
    const view = new Matrix4().lookAt(new Vector3(...angles), new Vector3(0, 1, 9), new Vector3(...other));
    expectTurn(quat.lookAt(angles, [0, 1, 9], other), new Quaternion().setFromRotationMatrix(view));
  }
  expect(vec3.distance(quat.rotate(quat.lookAt([0, 5, 0], [0, 0, 0]), [0, 0, -1]), [0, -1, 0])).toBeLessThan(1e-12);
  expect(() => quat.fromEuler(0, 0, 0, 'xxy')).toThrow('order is "xxy"');
});
