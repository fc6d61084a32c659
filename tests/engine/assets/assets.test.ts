import { mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';
import { createSnapshot, createWorld, loadAsset, loadScene, readSnapshot } from '../../../index.ts';
import { folder, glb, gltf, png } from '../../components/files.ts';
import { expectRefusal } from '../kernel.ts';

const square = (sample) =>
  png([
    [0, sample],
    [0, 0],
  ]);
const [hill, dale] = [square(255), square(1)];
const terrain = (src) => ({ shape: { kind: 'terrain', src } });
const open = (src, files) => loadScene({ entities: [terrain(src)] }, folder(files));

test('state holds an asset by its content, not its path', async () => {
  const { hash } = await loadAsset('a.png', folder({ 'a.png': hill }));
  const world = await open('a.png', { 'a.png': hill });
  expect(world.hash()).toBe((await open('b.PNG', { 'b.PNG': hill })).hash());
  expect(world.hash()).not.toBe((await open('a.png', { 'a.png': dale })).hash());
  expect([world.get(1, 'shape').src, world.view(1, 'shape').src.hash]).toEqual(['a.png', hash]);
  expect(world.snapshot().assets[hash]).toBe(world.view(1, 'shape').src);
});

test('a scene reads each file once, those of its timeline included', async () => {
  const { base, read } = folder({ 'a.png': hill, 'b.png': dale });
  const asked = [];
  const scene = { entities: [terrain('a.png'), terrain('a.png')], timeline: [{ time: 1, spawn: terrain('b.png') }] };
  const world = await loadScene(scene, { base, read: (url) => asked.push(url.pathname) && read(url) });
  await world.load('a.png');
  world.step(60);
  expect([asked, world.query('shape')]).toEqual([
    ['/files/a.png', '/files/b.png'],
    [1, 2, 3],
  ]);
});

test('a checkpoint does not copy a file, so its clone needs the same file loaded', async () => {
  const [source, linked, world] = [await open('a.png', { 'a.png': hill }), await createWorld(), await createWorld()];
  linked.restore(source.checkpoint());
  expect(linked.view(1, 'shape').src).toBe(source.view(1, 'shape').src);
  const clone = structuredClone(source.checkpoint());
  expectRefusal(world, () => world.restore(clone), 'uses "a.png", which this world has not loaded');
  await world.load('a.png', hill);
  world.restore(clone);
  expect(world.hash()).toBe(source.hash());
});

test('load takes bytes, and a name keeps its content', async () => {
  const world = await createWorld();
  const asset = await world.load('a.png', new Uint8Array(hill).buffer);
  expect(await world.load('b.png', hill)).toBe(asset);
  await expect(world.load('a.png', dale)).rejects.toThrow('already loaded with other content');
  await expect(Promise.all([world.load('c.png', hill), world.load('c.png', dale)])).rejects.toThrow('other content');
  await expect(world.load('d.png', 'text')).rejects.toThrow('a Uint8Array or an ArrayBuffer');
  await expect(world.load('a.obj', hill)).rejects.toThrow('its name must end in one of .glb, .gltf, .png, .jpg');
  expectRefusal(world, () => world.spawn({ effect: { src: 'a.png' } }), 'an effect, not an image');
  const snapshot = createSnapshot({ time: 0, entities: [terrain('a.png')], assets: { 'a.png': asset } });
  expect(readSnapshot(snapshot).view(1, 'shape').src).toBe(asset);
});

test('paths are read as people write them', async () => {
  const root = await mkdtemp(join(tmpdir(), 'reprise #1 '));
  onTestFinished(() => rm(root, { recursive: true }));
  await mkdir(join(root, 'my maps'));
  const file = join(root, 'my maps', '50% höhe #2.png');
  await writeFile(file, hill);
  for (const [base, src] of [
    [root, 'my maps/50% höhe #2.png'],
    [join(root, 'scene.json'), '.\\my maps\\50% höhe #2.png'],
    [pathToFileURL(join(root, 'my maps')), '../my maps/50% höhe #2.png'],
    [undefined, file],
  ])
    expect([...(await loadAsset(src, { base })).samples]).toEqual([0, 255, 0, 0]);
});

test('a path may have escapes and a query, but a file with that very name comes first', async () => {
  const base = 'https://example.test/maps/';
  const served = { 'my%20map.png': hill, 'a.png?v=2': hill, 'b%20c.png': hill, 'b%2520c.png': dale };
  const frontPage = new TextEncoder().encode('<!doctype html>');
  const corner = async (src, miss) =>
    (await loadAsset(src, { base, read: async ({ href }) => served[href.slice(base.length)] ?? miss() })).samples[1];
  for (const miss of [() => Promise.reject(new Error('404')), () => frontPage]) {
    const sources = ['my%20map.png', '/maps/my%20map.png', 'a.png?v=2', `${base}a.png?v=2`, 'b%20c.png'];
    expect(await Promise.all(sources.map((src) => corner(src, miss)))).toEqual([255, 255, 255, 255, 1]);
  }
});

test('a data: or blob: URL is known by its content, and has the hash that the file has', async () => {
  const triangle = gltf({ nodes: [{ mesh: 0 }] }, [new Float32Array([0, 0, 0, 1, 0, 0, 0, 1, 0])]);
  for (const [name, bytes] of Object.entries({ 'a.png': hill, 'a.glb': glb(triangle) })) {
    const { hash } = await loadAsset(name, folder({ [name]: bytes }));
    const data = `data:application/octet-stream;base64,${Buffer.from(bytes).toString('base64')}`;
    for (const src of [data, URL.createObjectURL(new Blob([bytes]))]) expect((await loadAsset(src)).hash).toBe(hash);
  }
  await expect(loadAsset(`data:,${'x'.repeat(9000)}`)).rejects.toThrow(/^cannot load .{1,200}: neither its name nor/);
  const named = JSON.stringify({ asset: { version: '2.0' }, buffers: [{ uri: 'a.bin', byteLength: 4 }] });
  await expect(loadAsset(URL.createObjectURL(new Blob([named])))).rejects.toThrow('a blob: URL has no folder');
});

test('a URL is fetched, and a failure gives its status', async () => {
  const server = createServer(({ url }, response) => response.writeHead(url === '/maps/a.png' ? 200 : 404).end(hill));
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => void server.close());
  const base = `http://127.0.0.1:${server.address().port}/maps`;
  expect((await loadAsset('a.png', { base })).rows).toBe(2);
  await expect(loadAsset('b.png', { base })).rejects.toThrow('cannot load "b.png": 404');
});
