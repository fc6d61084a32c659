import { spawnSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { createWorld, defineResource, saveReplay } from 'reprise';
import { loadReplayFile, readReplayFile, recordReplayFile } from 'reprise/node';
import { expect, test } from 'vitest';
import { temporaryFolder } from '../folders.ts';

const folder = temporaryFolder();
const create = (options) => createWorld({ physics: false, ...options });
const beside = (path) => readdirSync(dirname(path)).sort();
const spanOf = (path) => [readReplayFile(path).lastTick, readReplayFile(path).isComplete];

/** A replay of 300 ticks, alone in a folder. */
async function earlierReplay(name) {
  const world = await create();
  world.step(300);
  return folder.write(`${name}/a.replay`, saveReplay(world));
}

function inAnotherProcess(body) {
  const [library, node] = ['index', 'node'].map((name) => pathToFileURL(`dist/${name}.js`));
  const imports = `import { createWorld } from '${library}'; import { recordReplayFile } from '${node}';`;
  const program = `${imports} const world = await createWorld({ physics: false }); ${body}`;
  return spawnSync(process.execPath, ['--input-type=module', '--eval', program], {
    cwd: folder.path,
    encoding: 'utf8',
  });
}

test('an earlier file is replaced once the new one is whole, and a world that plays it plays on', async () => {
  const path = await earlierReplay('replaced');
  const [played, world] = [await loadReplayFile(path), await create({ seed: 'new' })];
  const recorder = recordReplayFile(world, path);
  world.step(100);
  recorder.flush();
  expect(spanOf(path)).toEqual([99, false]);
  recorder.finish();
  expect([spanOf(path), beside(path)]).toEqual([[100, true], ['a.replay']]);
  played.seek(250);
  expect(played.tick).toBe(250);
});

test('recording into the file that the world is played from is refused', async () => {
  const path = await earlierReplay('played');
  const world = await loadReplayFile(path);
  expect(() => recordReplayFile(world, join(path, '../../played/a.replay'))).toThrow('being played from it');
  expect([spanOf(path), beside(path)]).toEqual([[300, true], ['a.replay']]);
});

test('a recording that is refused or fails leaves the earlier file where it was', async () => {
  const path = await earlierReplay('failed');
  const before = readFileSync(path);
  const capture = (context) => () => (context.tick < 100 ? null : new Date(0));
  const unsaveable = (context) => ({
    capture: capture(context),
    restore() {},
    hash: () => '',
    exportNeutral: () => null,
  });
  const world = await create({ resources: [defineResource({ name: 'clock', create: unsaveable })] });
  expect(() => recordReplayFile(world, path, { hashInterval: 0 })).toThrow('hashInterval is 0');
  const recorder = recordReplayFile(world, path);
  world.step(200);
  expect(() => recorder.finish()).toThrow('cannot hold a Date');
  expect([readFileSync(path), beside(path)]).toEqual([before, ['a.replay', 'a.unfinished.replay']]);
  expect(spanOf(join(path, '../a.unfinished.replay'))).toEqual([150, false]);
});

test('a second writer is refused, in this process or another, until the first is done', async () => {
  const [path, first, second] = [join(folder.path, 'shared/a.replay'), await create(), await create()];
  recordReplayFile(first, path);
  first.step(100);
  expect(() => recordReplayFile(second, path)).toThrow('another recorder is writing it');
  expect(inAnotherProcess("recordReplayFile(world, 'shared/a.replay');").stderr).toContain('another recorder');
  first.dispose();
  expect([spanOf(path), beside(path)]).toEqual([[100, true], ['a.replay']]);
});

test('a file that is renamed goes on being written, and one that is deleted is a failure', async () => {
  const [path, world] = [join(folder.path, 'moved/a.replay'), await create()];
  const [moved, doomed] = ['b.replay', 'c.replay'].map((name) => join(dirname(path), name));
  const recorders = [path, doomed].map((each) => recordReplayFile(world, each));
  world.step(100);
  renameSync(path, moved);
  rmSync(doomed);
  world.step(100);
  recorders[0].finish();
  expect(() => recorders[1].finish()).toThrow('it was deleted during the recording');
  expect([spanOf(moved), beside(path)]).toEqual([[200, true], [basename(moved)]]);
});

test('a change of the working directory changes nothing', () => {
  mkdirSync(join(folder.path, 'elsewhere'));
  inAnotherProcess(
    "const recorder = recordReplayFile(world, 'here.replay'); world.step(100); process.chdir('elsewhere'); world.step(100); recorder.finish();",
  );
  expect(spanOf(join(folder.path, 'here.replay'))).toEqual([200, true]);
});

test('a recorder that is killed leaves what it had written and the earlier file, and blocks no later one', async () => {
  const path = await earlierReplay('killed');
  inAnotherProcess(
    "recordReplayFile(world, 'killed/a.replay'); world.step(200); process.kill(process.pid, 'SIGKILL');",
  );
  const [written, isComplete] = spanOf(path);
  expect([written >= 200 - 60, isComplete]).toEqual([true, false]);
  expect(spanOf(join(path, '../a.previous.replay'))).toEqual([300, true]);
  recordReplayFile(await create(), path).finish();
  expect(beside(path)).toEqual(['a.previous.replay', 'a.replay']);
});
