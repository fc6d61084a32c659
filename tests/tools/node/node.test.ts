import { readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { decode } from 'fast-png';
import { loadScene, RepriseError } from 'reprise';
import { encodePng, loadSceneFile, writePng } from 'reprise/node';
import { describe, expect, test } from 'vitest';
import { findFirefox } from '../../../tools/build/browser-setup.ts';
import { findChromiums, findSwiftShader } from '../../../tools/node/chromium.ts';
import { execute, writeRectangle, yard } from '../fixtures.ts';
import { temporaryFolder } from '../folders.ts';

const folder = temporaryFolder();

describe('loadSceneFile', () => {
  test('gives the same world from a file with a byte-order mark, CRLF, comments and a trailing comma', async () => {
    const text = `\uFEFF// A yard\n${JSON.stringify(yard, null, 2).replace(/\n}$/, ',\n}')}`.replaceAll('\n', '\r\n');
    const file = folder.write('saved.json', text);
    const clean = await loadScene(yard);
    expect((await loadSceneFile(file)).hash()).toBe(clean.hash());
    expect((await loadSceneFile(pathToFileURL(file))).hash()).toBe(clean.hash());
    expect((await loadSceneFile(file, { seed: 'other' })).hash()).not.toBe(clean.hash());
  });

  test('finds assets from the folder of the file, whatever that is called', async () => {
    const entities = [{ name: 'sign', shape: { kind: 'mesh', src: 'é #1.glb' } }];
    const file = folder.write('100% scène.json/scene.txt', { entities });
    await writeRectangle(join(file, '../é #1.glb'));
    const world = await loadSceneFile(file);
    expect(world.view(world.find('sign'), 'shape').src.type).toBe('model');
  });

  test.each([
    ['NFC', 'NFD'],
    ['NFD', 'NFC'],
  ])('finds a file whose accents are in %s by a name in %s', async (onDisk, typed) => {
    const entities = [{ name: 'sign', shape: { kind: 'mesh', src: 'épicéa.glb'.normalize(typed) } }];
    const file = folder.write(`${onDisk}/scene.json`, { entities });
    await writeRectangle(join(file, '../épicéa.glb'.normalize(onDisk)));
    expect((await loadSceneFile(file)).view(1, 'shape').src.type).toBe('model');
  });

  test('names the file and line of a bad value, and a file that is not there', async () => {
    const file = folder.write('bad.json', '{\n"entities": [\n{ "explosion": { "chargeMass": -1 } }\n]}');
    await expect(loadSceneFile(file)).rejects.toThrow(/bad\.json:3:\d+.*chargeMass is -1/);
    await expect(loadSceneFile(`${file}5`)).rejects.toThrow(/cannot read .*bad\.json5: no such file/);
  });
});

describe('PNG', () => {
  const picture = { width: 3, height: 2, data: Uint8Array.from({ length: 24 }, (_, index) => index * 10) };

  test('keeps every byte, in a folder that it makes', async () => {
    const file = join(folder.path, 'new/deep/picture.png');
    await writePng(file, picture);
    expect(decode(readFileSync(file))).toMatchObject(picture);
  });

  test('refuses what is not a colour capture, and a place that cannot be written', async () => {
    expect(() => encodePng({ ...picture, data: new Float32Array(24) })).toThrow(/Float32Array/);
    expect(() => encodePng({ ...picture, width: 4 })).toThrow(RepriseError);
    await expect(writePng(join(folder.write('plain', 'text'), 'a.png'), picture)).rejects.toThrow(/cannot write/);
  });
});

describe('finding a driver', () => {
  test('finds browsers where macOS and Windows install them', () => {
    const [HOME, ProgramFiles, LOCALAPPDATA] = ['home', 'programs', 'local'].map((name) => join(folder.path, name));
    const chromes = [
      'home/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
      'programs/Google/Chrome/Application/chrome.exe',
      'local/Google/Chrome/Application/chrome.exe',
    ].map((path) => folder.write(path, ''));
    expect(findChromiums({ HOME, ProgramFiles, LOCALAPPDATA })).toEqual(expect.arrayContaining(chromes));
    expect(findChromiums({ HOME, CHROME_PATH: chromes[1] })).toEqual([chromes[1]]);
    const firefox = folder.write('programs/Mozilla Firefox/firefox.exe', '');
    // On a Mac, its own copy comes first.
    expect(findFirefox({ ProgramFiles })).toBe(findFirefox({}) ?? firefox);
  });

  test('finds SwiftShader behind a launcher script', () => {
    const launcher = folder.write('debian/bin/chromium', '');
    const PATH = join(launcher, '..');
    expect(findSwiftShader({ PATH })).toBeUndefined();
    const manifest = folder.write('debian/lib/chromium/vk_swiftshader_icd.json', '');
    expect(findSwiftShader({ PATH })).toBe(manifest);
  });

  test.runIf(process.platform === 'linux')("finds it beside a linked browser's own binary", () => {
    const CHROME_PATH = join(folder.path, 'link');
    symlinkSync(folder.write('opt/chrome', ''), CHROME_PATH);
    const beside = folder.write('opt/vk_swiftshader_icd.json', '');
    expect(findSwiftShader({ CHROME_PATH })).toBe(beside);
  });

  test('two devices open at once and work after a collection, and the process then ends by itself', async () => {
    const script = `
      import { createWorld } from 'reprise';
      import { createHeadlessAccelerator, createHeadlessRenderer } from 'reprise/node';
      const variables = JSON.stringify(process.env);
      const [renderer, accelerator] = await Promise.all([
        createHeadlessRenderer({ width: 8, height: 4, shadowResolution: 128, prepare: [] }),
        createHeadlessAccelerator({ smallestGrid: 0 }),
      ]);
      const world = await createWorld({ physics: false, accelerator });
      world.spawn({ shape: { kind: 'box' } });
      world.spawn({ transform: { position: [20, 0, 0] }, water: { shape: 'rectangle', halfExtents: [1, 1] }, flow: {} });
      gc();
      await world.advance(2);
      const camera = { position: [0, 0, 3], target: [0, 0, 0], orthoHeight: 0.1 };
      const { data } = await renderer.capture(world.snapshot(), camera, { output: 'depth' });
      console.log(data.length, data[0].toFixed(2), accelerator.diagnostics.ticks);
      for (const part of [world, renderer, accelerator]) part.dispose();
      console.log(variables === JSON.stringify(process.env));`;
    const parameters = ['--expose-gc', '--input-type=module', '--eval', script];
    const result = await execute(process.execPath, parameters, { timeout: 170_000, killSignal: 'SIGKILL' });
    expect(result).toMatchObject({ code: 0, stdout: '32 2.50 2\ntrue\n' });
  });
});
