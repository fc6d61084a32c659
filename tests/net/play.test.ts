import { createPlayer, field, loadReplay, recordReplay, saveReplay } from 'reprise';
import { createSession, createTransportPair } from 'reprise/net';
import { describe, expect, test } from 'vitest';
import { allEqual, badNetwork, counter, counting, createCounting, keysOf, Match, noticesOf, pushOf } from './match.ts';

/** What a counter must hold once its player has pushed in the steps that leave `from` up to `to`. */
function sumOfPushes(player, from, to) {
  let sum = 0;
  for (let tick = from; tick < to; tick++) sum += pushOf(player, tick).push;
  return sum;
}

describe.each([
  ['a headless host', []],
  ['a host that plays', ['dan']],
])('%s', (_, players) => {
  test('over loss, repeats and reordering, every input is used in its own tick and nobody waits', async () => {
    const match = new Match(badNetwork);
    const names = ['ann', 'bob', 'cy', ...players];
    const host = await match.host({ players, minPlayers: names.length });
    const guests = [await match.guest({ players: ['ann'] }), await match.guest({ players: ['bob', 'cy'] })];
    await match.run(3);
    const from = host.world.confirmedTick;
    const ticks = guests.map(({ world }) => world.tick);
    await match.run(4);
    for (const [index, { world, session }] of guests.entries()) {
      expect(Math.abs(world.tick - ticks[index] - 240)).toBeLessThanOrEqual(3);
      expect(session.stats.rollbacks).toBeGreaterThan(20);
    }
    const hashes = await match.finish();
    expect(hashes).toEqual(allEqual(3, host.world.hash()));
    const to = host.world.tick;
    const totals = () => names.map((name) => host.world.get(name, counter).total);
    const after = totals();
    host.world.seek(from);
    expect(totals().map((total, index) => after[index] - total)).toEqual(
      names.map((name) => sumOfPushes(name, from, to)),
    );
    for (const peer of match.peers) {
      expect(noticesOf(peer, 'desync', 'refused', 'interrupted')).toEqual([]);
      expect(keysOf(peer, 'confirmed')).toEqual(keysOf(host, 'confirmed'));
      expect(keysOf(peer, 'predicted').length).toBe(
        keysOf(peer, 'confirmed').length + keysOf(peer, 'cancelled').length,
      );
    }
    expect(keysOf(guests[0], 'cancelled').length).toBeGreaterThan(0);
  });
});

test('a match waits for minPlayers, who are then all in its first tick', async () => {
  const match = new Match(badNetwork);
  const host = await match.host({ players: ['ann'], minPlayers: 3 });
  const bob = await match.guest({ players: ['bob'] });
  await match.run(3);
  expect([host.session.status, bob.session.status, host.world.tick, bob.world.tick]).toEqual([
    'waiting',
    'waiting',
    0,
    0,
  ]);
  await match.guest({ players: ['cy'] });
  await match.run(3);
  await match.finish();
  bob.world.seek(1);
  expect(bob.world.players).toEqual(['ann', 'bob', 'cy']);
});

test('a host with no guests plays at the tick rate, whatever the frame rate', async () => {
  const world = await createCounting();
  const session = createSession(world, { players: ['ann', 'bot'], input: pushOf });
  for (let frame = 0; frame < 144; frame++) session.update(1 / 144);
  expect([world.tick, world.confirmedTick, world.players]).toEqual([60, 60, ['ann', 'bot']]);
  expect(world.get('bot', counter).total).toBe(sumOfPushes('bot', 0, 60));
  expect(session.update(1 / 240).alpha).toBeCloseTo(0.25, 6);
});

test('an input is read `inputDelay` ticks ahead, which may be changed, and enough of it spares every rollback', async () => {
  const match = new Match({ delay: 0.04 });
  await match.host({ players: ['ann'], inputDelay: 8 });
  const asked = [];
  const input = (player, tick) => asked.push(tick) && pushOf(player, tick);
  const bob = await match.guest({ players: ['bob'], inputDelay: 8, input });
  await match.run(2);
  const { rollbacks } = bob.session.stats;
  await match.run(2);
  expect([asked.at(-1) - bob.world.tick, bob.session.stats.rollbacks]).toEqual([8, rollbacks]);
  bob.session.inputDelay = 1;
  await match.run(1);
  expect(asked.at(-1) - bob.world.tick).toBe(1);
  expect(asked).toEqual(asked.map((_, index) => asked[0] + index));
});

