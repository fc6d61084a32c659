// The static site's build puts this in the place of server.ts. There the scenes are plain files in ../scenes/.
import type * as Server from './server.ts';

/** Filled in by that build. */
declare const siteScenes: readonly string[];

const folder = new URL('../scenes/', location.href).href;

async function get(url: string): Promise<Response> {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${response.status} ${response.statusText} from ${url}`);
  return response;
}

export const fetchSceneList: typeof Server.fetchSceneList = async () => ({ names: siteScenes, revision: 0 });

export const fetchScene: typeof Server.fetchScene = async (name) => ({
  source: { file: `${name}.json`, text: await (await get(`${folder}${encodeURIComponent(name)}.json`)).text() },
  base: folder,
});

export const fetchModules: typeof Server.fetchModules = async () => [];

export const fetchReplay: typeof Server.fetchReplay = async (name) =>
  (await get(folder + encodeURIComponent(name))).blob();

export const fetchAsset: typeof Server.fetchAsset = async (_scene, url) =>
  new Uint8Array(await (await get(url)).arrayBuffer());

const refuseToWrite = (): Promise<never> => Promise.reject(new Error('This page has no server to write files.'));

export const uploadFiles: typeof Server.uploadFiles = refuseToWrite;

export const createScene: typeof Server.createScene = refuseToWrite;
