import { RepriseError, refuseValue, showValue } from '../error.ts';
import { hashOf, loadFileHash } from '../hash.ts';
import type { Asset, AssetFiles, AssetType, MadeAsset, Reading } from './asset.ts';
import { hasScheme, type ReadFile, readFile, urlsOf } from './files.ts';
import { endingFromContent } from './signatures.ts';

export interface AssetOptions {
  /** The folder, as a path or a URL, that asset paths are relative to. By default the working directory, or the page's. */
  readonly base?: string | URL;
  /** Reads a file in place of the file system and `fetch`. */
  readonly read?: ReadFile;
  /** Is told once of each of a file's `warnings`. By default they go to `console.warn`. */
  readonly onWarning?: (message: string) => void;
}

export const assetOptionKeys = ['base', 'read', 'onWarning'] as const;

/** A plain copy, since the caller may reuse its own, and a Node `Buffer`'s `slice` does not copy. */
function ownBytes(bytes: Uint8Array | ArrayBuffer): Uint8Array {
  if (!/Uint8Array|ArrayBuffer/.test(Object.prototype.toString.call(bytes)))
    throw refuseValue(['bytes'], bytes, 'a Uint8Array or an ArrayBuffer');
  return ArrayBuffer.isView(bytes) ? new Uint8Array(bytes) : new Uint8Array(bytes.slice(0));
}

export interface LoadedFile {
  readonly asset: Asset;
  readonly files: AssetFiles;
  /** What had to be changed for a stored file to open. */
  readonly adjustments?: readonly string[];
}

const nameOf = (src: string): string => (/^data:/i.test(src) ? showValue(src) : JSON.stringify(src));

/** Passes on the warnings of a file that has just been loaded. */
export function reportWarnings({ asset, files, adjustments = [] }: LoadedFile, { onWarning }: AssetOptions): void {
  const warn = onWarning ?? ((message) => console.warn(`warning: ${message}`));
  for (const warning of asset.warnings ?? []) warn(`${nameOf(files.src)}: ${warning}`);
  for (const adjustment of adjustments) warn(adjustment);
}

async function decode(
  type: AssetType,
  src: string,
  bytes: Uint8Array,
  readBeside: (uri: string) => Promise<Uint8Array>,
  reading: Omit<Reading, 'src' | 'noteAdjustment'>,
): Promise<LoadedFile> {
  const hashFile = await loadFileHash();
  const parts = [hashFile(bytes)];
  const adjustments: string[] = [];
  const noteAdjustment = (message: string): void => void adjustments.push(`${nameOf(src)}: ${message}`);
  const beside: [string, Uint8Array][] = [];
  const readAndHash = async (uri: string): Promise<Uint8Array> => {
    const other = await readBeside(uri);
    parts.push(hashFile(uri, other));
    beside.push([uri, other]);
    return other;
  };
  const decoded = await type.decode(bytes, readAndHash, { ...reading, src, noteAdjustment });
  const storedAs = type.storedAs ?? type.type;
  return {
    asset: Object.freeze({ ...decoded, type: type.type, hash: hashOf(storedAs, parts.sort()) }),
    adjustments,
    files: {
      src,
      type: storedAs,
      edition: reading.edition,
      bytes,
      beside: Object.fromEntries(beside.sort(([a], [b]) => (a < b ? -1 : 1))),
    },
  };
}

/** A file that an asset names. `hash` is `hashOf` its URI and its bytes. */
export interface BesideFile {
  readonly bytes: Uint8Array;
  readonly hash: string;
}

/** Makes an asset from what its file would decode to, with the hash that it would then have. That, and `ending`, name it. */
export function makeAsset<Loaded extends Asset>(
  decoded: Omit<Loaded, 'hash'>,
  ending: string,
  bytes: Uint8Array,
  others: Readonly<Record<string, BesideFile>>,
): MadeAsset<Loaded> {
  const { type } = decoded;
  const hash = hashOf(type, [hashOf(bytes), ...Object.values(others).map((other) => other.hash)].sort());
  const beside = Object.fromEntries(Object.entries(others).map(([uri, other]) => [uri, other.bytes]));
  return Object.freeze({ ...(decoded as Loaded), hash, files: { src: hash + ending, type, bytes, beside } });
}

/** A failure names the file and the cause. */
async function loading(src: string, work: () => Promise<LoadedFile>): Promise<LoadedFile> {
  if (typeof src !== 'string') throw refuseValue(['src'], src, 'a path or a URL');
  try {
    return await work();
  } catch (cause) {
    throw new RepriseError(`cannot load ${nameOf(src)}: ${cause instanceof Error ? cause.message : cause}`, {
      cause,
    });
  }
}

/** The longest ending wins, and then the last type, so that a game's own keeps an ending that is also built in. */
function typeByEnding(types: readonly AssetType[], name: string): AssetType | undefined {
  const fit = ({ extensions }: AssetType): number =>
    Math.max(0, ...extensions.map((ending) => (name.toLowerCase().endsWith(ending) ? ending.length : 0)));
  const best = Math.max(1, ...types.map(fit));
  return types.findLast((type) => fit(type) === best);
}

/** Makes the reader of the files that the one at `url` names. They must lie in the same place as it does. */
export function readerBeside(url: URL, read: ReadFile): (uri: string) => Promise<Uint8Array> {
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

/** Reads and decodes one file. `isStored` is for one that a scene names. */
export function readAsset(
  types: readonly AssetType[],
  src: string,
  { base, read = readFile, isStored = false }: AssetOptions & { readonly isStored?: boolean },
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
        return await decode(type, src, bytes, readerBeside(url, read), {
          edition: type.edition ?? 1,
          isStored,
        });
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
  { src, type, bytes, beside, edition = 1 }: AssetFiles,
): Promise<LoadedFile> {
  return loading(src, async () => {
    const known = types.findLast((candidate) => (candidate.storedAs ?? candidate.type) === type);
    if (!known) throw new Error(`this world cannot read a ${type}`);
    const readBeside = async (uri: string): Promise<Uint8Array> => {
      if (!Object.hasOwn(beside, uri)) throw new Error(`it names ${showValue(uri)}, which is not in the replay`);
      return beside[uri];
    };
    return decode(known, src, bytes, readBeside, { edition, isStored: true, isFromReplay: true });
  });
}
