import { crc32, deflateRawSync, inflateRawSync } from 'node:zlib';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { RepriseError } from '../../../engine/error.ts';
import { replayLimits } from '../../../engine/replay/limits.ts';
import { pack, unpack } from '../../../engine/replay/pack.ts';
import { readReplay } from '../../../engine/replay/replay.ts';
import { openGame, playGame } from './games.ts';

const { bytes, hashes } = await playGame(70, { keyframeInterval: 35, hashInterval: 10 });

// A reader and a writer made from docs/formats.md alone, on Node's own zlib.
function split(file) {
  const buffer = Buffer.from(file);
  const chunks = [];
  for (let at = 16; at < buffer.length; at += 20 + buffer.readUInt32LE(at + 4)) {
    const end = at + 20 + buffer.readUInt32LE(at + 4);
    chunks.push({
      kind: buffer.toString('latin1', at, at + 4),
      end,
      content: inflateRawSync(buffer.subarray(at + 20, end)),
    });
  }
  return chunks;
}

function join(chunks, format = 1) {
  const words = (...values) => Buffer.from(Uint32Array.from(values).buffer);
  const sealed = (head, seed) => Buffer.concat([head, words(crc32(head, seed))]);
  let file = sealed(Buffer.concat([Buffer.from('\x89RPR\r\n\x1a\n', 'latin1'), words(format)]), 0);
  for (const { kind, content, declared = content.length } of chunks) {
    const packed = deflateRawSync(content);
    const head = Buffer.concat([Buffer.from(kind), words(packed.length, declared, crc32(packed))]);
    file = Buffer.concat([file, sealed(head, file.length), packed]);
  }
  return file;
}

/** The file with the first chunk of a kind for which `change` gives something put in its place. */
function edited(kind, change) {
  const chunks = split(bytes);
  const contentOf = (chunk) => structuredClone(unpack(new Uint8Array(chunk.content)));
  const chunk = chunks.find((each) => each.kind === kind && change(contentOf(each)));
  chunk.content = pack(change(contentOf(chunk)));
  return join(chunks);
}

test('a file written from the description of the format plays, and unknown chunks are passed over', async () => {
  const chunks = split(bytes);
  const played = await openGame(join([chunks[0], { kind: 'note', content: Buffer.from('x') }, ...chunks.slice(1)]));
  played.seek(70);
  expect(played.hash()).toBe(hashes[70]);
});

test('cut at any byte, it opens up to its last whole chunk and says so', async () => {
  const chunks = split(bytes);
  const firstUsable = chunks.find(({ kind }) => kind === 'KEYF').end;
  for (let length = 1; length < firstUsable; length++)
    expect(() => readReplay(bytes.subarray(0, length))).toThrow(`cut short at byte ${length}`);
  let reached = 0;
  for (let length = firstUsable; length < bytes.length; length++) {
    const chunk = chunks.find(({ end }) => end === length);
    if (chunk?.kind === 'TICK') {
      const { from, hashes: run } = unpack(new Uint8Array(chunk.content));
      reached = from + run.length - 1;
    }
    // Within a chunk's content, one byte is like the next.
    if (length % 50 && !chunks.some(({ end }) => length >= end - 2 && length <= end + 22)) continue;
    const replay = readReplay(bytes.subarray(0, length));
    expect([replay.isComplete, replay.lastTick]).toEqual([false, reached]);
    if (!chunk) continue;
    const played = await openGame(replay);
    played.seek(reached);
    expect(played.hash()).toBe(hashes[reached]);
  }
  expect(reached).toBe(70);
});

test('a bit changed in any byte is found, and its chunk is named', () => {
  const chunks = split(bytes);
  for (let at = 4; at < bytes.length; at++) {
    const copy = bytes.slice();
    copy[at] ^= 1 << (at % 8);
    const start = chunks.findLast(({ end }) => end <= at)?.end ?? 16;
    expect(() => readReplay(copy)).toThrow(at < 16 ? 'is damaged' : new RegExp(`is damaged: .* at byte ${start} `));
  }
});

