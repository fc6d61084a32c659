import { applyImpulse, defineSystem, loadReplay, loadScene, readSnapshot, saveReplay } from 'reprise';
import seedrandom from 'seedrandom';
import { expect, test } from 'vitest';
import { yard } from '../fixtures.ts';
import { bytesOf, drop, dropAsReplay, goTo, stateOf, use } from './scenes.ts';

const reader = ({ snapshot }) => readSnapshot(snapshot);
const callTicks = ({ marks }) => marks.ticksOf('call').sort((a, b) => a - b);
const paint = (scene, id, red) => scene.change({ kind: 'set', id, changes: { material: { color: [red, 0, 0] } } });

test('a change in the past keeps the later ones, and undo and redo restore each history', async () => {
  const scene = await dropAsReplay(yard);
  const histories = [stateOf(await goTo(scene, 200))];
  await goTo(scene, 100);
  const crate = await use(scene, 'crate', '1 m wide', 5, 0);
  histories.push(stateOf(await goTo(scene, 200)));
  await goTo(scene, 150);
  await paint(scene, crate, 0.25);
  histories.push(stateOf(await goTo(scene, 200)));
  // This one is made at the playhead, though the world is not there yet. It shifts the crate's id.
  scene.playhead.seek(20);
  await use(scene, 'crate', '2 m wide', -20, 0);
  expect([callTicks(scene), scene.recorded, scene.playhead.end]).toEqual([[20, 100, 150], 20, 750]);
  histories.push(stateOf(await goTo(scene, 200)));
  const painted = histories[3].filter(({ material }) => material?.color?.[0] === 0.25);
  expect(painted).toMatchObject([{ id: crate + 1, shape: { halfExtents: [0.5, 0.5, 0.5] } }]);

  for (const [direction, tick, history] of [
    ['undo', 20, 2],
    ['undo', 150, 1],
    ['undo', 100, 0],
    ['redo', 100, 1],
    ['redo', 150, 2],
    ['redo', 20, 3],
  ]) {
    await scene.moveInUndoStack(direction);
    expect([scene.playhead.tick, scene.hasUnsavedChanges]).toEqual([tick, history > 0]);
    expect(stateOf(await goTo(scene, 200))).toEqual(histories[history]);
  }
  await expect(scene.moveInUndoStack('redo')).rejects.toThrow('nothing to redo');
});

test('a later change whose entity has been removed is reported, and undo revives it', async () => {
  const scene = await dropAsReplay(yard);
  const skipped = [];
  scene.onSkipped = (calls) => skipped.push(...calls);
  await goTo(scene, 50);
  await paint(scene, 2, 0.25);
  await goTo(scene, 0);
  await scene.change({ kind: 'remove', id: 2 });
  await goTo(scene, 55);
  expect(skipped).toEqual([{ tick: 50, reason: expect.stringContaining('not there') }]);
  await scene.moveInUndoStack('undo');
  await goTo(scene, 55);
  expect([reader(scene).get(2, 'material').color, skipped.length]).toEqual([[0.25, 0, 0], 1]);
});

test("a change in a replay keeps the replay's later calls, commands and inputs, on the same entities", async () => {
  const run = (context) => {
    if (context.tick === 35) context.spawn({ transform: { position: [0, 50, 0] }, shape: { kind: 'sphere' } });
    if (context.input('ann')) context.set(2, { material: { color: [context.input('ann'), 0, 0] } });
  };
  const features = { systems: [defineSystem({ name: 'game', run })] };
  async function play(atTwenty) {
    const world = await loadScene({ ...yard, timeline: [] }, features);
    world.input('ann', 0.1);
    world.step(19);
    world.input('ann', 0.2);
    world.step();
    atTwenty(world);
    world.input('ann', 0.3);
    world.step(10);
    const ball = world.spawn({ transform: { position: [9, 9, 0] }, shape: { kind: 'sphere' }, body: {} });
    world.step(10);
    applyImpulse(world, ball, [500, 0, 0]);
    world.set(world.query().at(-1), { shape: { radius: 4 } });
    world.input('ann', 0.4);
    world.step(20);
    return world;
  }
  const original = await play(() => {});
  const scene = await drop({ 'game.replay': saveReplay(original) }, features);
  await goTo(scene, 20);
  const fire = await use(scene, 'fire', '1 m in radius', 5, 0);
  const { position } = reader(scene).get(fire, 'transform');
  const edited = await play((world) => world.spawn({ transform: { position }, fire: { size: 1, duration: 30 } }));
  const expectHistory = async (world) => {
    for (const tick of [60, 20, 21]) {
      world.seek(tick);
      expect(stateOf(await goTo(scene, tick))).toEqual(stateOf(world.snapshot()));
    }
  };
  await expectHistory(edited);
  await scene.moveInUndoStack('undo');
  expect([scene.playhead.end, scene.recorded]).toEqual([60, 60]);
  await expectHistory(original);
  await scene.moveInUndoStack('redo');
  await expectHistory(edited);
});