test.each([0, 8, 30])(
  'no world predicts more than maxPrediction, which is %i, and a far player still plays',
  async (most) => {
    const match = new Match({ delay: 0.3, jitter: 0.01 });
    const host = await match.host({ players: ['ann'], maxPrediction: most });
    const bob = await match.guest({ players: ['bob'] });
    await match.run(5);
    const [tick, { lateInputs }] = [bob.world.tick, host.session.stats.peers[0]];
    await match.run(3);
    expect(Math.abs(bob.world.tick - tick - 180)).toBeLessThanOrEqual(3);
    expect(host.session.stats.peers[0].lateInputs).toBe(lateInputs);
    bob.line.loss = 1;
    let deepest = 0;
    await match.run(2, () => {
      deepest = Math.max(deepest, ...match.peers.map(({ world }) => world.tick - world.confirmedTick));
    });
    expect(deepest).toBe(most);
    bob.line.loss = 0;
    await match.run(3);
    expect(await match.finish()).toEqual(allEqual(2, host.world.hash()));
    expect(noticesOf(bob, 'interrupted', 'resumed').map(({ type }) => type)).toEqual(['interrupted', 'resumed']);
  },
);

test('clocks that run 3% fast and slow agree with the host, and never go back', async () => {
  const match = new Match(badNetwork);
  const still = { input: () => ({}) };
  const host = await match.host({ players: ['ann'], ...still });
  const guests = [await match.guest({ players: ['bob'], ...still }), await match.guest({ players: ['cy'], ...still })];
  [guests[0].speed, guests[1].speed] = [1.03, 0.97];
  await match.run(4);
  let before = guests.map(({ world, alpha }) => world.tick + alpha);
  await match.run(5, () => {
    const now = guests.map(({ world, alpha }) => world.tick + alpha);
    for (const [index, position] of now.entries()) {
      expect(Math.abs(position - host.world.tick - host.alpha)).toBeLessThan(4);
      expect(position).toBeGreaterThanOrEqual(before[index]);
    }
    before = now;
  });
});

test('guests follow a host that has stalled', async () => {
  const match = new Match(badNetwork);
  const host = await match.host({ players: ['ann'] });
  const bob = await match.guest({ players: ['bob'] });
  await match.run(3);
  host.isPaused = true;
  await match.run(3);
  host.isPaused = false;
  await match.run(3);
  expect(Math.abs(bob.world.tick - host.world.tick)).toBeLessThan(4);
  expect(await match.finish()).toEqual(allEqual(2, host.world.hash()));
});

test('the statistics are those of the wire', async () => {
  const match = new Match();
  const host = await match.host();
  const sent = [0, 0];
  const change = (bytes, side) => {
    sent[side] += bytes.length;
    return bytes;
  };
  const ann = await match.guest({ players: ['ann'], line: { delay: 0.1, loss: 0.2, change } });
  await match.run(3);
  sent.fill(0);
  const samples = [];
  for (let second = 0; second < 10; second++) {
    await match.run(1);
    samples.push(host.session.stats.peers[0]);
  }
  const mean = (key) => samples.reduce((sum, sample) => sum + sample[key], 0) / samples.length;
  // Each way, a packet also waits for up to a frame.
  expect(mean('ping')).toBeGreaterThanOrEqual(0.2 - 1e-9);
  expect(mean('ping')).toBeLessThan(0.2 + 2 / 60);
  expect(mean('loss')).toBeCloseTo(0.2, 1);
  expect(mean('bytesSentPerSecond') / (sent[1] / 10)).toBeCloseTo(1, 1);
  expect(mean('bytesReceivedPerSecond') / ((0.8 * sent[0]) / 10)).toBeCloseTo(1, 0.8);
  expect(Math.abs(mean('ticksAhead'))).toBeLessThan(2);
  expect(samples[0]).toMatchObject({ peer: 'ann', players: ['ann'], refusedPackets: 0 });
  expect(ann.session.stats.predictedTicks).toBe(ann.world.tick - ann.world.confirmedTick);
});

test('`predict` guesses only what is not known, and changes no result', async () => {
  const play = async (predict) => {
    const match = new Match({ delay: 0.1 });
    const tap = (_, tick) => ({ push: tick % 20 === 0 ? 3 : 0 });
    const host = await match.host({ players: ['ann'], input: tap, minPlayers: 2, predict });
    const bob = await match.guest({ players: ['bob'], input: tap, predict });
    await match.run(4);
    const cancelled = [host, bob].map((peer) => keysOf(peer, 'cancelled').length);
    return { cancelled, hashes: await match.finish() };
  };
  const [holding, idle] = [await play(undefined), await play(() => ({ push: 0 }))];
  expect(Math.min(...holding.cancelled)).toBeGreaterThan(10);
  expect(idle).toEqual({ cancelled: [0, 0], hashes: holding.hashes });
});

