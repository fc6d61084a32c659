import { unpackArchive } from '../scene/archive.ts';
import type { DroppedFile, Source } from './protocol.ts';

/** The files that open by themselves. */
const patterns = {
  replay: /\.replay$/i,
  archive: /\.zip$/i,
  effect: /\.effect\.jsonc?$/i,
  scene: /\.jsonc?$/i,
  model: /\.(glb|gltf)$/i,
};

/** The files that a scene can name. An image may be a height map or a sky. */
const rolePatterns = {
  model: patterns.model,
  effect: patterns.effect,
  sky: /\.(hdr|exr)$/i,
  heights: /\.(r16|raw)$/i,
  image: /\.(png|jpe?g|webp|ktx2)$/i,
};

export type FileKind = keyof typeof patterns;
export type Role = keyof typeof rolePatterns;

function firstFitting<Name extends string>(all: Record<Name, RegExp>, path: string): Name | undefined {
  return (Object.keys(all) as Name[]).find((name) => all[name].test(path));
}

export const kindOfFile = (path: string): FileKind | undefined => firstFitting(patterns, path);
export const roleOfFile = (path: string): Role | undefined => firstFitting(rolePatterns, path);

/** With its closing slash, or empty. */
export const folderName = (path: string): string => path.replace(/[^/\\]*$/, '');
export const baseName = (path: string): string => path.slice(folderName(path).length);

/** Whether files are a scene or a replay, and not parts for the scene that is open. */
export function opensAlone(files: readonly DroppedFile[]): boolean {
  return files.some(({ path }) => ['replay', 'archive', 'scene'].includes(kindOfFile(path) as string));
}

async function unpacked(file: DroppedFile): Promise<DroppedFile[]> {
  if (kindOfFile(file.path) !== 'archive') return [file];
  const { files } = unpackArchive(file.path, new Uint8Array(await file.content.arrayBuffer()));
  return Array.from(files, ([path, bytes]) => ({ path, content: new Blob([bytes as Uint8Array<ArrayBuffer>]) }));
}

/** Those of the files that can be opened, each with all the others to read from. A scene comes before what it names. */
export async function sourcesAmong(given: readonly DroppedFile[]): Promise<Required<Source>[]> {
  // An archive among other files is more likely a backup than what is meant.
  const files = given.length === 1 ? await unpacked(given[0]) : given;
  // An archive made on a Mac has a hidden companion for each file.
  const names = files.map(({ path }) => path).filter((path) => !baseName(path).startsWith('.'));
  const ofKinds = (...wanted: FileKind[]): string[] =>
    names.filter((name) => wanted.some((kind) => kind === kindOfFile(name))).sort();
  const found = [ofKinds('replay', 'scene'), ofKinds('effect'), ofKinds('model')].find((list) => list.length);
  if (found) return found.map((name) => ({ name, files }));
  const what = files.length === 1 ? files[0].path : 'What was given';
  throw new Error(
    `${what} is not a scene (.json or .zip), a replay, an effect (.effect.json) or a model (.glb or .gltf).`,
  );
}
