import type { SceneList, ServedModules, ServedScene } from './served.ts';

/** A file to write. `replaces` is the SHA-256 of what is known to be there, in hexadecimal, or empty if it is new. */
export interface Upload {
  readonly url: string;
  readonly content: Blob;
  readonly replaces: string;
}

async function ask(path: string, query: Record<string, string>, body?: FormData): Promise<Response> {
  const response = await fetch(`${path}?${new URLSearchParams(query)}`, body && { method: 'POST', body }).catch(
    (cause) => {
      throw new Error('The server does not answer. Is `reprise view` still running?', { cause });
    },
  );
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

export async function uploadFiles(scene: string, uploads: readonly Upload[]): Promise<SceneList> {
  const form = new FormData();
  for (const upload of uploads)
    for (const key of ['url', 'replaces', 'content'] as const) form.append(key, upload[key]);
  return (await ask('save', { scene }, form)).json();
}

/** Has the server make an empty scene beside the file that it was given, and serve that too. */
export async function createScene(name: string): Promise<void> {
  await ask('create', { name }, new FormData());
}
