import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { resolve } from 'node:path';
import { Document, NodeIO } from '@gltf-transform/core';

const cli = resolve('dist/cli.js');

export function execute(program, parameters, options = {}) {
  return new Promise((done) => {
    execFile(program, parameters, options, (error, stdout, stderr) =>
      done({ code: error ? (error.code ?? error.signal) : 0, stdout, stderr }),
    );
  });
}

export const reprise = (parameters, options = {}) => execute(process.execPath, [cli, ...parameters], options);

/** A video's frames, one after another, as RGBA. */
export async function decodeVideo(file) {
  const { code, stdout } = await execute('ffmpeg', ['-i', file, ...'-f rawvideo -pix_fmt rgba -'.split(' ')], {
    encoding: 'buffer',
  });
  if (code) throw new Error(`ffmpeg, which these tests need on the PATH, ended with ${code}`);
  return stdout;
}

/** Starts `reprise view` on a free port. */
export async function serve(parameters, program = cli) {
  const child = spawn(process.execPath, [program, 'view', ...parameters, '--port', '0', '--json']);
  const [line] = await once(child.stdout, 'data');
  const { url, error } = JSON.parse(line);
  if (error) throw new Error(error);
  return { url, stop: () => child.kill() };
}

/** Writes a 2 × 1 m rectangle of two triangles, facing +Z, from the origin. A .gltf gets its buffer beside it. */
export async function writeRectangle(file) {
  const document = new Document();
  const corners = new Float32Array([0, 0, 0, 2, 0, 0, 2, 1, 0, 0, 0, 0, 2, 1, 0, 0, 1, 0]);
  const positions = document.createAccessor().setType('VEC3').setArray(corners).setBuffer(document.createBuffer());
  const mesh = document.createMesh().addPrimitive(document.createPrimitive().setAttribute('POSITION', positions));
  document.getRoot().setDefaultScene(document.createScene().addChild(document.createNode().setMesh(mesh)));
  await new NodeIO().write(file, document);
}

/** Cheap to draw in software: a red block at the origin, and a charge beside it at 1 s. */
export const yard = {
  seed: 'yard',
  duration: 4,
  entities: [
    { name: 'ground', shape: { kind: 'plane' }, material: { color: [0.3, 0.3, 0.3] } },
    { name: 'block', transform: { position: [0, 0.5, 0] }, shape: { kind: 'box' }, material: { color: [0.8, 0, 0] } },
    { sun: {} },
    { name: 'main', transform: { position: [0, 3, 9] }, camera: { target: [0, 0.5, 0] } },
    { name: 'skyward', transform: { position: [0, 3, 9] }, camera: { target: [0, 30, 0] } },
  ],
  timeline: [{ time: 1, spawn: { transform: { position: [-3, 0.1, 0] }, explosion: { chargeMass: 1 } } }],
};

/** The share of a decoded PNG's pixels that are clearly red. */
export function redShare({ data, channels, width, height }) {
  let count = 0;
  for (let at = 0; at < data.length; at += channels)
    if (data[at] > 60 && data[at] > 1.8 * Math.max(data[at + 1], data[at + 2])) count++;
  return count / (width * height);
}
