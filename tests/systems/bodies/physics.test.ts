import { applyForce, applyImpulse } from 'reprise';
import { expect, test } from 'vitest';
import { physics } from '../../../systems/bodies/bodies.ts';
import { World } from '../../../systems/bodies/rapier/rapier.ts';
import { heldBytes } from '../../memory.ts';
import { checkRestores, pile } from '../scenarios.ts';
import { at, box, crate, expectNear, plane, positionOf, testWorld } from '../things.ts';

test('a checkpoint at every tick of a blast into a pile, run 300 ticks on in a fresh world, equals the straight run', () =>
  checkRestores(30));

test("without the solver's own state the run parts from the straight one, but stays near it", async () => {
  const [world, other] = [await pile(), await pile()];
  const resource = other.resource(physics);
  resource.importNeutral(resource.exportNeutral(resource.capture()));
  for (const each of [world, other]) each.step(2);
  expect(other.hash()).not.toBe(world.hash());
  expect(resource.diff(resource.capture(), world.resource(physics).capture()).join()).toMatch(/body \d+, velocity: /);
  expect(resource.diff(resource.capture(), resource.capture())).toEqual([]);
  for (const id of world.query('body')) expectNear(positionOf(other, id), positionOf(world, id), 0.01);
});

test('edits that no step has seen yet are in a checkpoint', async () => {
  const [world, fresh] = [await pile(), await testWorld()];
  const edits = [
    () => world.remove(3),
    () => world.spawn(crate([1, 3, 0])),
    () => applyForce(world, 4, [0, 900, 0], [0, 0, 0]),
    () => applyImpulse(world, 6, [0, 50, 0]),
    () => world.set(7, { ...at(0, 4, 0), body: { mass: 3 } }),
    () => world.set(8, { body: null }),
    () => world.set(9, { parent: 10 }),
    () => world.set(2, { body: { type: 'kinematic' }, shape: { kind: 'cylinder' } }),
    () => world.query('body').map((id) => world.set(id, { body: null })),
    () => world.set(4, { body: {} }),
  ];
  for (const edit of edits) {
    edit();
    fresh.restore(structuredClone(world.checkpoint()));
    for (const each of [world, fresh]) each.step(20);
    expect(fresh.hash()).toBe(world.hash());
  }
  const [tick, hash] = [world.tick, world.hash()];
  world.seek(0);
  for (let next = 0; next < tick; next++) world.step();
  expect(world.hash()).toBe(hash);
});

test('2,000 restores do not grow memory', async () => {
  const world = await pile();
  const checkpoint = world.checkpoint();
  const restore = (count) => {
    for (let done = 0; done < count; done++) {
      world.restore(checkpoint);
      world.step();
    }
    return heldBytes();
  };
  const limit = 3e6;
  const before = await restore(200);
  expect((await restore(2000)) - before).toBeLessThan(limit);
  const leaked = Array.from({ length: 300 }, () =>
    World.restoreSnapshot(checkpoint.state.resources.physics.regions[0].bytes),
  );
  expect((await heldBytes()) - before).toBeGreaterThan(limit);
  for (const each of leaked) each.free();
});

test('the solver holds nothing without bodies, and nothing new while they sleep', async () => {
  const world = await testWorld();
  const saved = () => world.checkpoint().state.resources.physics;
  world.spawn(plane);
  world.step();
  expect(saved()).toBeNull();
  const id = world.spawn(box([0, 0.5, 0], undefined, { body: {} }));
  world.step(200);
  const asleep = saved();
  world.step(60);
  expect(asleep).not.toBeNull();
  expect(saved()).toBe(asleep);
  world.remove(id);
  world.step();
  expect(saved()).toBeNull();
});
