import { linkSync, readdirSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { chmod } from 'node:fs/promises';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { writeWholeFile } from '../../../tools/node/write-file.ts';
import { png } from '../../components/files.ts';
import { writeRectangle, yard } from '../fixtures.ts';
import { temporaryFolder } from '../folders.ts';
import { commandLineIn, small } from './command-line.ts';

const folder = temporaryFolder();
const { json } = commandLineIn(folder);
const at = (name) => join(folder.path, name);
const contents = () =>
  readdirSync(folder.path, { withFileTypes: true }).map((entry) => entry.isFile() && readFileSync(at(entry.name)));

beforeAll(async () => {
  folder.write(
    'hill-0001.png',
    png([
      [0, 1],
      [0, 0],
    ]),
  );
  folder.write('scene.json', { entities: [{ shape: { kind: 'terrain', src: 'hill-0001.png' } }] });
  folder.write('other.json', `\uFEFF// Half written.\n${JSON.stringify(yard).slice(0, -20)}`);
  folder.write('game.mjs', "import './tuning.json' with { type: 'json' };\nexport const systems = [];");
  folder.write('tuning.json', {});
  folder.write('sub/keep', '');
  await writeRectangle(at('sign.gltf'));
  for (const [file, link] of [
    ['hill-0001.png', 'hill.replay'],
    ['scene.json', 'scene.mp4'],
    ['other.json', 'other.replay'],
    ['game.mjs', 'game.png'],
    ['sign.bin', 'buffer.glb'],
    ['sign.gltf', 'sign.glb'],
  ])
    linkSync(at(file), at(link));
});

test.each([
  [`render scene.json ${small} --out sub/../hill-0001.png`, 'hill-0001.png, which is being read'],
  [`render scene.json ${small} --to 0.1 --out hill.png`, 'hill-0001.png, which is being read'],
  [`render scene.json ${small} --to 0.1 --out hill-%04d.png`, 'hill-0001.png, which is being read'],
  [`render scene.json ${small} --out scene.mp4`, 'scene.json, which is being read'],
  [`render scene.json ${small} --module game.mjs --out game.png`, 'game.mjs, which is being read'],
  ['run scene.json --record hill.replay', 'hill-0001.png, which is being read'],
  ['run scene.json --record other.replay', 'which is a scene'],
  ['schema --out scene.json', 'which is a scene'],
  ['schema --out other.json', 'which is a scene'],
  ['schema --module game.mjs --out tuning.json', 'tuning.json, which is being read'],
  ['bake sign.gltf --out buffer.glb', 'sign.bin, which is being read'],
  ['bake sign.gltf --out sign.glb', 'sign.gltf, which is being read'],
])('%s is refused, and changes nothing', async (line, message) => {
  const before = contents();
  expect((await json(line, 2)).error).toContain(message);
  expect(contents()).toEqual(before);
});

test('a command replaces its own earlier output', async () => {
  for (const line of ['schema --out schema.json', 'run scene.json --time 0.1 --record run.replay'])
    expect(await json(line)).toEqual(await json(line));
});

describe('a file is replaced whole', () => {
  test('or not at all, and of two writers one wins', async () => {
    const path = folder.write('whole/a.txt', 'old');
    function* cutShort() {
      yield 'half';
      throw new Error('the disk is full');
    }
    await expect(writeWholeFile(path, cutShort())).rejects.toThrow(/cannot write .*a\.txt: the disk is full/);
    expect(readFileSync(path, 'utf8')).toBe('old');
    const texts = ['x'.repeat(2e6), 'y'.repeat(1e6)];
    await Promise.all(texts.map((text) => writeWholeFile(path, text)));
    expect([texts.includes(readFileSync(path, 'utf8')), readdirSync(at('whole'))]).toEqual([true, ['a.txt']]);
    await expect(writeWholeFile(at('whole'), '')).rejects.toThrow('it is a directory');
  });

  test.skipIf(process.platform === 'win32')('through a symbolic link, and with its permissions', async () => {
    const path = folder.write('linked/a.txt', 'old');
    await chmod(path, 0o600);
    symlinkSync(path, at('linked/b.txt'));
    await writeWholeFile(at('linked/b.txt'), 'new');
    expect([readFileSync(path, 'utf8'), statSync(path).mode & 0o777]).toEqual(['new', 0o600]);
  });
});
