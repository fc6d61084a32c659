import { defineSystem } from 'reprise';
import seedrandom from 'seedrandom';
import { expect, test } from 'vitest';
import { allEqual, badNetwork, counter, counting, createCounting, keysOf, Match, noticesOf } from './match.ts';

const comings = (peer) => noticesOf(peer, 'join', 'leave').map(({ type, player }) => `${type} ${player}`);

test('players join late, drop and return, and a spectator follows', async () => {
  const match = new Match(badNetwork);
  const host = await match.host();
  const ann = await match.guest({ players: ['ann'] });
  await match.run(2);
  const spectator = await match.guest();
  await match.run(2);
  const bob = await match.guest({ players: ['bob'] }, await createCounting({ seed: 'another', gravity: [0, 0, 0] }));
  await match.run(3);
  match.kill(bob);
  const [annTick, spectatorTick] = [ann.world.tick, spectator.world.tick];
  await match.run(7);
  expect(Math.abs(ann.world.tick - annTick - 420)).toBeLessThanOrEqual(3);
  expect(Math.abs(spectator.world.tick - spectatorTick - 420)).toBeLessThanOrEqual(3);
  expect(ann.world.players).toEqual(['ann']);
  await match.guest({ players: ['bob'], secret: bob.session.secret });
  await match.run(3, () => expect(spectator.world.tick).toBe(spectator.world.confirmedTick));
  expect(await match.finish()).toEqual(allEqual(4, host.world.hash()));
  for (const peer of [host, ann, spectator])
    expect(comings(peer)).toEqual(['join ann', 'join bob', 'leave bob', 'join bob']);
  expect(noticesOf(host, 'disconnect')[0]).toMatchObject({ peer: 'bob', reason: 'nothing was heard for 5 s' });
  expect([spectator.session.stats.rollbacks, keysOf(spectator, 'cancelled')]).toEqual([0, []]);
  expect(match.peers.flatMap((peer) => noticesOf(peer, 'desync'))).toEqual([]);
});

test('a guest whose line was cut connects again by itself, and no event is left open or confirmed twice', async () => {
  const match = new Match(badNetwork);
  const host = await match.host({ players: ['ann'] });
  const bob = await match.guest({ players: ['bob'] });
  await match.run(3);
  bob.line.loss = 1;
  await match.run(8);
  expect([bob.session.status, host.world.players]).toEqual(['connecting', ['ann']]);
  bob.line.loss = 0.1;
  await match.run(4);
  expect([bob.session.status, host.world.players]).toEqual(['playing', ['ann', 'bob']]);
  expect(await match.finish()).toEqual(allEqual(2, host.world.hash()));
  const confirmed = keysOf(bob, 'confirmed');
  expect(keysOf(host, 'confirmed').filter((key) => confirmed.includes(key))).toEqual(confirmed);
  expect(keysOf(bob, 'predicted').length).toBe(confirmed.length + keysOf(bob, 'cancelled').length);
});

test('a guest gives up on a host that it cannot reach, and says why', async () => {
  const match = new Match();
  await match.host();
  let tries = 0;
  const ann = await match.guest({ transport: () => Promise.reject(new Error(`refused ${++tries}`)) });
  ann.speed = 20;
  await match.runUntil(() => ann.session.status === 'ended');
  expect(ann.session.endReason).toMatch(/^the host was not reached in 60 s: refused \d+$/);
  expect(tries).toBeLessThan(25);
});

test('a name goes only to its secret, or to a connection that the game vouches for', async () => {
  const match = new Match();
  const host = await match.host({ players: ['dan'] });
  const reasonOf = async (options) => {
    const guest = await match.guest(options);
    await match.run(1);
    return guest.session.endReason;
  };
  const ann = await match.guest({ players: ['ann'], secret: 'hers' });
  await match.run(1);
  expect(await reasonOf({ players: ['ann'] })).toContain('the name "ann" is another player\'s');
  expect(await reasonOf({ players: ['dan'], accept: { players: ['dan'] } })).toContain('"dan" is another player\'s');
  expect(await reasonOf({ players: ['bob'], accept: { players: [] } })).toBe('this connection may not play as "bob"');
  const again = await match.guest({ players: ['ann'], secret: 'hers' });
  await match.run(1);
  expect([ann.session.endReason, again.session.status]).toEqual(['the same player has connected again', 'playing']);
  again.session.close();
  expect(await reasonOf({ players: ['ann'] })).toContain('"ann" is another player\'s');
  expect(await reasonOf({ players: ['ann'], accept: { players: ['ann'] } })).toBeUndefined();
  expect(host.world.players).toEqual(['ann', 'dan']);
});

