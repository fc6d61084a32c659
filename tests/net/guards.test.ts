import { defineSystem, field, rulesOf } from 'reprise';
import { sessionLimits } from 'reprise/net';
import { describe, expect, test } from 'vitest';
import { Link } from '../../net/link/link.ts';
import { readPacket, writePacket } from '../../net/link/packet.ts';
import { guestMessages, hostMessages } from '../../net/protocol/messages.ts';
import { allEqual, counter, counting, createCounting, Match, noticesOf, pushOf } from './match.ts';

const linkOptions = { packetsPerSecond: 1e4, messageBytes: [1e7, 1e7], timeout: 1e3, firstTimeout: 1e3 };

/** A guest that speaks the protocol by hand. */
async function rogueIn(match, players = ['eve']) {
  const line = {};
  const [near, far] = match.wire(line);
  match.hostPeer.session.accept(far);
  const link = new Link(near, linkOptions);
  const heard = [];
  const run = (seconds, eachFrame = () => {}) =>
    match.run(seconds, () => {
      heard.push(...link.receive(1 / 60).map(hostMessages.read));
      eachFrame();
      link.flush();
    });
  const send = (message) => link.send(message instanceof Uint8Array ? message : guestMessages.write(message));
  send({ type: 'hello', rules: rulesOf(match.hostPeer.world), players, secret: 'eve', files: [] });
  await run(0.6);
  return { link, line, near, heard, run, send };
}

async function startMatch(options = {}, worldOptions = {}) {
  const match = new Match({ delay: 0.05 });
  const host = await match.host(options, await createCounting(worldOptions));
  const ann = await match.guest({ players: ['ann'] }, await createCounting(worldOptions));
  await match.run(0.6);
  return { match, host, ann };
}

/** Requires that ann's world runs at full speed during `work`, and that no input of hers is changed or lost. */
async function expectUnharmed({ match, host, ann }, work) {
  const [from, tick, start] = [host.world.confirmedTick, ann.world.tick, match.now];
  await work();
  expect(Math.abs(ann.world.tick - tick - (match.now - start) * 60)).toBeLessThanOrEqual(3);
  expect(await match.finish()).toEqual(allEqual(2, host.world.hash()));
  expect(noticesOf(ann, 'desync', 'disconnect')).toEqual([]);
  const [to, { total }] = [host.world.tick, host.world.get('ann', counter)];
  host.world.seek(from);
  const pushes = Array.from({ length: to - from }, (_, index) => pushOf('ann', from + index).push);
  expect(total - host.world.get('ann', counter).total).toBe(pushes.reduce((sum, push) => sum + push));
}

const inputs = (until, ...changes) => ({ type: 'inputs', until, changes });
const text = (string) => new TextEncoder().encode(string);

describe('a guest is removed, with the reason, and harms nobody', () => {
  test.each([
    ["another's input", (now) => [inputs(now + 9, [now + 8, 'ann', '{"push":3}'])], '"ann", who is not its player'],
    ['the roster', (now) => [inputs(now + 9, [now + 8, '@players', '[]'])], 'no @ at its start'],
    ['a tick twice', (now) => [inputs(now + 9), inputs(now + 9, [now + 8, 'eve', '{}'])], 'an input for tick'],
    ['a tick far ahead', (now) => [inputs(now + 400)], 'its inputs end at tick'],
    ['a long input', (now) => [inputs(now + 1, [now, 'eve', `"${'€'.repeat(90)}"`])], '272 bytes as JSON'],
    ['an input out of range', (now) => [inputs(now + 1, [now, 'eve', '{"push":4}'])], 'input.push is 4'],
    ['no JSON', () => [text('[1,')], 'a message is not JSON'],
    ['a long message', () => [new Uint8Array(70_000)], 'longer than the limit of 65536 bytes'],
    ['a flood of messages', (now) => Array(8000).fill(inputs(now)), 'over 1000 messages a second'],
    ['a second hello', (_, hello) => [hello], 'introduced itself twice'],
  ])('for %s', async (_, messagesAt, reason) => {
    const started = await startMatch({ inputFields: { push: field.number({ default: 0, max: 3 }) } });
    const { match, host } = started;
    await expectUnharmed(started, async () => {
      const eve = await rogueIn(match);
      const hello = { type: 'hello', rules: rulesOf(host.world), players: ['eve2'], secret: 'eve', files: [] };
      for (const message of messagesAt(host.world.tick, hello)) eve.send(message);
      while (!eve.link.end) await eve.run(0.1);
      expect(eve.link.end).toEqual({ reason: expect.stringContaining(reason), isFinal: true });
    });
  });

  test.each([[[]], [['dan']]])('for an input that makes a system throw, where the host plays %j', async (players) => {
    const started = await startMatch({ players });
    const { match, host } = started;
    await expectUnharmed(started, async () => {
      const eve = await match.guest({ players: ['eve'], input: (_, tick) => ({ push: tick < 120 ? 1 : 'x' }) });
      await match.run(2);
      expect(eve.session.endReason).toMatch(/^its input made a system throw: .*counter\.total is "\d+x"/);
      expect(host.world.players).toEqual(['ann', ...players]);
      match.kill(eve);
    });
  });
});

