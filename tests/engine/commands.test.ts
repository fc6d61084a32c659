import { applyForce, applyImpulse, createWorld, defineCommand, defineResource, defineSystem } from 'reprise';
import { describe, expect, test } from 'vitest';
import { createStill, expectRefusal } from './kernel.ts';

const tally = defineResource({
  name: 'tally',
  create: () => ({
    count: 0,
    capture() {
      return this.count;
    },
    restore(saved) {
      this.count = saved;
    },
    hash() {
      return String(this.count);
    },
  }),
});

describe.each([
  ['pushes a body', (context) => applyImpulse(context, 1, [1, 0, 0])],
  ['spawns', (context) => context.spawn({})],
  ['emits an event', (context) => context.emit({ type: 'shout', key: 'shout' })],
  ['draws a number', (context) => context.random()],
  ['takes a seed', (context) => context.seedFrom('cause')],
  ['teleports', (context) => context.teleport(1)],
  ['changes a resource', (context) => context.resource(tally).count++],
])('a command that %s and is then refused', (_, change) => {
  const halfDone = defineCommand({
    name: 'halfDone',
    run(context, id) {
      change(context);
      context.set(id, { name: 'struck' });
    },
  });
  const takeAway = defineSystem({
    name: 'takeAway',
    run: (context) => context.input('a') && context.has(2) && context.remove(2),
  });

  async function createYard() {
    const world = await createWorld({ commands: [halfDone], resources: [tally], systems: [takeAway] });
    world.spawn({ transform: {}, body: {} });
    world.spawn({});
    return world;
  }

  test('leaves nothing behind', async () => {
    const world = await createYard();
    world.step(2);
    expectRefusal(world, () => world.perform(halfDone, 99), 'id is 99');
    world.dispose();
  });

  test('leaves nothing behind when a late input is the cause', async () => {
    const [prompt, late] = await Promise.all([createYard(), createYard()]);
    prompt.input('a', true, 1);
    for (const world of [prompt, late]) world.step(3);
    expectRefusal(prompt, () => prompt.perform(halfDone, 2), 'id is 2');
    late.perform(halfDone, 2);
    for (const world of [prompt, late]) {
      applyImpulse(world, 1, [0, 0, 1]);
      world.step(2);
    }
    late.input('a', true, 1);
    expect([late.hashAt(3), late.hash()]).toEqual([prompt.hashAt(3), prompt.hash()]);
    for (const world of [prompt, late]) world.dispose();
  });
});

test('a command that is refused before it changes anything costs no rewind', async () => {
  let systemsRun = 0;
  const world = await createWorld({ afterSystem: () => systemsRun++ });
  world.step(5);
  systemsRun = 0;
  expectRefusal(world, () => applyForce(world, 99, [1, 0, 0]), 'id is 99');
  expect(systemsRun).toBe(0);
  world.dispose();
});

test('a random stream that is named by a number goes on after a restore', async () => {
  const drawn = [];
  const draw = defineCommand({ name: 'draw', run: (context) => drawn.push(context.random(7)) });
  const world = await createStill({ commands: [draw] });
  world.perform(draw);
  const checkpoint = world.checkpoint();
  world.perform(draw);
  world.restore(checkpoint);
  world.perform(draw);
  expect(drawn[2]).toBe(drawn[1]);
});
