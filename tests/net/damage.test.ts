import crc32 from 'crc-32';
import fc from 'fast-check';
import { RepriseError, rulesOf, saveCheckpoint } from 'reprise';
import { createSession, createTransportPair } from 'reprise/net';
import { expect, test } from 'vitest';
import { Link } from '../../net/link/link.ts';
import { readPacket, writePacket } from '../../net/link/packet.ts';
import { guestMessages, hostMessages } from '../../net/protocol/messages.ts';
import { Packer, Unpacker } from '../../net/protocol/packing.ts';
import { createCounting, Match, pushOf } from './match.ts';

const seeded = (numRuns) => ({ seed: 22, numRuns });
const linkOptions = { packetsPerSecond: 1e4, messageBytes: [1e7, 1e7], timeout: 1e3, firstTimeout: 1e3 };

/** A function that changes, cuts, drops or adds some bytes. Those of JSON are likelier, to get past its parser. */
const damages = fc
  .array(
    fc.tuple(
      fc.nat(1e6),
      fc.constantFrom(0, 1, 1, 1, 3, 1e6),
      fc.array(fc.oneof(fc.nat(255), fc.constantFrom(...Buffer.from('0199-e.[]",'))), { maxLength: 2 }),
    ),
    { minLength: 1, maxLength: 2 },
  )
  .map((edits) => (bytes) => {
    const list = [...bytes];
    for (const [at, dropped, added] of edits) list.splice(at % (list.length + 1), dropped, ...added);
    return Uint8Array.from(list);
  });

const time = fc.double({ min: 0, max: 1e9, noNaN: true });
const acknowledgement = fc.record({ next: fc.nat(), later: fc.uint8Array({ maxLength: 64 }) });
const fragment = fc.record({ lane: fc.nat(1), index: fc.nat(), isLast: fc.boolean(), bytes: fc.uint8Array() });
const packets = fc.record({
  sequence: fc.nat(),
  time,
  echo: time,
  clock: time,
  acknowledgements: fc.tuple(acknowledgement, acknowledgement),
  farewell: fc.string(),
  fragments: fc.array(fragment, { maxLength: 4 }),
});

/** What `read` gives; `undefined` if it refuses, which it must do with a `RepriseError` that says something. */
function readOrRefuse(read, bytes) {
  try {
    return read(bytes);
  } catch (error) {
    expect(error).toBeInstanceOf(RepriseError);
    expect(error.message).toMatch(/\w+ \w+/);
    return undefined;
  }
}

test('a packet is read as it was written, and a damaged one is refused', () => {
  const property = fc.property(packets, damages, (packet, damage) => {
    const bytes = writePacket(packet);
    expect(readPacket(bytes)).toEqual(packet);
    const damaged = damage(bytes);
    expect(readOrRefuse(readPacket, damaged)).toEqual(Buffer.compare(damaged, bytes) ? undefined : packet);
  });
  fc.assert(property, seeded(500));
});

test('one that is forged with a right checksum is refused, or read as just what its bytes say', () => {
  const outcomes = new Set();
  const property = fc.property(packets, damages, (packet, damage) => {
    const body = damage(writePacket({ ...packet, farewell: '' }).subarray(4));
    const forged = Buffer.concat([Buffer.alloc(4), body]);
    forged.writeInt32BE(crc32.buf(body));
    const read = readOrRefuse(readPacket, forged);
    outcomes.add(Boolean(read));
    // Text that is not UTF-8 is read with replacement characters.
    if (read && !read.farewell) expect(Buffer.from(writePacket(read))).toEqual(forged);
  });
  fc.assert(property, seeded(1000));
  expect(outcomes.size).toBe(2);
});

const world = await createCounting();
const changes = [
  [12, 'ann', '{"push":2}'],
  [14, 'ann', '{"push":1}'],
];
const hello = { type: 'hello', rules: rulesOf(world), players: ['ann'], secret: 'hers', files: [] };
const fromGuest = [
  hello,
  { type: 'inputs', until: 15, changes },
  { type: 'request', tick: 10 },
  { type: 'report', tick: 10, text: 'it differs' },
];
const fromHost = [
  { type: 'welcome', tick: 0, maxPrediction: 30, changes: [[0, 'bob', '{"push":1}']] },
  { type: 'state', files: [], payload: saveCheckpoint(world) },
  { type: 'progress', confirmed: 13, known: [2, 0], changes: [...changes, [13, 'cy', null]] },
  { type: 'hash', tick: 10, hash: world.hash() },
  { type: 'end' },
];

