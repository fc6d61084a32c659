import { loadScene } from 'reprise';
import { expect, test } from 'vitest';
import { Playback } from '../../../tools/viewer/playback.ts';
import { yard } from '../fixtures.ts';

const always = () => true;
const charge = { transform: { position: [5, 0, 0] }, explosion: {} };
const open = async () => new Playback(await loadScene(yard), yard);
const ticksOf = ({ marks }, kind) => [
  ...new Set(marks.all.filter((mark) => mark.kind === kind).map(({ tick }) => tick)),
];

function goTo(playback, tick) {
  playback.seek(tick);
  playback.update(0, always);
  return playback.world.hash();
}

test('plays at its speed, between ticks, and holds still while paused or held', async () => {
  const playback = Object.assign(await open(), { playing: true, speed: 0.1 });
  for (let frame = 0; frame < 25; frame++) playback.update(1 / 60, always);
  expect(playback.snapshot.time).toBeCloseTo(2.5 / 60, 12);

  Object.assign(playback, { isHeld: true }).update(0.1, always);
  expect(playback.snapshot.time).toBeCloseTo(2.5 / 60, 12);
  Object.assign(playback, { isHeld: false, playing: false }).update(0.1, always);
  const { snapshot } = playback;
  expect(snapshot.time).toBe(3 / 60);
  playback.update(0.1, always);
  expect(playback.snapshot).toBe(snapshot);
});

test('a long seek goes in slices, and a world that cannot keep up plays slower', async () => {
  const playback = await open();
  playback.seek(100);
  playback.update(0, () => false);
  expect([playback.tick, playback.snapshot.tick]).toEqual([100, 1]);
  playback.update(0, always);
  expect(playback.snapshot.tick).toBe(100);

  playback.playing = true;
  playback.update(0.2, () => false);
  expect(playback.position).toBe(101);
});

test('rewinding keeps the future, until a call in the past starts a branch', async () => {
  const playback = await open();
  goTo(playback, 150);
  playback.spawn(charge);
  const withCharge = goTo(playback, 200);
  goTo(playback, 10);
  expect(goTo(playback, 200)).toBe(withCharge);
  expect([ticksOf(playback, 'call'), playback.end]).toEqual([[150], 750]);
  expect(playback.marks.nextFrom(200, -1)).toBeGreaterThanOrEqual(150);

  goTo(playback, 20);
  playback.spawn(charge);
  expect([ticksOf(playback, 'call'), ticksOf(playback, 'explosion'), playback.recorded]).toEqual([[20], [60], 20]);
  const straight = await loadScene(yard);
  straight.step(20);
  straight.spawn(charge);
  straight.step(180);
  expect(goTo(playback, 200)).toBe(straight.hash());
  expect(straight.hash()).not.toBe(withCharge);
});

test.each([
  [true, { tick: 0, playing: true }],
  [false, { tick: 240, playing: false }],
])('at the end, with loop %s', async (loops, expected) => {
  const playback = Object.assign(await open(), { loops, playing: true });
  goTo(playback, 239);
  playback.update(0.1, always);
  expect(playback.world.tick).toBe(240);
  playback.update(0.1, always);
  expect({ tick: playback.world.tick, playing: playback.playing }).toEqual(expected);
});