test.each([
  ['nothing', new Uint8Array(0), 'is empty'],
  ['a scene', Buffer.from('{ "entities": [] }'), 'not a replay'],
  ['text', 'replay', 'a Uint8Array or an ArrayBuffer'],
  ['changed line ends', Buffer.concat([bytes.subarray(0, 4), bytes.subarray(5)]), 'copied as text'],
  [
    'a lost chunk',
    Buffer.concat([bytes.subarray(0, split(bytes)[2].end), bytes.subarray(split(bytes)[3].end)]),
    'damaged',
  ],
  ['a newer format', join(split(bytes), 3), 'format 3, from a newer Reprise'],
])('%s is refused', (_, file, message) => {
  expect(() => readReplay(file)).toThrow(RepriseError);
  expect(() => readReplay(file)).toThrow(message);
});

describe('past a limit', () => {
  const declaring = (declared, ...kinds) =>
    join(split(bytes).map((chunk) => (kinds.includes(chunk.kind) ? { ...chunk, declared } : chunk)));

  test('it is refused by what it declares', () => {
    const unread = { length: replayLimits.fileBytes + 1, subarray: () => expect.unreachable() };
    expect(() => readReplay(unread)).toThrow(`the limit is ${replayLimits.fileBytes}`);
    expect(() => readReplay(declaring(replayLimits.chunkBytes + 1, 'PART'))).toThrow('bytes in one chunk');
    expect(() => readReplay(declaring(replayLimits.chunkBytes, 'PART'))).toThrow(`${replayLimits.unpackedBytes}`);
    const swollen = { kind: 'TICK', content: Buffer.from('x'), declared: replayLimits.chunkBytes };
    expect(() => readReplay(join([...split(bytes), ...Array(65).fill(swollen)]))).toThrow(`${replayLimits.indexBytes}`);
    expect(() => readReplay(edited('KEYF', (record) => ({ ...record, entities: 2_000_001 })))).toThrow(
      '2000001 entities',
    );
  });

  test('it is refused if it holds more than it declares', async () => {
    expect(() => readReplay(declaring(10, 'TICK'))).toThrow('more than the 10 bytes that it declares');
    await expect(openGame(edited('KEYF', (record) => ({ ...record, entities: 1 })))).rejects.toThrow('more entities');
  });
});

test.each([
  [
    'a circle of parents',
    'PART',
    (part) => part.columns?.[1]?.name === 'parent' && { ...part, numbers: Float64Array.of(2, 0, 1, 0) },
    'own ancestor',
  ],
  [
    'rows of no entity',
    'PART',
    (part) => part.columns?.[1]?.name === 'speed' && { ...part, ids: Uint32Array.of(1, 9) },
    'entity 9',
  ],
  ['a short table', 'PART', (part) => part.columns && { ...part, numbers: new Float64Array(1) }, 'do not match'],
  ['a missing part', 'KEYF', (record) => ({ ...record, setup: 99 }), 'part 99'],
  ['a missing grid', 'KEYF', (record) => ({ ...record, grids: {} }), 'not in the file'],
  ['a gap in its ticks', 'TICK', (record) => ({ ...record, from: 1e9 }), 'from is 1000000000'],
])('a well-sealed file with %s is refused', async (_, kind, change, message) => {
  const opening = (async () => openGame(edited(kind, change)))();
  await expect(opening).rejects.toThrow(RepriseError);
  await expect(opening).rejects.toThrow(message);
});

test('packing keeps what JSON loses', () => {
  const odd = {
    $: ['undefined'],
    zero: -0,
    far: -Infinity,
    list: [undefined],
    part: Float32Array.of(1, 2, 3).subarray(1),
  };
  expect(unpack(pack(odd))).toStrictEqual(odd);
  const anything = fc.anything({ withTypedArray: true, withMap: true, withSet: true, withBigInt: true });
  fc.assert(
    fc.property(anything, (data) => void expect(unpack(pack(data))).toEqual(data)),
    { seed: 3, numRuns: 200 },
  );
  expect(() => pack({ when: new Date(0) })).toThrow('cannot hold a Date');
});
