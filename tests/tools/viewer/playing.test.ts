import { defineSystem, loadScene, readSnapshot, saveReplay } from 'reprise';
import { createHeadlessAccelerator } from 'reprise/node';
import { expect, onTestFinished, test, vi } from 'vitest';
import { sourcesAmong } from '../../../tools/viewer/file-kinds.ts';
import { LiveScene } from '../../../tools/viewer/live-scene.ts';
import { loadSource } from '../../../tools/viewer/simulation/loading.ts';
import { SceneDocument } from '../../../tools/viewer/simulation/scene-document.ts';
import { SceneSession } from '../../../tools/viewer/simulation/scene-session.ts';
import { yard } from '../fixtures.ts';
import { drop, dropAsReplay, dropped, goTo, stateOf, use } from './scenes.ts';

const ticksOf = ({ marks }, kind) => marks.ticksOf(kind).sort((a, b) => a - b);
const explosions = ({ snapshot }) => readSnapshot(snapshot).query('explosion').length;

/** A scene whose worker has time for one tick a request, and a list of what the page held after each. */
async function slowScene(onRequest = () => {}) {
  const [source] = await sourcesAmong(dropped({ 'yard.json': yard }));
  const session = new SceneSession(new SceneDocument(await loadSource(source, { names: [], features: {} })));
  const seen = [];
  let last = Promise.resolve();
  const answer = async (method, tick, other) => {
    await onRequest(method);
    seen.push({ shown: scene.snapshot.tick, progress: scene.seekProgress });
    return session.reach(tick, other, () => false);
  };
  const ask = (...request) => (last = last.then(() => answer(...request)));
  const scene = new LiveScene({ ask }, await session.describe(1));
  return { scene, seen };
}

test('plays at its speed, between ticks, and holds still while paused or held', async () => {
  const scene = await drop({ 'yard.json': yard });
  const playhead = Object.assign(scene.playhead, { direction: 1, speed: 0.1 });
  // The first frame only fills the buffer.
  for (let frame = 0; frame <= 25; frame++) await scene.update(1 / 60);
  expect(scene.snapshot.time).toBeCloseTo(2.5 / 60, 12);

  playhead.isScrubbing = true;
  await scene.update(0.1);
  expect(scene.snapshot.time).toBeCloseTo(2.5 / 60, 12);
  Object.assign(playhead, { isScrubbing: false, direction: 0 });
  await scene.update(0.1);
  const { snapshot } = scene;
  expect(snapshot.time).toBe(3 / 60);
  await scene.update(0.1);
  expect(scene.snapshot).toBe(snapshot);
});

test('a long seek reports its progress, and one back shows a keyframe first', async () => {
  const { scene, seen } = await slowScene();
  await goTo(scene, 1);
  seen.length = 0;
  await goTo(scene, 202);
  expect(seen.map(({ shown }) => shown - 1)).toEqual([...Array(201).keys()]);
  expect([seen[101].progress, scene.seekProgress]).toEqual([0.5, undefined]);

  seen.length = 0;
  expect((await goTo(scene, 44)).tick).toBe(44);
  expect(seen.map(({ shown }) => shown)).toEqual([202, 41, 42, 43]);
});

test('backwards, it never shows the keyframe that it passes through, and runs those ticks only once', async () => {
  const { scene, seen } = await slowScene();
  await goTo(scene, 100);
  seen.length = 0;
  scene.playhead.direction = -1;
  for (let frame = 0; frame < 9; frame++) await scene.update(1 / 60);
  const shown = [...seen.map((held) => held.shown), scene.snapshot.tick];
  expect([...new Set(shown)]).toEqual([100, 99, 98, 97, 96, 95, 94, 93, 92, 91]);
  expect(seen.length).toBe(9 + 8);
});

test('an edit during a long seek ends it, and is made to what is showing', async () => {
  const ticks = [];
  const { scene } = await slowScene(() => void (scene.snapshot.tick === 30 && ticks.push(scene.tickToEdit())));
  await goTo(scene, 240);
  expect([ticks[0], scene.playhead.tick, scene.snapshot.tick]).toEqual([30, 30, 30]);
});

/** Plays for a number of frames at 60 a second, while the worker gets through the ticks that `budget` gives each. */
async function timesShown(frames, budget) {
  let credit = 0;
  let wake = () => {};
  const { scene } = await slowScene(async () => {
    while (credit < 1) await new Promise((resolve) => (wake = resolve));
    credit--;
  });
  scene.playhead.direction = 1;
  const times = [];
  for (let frame = 0; frame < frames; frame++) {
    scene.update(1 / 60);
    times.push(scene.snapshot.time * 60);
    credit = Math.min(credit, 1) + budget(frame);
    wake();
    await new Promise(setImmediate);
  }
  return times;
}

const stepsOf = (times) => times.slice(1).map((time, frame) => time - times[frame]);

test('a stall of the worker for a tenth of a second does not show', async () => {
  const times = await timesShown(90, (frame) => (frame >= 40 && frame < 46 ? 0 : 2));
  for (const step of stepsOf(times.slice(10))) expect(step).toBeCloseTo(1, 6);
});

test('a world that cannot keep up plays at its own pace, and still moves in every frame', async () => {
  const times = await timesShown(121, (frame) => Number(frame % 4 === 0));
  expect(times[120] - times[40]).toBeCloseTo(20, 3);
  expect(Math.min(...stepsOf(times.slice(10)))).toBeGreaterThan(0.05);
});

