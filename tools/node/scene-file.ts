import { readFile } from 'node:fs/promises';
import { dirname, resolve, sep } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { type Component, loadSceneText, type SceneSource, type World, type WorldOptions } from 'reprise';
import { refuseFile } from './file-error.ts';

export async function readSource(file: string): Promise<SceneSource> {
  return { file, text: await readFile(file, 'utf8').catch(refuseFile('read', file)) };
}

export function folderOf(file: string): string {
  return pathToFileURL(dirname(resolve(file)) + sep).href;
}

/** Makes a world from a scene file. Its assets are found from its folder, and a refusal names the file and the line. */
export async function loadSceneFile<Own extends Component = never>(
  path: string | URL,
  options: WorldOptions<Own> = {},
): Promise<World<Own>> {
  const source = await readSource(path instanceof URL ? fileURLToPath(path) : path);
  return loadSceneText<Own>(source, { base: folderOf(source.file), ...options });
}
