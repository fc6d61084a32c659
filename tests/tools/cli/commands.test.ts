import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { KHRMaterialsSheen } from '@gltf-transform/extensions';
import { decode } from 'fast-png';
import { loadScene } from 'reprise';
import { beforeAll, describe, expect, test } from 'vitest';
import { contraption, writeGlb } from '../../importers/gltf/models.ts';
import { redShare, writeRectangle, yard } from '../fixtures.ts';
import { temporaryFolder } from '../folders.ts';
import { commandLineIn, small } from './command-line.ts';

const folder = temporaryFolder();
const { run, json } = commandLineIn(folder);
const picture = (name) => decode(readFileSync(join(folder.path, name)));

beforeAll(async () => {
  folder.write('yard.json', yard);
  folder.write('broken.json', '{\n"entities": [\n{ "shape": { "kind": "box", "halfExtent": [1, 1, 1] } }]}');
  folder.write('lost.json', { entities: [{ shape: { kind: 'mesh', src: 'gone.glb' } }] });
  folder.write('cut.glb', 'glTF');
  await writeRectangle(join(folder.path, 'sign.gltf'));
});

test('the help lists every command, and each has its own', async () => {
  const commands = ['view', 'run', 'clip', 'render', 'verify', 'diff', 'info', 'bake', 'import', 'schema'];
  const { stdout } = await run('--help');
  expect(stdout.match(/(?<=^ {2})\w+(?= \[options\])/gm)).toEqual(commands);
  for (const command of commands)
    expect(await run(`${command} --help`), command).toMatchObject({
      code: 0,
      stdout: expect.stringContaining('--json'),
    });
});

describe('run', () => {
  test("gives the library's hash, at a time or at the scene's end", async () => {
    const world = await loadScene(yard);
    world.step(90);
    expect(await json('run yard.json --time 1.5')).toMatchObject({ tick: 90, time: 1.5, hash: world.hash() });
    world.step(150);
    expect(await json('run yard.json')).toMatchObject({ tick: 240, time: 4, hash: world.hash() });
    expect(await run('run yard.json')).toMatchObject({ stdout: expect.stringContaining(world.hash()) });
  });

  test('a system that throws is bad input, not a failed check, and its stack is shown', async () => {
    folder.write('empty.json', { duration: 1, entities: [] });
    folder.write(
      'faulty.mjs',
      `import { defineSystem } from '${pathToFileURL('dist/index.js')}';
    export const systems = [defineSystem({ name: 'faulty', run() { throw new Error('out of shells'); } })];`,
    );
    const { code, stdout, stderr } = await run('run empty.json --module faulty.mjs --json');
    expect(code).toBe(2);
    expect(JSON.parse(stdout).error).toContain('out of shells');
    expect(stderr).toMatch(/faulty\.mjs:2/);
  });
});

describe('info', () => {
  test('measures a model, and lists the file beside it', async () => {
    const { meshes, assets } = await json('info sign.gltf');
    expect(meshes).toMatchObject([{ triangles: 2, bounds: { min: [0, 0, 0], max: [2, 1, 0] } }]);
    const paths = ['sign.gltf', 'sign.bin'].map((name) => join(folder.path, name));
    expect(assets).toEqual(paths.map((path) => ({ path, bytes: statSync(path).size })));
  });

  test('names the clips and the nodes of a model, and what it has that is not read', async () => {
    const document = contraption();
    document
      .getRoot()
      .listMaterials()[0]
      .setExtension('KHR_materials_sheen', document.createExtension(KHRMaterialsSheen).createSheen());
    folder.write('rigged.glb', await writeGlb(document));
    expect(await json('info rigged.glb')).toMatchObject({
      models: [
        {
          nodes: expect.arrayContaining(['elbow', 'muzzle']),
          clips: [
            { name: 'bend', duration: 2 },
            { name: 'hop', duration: 1.5 },
          ],
        },
      ],
      warnings: ['"rigged.glb": KHR_materials_sheen is not read'],
    });
    expect((await run('info rigged.glb')).stdout).toMatch(/1 "hop": 1.5 s.*"muzzle".*KHR_materials_sheen is not read/s);
  });

  test('gives bounds in the world, through a parent, of meshes that are there at the time', async () => {
    const sign = { name: 'sign', parent: 'post', shape: { kind: 'mesh', src: 'sign.gltf' } };
    folder.write('street.json', {
      entities: [{ name: 'post', transform: { position: [10, 0, 5], rotation: [0, 1, 0, 0], scale: [3, 3, 3] } }],
      timeline: [{ time: 1, spawn: sign }],
    });
    expect((await json('info street.json')).meshes).toEqual([]);
    const { meshes, entities } = await json('info street.json --time 1');
    expect(meshes).toMatchObject([{ name: 'sign', triangles: 2, bounds: { min: [4, 0, 5], max: [10, 3, 5] } }]);
    expect(entities[1]).toMatchObject({ name: 'sign', parent: entities[0].id, components: ['shape'] });
    expect((await run('info street.json --time 1')).stdout).toContain('2 triangles, from [4, 0, 5] to [10, 3, 5] m');
  });
});

