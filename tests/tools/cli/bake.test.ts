import { existsSync, mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { NodeIO } from '@gltf-transform/core';
import { loadAsset, sampleSdf } from 'reprise';
import { beforeAll, expect, test } from 'vitest';
import { reprise, writeRectangle } from '../fixtures.ts';
import { temporaryFolder } from '../folders.ts';

const folder = temporaryFolder();
const bake = (...parameters) => reprise(['bake', ...parameters], { cwd: folder.path });

beforeAll(async () => {
  await writeRectangle(join(folder.path, 'my sign.gltf'));
  await writeRectangle(join(folder.path, 'own.glb'));
  folder.write('cut.glb', 'glTF');
  mkdirSync(join(folder.path, 'taken.glb'));
});

test('bake writes one file, which other readers open and loading takes the fields from', async () => {
  const { code, stdout } = await bake('my sign.gltf', '--out', 'new/sign.glb', '--resolution', '20', '--json');
  expect(code).toBe(0);
  expect(JSON.parse(stdout)).toMatchObject({ file: 'new/sign.glb', fields: [{ voxelSize: 0.1 }] });
  const file = join(folder.path, 'new/sign.glb');
  expect((await new NodeIO().read(file)).getRoot().listAccessors()[0].getCount()).toBe(6);
  const [field] = (await loadAsset(file)).fields;
  expect(sampleSdf(field, [1, 0.5, 0.2])).toBeCloseTo(0.2, 5);
});

test('a model can be baked in place', async () => {
  expect(await bake('own.glb', '--out', 'own.glb')).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('1 distance field'),
  });
  expect((await loadAsset(join(folder.path, 'own.glb'))).fields[0].voxelSize).toBe(2 / 64);
});

test.each([
  [['gone.glb', '--out', 'a.glb'], /gone.glb.*no such file/],
  [['cut.glb', '--out', 'cut.glb'], /cut.glb.*not a glTF file/],
  [['own.glb', '--out', 'a.gltf'], /must end in .glb/],
  [['own.glb', '--out', 'a.glb', '--resolution', '1000'], /resolution is 1000/],
  [['own.glb', '--out', 'taken.glb'], /cannot write taken.glb/],
])('%j is refused, and leaves nothing behind', async (parameters, message) => {
  expect(await bake(...parameters)).toMatchObject({ code: 2, stderr: expect.stringMatching(message) });
  expect(existsSync(join(folder.path, 'a.glb'))).toBe(false);
  expect(readdirSync(folder.path).filter((name) => name.endsWith('.part'))).toEqual([]);
  expect(readFileSync(join(folder.path, 'cut.glb'), 'utf8')).toBe('glTF');
});
