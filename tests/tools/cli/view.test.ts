import { readFileSync, renameSync } from 'node:fs';
import { get } from 'node:http';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { loadScene, saveReplay } from 'reprise';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { scenesIn } from '../../../tools/cli/scene-list.ts';
import { reprise, serve, writeRectangle } from '../fixtures.ts';
import { temporaryFolder } from '../folders.ts';
import { writeGame } from '../viewer/game.ts';

const folder = temporaryFolder();
const scene = { entities: [{ shape: { kind: 'mesh', src: '../models/sign.gltf' } }] };
let server = { url: '', stop: () => true };

const ask = (path, options = {}) => fetch(server.url + path, options);
const list = async () => (await ask('scenes?open=street.json')).json();
const asset = (name) =>
  ask(`asset?${new URLSearchParams({ scene: 'street.json', url: pathToFileURL(join(folder.path, name)).href })}`);

beforeAll(async () => {
  folder.write('models/notes.txt', 'not part of the scene');
  await writeRectangle(join(folder.path, 'models/sign.gltf'));
  server = await serve([folder.write('scenes/street.json', scene)]);
});
afterAll(() => server.stop());

test('serves the page on loopback, and lists the file before the demos', async () => {
  expect(new URL(server.url).hostname).toBe('127.0.0.1');
  expect(await (await ask('')).text()).toContain('<canvas');
  expect((await list()).names).toEqual(['street.json', ...scenesIn('demos/scenes').map(([name]) => name)]);
});

test('the list follows its folder, and the dam leads it once it is there', () => {
  const names = () => scenesIn(join(folder.path, 'demos')).map(([name]) => name);
  for (const name of ['arena.json', 'outpost.json', 'hills.png', '.#arena.json']) folder.write(`demos/${name}`, '');
  expect(names()).toEqual(['outpost', 'arena']);
  for (const name of ['dam.json', 'match.replay']) folder.write(`demos/${name}`, '');
  expect(names()).toEqual(['dam', 'outpost', 'arena', 'match.replay']);
});

test('serves the files that the scene names, even outside its folder, and no others', async () => {
  expect(JSON.parse((await (await ask('scene?name=street.json')).json()).source.text)).toEqual(scene);
  const buffer = Buffer.from(await (await asset('models/sign.bin')).arrayBuffer());
  expect(buffer).toEqual(readFileSync(join(folder.path, 'models/sign.bin')));
  expect((await asset('models/notes.txt')).status).toBe(404);
  expect((await ask('scene?name=../models/notes.txt')).status).toBe(404);
  expect((await ask('..%2Fcli.js')).status).toBe(404);
  expect((await ask('scenes', { method: 'POST' })).status).toBe(405);
});

test.each([
  ['localhost:8000', 200],
  ['viewer.example', 403],
  ['localhost.example', 403],
])('a request to it under the name %s gets %i', async (host, status) => {
  const response = await new Promise((done) => get(server.url, { headers: { host } }, done));
  expect(response.resume().statusCode).toBe(status);
});

test('reads the scene again on each load, and outlives a bad edit', async () => {
  folder.write('scenes/street.json', '{\n"entities": [,');
  expect(await (await ask('scene?name=street.json')).text()).toMatch(/street\.json:2:\d+: not valid JSON/);
  folder.write('scenes/street.json', scene);
  expect((await ask('scene?name=street.json')).status).toBe(200);
});

test('tells when the scene or one of its files has been saved, however the editor saves', async () => {
  const saves = [
    () => folder.write('scenes/street.json', { ...scene, seed: 'longer than before' }),
    () => renameSync(folder.write('scenes/street.json~', scene), join(folder.path, 'scenes/street.json')),
    () => folder.write('models/sign.bin', Buffer.alloc(100)),
  ];
  for (const save of saves) {
    const { revision } = await list();
    folder.write('models/notes.txt', `${revision}`);
    expect((await list()).revision).toBe(revision);
    save();
    expect((await list()).revision).not.toBe(revision);
  }
});

test('serves a replay, and refuses a damaged one before it starts', async () => {
  const bytes = saveReplay(await loadScene({ entities: [{ sun: {} }] }));
  const { url, stop } = await serve([folder.write('still', bytes)]);
  onTestFinished(stop);
  expect(new Uint8Array(await (await fetch(`${url}replay?name=still.replay`)).arrayBuffer())).toEqual(bytes);
  expect((await fetch(`${url}replay?name=outpost`)).status).toBe(404);
  const { code, stderr } = await reprise(['view', folder.write('bad.replay', bytes.with(40, bytes[40] ^ 1))]);
  expect([code, stderr]).toEqual([2, expect.stringContaining('damaged')]);
});

test("serves a game's modules with what they import, and nothing beside them", async () => {
  const [game, belfry] = [writeGame(folder), folder.write('belfry.json', { entities: [{ bell: {} }] })];
  expect((await reprise(['view', belfry])).stderr).toContain('unknown component "bell"');
  const { url, stop } = await serve([belfry, '--module', game]);
  onTestFinished(stop);
  const read = async (path) => (await fetch(new URL(path, url))).text();
  const [entry] = JSON.parse(await read('modules'));
  const [, imported] = /from "(.*)"/.exec(await read(entry.url));
  expect(await read(imported)).toContain("import { defineComponent, field } from '/worker.js'");
  expect(
    (await fetch(`${url}module?${new URLSearchParams({ file: folder.write('game/other.mjs', '') })}`)).status,
  ).toBe(404);

  const { revision } = JSON.parse(await read('scenes?open=belfry.json'));
  folder.write('game/main.mjs', "export const components = [{ name: 'gong', fields: {} }];");
  expect(JSON.parse(await read('scenes?open=belfry.json')).revision).not.toBe(revision);
  expect(await read('scene?name=belfry.json')).toMatch(/unknown component "bell".*gong/);
});

test('says so when the port it is given is taken', async () => {
  const { code, stderr } = await reprise(['view', '--port', new URL(server.url).port]);
  expect([code, stderr]).toEqual([2, expect.stringContaining('already in use')]);
});
