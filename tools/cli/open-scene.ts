import { readFile } from 'node:fs/promises';
import { basename } from 'node:path';
import { fileURLToPath } from 'node:url';
import {
  type Features,
  loadScene,
  loadSceneText,
  parseSceneText,
  RepriseError,
  type Scene,
  type SceneSource,
  type World,
} from 'reprise';
import { refuseFile } from '../node/file-error.ts';
import { folderOf, readSource } from '../node/scene-file.ts';
import { inModelFile, loneModelScene } from '../scene/lone-model.ts';

export interface OpenScene {
  readonly world: World;
  readonly scene: Scene;
  readonly source: SceneSource;
  readonly base: string;
  /** Every file that loading it read, by URL. */
  readonly assets: ReadonlyMap<string, Uint8Array>;
  /** What of those files is not read as it stands. */
  readonly warnings: readonly string[];
}

export function isModelFile(file: string): boolean {
  return /\.(glb|gltf)$/i.test(file);
}

async function readAsset(url: URL): Promise<Uint8Array> {
  if (url.protocol === 'file:') {
    const path = fileURLToPath(url);
    return new Uint8Array(await readFile(path).catch(refuseFile('read', path)));
  }
  const response = await fetch(url);
  if (!response.ok) throw new RepriseError(`${response.status} ${response.statusText} from ${url}`);
  return new Uint8Array(await response.arrayBuffer());
}

/** Makes a reader of assets that keeps each file that it reads, by URL. */
export function readingInto(assets: Map<string, Uint8Array>): (url: URL) => Promise<Uint8Array> {
  return async (url) => {
    const bytes = await readAsset(url);
    assets.set(url.href, bytes);
    return bytes;
  };
}

/** Says what is amiss with the files that a world has opened. What had to be adjusted in an asset is among both. */
export function reportOpening(
  file: string,
  warnings: readonly string[],
  { adjustments }: Pick<World, 'adjustments'>,
): void {
  for (const adjustment of adjustments) console.error(`note: ${file}: ${adjustment}`);
  for (const warning of warnings) if (!adjustments.includes(warning)) console.error(`warning: ${warning}`);
}

/** Opens a scene file, or a glTF file as a scene of that model in the sun. The world keeps no history. */
export async function openScene(file: string, game: Features<never> = {}): Promise<OpenScene> {
  const isModel = isModelFile(file);
  const source = isModel ? { file, text: loneModelScene(basename(file)) } : await readSource(file);
  const scene = parseSceneText(source) as Scene;
  const base = folderOf(file);
  const assets = new Map<string, Uint8Array>();
  const read = readingInto(assets);
  const warnings: string[] = [];
  const options = { ...game, base, read, onWarning: (warning: string) => warnings.push(warning), record: false };
  const world = await (isModel ? loadScene(scene, options).catch(inModelFile(file)) : loadSceneText(source, options));
  reportOpening(file, warnings, world);
  return { world, scene, source, base, assets, warnings };
}
