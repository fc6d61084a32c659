import { RepriseError, refuseValue, showValue } from '../error.ts';
import { hashOf } from '../hash.ts';
import type { Asset, AssetType } from './asset.ts';
import { folderOf, type ReadFile, readFile, resolveSource } from './files.ts';

export interface AssetOptions {
  /** The folder, as a path or a URL, that asset paths are relative to. By default the working directory, or the page's. */
  readonly base?: string | URL;
  /** Reads a file in place of the file system and `fetch`. */
  readonly read?: ReadFile;
}

/** A plain copy, since the caller may reuse its own, and a Node `Buffer`'s `slice` does not copy. */
function ownBytes(bytes: Uint8Array | ArrayBuffer): Uint8Array {
  if (!/Uint8Array|ArrayBuffer/.test(Object.prototype.toString.call(bytes)))
    throw refuseValue(['bytes'], bytes, 'a Uint8Array or an ArrayBuffer');
  return ArrayBuffer.isView(bytes) ? new Uint8Array(bytes) : new Uint8Array(bytes.slice(0));
}

/** What an asset was decoded from, which is what a replay holds of it. */
export interface AssetFiles {
  readonly src: string;
  readonly type: string;
  readonly bytes: Uint8Array;
  /** The files that it names, by URI. */
  readonly beside: Readonly<Record<string, Uint8Array>>;
}

export interface LoadedFile {
  readonly asset: Asset;
  readonly files: AssetFiles;
}

async function decode(
  type: AssetType,
  src: string,
  bytes: Uint8Array,
  readBeside: (uri: string) => Promise<Uint8Array>,
): Promise<LoadedFile> {
  const parts = [hashOf(bytes)];
  const beside: [string, Uint8Array][] = [];
  const decoded = await type.decode(bytes, async (uri) => {
    const other = await readBeside(uri);
    parts.push(hashOf(uri, other));
    beside.push([uri, other]);
    return other;
  });
  return {
    asset: Object.freeze({ ...decoded, type: type.type, hash: hashOf(type.type, parts.sort()) }),
    files: { src, type: type.type, bytes, beside: Object.fromEntries(beside.sort(([a], [b]) => (a < b ? -1 : 1))) },
  };
}

/** A failure names the file and the cause. */
async function loading(src: string, work: () => Promise<LoadedFile>): Promise<LoadedFile> {
  if (typeof src !== 'string') throw refuseValue(['src'], src, 'a path or a URL');
  try {
    return await work();
  } catch (cause) {
    throw new RepriseError(`cannot load ${JSON.stringify(src)}: ${cause instanceof Error ? cause.message : cause}`, {
      cause,
    });
  }
}

/** Reads and decodes one file. */
export function readAsset(
  types: readonly AssetType[],
  src: string,
  { base, read = readFile }: AssetOptions,
  given?: Uint8Array | ArrayBuffer,
): Promise<LoadedFile> {
  return loading(src, async () => {
    const folder = folderOf(base);
    let url = resolveSource(src, folder);
    const type = types.find(({ extensions }) =>
      extensions.some((ending) => url.pathname.toLowerCase().endsWith(ending)),
    );
    if (!type)
      throw new Error(`its name must end in one of ${types.flatMap(({ extensions }) => extensions).join(', ')}`);
    // macOS may write an accent in a name as two characters, where other systems write one, and tell them apart.
    const respelled = [src.normalize('NFC'), src.normalize('NFD')].find((other) => other !== src);
    const readRespelled = (error: unknown): Promise<Uint8Array> => {
      if (!respelled) throw error;
      url = resolveSource(respelled, folder);
      return read(url);
    };
    return decode(
      type,
      src,
      ownBytes(given ?? (await Promise.resolve(read(url)).catch(readRespelled))),
      async (uri) => {
        const address = new URL(uri, url);
        if (address.protocol !== url.protocol || address.host !== url.host)
          throw new Error(`it names ${showValue(uri)}, which is not in the same place; give a relative path`);
        return ownBytes(await read(address));
      },
    );
  });
}

/** Decodes a file from a replay. Its names are only names: nothing is read. */
export function decodeStored(
  types: readonly AssetType[],
  { src, type, bytes, beside }: AssetFiles,
): Promise<LoadedFile> {
  return loading(src, async () => {
    const known = types.find((candidate) => candidate.type === type);
    if (!known) throw new Error(`this world cannot read a ${type}`);
    return decode(known, src, bytes, async (uri) => {
      if (!Object.hasOwn(beside, uri)) throw new Error(`it names ${showValue(uri)}, which is not in the replay`);
      return beside[uri];
    });
  });
}
