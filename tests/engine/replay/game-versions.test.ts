import {
  createWorld,
  defineComponent,
  defineSystem,
  field,
  loadCheckpoint,
  loadReplay,
  loadScene,
  parseRules,
  readReplay,
  rulesDifference,
  rulesOf,
  saveCheckpoint,
  saveReplay,
} from 'reprise';
import { compareRuns, syncTest, verifyReplay } from 'reprise/testing';
import { expect, test } from 'vitest';

const number = (value = 0) => field.number({ default: value });
const grid = field.optional(field.grid({ minSide: 1, maxSide: 4 }));

function gameOf(gameVersion, fields, migrations, wear) {
  const unit = defineComponent({ name: 'unit', fields, migrations });
  const run = (context) => {
    for (const id of context.query('unit')) context.set(id, { unit: wear(context.get(id, 'unit')) });
  };
  return { gameVersion, physics: false, components: [unit], systems: [defineSystem({ name: 'wear', run })] };
}
const withoutPhysics = ({ physics, ...game }) => game;

const firstFields = { points: number(100), x: number(), z: number(), map: grid };
const first = gameOf(1, firstFields, [], ({ points }) => ({ points: points - 1 }));
const rebalanced = gameOf(2, firstFields, [], ({ points }) => ({ points: points - 2 }));
const third = gameOf(
  3,
  { health: number(1), home: field.vec2({ default: [0, 0] }), chart: grid },
  [
    { version: 3, from: 'life', to: 'health', convert: (life) => life / 100 },
    { version: 2, from: 'points', to: 'life' },
    { version: 2, from: 'map', to: 'chart' },
    { version: 3, from: ['x', 'z'], to: 'home', convert: (x, z) => [x, z] },
    { version: 1, from: 'health', to: 'points', convert: () => expect.unreachable('the file is of version 1') },
  ],
  () => ({}),
);

const scene = {
  entities: [{ name: 'early', unit: { x: 3, z: 4, map: [[1, 2]] } }],
  timeline: [{ time: 0.1, spawn: { name: 'timed', unit: { points: 70 } } }],
};
const old = await loadScene(scene, first);
old.step(3);
old.spawn({ name: 'called', unit: { points: 50, x: 1, z: 2 } });
old.set('early', { unit: { x: 9 } });
old.step(17);
const bytes = saveReplay(old, { keyframeInterval: 10 });

test('an update that keeps every field is other rules, where an undeclared one is a desync', async () => {
  expect(await verifyReplay(bytes, withoutPhysics(first))).toBeUndefined();
  expect(await verifyReplay(bytes, withoutPhysics(rebalanced))).toMatchObject({
    kind: 'rules',
    message: expect.stringContaining('game version 1, and this is 2'),
  });
  const undeclared = { ...withoutPhysics(rebalanced), gameVersion: 1 };
  expect(await verifyReplay(bytes, undeclared)).toMatchObject({ kind: 'recording', tick: 1 });

  const updated = await loadScene(scene, rebalanced);
  expect(await syncTest(updated, { expected: bytes, ticks: 5 })).toMatchObject({ kind: 'rules' });
  const recorded = { world: await loadReplay(bytes, withoutPhysics(rebalanced)), replay: readReplay(bytes) };
  await expect(compareRuns(recorded, { world: updated })).rejects.toThrow('game versions 1 and 2');
  expect(() => updated.restore(old.checkpoint())).toThrow('other gameVersion: 1 there, 2 here');
});

test('migrations apply in order to keyframes, calls and the timeline', async () => {
  const played = await loadReplay(bytes, withoutPhysics(third));
  expect(played.recording.approximate).toBe('it was recorded under game version 1, and this is 3');
  played.seek(9);
  expect(played.get('early', 'unit')).toEqual({ health: 1, home: [3, 4], chart: [[1, 2]] });
  expect(played.get('called', 'unit')).toEqual({ health: 0.5, home: [1, 2] });
  expect(played.get('timed', 'unit')).toEqual({ health: 0.7, home: [0, 0] });
  played.step();
  expect(played.get('early', 'unit')).toMatchObject({ health: 0.9, home: [9, 4] });
});

test('a saved checkpoint is migrated, and a later version may drop a system', async () => {
  const later = await createWorld({ ...third, systems: [] });
  later.restore(await loadCheckpoint(later, saveCheckpoint(old)));
  expect(later.get('called', 'unit')).toEqual({ health: 0.33, home: [1, 2] });
  await expect(loadReplay(bytes)).rejects.toThrow("needs a game's component unit, system wear");
});

test('rules are compared as JSON', async () => {
  const ours = rulesOf(old);
  const sent = async (game) => parseRules(JSON.parse(JSON.stringify(rulesOf(await createWorld(game)))));
  expect(rulesDifference(await sent(first), ours)).toBeUndefined();
  expect(rulesDifference(readReplay(bytes).header, ours)).toBeUndefined();
  expect(rulesDifference(await sent(rebalanced), ours)).toBe('the other has game version 2, and this is 1');
  expect(rulesDifference(await sent({ ...first, systems: [] }), ours)).toBe('the two differ in system wear');
  expect(() => parseRules({ ...ours, components: 7 })).toThrow('rules.components is 7');
});

test('mistakes in a declaration are named', async () => {
  await expect(createWorld({ gameVersion: '1.2' })).rejects.toThrow('gameVersion is "1.2"');
  await expect(createWorld({ ...third, gameVersion: 2 })).rejects.toThrow('at least 3, since "unit" has a migration');
  expect(() => gameOf(2, {}, [{ version: 2, from: ['x', 'z'], to: 'home' }])).toThrow('unit.migrations is');
  const faulty = gameOf(2, firstFields, [{ version: 2, from: 'x', to: 'x', convert: (x) => x.y.z }]);
  await expect(loadReplay(bytes, withoutPhysics(faulty))).rejects.toThrow('migration of unit.x to version 2 threw');
});