test.each([
  ["a guest's", guestMessages, fromGuest],
  ["a host's", hostMessages, fromHost],
])('%s message that is damaged is refused, or read as what it now says', (_, codec, messages) => {
  const outcomes = new Set();
  for (const message of messages) expect(codec.read(codec.write(message))).toEqual(message);
  const property = fc.property(fc.constantFrom(...messages), damages, (message, damage) => {
    const damaged = damage(codec.write(message));
    const read = readOrRefuse(codec.read, damaged);
    outcomes.add(Boolean(read));
    if (!read) return;
    const { type, payload, ...fields } = read;
    const [, ...values] = JSON.parse(Buffer.from(damaged).toString().split('\n')[0]);
    // An input's text is made canonical, and the rules get their defaults.
    const withInputsParsed = (list) =>
      JSON.parse(JSON.stringify(list), (_, one) => (/^\{"/.test(one) ? JSON.parse(one) : one));
    expect(withInputsParsed(Object.values(fields))).toMatchObject(withInputsParsed(values));
  });
  fc.assert(property, seeded(1500));
  expect(outcomes.size).toBe(2);
});

test('a packed message is read as it was written, and a damaged one is refused or is some whole message', () => {
  const progress = (tick) => ({
    type: 'progress',
    confirmed: tick,
    known: [1, 2, 1],
    changes: ['ann', 'bob', 'cy'].map((player, index) => [tick, player, `{"aim":${tick / (index + 2)},"push":1}`]),
  });
  const property = fc.property(fc.nat(1e5), fc.boolean(), damages, (tick, restarts, damage) => {
    const [packer, whole, harmed] = [new Packer(), new Unpacker(), new Unpacker()];
    const first = packer.write(progress(tick));
    for (const unpacker of [whole, harmed]) expect(unpacker.read(first)).toEqual(progress(tick));
    if (restarts) packer.restart();
    const second = packer.write(progress(tick + 1));
    for (const unpacker of restarts ? [whole, new Unpacker()] : [whole])
      expect(unpacker.read(second)).toEqual(progress(tick + 1));
    expect(second.length).toBeLessThan(hostMessages.write(progress(tick + 1)).length);
    const read = readOrRefuse((bytes) => harmed.read(bytes), damage(second));
    if (read) expect(hostMessages.read(hostMessages.write(read))).toEqual(read);
  });
  fc.assert(property, seeded(200));
});

/** Sends some messages to a session, of which one is damaged, and updates it for a while. */
async function feed(session, transport, codec, messages, victim, damage) {
  const link = new Link(transport, linkOptions);
  for (const [index, message] of messages.entries()) {
    const bytes = codec.write(message);
    link.send(index === victim % messages.length ? damage(bytes) : bytes);
    for (let frame = 0; frame < 3; frame++) {
      link.receive(1 / 60);
      link.flush(15);
      session.update(1 / 60);
      await new Promise(setImmediate);
    }
  }
  return link;
}

test('whatever a guest sends, the host plays on, and tells it why if it is removed', async () => {
  const property = fc.asyncProperty(fc.nat(), damages, async (victim, damage) => {
    const hosted = await createCounting();
    const session = createSession(hosted, { players: ['dan'], input: pushOf });
    const [near, far] = createTransportPair();
    session.accept(far);
    const link = await feed(session, near, guestMessages, fromGuest, victim, damage);
    link.receive(0);
    expect(hosted.tick).toBe(12);
    expect(link.end?.isFinal ?? false).toBe(session.stats.peers.length === 0);
  });
  await fc.assert(property, seeded(30));
});

test('whatever a host sends, a guest plays on or ends with a reason', async () => {
  const reasons = new Set();
  const property = fc.asyncProperty(fc.nat(), damages, async (victim, damage) => {
    const [near, far] = createTransportPair();
    const session = createSession(await createCounting(), { transport: near });
    await feed(session, far, hostMessages, fromHost, victim, damage);
    reasons.add(session.endReason?.split(':')[0]);
  });
  await fc.assert(property, seeded(40));
  expect(reasons).toEqual(
    new Set([undefined, 'a message from the host is refused', 'the state from the host cannot be used']),
  );
});

test('a link gives each message once and in order, whatever is lost, repeated or reordered', async () => {
  const lines = fc.record({ loss: fc.constantFrom(0, 0.1, 0.5), jitter: fc.constantFrom(0, 0.2), seed: fc.string() });
  const sizes = fc.array(fc.constantFrom(0, 1, 999, 1000, 1001, 2000, 40_000), { maxLength: 12 });
  const property = fc.asyncProperty(lines, sizes, async ({ seed, ...line }, lengths) => {
    const match = new Match({ delay: 0.2, repeats: 0.2, ...line }, seed);
    const [sender, receiver] = match.wire().map((end) => new Link(end, linkOptions));
    const sent = lengths.map((length, index) => Buffer.alloc(length, `message ${index},`));
    for (const message of sent) sender.send(message);
    const received = [];
    while (sender.backlog)
      await match.run(0.5, () => {
        sender.receive(1 / 60);
        received.push(...receiver.receive(1 / 60));
        for (const link of [sender, receiver]) link.flush();
      });
    expect(received.map((bytes) => Buffer.from(bytes).toString())).toEqual(sent.map(String));
  });
  await fc.assert(property, seeded(25));
});