describe('render', () => {
  test('numbers a shard of a sequence, whose frames are those of single renders, from a named camera', async () => {
    const names = { main: 'low', skyward: 'main' };
    const entities = yard.entities.map((entity) => ({ ...entity, name: names[entity.name] ?? entity.name }));
    folder.write('low.json', { ...yard, entities });
    const report = await json(
      `render low.json --camera low --from 0.5 --to 5 --fps 2 --shard 1/3 ${small} --out frames/shot.png`,
    );
    expect(readdirSync(join(folder.path, 'frames'))).toEqual(['shot-0000.png', 'shot-0001.png', 'shot-0002.png']);
    expect(report).toMatchObject({ width: 64, height: 36, tick: 90, adapter: expect.stringMatching(/./) });
    expect(Object.keys(report.passes).length).toBeGreaterThan(0);

    await json(`render low.json --camera low --time 1.5 ${small} --out still.png`);
    expect(picture('still.png')).toMatchObject({ width: 64, height: 36, data: picture('frames/shot-0002.png').data });
    expect(picture('still.png').data).not.toEqual(picture('frames/shot-0000.png').data);
    expect(redShare(picture('frames/shot-0000.png'))).toBeGreaterThan(0.003);
  });

  test.runIf(process.platform === 'linux')('keeps to a Vulkan driver that the user names', async () => {
    const { code, stderr } = await run('render yard.json --out none.png', { VK_DRIVER_FILES: 'missing.json' });
    expect(code).toBe(2);
    expect(stderr).toContain('VK_DRIVER_FILES names gives no WebGPU adapter');
  });
});

test.each([
  ['run missing.json', /cannot read missing\.json: no such file/],
  ['run broken.json', /broken\.json:3:\d+.*did you mean "halfExtents"/],
  ['view broken.json', /broken\.json:3/],
  ['info lost.json', /lost\.json:\d+.*gone\.glb.*no such file/],
  ['info cut.glb', /^cut\.glb: /],
  ['run yard.json --time 1,5', /--time.*number of seconds/],
  ['run yard.json --time -1', /--time.*from 0/],
  ['run yard.json --tiem 1', /Did you mean --time/],
  ['rendr yard.json', /Did you mean render/],
  ['render yard.json', /--out/],
  ['render yard.json --out none.jpg', /must end in \.png/],
  ['render yard.json --out none.png --size 0x10', /WIDTHxHEIGHT/],
  ['render yard.json --out none.png --time 1 --fps 5', /cannot be used with/],
  ['render yard.json --out none.png --from 2 --to 1', /later than --from/],
  ['render yard.json --out none.png --to 1e6', /at most 100000/],
  ['render yard.json --out none.png --set blom=1', /bloom/],
  ['render yard.json --out none.png --set bloom=2', /bloom is 2/],
  ['render yard.json --out none.png --camera mian', /did you mean "main"/],
])('%s is bad input', async (line, message) => {
  const { code, stdout, stderr } = await run(`${line} --json`);
  const { error } = JSON.parse(stdout);
  expect(error).toMatch(message);
  expect(stderr).toContain(error);
  expect(code).toBe(2);
  expect(existsSync(join(folder.path, 'none.png'))).toBe(false);
});
