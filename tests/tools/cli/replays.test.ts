import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { createWorld, readReplay, recordReplay } from 'reprise';
import { beforeAll, expect, test, vi } from 'vitest';
import { decodeVideo, redShare, writeRectangle, yard } from '../fixtures.ts';
import { temporaryFolder } from '../folders.ts';
import { commandLineIn, small } from './command-line.ts';

const folder = temporaryFolder();
const at = (name) => join(folder.path, name);
const { run, json } = commandLineIn(folder);

const gameModule = (gain) => `import { defineComponent, defineSystem, field } from '${pathToFileURL('dist/index.js')}';
  let counter = 0;
  export const components = [defineComponent({ name: 'score', fields: { points: field.number({ default: 0 }) } })];
  const run = (context) => context.set(1, { score: { points: context.get(1, 'score').points + ${gain} } });
  export const systems = [defineSystem({ name: 'scoring', run })];`;

let recorded;

beforeAll(async () => {
  await writeRectangle(at('sign.gltf'));
  const sign = { name: 'sign', shape: { kind: 'mesh', src: 'sign.gltf' } };
  folder.write('street.json', { ...yard, duration: 2, entities: [...yard.entities, sign] });
  recorded = await json('run street.json --record made/street.replay --keyframe-interval 30');
  // From here on, the replay has to stand alone.
  for (const name of ['sign.gltf', 'sign.bin']) rmSync(at(name));
  const bytes = readFileSync(at('made/street.replay'));
  folder.write('cut.replay', bytes.subarray(0, -40));
  folder.write('bad.replay', bytes.with(-60, bytes.at(-60) ^ 1));
  folder.write('yard.json', yard);
  folder.write('game.json', { duration: 1, entities: [{ name: 'board', score: {} }] });
  for (const [name, gain] of Object.entries({ game: '1', counter: '++counter', later: '(context.tick === 9 ? 2 : 1)' }))
    folder.write(`${name}.mjs`, gameModule(gain));
  folder.write('empty.mjs', 'export const name = 1;');
});

test('a recording runs to the same hash, and is described, without its assets', async () => {
  expect(recorded.bytes).toBe(statSync(at('made/street.replay')).size);
  expect(await json('run made/street.replay')).toMatchObject({ tick: 120, hash: recorded.hash, complete: true });
  expect(await json('info made/street.replay --time 1.5')).toMatchObject({
    tick: 90,
    replay: { firstTick: 0, lastTick: 120, keyframes: 5 },
    assets: [{ path: 'sign.gltf' }, { path: 'sign.bin' }],
    meshes: [{ name: 'sign', triangles: 2 }],
  });
});

test('a recording that is killed opens, and says so', async () => {
  const line = 'run yard.json --time 1e6 --record killed.replay'.split(' ');
  const child = spawn(process.execPath, [resolve('dist/cli.js'), ...line], { cwd: folder.path });
  const grown = () => expect(statSync(at('killed.replay')).size).toBeGreaterThan(20_000);
  await vi.waitFor(grown, { timeout: 60_000, interval: 20 }).finally(() => child.kill('SIGKILL'));
  await once(child, 'exit');
  const { code, stdout, stderr } = await run('diff killed.replay yard.json');
  expect([code, stdout]).toEqual([0, expect.stringMatching(/the same from tick 0 to tick \d\d\d/)]);
  expect(stderr).toContain('killed.replay is cut short');
});

test('verify checks many files at once, and one that is damaged does not stop the rest', async () => {
  const { ok, files } = await json('verify made/street.replay bad.replay cut.replay yard.json --time 2 --jobs 2', 2);
  expect(ok).toBe(false);
  expect(files).toMatchObject([
    { file: 'made/street.replay', ok: true, from: 0, to: 120 },
    { ok: false, error: expect.stringMatching(/bad.replay: the replay is damaged: the keyframe at byte \d+/) },
    { ok: true, complete: false },
    { file: 'yard.json', ok: true, to: 120 },
  ]);
});

test('a clip runs to the hash of the whole replay, and never replaces what it is cut from', async () => {
  expect(await json('clip made/street.replay --from 1.25 --out end.replay')).toMatchObject({ from: 75, to: 120 });
  expect(await json('run end.replay')).toMatchObject({ tick: 120, hash: recorded.hash, complete: true });
  await json('clip end.replay --to 1.5 --out short.replay');
  expect(readReplay(readFileSync(at('short.replay')))).toMatchObject({ firstTick: 75, lastTick: 90 });
  expect((await json('clip end.replay --out end.replay', 2)).error).toContain('which is being read');
  expect((await json('clip end.replay --to 9 --out none.replay', 2)).error).toContain('ends at 2 s, before 9 s');
});

