import type { SceneList, ServedModules, ServedScene } from './served.ts';

async function ask(path: string, query: Record<string, string>): Promise<Response> {
  const response = await fetch(`${path}?${new URLSearchParams(query)}`).catch((cause) => {
    throw new Error('The server does not answer. Is `reprise view` still running?', { cause });
  });
  if (!response.ok) throw new Error(await response.text());
  return response;
}

export async function fetchSceneList(open = ''): Promise<SceneList> {
  return (await ask('scenes', { open })).json();
}

export async function fetchScene(name: string): Promise<ServedScene> {
  return (await ask('scene', { name })).json();
}

export async function fetchModules(): Promise<ServedModules> {
  return (await ask('modules', {})).json();
}

export async function fetchReplay(name: string): Promise<Blob> {
  return (await ask('replay', { name })).blob();
}

export async function fetchAsset(scene: string, url: string): Promise<Uint8Array> {
  return new Uint8Array(await (await ask('asset', { scene, url })).arrayBuffer());
}
