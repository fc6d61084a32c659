import fc from 'fast-check';
import { createWorld, defineComponent, field, RepriseError } from 'reprise';
import { expect, test } from 'vitest';
import { contents, createStill, mover, spark, tag } from './kernel.ts';

async function afterOneTick(run, options = {}) {
  const world = await createStill({ systems: [{ name: 'game', run }], ...options });
  for (let index = 0; index < 300; index++)
    world.spawn({ mover: { speed: index % 7 }, tag: index % 3 ? {} : undefined, spark: index % 2 ? {} : undefined });
  world.step();
  return world;
}

const small = fc.integer({ min: -3, max: 3 });
const edit = fc.oneof(
  small.map((by) => (fields) => {
    fields.mover.speed += by;
  }),
  small.map((by) => (fields) => {
    fields.mover.position[1] += by;
  }),
  small.map((x) => (fields) => {
    fields.mover.position = [x, fields.mover.position[1], 0];
  }),
  small.map((mark) => (fields) => void fields.tag.marks.splice(0, 1, mark)),
  fc.constant((fields, id) => {
    fields.tag.text += id;
  }),
  fc.constant((fields, id) => {
    fields.tag.friend = id;
  }),
  fc.nat(5).map((life) => (fields) => {
    fields.spark.life = life;
  }),
);

test('each leaves the state that get and set do, whatever is assigned or changed in place', () =>
  fc.assert(
    fc.asyncProperty(fc.array(edit, { minLength: 1, maxLength: 6 }), async (edits) => {
      const looped = await afterOneTick((context) =>
        context.each([mover, 'tag', spark], (id, mover, tag, spark) => {
          for (const change of edits) change({ mover, tag, spark }, id);
        }),
      );
      const plain = await afterOneTick((context) => {
        for (const id of context.query(mover, tag, spark)) {
          const fields = Object.fromEntries(['mover', 'tag', 'spark'].map((name) => [name, context.get(id, name)]));
          for (const change of edits) change(fields, id);
          context.set(id, fields);
        }
      });
      expect(contents(looped)).toEqual(contents(plain));
      expect(looped.hash()).toBe(plain.hash());
    }),
    { seed: 4, numRuns: 20 },
  ));

test.each([
  [(fields) => Object.assign(fields, { speed: 101 }), 'entity 1: mover.speed is 101'],
  [(fields) => Object.assign(fields, { speed: Number.NaN }), 'mover.speed is NaN'],
  [(fields) => Object.assign(fields, { speed: '3' }), 'mover.speed is "3"'],
  [(fields) => fields.position.fill(Infinity), 'mover.position is [Infinity'],
])('an assignment is checked as set checks it: case %#', async (change, message) => {
  const run = (context) => context.each([mover], (_, fields) => change(fields));
  await expect(afterOneTick(run)).rejects.toThrow(message);
});

test('a misspelt field cannot be assigned', async () => {
  const run = (context) => context.each([mover], (_, fields) => Object.assign(fields, { sped: 1 }));
  await expect(afterOneTick(run)).rejects.toThrow('sped');
});

test("another component's check of the entity still runs, in each and in set", async () => {
  const leash = defineComponent({
    name: 'leash',
    fields: { most: field.number({ default: 5 }) },
    checkEntity(view) {
      if (view(mover).speed > view(leash).most) throw new RepriseError('too fast for its leash');
    },
  });
  const ways = [
    (context) => context.each([mover], (_, fields) => Object.assign(fields, { speed: 9 })),
    (context) => context.set(1, { mover: { speed: 9 } }),
  ];
  for (const run of ways) {
    const world = await createWorld({ physics: false, components: [mover, leash], systems: [{ name: 'game', run }] });
    world.spawn({ mover: {}, leash: {} });
    expect(() => world.step()).toThrow('too fast for its leash');
  }
});

test('a visit may spawn, remove and loop again; what has gone or is new is not visited', async () => {
  const visited = [];
  const world = await afterOneTick((context) =>
    context.each([mover], (id, fields) => {
      visited.push(id);
      if (context.has(id + 1)) context.remove(id + 1);
      context.spawn({ mover: { speed: 50 } });
      if (id === 1) context.each([mover], (_, inner) => expect(inner.speed).toBeLessThanOrEqual(50));
      fields.speed = -id / 10;
    }),
  );
  expect(visited).toEqual(Array.from({ length: 150 }, (_, index) => 2 * index + 1));
  const speeds = world.query(mover).map((id) => world.get(id, mover).speed);
  expect(speeds).toEqual([...visited.map((id) => -id / 10), ...Array(150).fill(50)]);
});
