import { debugLines, math, readSnapshot } from 'reprise';
import { expect, test } from 'vitest';
import { at, ballAt, box, crate, expectNear, plane, testWorld } from '../systems/things.ts';

const { vec3 } = math;

test('debug lines show colliders by their state, sensors, joints, wheels and contacts', async () => {
  const world = await testWorld();
  const ground = world.spawn(plane);
  const resting = world.spawn(crate([0, 0.5, 0]));
  const ball = world.spawn(ballAt([3, 0.3, 0], 0.3, { velocity: [0, 0, 0.1] }));
  const platform = world.spawn(box([0, 5, 0], [1, 0.1, 2], { body: { type: 'kinematic' } }));
  const zone = world.spawn({ ...at(0, 2, 5), shape: { kind: 'sphere', radius: 2, sensor: true } });
  const rope = world.spawn({ joint: { kind: 'rope', a: resting, anchor: [0, 3, 0] } });
  const car = world.spawn(box([-9, 0.76, 0], [0.9, 0.4, 2], { body: {}, vehicle: {} }));
  world.spawn(box([500, 0, 0]));
  world.step(200);
  const lines = debugLines(readSnapshot(world.snapshot()));
  const of = (kind, entity) => lines.filter((line) => line.kind === kind && line.entity === entity);
  expect(lines).toEqual(debugLines(world));
  expect(new Set(lines.map(({ kind, entity }) => `${kind} ${entity}`))).toEqual(
    new Set([
      ...[`fixed ${ground}`, `asleep ${resting}`, `awake ${ball}`, `kinematic ${platform}`, `awake ${car}`],
      ...[`sensor ${zone}`, `joint ${rope}`, `wheel ${car}`, `contact ${resting}`, `contact ${ball}`],
    ]),
  );
  const edges = of('kinematic', platform).map(({ from, to }) => vec3.distance(from, to));
  expect(edges.reduce((sum, length) => sum + length)).toBeCloseTo(4 * (2 + 0.2 + 4), 6);
  for (const { from } of of('sensor', zone)) expect(vec3.distance(from, [0, 2, 5])).toBeCloseTo(2, 6);
  expect([of('contact', resting).length, of('contact', ball).length]).toEqual([4, 1]);
  for (const { from, to } of of('contact', resting)) {
    expectNear(from.map(Math.abs), [0.5, 0, 0.5], 0.02);
    expectNear(vec3.normalize(vec3.subtract(to, from)), [0, 1, 0], 1e-6);
  }
  expect(
    debugLines(world, { around: [500, 9, 0], distance: 8.6 }).filter(({ entity }) => entity !== ground),
  ).toHaveLength(12);
});