test('shards of a verification meet', async () => {
  const [first, second] = [
    await json('verify made/street.replay --shard 1/2'),
    await json('verify made/street.replay --shard 2/2 --quick'),
  ];
  expect([...first.files, ...second.files]).toMatchObject([
    { from: 0, to: 60, ok: true },
    { from: 60, to: 120, ok: true },
  ]);
  expect((await json('verify bad.replay cut.replay --shard 2/2')).files).toMatchObject([{ file: 'cut.replay' }]);
});

test("a game's module is named in its replay, loaded only when asked, and checked", async () => {
  await json('run game.json --module game.mjs --record game.replay');
  expect((await json('run game.replay', 2)).error).toContain(
    'component score, system scoring; it was recorded with --module "game.mjs"',
  );
  expect((await json('verify game.replay --module game.mjs')).ok).toBe(true);
  const board = { system: 'scoring', name: 'board', component: 'score', field: 'points' };
  expect((await json('verify game.replay --module later.mjs', 1)).files[0].desync).toMatchObject({
    tick: 9,
    ...board,
    values: [60, 61],
  });
  expect(await run('verify game.json --module counter.mjs')).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/tick 1, system "scoring".*\n.*"board": score.points is 1 and 2/),
  });
});

test('diff names where two runs part', async () => {
  const heavier = { ...yard.timeline[0].spawn, explosion: { chargeMass: 2 } };
  folder.write('heavier.json', { ...yard, timeline: [{ time: 1, spawn: heavier }] });
  const found = { equal: false, tick: 60, entity: 6, component: 'explosion', field: 'chargeMass', values: [1, 2] };
  expect(await json('diff yard.json heavier.json', 1)).toMatchObject(found);
});

test('a replay is drawn as a video', async () => {
  const report = await json(`render made/street.replay --from 0.9 --to 1.2 --fps 5 ${small} --out clip.mp4`);
  expect(report).toMatchObject({ files: ['clip.mp4'], frames: 2, tick: 66 });
  const data = await decodeVideo(at('clip.mp4'));
  expect(data.length).toBe(2 * 64 * 36 * 4);
  expect(redShare({ data, channels: 4, width: 64, height: 72 })).toBeGreaterThan(0.001);
});

test.each([
  ['run bad.replay', /bad\.replay: the replay is damaged/],
  ['verify gone.replay', /^cannot read gone\.replay: no such file/],
  ['run cut.replay --record ./cut.replay', /would replace/],
  ['run yard.json --record yard.json', /must end in \.replay/],
  ['run yard.json --record yard.json/none.replay', /cannot write/],
  ['run yard.json --module gone.js', /cannot read gone\.js/],
  ['info yard.json --module empty.mjs', /exports none of components, systems/],
  ['verify yard.json --shard 0/2', /I from 1 to N/],
  ['render yard.json --out none.mp4 --shard 1/2', /write PNGs/],
  ['render yard.json --out none.mp4 --size 63x36', /must be even/],
])('%s is bad input', async (line, message) => {
  expect((await json(line, 2)).error).toMatch(message);
  expect(existsSync(at('none.mp4'))).toBe(false);
});

test('verify says that a replay of an earlier release is from other rules, and does not call that a desync', async () => {
  folder.write('old.replay', readFileSync('tests/formats/format-1.replay'));
  const { code, stdout } = await run('verify old.replay');
  expect([code, stdout]).toEqual([2, expect.stringContaining('old.replay: it is from other rules')]);
  expect(stdout).not.toMatch(/FAILED|desync/);
  const { files } = await json('verify old.replay', 2);
  expect(files).toEqual([{ file: 'old.replay', ok: false, otherRules: expect.stringContaining('rules version 1') }]);
  expect((await run('diff old.replay made/street.replay')).stderr).toContain('the runs are from other rules');
});

test('each segment of a replay is listed, verified, and can be opened', async () => {
  const [world, other, chunks] = [await createWorld(), await createWorld({ seed: 'other' }), []];
  const recorder = recordReplay(world, (bytes) => chunks.push(bytes));
  world.step(40);
  const hash = world.hash();
  other.step(7);
  world.restore(other.checkpoint());
  world.step(3);
  recorder.finish();
  folder.write('two.replay', Buffer.concat(chunks));
  expect((await json('info two.replay')).replay.segments).toEqual([
    { firstTick: 0, lastTick: 40 },
    { firstTick: 7, lastTick: 10 },
  ]);
  expect((await run('verify two.replay')).stdout).toMatch(/ok, ticks 0 to 40 .*\n.*ok, ticks 7 to 10 /);
  expect(await json('run two.replay --segment 1')).toMatchObject({ tick: 40, hash });
  expect((await json('run two.replay --segment 3', 2)).error).toContain('has 2 segments');
});