test("an input that makes the game's `predict` throw is held instead", async () => {
  const predict = (last) => ({ push: last.push });
  const started = await startMatch({ players: ['dan'], predict });
  await expectUnharmed(started, async () => {
    const eve = await started.match.guest({ players: ['eve'], input: () => null });
    await started.match.run(1.5);
    expect(started.host.world.players).toEqual(['ann', 'dan', 'eve']);
    eve.session.close();
  });
});

test("a throw that is no guest's doing reaches the game", async () => {
  const broken = defineSystem({ name: 'broken', run: (context) => void (context.tick === 60 && context.remove(99)) });
  const { match, host } = await startMatch({}, { systems: [counting, broken] });
  match.kill(match.peers[1]);
  await expect(match.run(2)).rejects.toThrow('99');
  expect(noticesOf(host, 'disconnect')).toEqual([]);
});

test('an input for a confirmed tick changes no confirmed state, and holds from the first open tick', async () => {
  const { match, host } = await startMatch();
  const eve = await rogueIn(match);
  const [confirmed, hash] = [host.world.confirmedTick, host.world.hash()];
  eve.send(inputs(confirmed, [3, 'eve', '{"push":2}'], [4, 'eve', '{"push":1}']));
  await eve.run(1);
  expect(host.world.hashAt(confirmed)).toBe(hash);
  expect(host.world.tick - confirmed - host.world.get('eve', counter).total).toBeLessThanOrEqual(2);
  expect(host.world.get('eve', counter).total).toBeLessThan(host.world.tick - confirmed);
  expect(host.session.stats.peers[1].lateInputs).toBe(2);
});

test('a player who keeps the line open and gives no input stalls nobody', async () => {
  const started = await startMatch();
  await expectUnharmed(started, async () => {
    const eve = await rogueIn(started.match);
    eve.send(inputs(1, [0, 'eve', '{}']));
    await eve.run(2);
    expect(started.ann.world.players).toEqual(['ann', 'eve']);
    eve.link.close('bye');
  });
});

test('a flood is dropped unread, and is told once an update', async () => {
  const started = await startMatch();
  const { match, host } = started;
  await expectUnharmed(started, async () => {
    const eve = await rogueIn(match);
    let last;
    eve.line.change = (bytes, side) => {
      if (side === 0) last = bytes;
      return bytes;
    };
    await eve.run(0.1);
    await eve.run(2, () => Array.from({ length: 100 }, () => eve.near.send(last)));
    // A second's worth may come at once.
    expect(host.session.stats.peers[1].refusedPackets).toBeGreaterThan(
      11_900 - 3 * sessionLimits.guestPacketsPerSecond,
    );
    expect(noticesOf(host, 'refused').length).toBeLessThanOrEqual(120);
    expect(noticesOf(host, 'refused')[0].reason).toBe('packets come faster than the limit of 1000 a second');
    eve.link.close('bye');
  });
});

test('a guest that asks for a state in every frame gets few', async () => {
  const { match, host } = await startMatch();
  const eve = await rogueIn(match, []);
  await eve.run(5, () => eve.send({ type: 'request', tick: host.world.confirmedTick }));
  // The one for joining, one at once, and then after 1 and 2 s.
  expect(eve.heard.filter(({ type }) => type === 'state')).toHaveLength(4);
});

test('a guest that talks and acknowledges nothing is disconnected, so its queue has an end', async () => {
  const match = new Match();
  const host = await match.host();
  const eve = await rogueIn(match, []);
  const none = { next: 0, later: new Uint8Array() };
  eve.line.change = (bytes, side) =>
    side ? bytes : writePacket({ ...readPacket(bytes), acknowledgements: [none, none] });
  host.speed = 15;
  await eve.run(3);
  expect(noticesOf(host, 'disconnect')).toMatchObject([{ reason: 'what was sent went unacknowledged for 35 s' }]);
});

test('connections that never speak are bounded in number and in time', async () => {
  const match = new Match();
  const host = await match.host();
  for (let count = 0; count < 100; count++) host.session.accept(match.wire()[0]);
  expect(host.session.stats.peers).toHaveLength(64);
  host.session.update(31);
  expect(host.session.stats.peers).toEqual([]);
});

test('damaged packets count as lost', async () => {
  const { match, host, ann } = await startMatch();
  let count = 0;
  ann.line.change = (bytes) => (++count % 7 ? bytes : bytes.with(count % bytes.length, ~bytes[count % bytes.length]));
  await expectUnharmed({ match, host, ann }, () => match.run(2));
  for (const peer of [host, ann]) expect(noticesOf(peer, 'refused')[0].reason).toBe('a packet fails its checksum');
});

test.each([
  [
    { confirmed: 50, known: [], changes: [[39, 'ann', '{}']] },
    'it would change tick 39, and all before 40 is confirmed',
  ],
  [{ confirmed: 39, known: [], changes: [] }, 'it would change tick 39, and all before 40 is confirmed'],
])('a guest leaves a host that would rewrite what is confirmed: %j', async (progress, reason) => {
  const match = new Match();
  const [near, far] = match.wire();
  const link = new Link(far, linkOptions);
  const ann = await match.guest({ players: ['ann'], transport: near });
  link.send(hostMessages.write({ type: 'welcome', tick: 40, maxPrediction: 30, changes: [] }));
  link.send(hostMessages.write({ type: 'progress', ...progress }));
  await match.run(1 / 60);
  link.flush();
  await match.run(0.1);
  expect(ann.session.endReason).toBe(`a message from the host is refused: ${reason}`);
});