test('a pause and a change are at the tick that shows, though the world has run ahead', async () => {
  const scene = await dropAsReplay(yard);
  scene.playhead.direction = 1;
  for (let frame = 0; frame <= 20; frame++) await scene.update(1 / 60);
  expect([scene.snapshot.tick, scene.reached > 25]).toEqual([20, true]);
  const id = await use(scene, 'crate', '1 m wide', 5, 0);
  expect([ticksOf(scene, 'call'), scene.snapshot.tick]).toEqual([[20], 20]);
  for (let frame = 0; frame <= 5; frame++) await scene.update(1 / 60);
  scene.playhead.direction = 0;
  await scene.update(1 / 60);
  expect([scene.snapshot.tick, readSnapshot(scene.snapshot).has(id)]).toEqual([25, true]);
});

test('playback stops at the last whole tick before a system throws, and not sooner', async () => {
  const run = ({ tick }) => {
    if (tick === 9) throw new Error('out of bells');
  };
  const scene = await drop({ 'yard.json': yard }, { systems: [defineSystem({ name: 'bells', run })] });
  scene.playhead.direction = 1;
  for (let frame = 0; frame < 8; frame++) await scene.update(1 / 60);
  await expect(scene.update(1 / 60)).rejects.toThrow('out of bells');
  expect([scene.playhead.direction, scene.snapshot.tick]).toEqual([0, 8]);
});

test.each([
  { cells: 512, isAccelerated: true },
  { cells: 32, isAccelerated: false },
])('a flood of $cells cells a side: accelerated $isAccelerated', async ({ cells, isAccelerated }) => {
  const accelerator = isAccelerated ? await createHeadlessAccelerator() : undefined;
  onTestFinished(() => accelerator?.dispose());
  const open = vi.fn(async () => accelerator);
  const water = { shape: 'rectangle', halfExtents: [cells / 2, cells / 2], depth: 1 };
  const flood = { entities: [{ water, flow: { cellSize: 1 } }] };
  const scene = await drop({ 'flood.json': flood }, {}, open);
  expect((await goTo(scene, 2)).tick).toBe(2);
  expect(open.mock.calls).toEqual(isAccelerated ? [[true]] : []);
  if (isAccelerated) expect(accelerator.diagnostics.ticks).toBe(2);
});

test.each([
  [1, true, { tick: 0, direction: 1 }],
  [1, false, { tick: 240, direction: 0 }],
  [-1, true, { tick: 240, direction: -1 }],
])('playing in direction %i to the limit, with loop %s', async (direction, loops, expected) => {
  const scene = await drop({ 'yard.json': yard });
  await goTo(scene, direction > 0 ? 239 : 1);
  Object.assign(scene.playhead, { loops, direction });
  if (direction > 0) await scene.update(0);
  for (let frame = 0; frame < 2; frame++) await scene.update(0.1);
  expect({ tick: scene.snapshot.tick, direction: scene.playhead.direction }).toEqual(expected);
});

test('a change is marked on the timeline, lengthens it, and happens again after a rewind', async () => {
  const scene = await dropAsReplay(yard);
  expect(ticksOf(scene, 'explosion')).toEqual([61]);
  await goTo(scene, 150);
  await use(scene, 'charge', '2 kg of TNT', 5, 0);
  const withCharge = await goTo(scene, 200);
  await goTo(scene, 10);
  expect(stateOf(await goTo(scene, 200))).toEqual(stateOf(withCharge));
  expect([ticksOf(scene, 'call'), ticksOf(scene, 'explosion'), scene.playhead.end]).toEqual([[150], [61, 151], 750]);
  expect(scene.marks.nextFrom(200, -1)).toBe(151);
  scene.marks.toggle('explosion');
  expect(scene.marks.nextFrom(200, -1)).toBe(150);
});

test('a change that is refused, or aimed at nothing, keeps the future', async () => {
  const scene = await dropAsReplay(yard);
  await goTo(scene, 100);
  await use(scene, 'charge', '2 kg of TNT', 5, 0);
  await goTo(scene, 10);
  await expect(scene.change({ kind: 'set', id: 2, changes: { material: { opacity: 7 } } })).rejects.toThrow(
    /"block".*opacity is 7.*0 to 1/,
  );
  const ray = { origin: [0, 5, 0], direction: [0, 1, 0] };
  expect(await scene.change({ kind: 'tool', tool: 'fire', size: '1 m in radius', ray })).toBeUndefined();
  await goTo(scene, 110);
  expect([explosions(scene), scene.edits.undoCount]).toEqual([2, 1]);
});

test("a game's events get a track, and a system that throws stops the playhead at the last whole tick", async () => {
  const run = (context) => {
    if (context.tick === 30) throw new Error('out of bells');
    if (context.tick % 10 === 0) context.emit({ type: 'bell' });
  };
  const systems = [defineSystem({ name: 'bells', run })];
  const scene = await drop({ 'yard.json': yard }, { systems });
  await expect(goTo(scene, 100)).rejects.toThrow('out of bells');
  expect([scene.playhead.tick, scene.snapshot.tick]).toEqual([29, 29]);
  expect([scene.marks.kinds, ticksOf(scene, 'bell')]).toEqual([
    ['explosion', 'bell'],
    [10, 20],
  ]);
});

test('an idle worker prepares the second behind the playhead, so that going back runs few ticks', async () => {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  onTestFinished(() => vi.useRealTimers());
  let ticksRun = 0;
  const systems = [defineSystem({ name: 'count', run: () => void ticksRun++ })];
  const world = await loadScene(yard, { systems });
  world.step(700);
  const replay = await saveReplay(world, { keyframeInterval: 300 });
  async function ticksToGoBack(idleTime) {
    const scene = await drop({ 'yard.replay': replay }, { systems });
    await goTo(scene, 605);
    vi.advanceTimersByTime(idleTime);
    ticksRun = 0;
    await goTo(scene, 563);
    vi.clearAllTimers();
    return ticksRun;
  }
  expect([await ticksToGoBack(1000), await ticksToGoBack(0)]).toEqual([3, 263]);
});
