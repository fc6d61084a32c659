import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { build } from 'esbuild';
import { saveReplay } from 'reprise';
import { expect, onTestFinished } from 'vitest';
import { codecPlugin } from '../../tools/build/codecs.ts';
import { shaderPlugin } from '../../tools/build/shaders/plugin.ts';
import { glb, gltf, png } from '../components/files.ts';
import { contraption, withDraco, withMeshopt } from '../importers/gltf/models.ts';
import { collapse, openScene, play } from './scene.ts';

const hills = Array.from({ length: 33 }, (_, row) =>
  Array.from({ length: 33 }, (_, column) => (row * row * 131 + column * row * 517) % 65536),
);
const [a, b, c, d] = [
  [0, 0, 0],
  [1.3, 0, 0],
  [0, 0, 0.9],
  [0.2, 1.1, 0.3],
];
const wedge = new Float32Array([a, b, c, a, d, b, b, d, c, c, d, a].flat());
const turned = { nodes: [{ mesh: 0, rotation: [0, 0.6, 0, 0.8], scale: [1, 0.7, 1.2] }] };

export const files = {
  'hills.png': [...png(hills, { depth: 16 })],
  'wedge.glb': [...glb(gltf(turned, [wedge]))],
  'draco.glb': [...(await withDraco(contraption()))],
  'meshopt.glb': [...(await withMeshopt(contraption()))],
};

/** In the thick of it: bodies are in contact, and water is moving. */
const keyframe = 60;

/** The run in Node that the other engines must match, and the script for them. */
export async function prepare() {
  const world = await openScene(files);
  const hashes = play(world);
  const replay = [...saveReplay(world, { keyframeInterval: keyframe })];
  const { outputFiles } = await build({
    entryPoints: ['tests/portability/guest.ts'],
    bundle: true,
    format: 'esm',
    mainFields: ['module', 'main'],
    external: ['node:*'],
    plugins: [codecPlugin, shaderPlugin],
    write: false,
  });
  return { hashes, replay, script: outputFiles[0].text, fall: await collapse() };
}

export const firstDifference = (ours, theirs) => ours.findIndex((hash, index) => hash !== theirs[index]);

/** Runs a program until the test ends. Rejects with what it printed if it fails first. */
export async function runUntilFinished(program, parameters, options = {}) {
  const child = spawn(program, parameters, { stdio: ['ignore', 'ignore', 'pipe'], ...options });
  const ended = once(child, 'close');
  let printed = '';
  child.stderr.on('data', (text) => {
    printed += text;
  });
  onTestFinished(async () => {
    child.kill();
    await ended;
  });
  const [code, signal] = await ended;
  if (code !== 0) throw new Error(`${program} ended with ${code ?? signal}:\n${printed}`);
}

/** Serves pages on loopback, has `start` point an engine at them, and gives what that posts to /result. */
export async function resultFrom(pages, start) {
  const server = createServer(async (request, response) => {
    if (request.url === '/result') server.emit('result', await json(request));
    const [type, body] = pages[request.url] ?? ['text/plain', ''];
    response.writeHead(200, { 'Content-Type': `${type}; charset=utf-8` }).end(body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  const posted = once(server, 'result');
  const [result] = await Promise.race([
    posted,
    start(new URL(`http://127.0.0.1:${server.address().port}`)).then(() => posted),
  ]);
  return result;
}

/** Has an engine do the work, and compares what it posts with Node's hashes. */
export async function expectSameHashes({ hashes, replay, script, fall }, engine, start) {
  const pages = {
    '/': ['text/html', '<script type="module" src="guest.js"></script>'],
    '/guest.js': ['text/javascript', script],
    '/work': ['application/json', JSON.stringify({ files, replay, keyframe })],
  };
  const result = await resultFrom(pages, start);
  expect(result.failure).toBeUndefined();
  expect(result.engine).toContain(engine);
  expect(fall.fragments).toBeGreaterThan(5);
  expect(result.collapse).toEqual({ ...fall, restored: fall.straight });
  expect({
    played: firstDifference(hashes, result.played),
    replayed: firstDifference(hashes, result.replayed),
    resumed: firstDifference(hashes.slice(keyframe), result.resumed),
  }).toEqual({ played: -1, replayed: -1, resumed: -1 });
}
