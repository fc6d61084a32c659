import { unzipSync } from 'fflate';
import { RepriseError } from 'reprise';

/** A `.zip` of a scene and the files that it names. */
export interface Archive {
  /** The path of the scene. */
  readonly scene: string;
  readonly files: ReadonlyMap<string, Uint8Array>;
}

/** The most that an archive may unpack to, in bytes. */
const largestContent = 2 * 1024 ** 3;

const isScene = (path: string): boolean => /(?<!\.effect)\.jsonc?$/i.test(path);

/** Unpacks an archive in memory. Folders and hidden files, such as those that macOS adds, are left out. */
export function unpackArchive(name: string, bytes: Uint8Array): Archive {
  let size = 0;
  const isWanted = ({ name, originalSize }: { name: string; originalSize: number }): boolean => {
    size += originalSize;
    if (size > largestContent) throw new Error('it holds more than 2 GiB');
    return !/(^|\/)(\.[^/]*)?$/.test(name);
  };
  let files: Map<string, Uint8Array>;
  try {
    files = new Map(Object.entries(unzipSync(bytes, { filter: isWanted })));
  } catch (cause) {
    throw new RepriseError(`cannot unpack ${name}: ${(cause as Error).message}`, { cause });
  }
  const all = [...files.keys()].filter(isScene);
  const scenes = all.length > 1 ? all.filter((path) => /(^|\/)scene\.json$/.test(path)) : all;
  if (scenes.length === 1) return { scene: scenes[0], files };
  throw new RepriseError(`${name} must hold one scene, and it has ${all.join(', ') || 'none'}`);
}
