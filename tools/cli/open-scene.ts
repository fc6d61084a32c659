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
import { unpackArchive } from '../scene/archive.ts';
import { inStagedFile, stageText } from '../scene/stages.ts';
import { kindOfFile } from '../viewer/file-kinds.ts';
import { blobOf, droppedFolder, type Read, readDropped } from '../viewer/simulation/scene-files.ts';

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
export function readingInto(assets: Map<string, Uint8Array>, read: Read = readAsset): Read {
  return async (url) => {
    const bytes = await read(url);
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

async function readArchive(file: string): Promise<Pick<OpenScene, 'source' | 'base'> & { read?: Read }> {
  const { scene, files } = unpackArchive(file, await readFile(file).catch(refuseFile('read', file)));
  const inside = readDropped(
    Array.from(files, ([path, bytes]) => ({ path, content: blobOf(bytes) })),
    'is not in the archive',
  );
  return {
    source: { file: `${file}/${scene}`, text: new TextDecoder().decode(files.get(scene)) },
    base: droppedFolder(scene),
    read: (url) => (url.protocol === 'file:' ? inside(url) : readAsset(url)),
  };
}

/** Opens a scene, alone or in a `.zip` with its files; or a model or an effect, on a stage. The world keeps no history. */
export async function openScene(file: string, game: Features<never> = {}): Promise<OpenScene> {
  const kind = kindOfFile(file);
  const isStaged = kind === 'model' || kind === 'effect';
  const archive = kind === 'archive' ? await readArchive(file) : undefined;
  const source =
    archive?.source ?? (isStaged ? { file, text: stageText(basename(file), kind) } : await readSource(file));
  const scene = parseSceneText(source) as Scene;
  const base = archive?.base ?? folderOf(file);
  const assets = new Map<string, Uint8Array>();
  const read = readingInto(assets, archive?.read);
  const warnings: string[] = [];
  const options = { ...game, base, read, onWarning: (warning: string) => warnings.push(warning), record: false };
  const world = await (isStaged ? loadScene(scene, options).catch(inStagedFile(file)) : loadSceneText(source, options));
  reportOpening(file, warnings, world);
  return { world, scene, source, base, assets, warnings };
}
