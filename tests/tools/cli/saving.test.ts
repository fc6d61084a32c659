import { createHash } from 'node:crypto';
import { existsSync, linkSync, readdirSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { zipSync } from 'fflate';
import { afterAll, beforeAll, beforeEach, expect, onTestFinished, test } from 'vitest';
import { reprise, serve, writeRectangle } from '../fixtures.ts';
import { temporaryFolder } from '../folders.ts';

const folder = temporaryFolder();
const scene = '// A street.\n{ "entities": [{ "effect": { "src": "../effects/dust.effect.json" } }] }';
const edited = scene.replace('A street', 'The street');
const effect = '{ "layers": [{ "name": "dust", "burst": 1 }] }';
let server;

const pathOf = (name) => resolve(folder.path, name);
const read = (name) => readFileSync(pathOf(name), 'utf8');

function post(path, body, headers = { origin: new URL(server.url).origin }) {
  return fetch(server.url + path, { method: 'POST', body, headers });
}

/** Each file is its name, its new text, and the text that it is known to have. */
async function save(files, { name = 'street.json', headers = undefined } = {}) {
  const form = new FormData();
  for (const [file, text, known] of files) {
    form.append('url', pathToFileURL(pathOf(file)).href);
    form.append('replaces', known === undefined ? '' : createHash('sha256').update(known).digest('hex'));
    form.append('content', new Blob([text]));
  }
  const response = await post(`save?scene=${name}`, form, headers);
  return `${response.status} ${await response.text()}`;
}

beforeAll(async () => {
  folder.write('effects/dust.effect.json', effect);
  server = await serve([folder.write('scenes/street.json', scene)]);
  await fetch(`${server.url}scene?name=street.json`);
});
beforeEach(() => void folder.write('scenes/street.json', scene));
afterAll(() => server.stop());

test('writes the scene, a file that it names and a new one beside it, by replacing each whole', async () => {
  // A second link to the old file would show any write that was made in place.
  linkSync(pathOf('scenes/street.json'), pathOf('old.json'));
  const files = [
    ['scenes/sparks.effect.json', effect],
    ['effects/dust.effect.json', `${effect}\n`, effect],
    ['scenes/street.json', edited, scene],
  ];
  expect(await save(files)).toMatch(/^200/);
  expect(files.map(([name]) => read(name))).toEqual(files.map(([, text]) => text));
  expect([read('old.json'), readdirSync(pathOf('scenes')).sort()]).toEqual([
    scene,
    ['sparks.effect.json', 'street.json'],
  ]);
  expect(await save([['scenes/sparks.effect.json', `${effect}\n`, effect]])).toMatch(/^200/);
});

test('writes nothing over a change on disk, not even the other files of that save', async () => {
  const theirs = scene.replace('A street', 'A strait');
  folder.write('scenes/street.json', theirs);
  const files = [
    ['scenes/fog.effect.json', effect],
    ['scenes/street.json', edited, scene],
  ];
  expect(await save(files)).toMatch(/^422.*street.json has changed on disk/);
  expect([read('scenes/street.json'), existsSync(pathOf('scenes/fog.effect.json'))]).toEqual([theirs, false]);
});

test('of two pages that save at once, one is refused', async () => {
  const replies = await Promise.all(['1', '2'].map((text) => save([['scenes/street.json', text, scene]])));
  expect(replies.map((reply) => reply.slice(0, 3)).sort()).toEqual(['200', '422']);
  expect(read('scenes/street.json')).toBe(replies[0].startsWith('200') ? '1' : '2');
});

test('leaves alone a file beside the scene that it does not serve, unless that is the same already', async () => {
  folder.write('scenes/other.json', 'mine');
  expect(await save([['scenes/other.json', 'theirs', 'mine']])).toMatch(/^422.*exists already/);
  expect([await save([['scenes/other.json', 'mine']]), read('scenes/other.json')]).toEqual([
    expect.stringMatching(/^200/),
    'mine',
  ]);
});

test.each(['above.json', 'scenes/below/new.json', 'scenes/.hidden.json', 'scenes/package.json', 'scenes/start.mjs'])(
  'does not make %s',
  async (name) => {
    expect(await save([[name, '{}']])).toMatch(/^422.*neither a file that is served/);
    expect(existsSync(pathOf(name))).toBe(false);
  },
);

test.each([{}, { origin: 'null' }, { origin: 'http://127.0.0.1:1' }, { origin: 'https://viewer.example' }])(
  'writes nothing for a request with the headers %o',
  async (headers) => {
    expect(await save([['scenes/street.json', edited, scene]], { headers })).toMatch(/^403/);
    expect((await post('create?name=foreign.json', '', headers)).status).toBe(403);
    expect([read('scenes/street.json'), existsSync(pathOf('scenes/foreign.json'))]).toEqual([scene, false]);
  },
);

test('does not write for a demo, and says so of a request that is no list of files', async () => {
  expect((await (await fetch(`${server.url}scene?name=room`)).json()).writable).toBeUndefined();
  expect(await save([['scenes/room.json', '{}']], { name: 'room' })).toMatch(/^422.*not one of the scenes/);
  expect(await (await post('save?scene=street.json', 'hello')).text()).toContain('not a list of files');
});

test('makes a new scene beside its own and serves it, but replaces none', async () => {
  expect((await (await post('create?name=lane.json', '')).json()).names).toContain('lane.json');
  expect((await (await fetch(`${server.url}scene?name=lane.json`)).json()).source.text).toBe(read('scenes/lane.json'));
  for (const name of ['street.json', '../lane.json', 'lane.txt'])
    expect((await post(`create?name=${name}`, '')).status).toBe(422);
  expect([read('scenes/street.json'), existsSync(pathOf('lane.json'))]).toEqual([scene, false]);
});

test('view --new makes an empty scene, and never over a file', async () => {
  onTestFinished((await serve([pathOf('fresh/level.json'), '--new'])).stop);
  expect(JSON.parse(read('fresh/level.json')).entities).toHaveLength(3);
  const { code, stderr } = await reprise(['view', '--new', pathOf('scenes/street.json')]);
  expect([code, stderr, read('scenes/street.json')]).toEqual([2, expect.stringContaining('exists already'), scene]);
});

test('the commands open a .zip as they do its scene', async () => {
  await writeRectangle(join(folder.path, 'sign.gltf'));
  const plain = folder.write('signs/scene.json', {
    duration: 0.1,
    entities: [{ shape: { kind: 'mesh', src: '../sign.gltf' } }],
  });
  const pack = (names) => zipSync(Object.fromEntries(names.map((name) => [name, readFileSync(pathOf(name))])));
  const whole = folder.write('whole.zip', pack(['signs/scene.json', 'sign.gltf', 'sign.bin']));
  const hashOf = async (file) => JSON.parse((await reprise(['run', file, '--json'])).stdout).hash;
  expect(await hashOf(whole)).toBe(await hashOf(plain));
  for (const command of ['info', 'verify']) expect((await reprise([command, whole])).code).toBe(0);
  const { url, stop } = await serve([whole]);
  onTestFinished(stop);
  const { base, writable } = await (await fetch(`${url}scene?name=whole.zip`)).json();
  const asset = await fetch(
    `${url}asset?${new URLSearchParams({ scene: 'whole.zip', url: new URL('../sign.gltf', base) })}`,
  );
  expect([await asset.text(), writable]).toEqual([read('sign.gltf'), undefined]);
  const { stderr } = await reprise(['run', folder.write('part.zip', pack(['signs/scene.json', 'sign.gltf']))]);
  expect(stderr).toContain('sign.bin is not in the archive');
});
