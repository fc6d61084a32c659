import * as reprise from 'reprise';
import { expect, test, vi } from 'vitest';
import { craterFloor, playYard } from './yard.ts';

const { createWorld, defineComponent, defineSystem, field, loadReplay, math, readReplay, saveReplay } = reprise;
const world = await playYard(120);
const bytes = saveReplay(world, { keyframeInterval: 40 });
const place = (reader, name) => reader.get(reader.find(name), 'transform').position;
const read = () => expect.unreachable('a replay reads no file');

test("under the same rules it is exact, with Rapier's bytes and the assets inside", async () => {
  const played = await loadReplay(bytes, { read });
  for (const tick of [119, 45, 7]) {
    played.seek(tick);
    expect(played.hash()).toBe(world.hashAt(tick));
  }
  expect(readReplay(bytes).files()).toMatchObject([{ src: '../flat.png' }]);
  const still = await createWorld({ physics: false });
  expect((await loadReplay(saveReplay(still))).hash()).toBe(still.hash());
});

test("under later rules, which cannot read Rapier's bytes, it plays from its keyframes", async () => {
  vi.resetModules();
  vi.doMock('../../../engine/version.ts', () => ({ rulesVersion: reprise.rulesVersion + 1 }));
  const later = await import('reprise');
  const { Physics } = await import('../../../systems/bodies/physics.ts');
  const restores = vi.spyOn(Physics.prototype, 'restore');
  const played = await later.loadReplay(bytes, { read });
  played.seek(80);
  expect(new Set(restores.mock.calls.flat())).toEqual(new Set([null]));
  expect(played.recording.approximate).toContain(`rules version ${reprise.rulesVersion},`);

  played.seek(0);
  for (let tick = 1; tick <= 120; tick++) {
    played.step();
    world.seek(tick);
    const miss = math.vec3.distance(place(played, 'high'), place(world, 'high'));
    // Contacts are found anew after each keyframe, which may move a crate by a small part of its metre.
    expect(miss).toBeLessThanOrEqual(tick % 40 ? 0.1 : 0);
  }
  expect(math.vec3.distance(place(played, 'high'), [1.1, 2.6, 0])).toBeGreaterThan(1);
  expect(craterFloor(world)).toBeLessThan(0.9);
  expect(10 - later.raycast(played, [-2, 10, 0], [0, -1, 0], 20).distance).toBe(craterFloor(world));
  expect(later.readReplay(later.saveReplay(played)).header.approximate).toBe(true);
});

test('fields are matched by name, and each keyframe corrects the drift', async () => {
  const rules = (fields, gain, settle) => {
    const unit = defineComponent({ name: 'unit', fields, settle: (context, id) => settle?.(context, id) });
    const run = (context) => {
      for (const id of context.query('unit'))
        context.set(id, { unit: { score: context.get(id, 'unit').score + gain } });
    };
    return { components: [unit], systems: [defineSystem({ name: 'scoring', run })] };
  };
  const score = field.number({ default: 0 });
  const old = await createWorld(
    rules(
      {
        dropped: field.vec3({ default: [1, 2, 3] }),
        score,
        side: field.choice(['red', 'blue']),
        rank: field.integer({ default: 4 }),
      },
      1,
    ),
  );
  old.spawn({ unit: { side: 'blue' } });
  old.step(5);
  old.spawn({ unit: { side: 'red', dropped: [0, 0, 0] } });
  old.step(25);
  const now = rules(
    {
      side: field.choice(['green', 'blue', 'red']),
      title: field.string({ default: 'none' }),
      score,
      rank: field.either([field.integer(), field.string()], { default: 0 }),
      badge: field.derived(field.integer()),
    },
    2,
    (context, id) => context.get(id, 'unit').badge ?? context.set(id, { unit: { badge: 100 + id } }),
  );
  const played = await loadReplay(saveReplay(old, { keyframeInterval: 20 }), now);
  expect(played.recording.approximate).toBe('it was recorded with another unit');
  played.step(19);
  expect(played.get(1, 'unit')).toEqual({ side: 'blue', title: 'none', score: 38, rank: 4, badge: 101 });
  expect(played.get(2, 'unit')).toMatchObject({ side: 'red', score: 28 });
  played.step();
  expect([played.get(1, 'unit').score, played.get(2, 'unit').score]).toEqual([20, 15]);
});

test('a component that the replay does not know leaves it exact', async () => {
  const played = await loadReplay(bytes, { components: [defineComponent({ name: 'extra', fields: {} })] });
  played.seek(100);
  expect([played.recording.approximate, played.hash()]).toEqual([undefined, readReplay(bytes).hashAt(100)]);
});