test('a full match refuses players and spectators apart, and the host can remove either', async () => {
  const match = new Match();
  const host = await match.host({ players: ['dan'], maxPlayers: 2, maxSpectators: 1 });
  const guests = [];
  for (const players of [['ann'], ['bob'], [], []]) guests.push(await match.guest({ players }));
  await match.run(1);
  const reasons = () => guests.map(({ session }) => session.endReason);
  const full = ['the match is full: it takes 2 players', 'the match is full: it takes 1 spectators'];
  expect(reasons()).toEqual([undefined, full[0], undefined, full[1]]);
  for (const { peer } of host.session.stats.peers) host.session.remove(peer, 'off you go');
  await match.run(1);
  expect([reasons(), host.world.players]).toEqual([['off you go', full[0], 'off you go', full[1]], ['dan']]);
});

test.each([
  [{ gameVersion: 2 }, 'the other has game version 0, and this is 2'],
  [{ tickRate: 30 }, 'the other has tick rate 60, and this is 30'],
  [{ systems: [counting, defineSystem({ name: 'extra', run() {} })] }, 'the two differ in system extra'],
])('a guest with other rules is refused, and is not taken for a desync: %j', async (options, difference) => {
  const match = new Match(badNetwork);
  const host = await match.host();
  const ann = await match.guest({ players: ['ann'] }, await createCounting(options));
  await match.run(2);
  expect(ann.session.endReason).toBe(`the host runs other rules: ${difference}`);
  expect([noticesOf(host, 'desync', 'join'), ann.world.tick]).toEqual([[], 0]);
});

/** Heights that do not compress. */
function noise(seed) {
  const random = seedrandom.alea(seed);
  return Uint8Array.from({ length: 2 * 513 * 513 }, () => random() * 256);
}

test('a joiner is sent only the files that it lacks, whatever it calls those that it has', async () => {
  const match = new Match(badNetwork);
  const quietly = { onWarning() {} };
  const world = await createCounting(quietly);
  const files = { 'north.r16': noise('north'), 'south.r16': noise('south') };
  for (const [src, bytes] of Object.entries(files)) await world.load(src, bytes);
  world.spawn({ shape: { kind: 'terrain', src: 'north.r16', size: [64, 64] } });
  const host = await match.host({ players: ['dan'] }, world);
  const filesSentTo = async (loaded) => {
    const own = await createCounting(quietly);
    for (const [src, bytes] of Object.entries(loaded)) await own.load(src, bytes);
    let bytes = 0;
    const change = (sent, side) => {
      if (side === 1 && sent.length > 1000) bytes += sent.length;
      return sent;
    };
    const guest = await match.guest({ line: { ...badNetwork, change } }, own);
    await match.runUntil(() => guest.session.status !== 'connecting');
    expect(await own.load('south.r16')).toMatchObject({ hash: (await world.load('south.r16')).hash });
    // A tenth is lost, and sent again.
    return Math.round((0.85 * bytes) / files['north.r16'].length);
  };
  expect(await filesSentTo({})).toBe(2);
  expect(await filesSentTo({ 'north.r16': files['north.r16'] })).toBe(1);
  expect(await filesSentTo({ 'north.r16': files['north.r16'], 'mine.r16': files['south.r16'] })).toBe(0);
  await match.run(1);
  expect(await match.finish()).toEqual(allEqual(4, host.world.hash()));
});

test("a file of the same name and other content ends a guest's session with that reason", async () => {
  const match = new Match();
  const worlds = [await createCounting(), await createCounting()];
  for (const [index, world] of worlds.entries()) await world.load('land.r16', new Uint8Array(2 * 65 * 65).fill(index));
  await match.host({}, worlds[0]);
  const guest = await match.guest({}, worlds[1]);
  await match.runUntil(() => guest.session.status === 'ended');
  expect(guest.session.endReason).toContain('"land.r16" is already loaded with other content');
});

