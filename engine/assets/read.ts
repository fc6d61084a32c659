import { RepriseError, refuseValue, showValue } from '../error.ts';
import { hashOf } from '../hash.ts';
import type { Asset, AssetType } from './asset.ts';
import { hasScheme, type ReadFile, readFile, urlsOf } from './files.ts';
import { endingFromContent } from './signatures.ts';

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
    const name = /^data:/i.test(src) ? showValue(src) : JSON.stringify(src);
    throw new RepriseError(`cannot load ${name}: ${cause instanceof Error ? cause.message : cause}`, {
      cause,
    });
  }
}

function typeByEnding(types: readonly AssetType[], name: string): AssetType | undefined {
  return types.find(({ extensions }) => extensions.some((ending) => name.toLowerCase().endsWith(ending)));
}

/** Makes the reader of the files that the one at `url` names. They must lie in the same place as it does. */
function readerBeside(url: URL, read: ReadFile): (uri: string) => Promise<Uint8Array> {
  return async (uri) => {
    if (/^(blob|data):$/.test(url.protocol) && !hasScheme(uri))
      throw new Error(
        `it names ${showValue(uri)}, but a ${url.protocol} URL has no folder to look in; embed that file`,
      );
    const address = new URL(uri, url);
    if (address.protocol !== url.protocol || address.host !== url.host)
      throw new Error(`it names ${showValue(uri)}, which is not in the same place; give a relative path`);
    return ownBytes(await read(address));
  };
}

/** Reads and decodes one file. */
export function readAsset(
  types: readonly AssetType[],
  src: string,
  { base, read = readFile }: AssetOptions,
  given?: Uint8Array | ArrayBuffer,
): Promise<LoadedFile> {
  const endings = types.flatMap(({ extensions }) => extensions).join(', ');
  return loading(src, async () => {
    const urls = urlsOf(src, base).filter(({ pathname }) => hasScheme(src) || typeByEnding(types, pathname));
    if (urls.length === 0) throw new Error(`its name must end in one of ${endings}`);
    const readErrors: unknown[] = [];
    const decodeErrors: unknown[] = [];
    for (const url of urls) {
      let bytes: Uint8Array | undefined;
      try {
        bytes = ownBytes(given ?? (await read(url)));
        const names = [url.pathname, url.hash, endingFromContent(bytes)];
        const type = names.map((name) => typeByEnding(types, name)).find(Boolean);
        if (!type) throw new Error(`neither its name nor its content says that it is one of ${endings}`);
        return await decode(type, src, bytes, readerBeside(url, read));
      } catch (error) {
        // Many servers answer a wrong path with their front page, so a file that does not decode may be a miss too.
        (bytes ? decodeErrors : readErrors).push(error);
      }
    }
    throw decodeErrors.at(-1) ?? readErrors[0];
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
