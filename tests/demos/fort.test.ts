import { loadReplay, math, readReplay, recordReplay, worldPose } from 'reprise';
import { createSession, createTransportPair } from 'reprise/net';
import { syncTest } from 'reprise/testing';
import { afterAll, expect, test } from 'vitest';
import { crewOf, healthOf, matchOf, orderFields } from '../../demos/fort/components.ts';
import { beaconPlace } from '../../demos/fort/level.ts';
import { createField, definitions } from '../../demos/fort/rules.ts';
import { aimedPoint, FollowingCamera } from '../../demos/fort/view.ts';
import { pointOnScreen } from '../../demos/page/framing.ts';

const { vec3 } = math;
const world = await createField('demos/scenes');
const start = world.checkpoint();
afterAll(() => world.dispose());

const idle = { throttle: 0, steer: 0, aim: [40, 0, 0], fire: false, smoke: false };

/** Both sides have players, who do nothing. Red's tank stands at a place, facing blue's fort. */
function standAt(x, z) {
  world.restore(start);
  world.set('red tank', { transform: { position: [x, 0.05, z] } });
  for (const side of ['red', 'blue']) world.input(side, idle);
}

function stepUntil(isDone, mostSeconds) {
  const end = world.tick + 60 * mostSeconds;
  while (!isDone() && world.tick < end) world.step();
}

test('the sentry wears down a tank in the open, and loses it in smoke', () => {
  const harmInSecondTwo = (order) => {
    standAt(15, 0);
    world.input('red', order);
    world.step(120);
    const before = healthOf(world, 'red tank');
    world.step(60);
    return [before - healthOf(world, 'red tank'), crewOf(world, 'red').isExposed];
  };
  // Three rounds a second, of 3 points each.
  expect(harmInSecondTwo(idle)).toEqual([9, true]);
  expect(harmInSecondTwo({ ...idle, smoke: true })).toEqual([0, false]);
});

test('three shells wreck a tank, and a new one comes', () => {
  standAt(-12, -20);
  world.set('blue tank', { transform: { position: [4, 0.05, -20] } });
  world.input('red', { ...idle, aim: [4, 1.4, -20], fire: true });
  stepUntil(() => crewOf(world, 'blue').returns, 5);
  expect(world.events).toContainEqual(expect.objectContaining({ type: 'loss', side: 'blue', what: 'tank' }));
  expect(Math.floor(world.time / 1.5)).toBe(2);
  world.input('red', idle);
  world.step(301);
  expect([healthOf(world, 'blue tank'), Math.round(worldPose(world, 'blue tank').position[0])]).toEqual([100, 31]);
});

test('the pointer aims at what it is over, in a narrow window too', () => {
  standAt(5, -12);
  for (const size of [
    [1600, 900],
    [400, 800],
  ]) {
    const camera = new FollowingCamera('red').update(world, 0, size);
    const pointer = pointOnScreen(camera, size, [22, 0, -3]);
    expect(pointer.every((share) => share > 0 && share < 1)).toBe(true);
    expect(vec3.distance(aimedPoint(world, 'red', camera, size, pointer), [22, 0, -3])).toBeLessThan(0.1);
  }
});

test('the bot breaches an undefended fort and wins, the next round is whole, and the replay repeats it', async () => {
  world.restore(start);
  world.input('blue', idle);
  const written = [];
  const recorder = recordReplay(world, (bytes) => written.push(bytes));
  const walls = world.query('breakable').length;
  stepUntil(() => world.query('fragment').length > 0, 20);
  expect(healthOf(world, 'blue beacon')).toBe(100);
  expect(await syncTest(world, { ticks: 20 })).toBeUndefined();
  stepUntil(() => matchOf(world).winner, 60);
  expect(world.events).toContainEqual(
    expect.objectContaining({ side: 'blue', what: 'beacon', position: beaconPlace('blue') }),
  );
  const won = world.tick;
  stepUntil(() => !matchOf(world).winner, 8);
  expect(matchOf(world)).toMatchObject({ red: 1, blue: 0 });
  expect([world.query('breakable').length, world.query('fragment'), healthOf(world, 'blue beacon')]).toEqual([
    walls,
    [],
    100,
  ]);
  recorder.finish();

  const replay = readReplay(Buffer.concat(written));
  const played = await loadReplay(replay, definitions);
  played.seek(won + 20);
  expect(played.hash()).toBe(replay.hashAt(won + 20));
  played.dispose();
});

test('a second player joins late, takes blue from the bot, and both agree', async () => {
  world.restore(start);
  const seat = (side, order) => ({ players: [side], input: () => order, inputFields: orderFields });
  const host = createSession(world, seat('red', { ...idle, fire: true }));
  const play = async (frames, sessions) => {
    for (let frame = 0; frame < frames; frame++) {
      for (const session of sessions) session.update(1 / 60);
      await new Promise(setImmediate);
    }
  };
  await play(30, [host]);
  expect(world.get('blue tank', 'vehicle').throttle).toBeGreaterThan(0);
  const [near, far] = createTransportPair();
  host.accept(far);
  const joined = await createField('demos/scenes');
  const guest = createSession(joined, { ...seat('blue', { ...idle, throttle: -1 }), transport: near });
  for (let frame = 0; frame < 1000 && world.players.length < 2; frame++) await play(1, [host, guest]);
  await play(30, [host, guest]);
  expect(world.get('blue tank', 'vehicle').throttle).toBe(-1);
  expect(joined.hashAt(joined.confirmedTick)).toBe(world.hashAt(joined.confirmedTick));
  for (const one of [guest, host, joined]) one.dispose();
});