/** A match in which a system of bob's goes wrong in one tick. */
async function desynced(options, faultAt = 200) {
  const faulty = (error) =>
    defineSystem({
      name: 'faulty',
      after: 'counting',
      run(context) {
        if (context.tick === faultAt)
          context.set('ann', { counter: { total: context.get('ann', counter).total + error } });
      },
    });
  const match = new Match(badNetwork);
  const worldWith = (error) => createCounting({ systems: [counting, faulty(error)], record: false });
  const host = await match.host({ players: ['ann'], minPlayers: 2 }, await worldWith(0));
  const bob = await match.guest({ players: ['bob'], ...options }, await worldWith(0.5));
  return { match, host, bob };
}

test('a desync is found at the next hash, named to the entity and the field, and mended', async () => {
  const { match, host, bob } = await desynced({});
  let last = 0;
  await match.run(6, () => {
    expect(bob.world.tick).toBeGreaterThanOrEqual(last);
    last = bob.world.tick;
  });
  expect(await match.finish()).toEqual(allEqual(2, host.world.hash()));
  host.world.seek(210);
  const { total } = host.world.get('ann', counter);
  const difference = {
    kind: 'entity',
    name: 'ann',
    component: 'counter',
    field: 'total',
    values: [total + 0.5, total],
  };
  const text = expect.stringContaining(`counter.total is ${total + 0.5} and ${total}`);
  expect(noticesOf(bob, 'desync')).toMatchObject([{ peer: 'bob', tick: 210, text, differences: [difference] }]);
  expect(noticesOf(host, 'desync')).toMatchObject([{ peer: 'bob', tick: 210, text }]);
  expect(keysOf(bob, 'confirmed')).toEqual(keysOf(host, 'confirmed'));
});

test('with `mend: false` it is told once, and stays', async () => {
  const { match, bob } = await desynced({ mend: false });
  await match.run(6);
  expect(new Set(await match.finish()).size).toBe(2);
  expect(noticesOf(bob, 'desync')).toHaveLength(1);
});

test('one in the last ticks of a match is mended before the match ends', async () => {
  const { match, host, bob } = await desynced({});
  await match.runUntil(() => host.world.confirmedTick > 200);
  expect(await match.finish()).toEqual(allEqual(2, host.world.hash()));
  expect(noticesOf(bob, 'desync')).toMatchObject([{ tick: host.world.tick }]);
});

test("a throw in a tick that the host got through is a desync, unless it comes again from the host's state", async () => {
  const play = async (isAlways) => {
    const marking = (isGuest) =>
      defineSystem({
        name: 'marking',
        run(context) {
          if (context.tick === 61 && isGuest === isAlways) context.spawn({ name: 'mark' });
          if (context.tick === 62 && !isAlways) context.set('mark', { transform: {} });
          if (context.tick === 62 && isAlways && isGuest) throw new Error('only here');
        },
      });
    const match = new Match({ delay: 0.05 });
    const host = await match.host({}, await createCounting({ systems: [counting, marking(false)] }));
    const ann = await match.guest({ players: ['ann'] }, await createCounting({ systems: [counting, marking(true)] }));
    await match.run(3);
    expect(await match.finish()).toEqual(allEqual(2, host.world.hash()));
    return noticesOf(ann, 'desync');
  };
  const text = expect.stringMatching(/"mark".* is only in the second.*threw only at the guest: .*"mark"/);
  expect(await play(false)).toMatchObject([{ tick: 61, text }]);
  await expect(play(true)).rejects.toThrow('only here');
});

test('a guest that comes while the match is closing gets its last state, and one that comes later is told so', async () => {
  const match = new Match({ delay: 0.1 });
  const host = await match.host({ players: ['dan'] });
  await match.guest();
  await match.run(1);
  host.session.close();
  await match.guest();
  expect(await match.finish()).toEqual(allEqual(3, host.world.hash()));
  const tooLate = await match.guest();
  await match.run(0.5);
  expect(tooLate.session.endReason).toBe('the host has left');
});
