import type { DroppedFile, Source } from './protocol.ts';

/** A scene may name models, so where both are dropped it is the scene that is meant. */
const patterns = { replay: /\.replay$/i, scene: /\.jsonc?$/i, model: /\.(glb|gltf)$/i };

export type FileKind = keyof typeof patterns;

const kinds = Object.keys(patterns) as FileKind[];

export function kindOfFile(path: string): FileKind | undefined {
  return kinds.find((kind) => patterns[kind].test(path));
}

export function baseName(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1);
}

/** Those of `files` that can be opened, each with all the others to read from. */
export function sourcesAmong(files: readonly DroppedFile[]): Required<Source>[] {
  // An archive made on a Mac has a hidden companion for each file.
  const names = files.map(({ path }) => path).filter((path) => !baseName(path).startsWith('.'));
  const ofKinds = (...wanted: FileKind[]): string[] =>
    names.filter((name) => wanted.some((kind) => kind === kindOfFile(name))).sort();
  const found = [ofKinds('replay', 'scene'), ofKinds('model')].find((list) => list.length);
  if (found) return found.map((name) => ({ name, files }));
  const given = files.length === 1 ? files[0].path : 'What was given';
  throw new Error(`${given} is not a scene (.json), a replay (.replay) or a model (.glb or .gltf).`);
}
