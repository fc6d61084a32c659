import fc from 'fast-check';
import { expect, test } from 'vitest';
import { RepriseError } from '../../../engine/error.ts';
import { ChunkWriter, listChunks, readChunk } from '../../../engine/replay/chunks.ts';
import { joinBytes } from '../../../engine/replay/delta.ts';
import { pack, unpack } from '../../../engine/replay/pack.ts';
import { readReplay } from '../../../engine/replay/replay.ts';
import { readReplayStream } from '../../../engine/replay/stream.ts';
import { TileCodec } from '../../../engine/replay/tiles.ts';
import { byteDamage, isClearRefusal, valueDamage } from '../../damage.ts';
import { openGame, playGame } from './games.ts';

const { bytes, hashes } = await playGame(40, { keyframeInterval: 15 });
const runs = Number(process.env.DAMAGE_RUNS ?? 150);

async function lastOfStream(all) {
  let last;
  for await (const replay of readReplayStream(ReadableStream.from([all.subarray(0, 999), all.subarray(999)])))
    last = replay;
  return last;
}

/** The hashes of a replay's world at its end and at its start, or the refusal. */
async function outcomeOf(open) {
  try {
    const world = await openGame(await open());
    return [world.recording.lastTick, world.recording.firstTick + 16, world.recording.firstTick].map((wanted) => {
      world.seek(Math.min(wanted, world.recording.lastTick));
      world.snapshot();
      return [world.tick, world.hash()];
    });
  } catch (error) {
    if (!isClearRefusal(error)) throw error;
    return 'refused';
  }
}

test.each([
  ['bytes', readReplay],
  ['a stream', lastOfStream],
])('damaged in transit and read as %s, a replay is refused, or is the start of the true one', async (_, read) => {
  const outcomes = new Set();
  await fc.assert(
    fc.asyncProperty(byteDamage(bytes), async (damaged) => {
      const outcome = await outcomeOf(() => read(damaged));
      outcomes.add(outcome === 'refused');
      if (outcome !== 'refused') expect(outcome).toEqual(outcome.map(([tick]) => [tick, hashes[tick]]));
    }),
    { seed: 1, numRuns: runs },
  );
  expect(outcomes.size).toBe(2);
});

test('with a wrong value under right checksums, as from a faulty writer, it is refused or plays', async () => {
  const chunks = listChunks(bytes).map((chunk) => ({
    kind: chunk.kind,
    content: readChunk(bytes, chunk, (content) => content),
  }));
  const rewritten = fc.nat(chunks.length - 2).chain((place) =>
    valueDamage(unpack(chunks[place].content)).map(({ damaged, description }) => ({
      place,
      kind: chunks[place].kind,
      description,
      content: pack(damaged),
    })),
  );
  const outcomes = new Set();
  await fc.assert(
    fc.asyncProperty(rewritten, async ({ place, kind, description, content }) => {
      const written = [];
      const writer = new ChunkWriter((part) => written.push(part));
      for (const [index, chunk] of chunks.entries()) writer.add(chunk.kind, index === place ? content : chunk.content);
      const outcome = await outcomeOf(() => joinBytes(written)).catch((cause) => {
        throw new Error(`${kind} ${description}: ${cause.stack}`);
      });
      outcomes.add(outcome === 'refused');
    }),
    { seed: 1, numRuns: runs, endOnFailure: true },
  );
  expect(outcomes.size).toBe(2);
});

test('a damaged tile is refused, or gives a tile', () => {
  const tile = Float32Array.from({ length: 1024 }, (_, cell) => Math.sqrt(cell));
  const codec = new TileCodec();
  fc.assert(
    fc.property(byteDamage(codec.encode(tile, []).bytes), (damaged) => {
      try {
        expect(codec.decode({ bytes: damaged, reference: undefined })).toHaveLength(1024);
      } catch (error) {
        expect(error.message).toBe('a tile of it is not one');
      }
    }),
    { seed: 1, numRuns: runs },
  );
});

test("control: a program's own slip is no clear refusal", () => {
  expect(isClearRefusal(new TypeError('x is not a function'))).toBe(false);
  expect(isClearRefusal(new RepriseError("Cannot read properties of undefined (reading 'x')"))).toBe(false);
});