test("a guest's recording is the match, with its players", async () => {
  const match = new Match(badNetwork);
  const host = await match.host({ players: ['ann'] });
  const bob = await match.guest({ players: ['bob'] });
  const chunks = [];
  const recorder = recordReplay(bob.world, (bytes) => chunks.push(bytes));
  await match.run(2);
  const cy = await match.guest({ players: ['cy'] });
  await match.run(3);
  cy.session.close();
  await match.run(2);
  await match.finish();
  await recorder.finish();
  const replayed = await loadReplay(Buffer.concat(chunks), { systems: [counting] });
  const rosters = new Set();
  while (replayed.tick < host.world.tick) {
    replayed.step();
    rosters.add(replayed.players.join());
  }
  expect([...rosters]).toEqual(['ann', 'ann,bob', 'ann,bob,cy']);
  expect([replayed.players, replayed.hash()]).toEqual([['ann', 'bob'], host.world.hash()]);
});

test('a kill-cam plays the confirmed ticks while the match goes on', async () => {
  const match = new Match(badNetwork);
  const host = await match.host({ players: ['ann'] });
  const bob = await match.guest({ players: ['bob'] }, await createCounting({ record: false }));
  await match.run(3.5);
  const to = bob.world.confirmedTick;
  const clip = await loadReplay(saveReplay(bob.world, { from: to - 120, to }), { systems: [counting] });
  const killCam = createPlayer(clip, { speed: 0.5 });
  await match.run(4.1, () => killCam.update(1 / 60));
  expect([killCam.hasEnded, clip.hash()]).toEqual([true, host.world.hashAt(to)]);
  expect(bob.world.confirmedTick - to).toBeGreaterThan(230);
  expect(await match.finish()).toEqual(allEqual(2, host.world.hash()));
  expect(noticesOf(bob, 'desync')).toEqual([]);
  const joinedAt = Math.min(...bob.events.map(({ event }) => event.tick));
  const told = host.events.filter(({ event }) => event.tick >= joinedAt);
  expect(keysOf(bob, 'confirmed')).toEqual(keysOf({ events: told }, 'confirmed'));
});

test('one spare world plays kill-cam after kill-cam from checkpoints, as the manual has it', async () => {
  const match = new Match({ delay: 0.05 });
  const host = await match.host({ players: ['ann'] });
  const bob = await match.guest({ players: ['bob'] });
  const spare = await createCounting();
  await match.run(1.5);
  for (let round = 0; round < 2; round++) {
    const to = bob.world.confirmedTick;
    spare.restore(bob.world.checkpoint(to - 60));
    const killCam = createPlayer(spare, { live: true });
    await match.run(1.1, () => spare.tick < to && killCam.update(1 / 60));
    expect([spare.tick, spare.hash()]).toEqual([to, host.world.hashAt(to)]);
  }
  expect(await match.finish()).toEqual(allEqual(2, host.world.hash()));
});

test('with no session, the players are those who have given an input', async () => {
  const world = await createCounting();
  world.input('bob', { push: 1 });
  world.input('ann', { push: 2 }, 1);
  world.step();
  expect(world.players).toEqual(['bob']);
  world.step();
  expect(world.players).toEqual(['ann', 'bob']);
});

describe('misuse is refused by name', () => {
  const [transport] = createTransportPair();
  test.each([
    [{ inputDelai: 1 }, 'did you mean "inputDelay"'],
    [{ players: ['ann'] }, 'input is missing'],
    [{ players: 'ann', input: pushOf }, 'players is "ann"; it must be a list'],
    [{ players: ['ann', 'ann'], input: pushOf }, 'no name twice'],
    [{ players: ['@players'], input: pushOf }, 'no @ at its start'],
    [{ transport: { send() {} } }, 'as webSocketTransport gives'],
    [{ transport, maxPrediction: 8 }, 'maxPrediction is for the host'],
    [{ maxPrediction: 500 }, 'maxPrediction is 500'],
    [{ minPlayers: 3, maxPlayers: 2 }, 'at most maxPlayers'],
    [{ inputFields: { push: 1 } }, 'an object of fields'],
  ])('%j', async (options, message) => {
    const world = await createCounting();
    expect(() => createSession(world, options)).toThrow(message);
  });

  test('in calls', async () => {
    const world = await createCounting();
    expect(() => createSession(createCounting())).toThrow('what createWorld or loadScene gave');
    const forgetful = await createCounting({ record: { window: 1 } });
    expect(() => createSession(forgetful)).toThrow('record.window is 1');
    expect(() => createSession(world, { transport }).accept(transport)).toThrow('is for the host');
    let value = { push: 9 };
    const inputFields = { push: field.number({ max: 3 }) };
    const session = createSession(world, { players: ['ann'], input: () => value, inputFields });
    expect(() => session.update(1 / 60)).toThrow('input.push is 9');
    value = { push: 1 };
    session.update(1 / 60);
    expect(world.get('ann', counter).total).toBe(world.tick);
    expect(() => session.update(Number.NaN)).toThrow('elapsed is NaN');
    expect(() => session.remove('nobody')).toThrow('a guest that is connected');
    world.step();
    expect(() => session.update(0)).toThrow('steps its world itself');
    session.dispose();
    expect(() => session.update(0)).toThrow('disposed');
  });
});