// The model knows each entity by where it stands on the X axis, which no change moves, and never by its id.
const lastTick = 60;
const post = (x) => ({ transform: { position: [x, 0, 0] }, shape: { kind: 'box' } });
const level = {
  duration: 1,
  entities: [{ name: 'ground', shape: { kind: 'plane' } }, post(-10)],
  timeline: [
    { time: 0.2, spawn: post(-20) },
    { time: 0.2, spawn: post(-30) },
    { time: 0.5, spawn: { name: 'late', ...post(-40) } },
  ],
};
const game = {
  systems: [
    defineSystem({
      name: 'posts',
      run: (context) => void (context.tick % 20 === 0 && context.spawn(post(-100 - context.tick))),
    }),
  ],
};
const placeOf = (source, id) => Math.round(source.get(id, 'transform')?.position[0] ?? 0);

/** Plays a list of changes straight through on a world of its own, and gives the state at each tick. */
async function modelOf(changes) {
  const world = await loadScene(level, game);
  const states = [];
  for (let tick = 0; tick <= lastTick; world.step(), tick++) {
    for (const { place, entity, changes: fields } of changes.filter((change) => change.tick === tick)) {
      const id = world.query().find((other) => placeOf(world, other) === place);
      if (entity) world.spawn(entity);
      else if (id && fields) world.set(id, fields);
      else if (id) world.remove(id);
    }
    states.push(stateOf(world.snapshot()));
  }
  world.dispose();
  return states;
}

test.each(Array.from({ length: 12 }, (_, seed) => seed))(
  'random edit history %i matches a straight run',
  async (seed) => {
    const random = seedrandom(`edits ${seed}`);
    const pick = (items) => items[Math.floor(random() * items.length)];
    const anyTick = () => (random() < 0.5 ? pick([0, 12, 20, 30, 40]) : Math.floor(random() * (lastTick + 1)));
    let scene = await dropAsReplay(level, game);
    let [done, undone, inFile] = [[], [], 0];
    for (let turn = 1; turn <= 30; turn++) {
      const action = pick(['spawn', 'spawn', 'set', 'set', 'set', 'remove', 'undo', 'undo', 'redo', 'redo', 'look']);
      if (action === 'undo' || action === 'redo') {
        const [from, to, kept] = action === 'undo' ? [done, undone, inFile] : [undone, done, 0];
        if (from.length === kept) continue;
        await scene.moveInUndoStack(action);
        to.push(from.pop());
      } else {
        const { tick } = await goTo(scene, anyTick());
        if (action === 'look') {
          expect(stateOf(scene.snapshot)).toEqual((await modelOf(done))[tick]);
          continue;
        }
        const id = pick(reader(scene).query().slice(1));
        if (action === 'spawn' || !id) {
          const fire = await use(scene, 'fire', '1 m in radius', 10 * turn, 0);
          const { position } = reader(scene).get(fire, 'transform');
          done.push({ tick, entity: { transform: { position }, fire: { size: 1, duration: 30 } } });
        } else {
          const changes = action === 'set' ? { material: { color: [turn / 100, 0, 0] } } : undefined;
          done.push({ tick, place: placeOf(reader(scene), id), changes });
          await scene.change({ kind: action, id, changes });
        }
        undone = [];
      }
      // Half of the histories go on in a saved replay, whose calls must be kept as the user's own are.
      if (seed % 2 && turn >= 15 && !inFile && done.length) {
        const { content } = await scene.save('replay');
        const saved = await loadReplay(await bytesOf(content), game);
        saved.seek(lastTick);
        expect(stateOf(saved.snapshot())).toEqual((await modelOf(done))[lastTick]);
        scene = await drop({ 'level.replay': content }, game);
        [undone, inFile] = [[], done.length];
      }
    }
    const expected = await modelOf(done);
    for (let tick = lastTick; tick >= 0; tick -= 6) expect(stateOf(await goTo(scene, tick))).toEqual(expected[tick]);
  },
);
