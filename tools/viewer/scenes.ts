import { loadScene, parseSceneText, type Scene, type World } from 'reprise';
import type { SceneList, ServedScene } from './served.ts';

async function ask(path: string, query: Record<string, string> = {}): Promise<Response> {
  const response = await fetch(`${path}?${new URLSearchParams(query)}`).catch((cause) => {
    throw new Error('The server does not answer. Is `reprise view` still running?', { cause });
  });
  if (!response.ok) throw new Error(await response.text());
  return response;
}

export async function fetchSceneNames(): Promise<readonly string[]> {
  return ((await (await ask('scenes')).json()) as SceneList).names;
}

export async function fetchScene(name: string): Promise<{ world: World; scene: Scene }> {
  const { source, base }: ServedScene = await (await ask('scene', { name })).json();
  const read = async ({ href }: URL): Promise<Uint8Array> =>
    new Uint8Array(await (await ask('asset', { scene: name, url: href })).arrayBuffer());
  const scene = parseSceneText(source) as Scene;
  return { world: await loadScene(scene, { source, base, read }), scene };
}
