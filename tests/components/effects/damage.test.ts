import { readdirSync, readFileSync } from 'node:fs';
import fc from 'fast-check';
import { createWorld, describeEffect, parseSceneText, sampleParticles } from 'reprise';
import { expect, test } from 'vitest';
import { byteDamage, isClearRefusal, valueDamage } from '../../damage.ts';

const folder = 'components/effects/presets';
const files = readdirSync(folder).map((name) => new Uint8Array(readFileSync(`${folder}/${name}`)));
const textOf = (bytes) => new TextDecoder().decode(bytes);
const bytesOf = (definition) => new TextEncoder().encode(JSON.stringify(definition) ?? '');
const runs = Number(process.env.DAMAGE_RUNS ?? 150);

const world = await createWorld({ physics: false });
const start = world.checkpoint();
let fileCount = 0;

/** What a file shows a moment after its start, or `undefined` if it is refused by its name. */
async function play(bytes) {
  const src = `${fileCount++}.effect.json`;
  world.restore(start);
  let asset;
  try {
    asset = await world.load(src, bytes);
    world.spawn({ name: 'shown', effect: { src } });
  } catch (error) {
    if (!isClearRefusal(error)) throw error;
    expect(error.message).toContain(asset ? 'shown' : src);
    return undefined;
  }
  world.step(3);
  const summary = describeEffect(asset);
  const few = summary.layers.filter(({ particles }) => particles < 500 && world.find('shown'));
  const particles = few.slice(0, 3).flatMap(({ layer }) => sampleParticles(world, 'shown', layer.name));
  expect(particles.flatMap(({ position, size }) => [...position, size]).filter(Number.isNaN)).toEqual([]);
  return { summary, particles };
}

async function checkAll(damagedFiles, check) {
  const outcomes = new Set();
  await fc.assert(
    fc.asyncProperty(
      fc.noBias(fc.nat(files.length - 1)).chain((index) => damagedFiles(files[index])),
      async (damaged) => {
        outcomes.add(Boolean(await check(damaged)));
      },
    ),
    { seed: 1, numRuns: runs, endOnFailure: true },
  );
  expect(outcomes.size).toBe(2);
}

// An effect file has no checksum, so damage that leaves a valid one is read as what it then says.
test('a file with damaged bytes is refused, or is read as JSON.parse reads it', () =>
  checkAll(byteDamage, async (bytes) => {
    const shown = await play(bytes);
    if (shown) expect(shown).toEqual(await play(bytesOf(JSON.parse(textOf(bytes).replace(/,(\s*[\]}])/g, '$1')))));
    return shown;
  }));

test('a file with a wrong value anywhere is refused, or plays with no NaN', () =>
  checkAll(
    (bytes) => valueDamage(parseSceneText({ file: 'preset', text: textOf(bytes) })),
    ({ damaged, description }) =>
      play(bytesOf(damaged)).catch((cause) => {
        throw new Error(`${description}: ${cause.stack}`);
      }),
  ));
