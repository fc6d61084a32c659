import { onTestFinished } from 'vitest';
import { sourcesAmong } from '../../../tools/viewer/file-kinds.ts';
import { LiveScene } from '../../../tools/viewer/live-scene.ts';
import { Remote } from '../../../tools/viewer/remote.ts';
import { answerRequests } from '../../../tools/viewer/simulation/answer.ts';

/** Stands in for the worker: the same code in this thread, with every message cloned. */
function remoteFor(features) {
  const channel = new EventTarget();
  const post = (message) => channel.dispatchEvent(new MessageEvent('message', { data: structuredClone(message) }));
  const answer = answerRequests(post, async () => ({ names: [], features }));
  const remote = new Remote(
    Object.assign(channel, { postMessage: (request) => answer(structuredClone(request)), terminate() {} }),
  );
  onTestFinished(() => remote.close());
  return remote;
}

/** From paths to text, bytes, a blob, or an object as JSON. */
export const dropped = (files) =>
  Object.entries(files).map(([path, content]) => ({
    path,
    content: new Blob([content.constructor === Object ? JSON.stringify(content) : content]),
  }));

export async function drop(files, features = {}) {
  const remote = remoteFor(features);
  return new LiveScene(remote, await remote.ask('open', sourcesAmong(dropped(files))[0], 1));
}

export async function goTo(scene, tick) {
  scene.playhead.stopAt(tick);
  await scene.update(0);
  return scene.snapshot;
}

export const downAt = (x, z) => ({ origin: [x, 20, z], direction: [0, -1, 0] });

export const use = (scene, tool, size, x, z) => scene.change({ kind: 'tool', tool, size, ray: downAt(x, z) });

export const bytesOf = async (blob) => new Uint8Array(await blob.arrayBuffer());
