import { expect } from 'vitest';
import { defineCommand } from '../../engine/command.ts';
import { defineComponent } from '../../engine/component.ts';
import { buildWorld } from '../../engine/create.ts';
import { RepriseError } from '../../engine/error.ts';
import { field } from '../../engine/fields/field.ts';
import { defineSystem } from '../../engine/system.ts';

// A small game on the bare kernel, so that these tests do not move with the built-in features.

export const mover = defineComponent({
  name: 'mover',
  fields: {
    position: field.vec3({ default: [0, 0, 0], interpolate: true }),
    speed: field.number({ default: 1, min: -100, max: 100, unit: 'm/s' }),
  },
});

export const tag = defineComponent({
  name: 'tag',
  fields: {
    text: field.string({ default: '' }),
    marks: field.list(field.integer(), { default: [], maxLength: 4 }),
    friend: field.entity(),
    cells: field.optional(field.grid({ minSide: 1, maxSide: 4 })),
  },
});

export const spark = defineComponent({
  name: 'spark',
  fields: { life: field.integer({ default: 3, min: 0 }), seed: field.derived(field.integer()) },
  settle(context, id) {
    if (context.get(id, spark).seed === undefined) context.set(id, { spark: { seed: context.seedFrom('spark') } });
  },
});

const move = defineSystem({
  name: 'move',
  run(context) {
    const { rows, numbers, stride, offsets } = context.columns(mover);
    const push = (context.input('a')?.push ?? 0) - (context.input(1)?.push ?? 0);
    for (const row of rows) {
      const at = row * stride;
      numbers[at + offsets.position] += (numbers[at + offsets.speed] + push) * context.dt;
      // One draw for each entity, so that a change in the order of iteration shows.
      numbers[at + offsets.position + 1] += context.random('jitter') - 0.5;
    }
  },
});

const burn = defineSystem({
  name: 'burn',
  run(context) {
    for (const id of context.query(spark)) {
      const life = context.get(id, spark)?.life;
      if (life === 0) context.remove(id);
      else if (life) context.set(id, { spark: { life: life - 1 } });
    }
    if (context.random() < (context.input('a')?.push > 0 ? 0.8 : 0.2))
      context.emit({ type: 'spark', source: context.spawn({ spark: {}, mover: {} }) });
  },
});

export const boost = defineCommand({
  name: 'boost',
  run(context, { id, by }) {
    context.set(id, { mover: { speed: (context.get(id, mover)?.speed ?? 0) + by } });
  },
});

export const game = { components: [mover, tag, spark], systems: [move, burn], commands: [boost] };

export function createGame(options = {}, scene = { entities: [] }) {
  return buildWorld(game, scene, options);
}

/** A world with the game's components and none of its systems. */
export function createStill(options = {}, scene = { entities: [] }) {
  return buildWorld({ ...game, systems: [] }, scene, options);
}

/** What a caller can see of a world or a snapshot, so that equality does not rest on the hash alone. */
export function contents(reader) {
  return reader.query().map((id) => ({
    id,
    name: reader.nameOf(id),
    found: reader.find(reader.nameOf(id)),
    parent: reader.parentOf(id),
    children: reader.childrenOf(id),
    values: [mover, tag, spark].map((component) => reader.get(id, component)),
    listed: reader.query(mover, tag).includes(id),
  }));
}

/** The hash after each of the next `ticks` ticks. */
export function hashesOf(world, ticks) {
  return Array.from({ length: ticks }, () => {
    world.step();
    return world.hash();
  });
}

/** The call must throw a `RepriseError` that says this, and leave the state and the recording as they were. */
export function expectRefusal(world, call, message) {
  const before = [world.hash(), world.recording.calls];
  expect(call).toThrow(RepriseError);
  expect(call).toThrow(message);
  expect([world.hash(), world.recording.calls]).toEqual(before);
}
