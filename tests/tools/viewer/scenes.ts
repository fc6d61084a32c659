import { loadSceneText, readSnapshot, saveReplay, worldPose } from 'reprise';
import { onTestFinished } from 'vitest';
import { Editor } from '../../../tools/viewer/editing/editor.ts';
import { sourcesAmong } from '../../../tools/viewer/file-kinds.ts';
import { LiveScene } from '../../../tools/viewer/live-scene.ts';
import { createRequestHandler } from '../../../tools/viewer/simulation/requests.ts';
import { WorkerClient } from '../../../tools/viewer/worker-client.ts';

/** Stands in for the worker: the same code in this thread, with every message cloned. */
function workerFor(features, openAccelerator) {
  const channel = new EventTarget();
  const post = (message) => channel.dispatchEvent(new MessageEvent('message', { data: structuredClone(message) }));
  const handle = createRequestHandler(post, async () => ({ names: [], features }), openAccelerator);
  const worker = new WorkerClient(
    Object.assign(channel, { postMessage: (request) => handle(structuredClone(request)), terminate() {} }),
  );
  onTestFinished(() => worker.close());
  return worker;
}

/** From paths to text, bytes, a blob, or an object as JSON. */
export const dropped = (files) =>
  Object.entries(files).map(([path, content]) => ({
    path,
    content: new Blob([content.constructor === Object ? JSON.stringify(content) : content]),
  }));

export async function drop(files, features = {}, openAccelerator = undefined) {
  const worker = workerFor(features, openAccelerator);
  return new LiveScene(worker, await worker.ask('open', (await sourcesAmong(dropped(files)))[0], 1));
}

/** Opens a run of a scene as a replay, which takes changes as recorded calls. */
export async function dropAsReplay(scene, features = {}) {
  const world = await loadSceneText(
    { file: '', text: typeof scene === 'string' ? scene : JSON.stringify(scene) },
    features,
  );
  world.step(Math.round(world.duration * world.tickRate));
  return drop({ 'scene.replay': saveReplay(world) }, features);
}

export const edit = async (files, features = {}) => new Editor(await drop(files, features));

export async function goTo(scene, tick) {
  scene.playhead.stopAt(tick);
  await scene.catchUp();
  return scene.snapshot;
}

export const downAt = (x, z) => ({ origin: [x, 20, z], direction: [0, -1, 0] });

export const use = (scene, tool, size, x, z) => scene.change({ kind: 'tool', tool, size, ray: downAt(x, z) });

/** Every entity of a snapshot with all its fields, but for the contents of files. */
export function stateOf(snapshot) {
  const reader = readSnapshot(snapshot);
  return reader.query().map((id) => ({
    id,
    name: reader.nameOf(id),
    pose: worldPose(reader, id),
    ...Object.fromEntries(reader.componentsOf(id).map((component) => [component, reader.get(id, component)])),
  }));
}

export const bytesOf = async (blob) => new Uint8Array(await blob.arrayBuffer());
