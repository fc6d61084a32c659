import { compileShader, computePipeline, definePass } from 'reprise/gpu';
import { describe, expect, test } from 'vitest';
import { FrameCache } from '../../../gpu/core/device/cache.ts';
import { passTimes } from '../../../gpu/core/device/timer.ts';
import { defineChannel } from '../../../gpu/core/graph/channel.ts';
import { sharedRenderer } from '../pictures.ts';
import { runPasses } from './small-graph.ts';
import steps from './steps.wgsl?raw';

const { device } = (await sharedRenderer()).renderer;
const shader = await compileShader('steps', steps);
const [fill, add] = ['fill', 'add'].map((name) => computePipeline(shader, name));
const pass = (run, pipelines = [fill, add]) => definePass({ name: 'test', pipelines, run });

/** Fills a texture with 1, and adds 1 to it four times, each time into a new one. */
function chain(frame) {
  const textures = Array.from({ length: 5 }, (_, index) => frame.texture(`step ${index}`, 'r32float'));
  frame.dispatch(fill, [8, 8], { term: { value: 1 }, result: textures[0] });
  for (const [index, result] of textures.slice(1).entries())
    frame.dispatch(add, [8, 8], { source: textures[index], term: { value: 1 }, result });
  return textures;
}

test('transients take turns with memory, and one that is read later keeps its own', async () => {
  const run = async (kept) => {
    let textures;
    let reads;
    await runPasses(
      device,
      pass((frame) => {
        textures = chain(frame);
        reads = kept.map((index) => frame.readBack(textures[index], 4));
      }),
    );
    const values = await Promise.all(reads.map(async (read) => new Float32Array(await read())[63]));
    return { values, textures: new Set(textures.map(({ memory }) => memory)).size };
  };
  expect(await run([4])).toEqual({ values: [5], textures: 2 });
  expect(await run([0, 4])).toEqual({ values: [1, 5], textures: 3 });
});

test('work whose result nothing uses is left out, and is given no memory', async () => {
  let textures;
  await runPasses(
    device,
    pass((frame) => {
      textures = chain(frame);
      frame.keep(textures[1]);
    }),
  );
  expect(textures.map(({ memory }) => memory !== undefined)).toEqual([true, true, false, false, false]);
});

describe('a mistake in a pass is named', () => {
  const term = { value: 1 };
  const picture = (frame) => frame.texture('picture', 'r32float');
  const list = defineChannel('things', () => []);
  test.each([
    [/binding of steps fill.*"reslt".*result/s, (frame) => frame.dispatch(fill, [1], { term, reslt: picture(frame) })],
    [/steps fill was given no "term"/, (frame) => frame.dispatch(fill, [1], { result: picture(frame) })],
    [/no "value".*valu/, (frame) => frame.dispatch(fill, [1], { term: { valu: 1 }, result: picture(frame) })],
    [
      /reads "picture", which nothing has written/,
      (frame) => frame.dispatch(add, [1], { term, source: picture(frame), result: picture(frame) }),
    ],
    [/no pass lists it/, (frame) => frame.dispatch(computePipeline(shader, 'fill'), [1], {})],
    [/writes "things", which an earlier pass has already read/, (frame) => frame.add(list, frame.get(list))],
  ])('%s', (message, run) => expect(runPasses(device, pass(run))).rejects.toThrow(message));

  test('in its definition, or its shader', async () => {
    expect(() => definePass({ name: 'fog', after: 'opaqe', run() {} })).toThrow(/opaque/);
    expect(() => definePass({ name: 'fog' })).toThrow(/fog.run/);
    expect(() => computePipeline(shader, 'fil')).toThrow(/fill/);
    await expect(compileShader('fog', 'fn main( {')).rejects.toThrow(/the shader "fog" cannot be read/);
    const unknownImport = 'import reprise::core::view::nothing; fn main() { nothing(); }';
    await expect(compileShader('fog', unknownImport)).rejects.toThrow(/nothing/);
    const mistyped = computePipeline(await compileShader('fog', steps.replace('term.value)', 'true)')), 'fill');
    await expect(runPasses(device, pass(chain, [mistyped]))).rejects.toThrow(/fog fill does not compile.*true/s);
  });
});

test('a pass with a zero or disordered timestamp has no time, and spoils no other', () => {
  const times = (...stamps) =>
    passTimes(
      ['first', 'second', 'third'],
      BigInt64Array.from(stamps, (ms) => BigInt(ms * 1e6)),
    );
  expect(times(10, 11, 12, 15, 15, 19)).toEqual({ first: 2, second: 3, third: 4 });
  for (const second of [
    [0, 0],
    [0, 15],
    [14, 12],
    [3, 4],
  ])
    expect(times(10, 11, ...second, 15, 19)).toEqual({ first: 5, third: 4 });
  expect(times(0, 0, 0, 0, 0, 0)).toEqual({});
});

test('memory that has fallen idle is kept, unless other memory is needed', () => {
  const freed = [];
  const cache = new FrameCache((value) => freed.push(value), 32, 3600);
  const play = (frames, ...keys) => {
    for (let frame = 0; frame < frames; frame++) {
      for (const key of keys) cache.get(key, () => key);
      cache.endFrame();
    }
  };
  play(1, 'picture', 'smoke');
  play(600, 'picture');
  expect(freed).toEqual([]);
  play(1, 'picture', 'water');
  expect(freed).toEqual(['smoke']);
  play(3601, 'picture');
  expect(freed).toEqual(['smoke', 'water']);
});
