import { type Path, RepriseError, refuseValue, showPath, showValue, suggestion } from '../error.ts';
import { hashOf } from '../hash.ts';
import type { Asset, AssetType, GridAsset } from './asset.ts';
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

/** Reads and decodes one file. A failure names the file and the cause. */
export async function readAsset(
  types: readonly AssetType[],
  src: string,
  { base, read = readFile }: AssetOptions,
  given?: Uint8Array | ArrayBuffer,
): Promise<Asset> {
  if (typeof src !== 'string') throw refuseValue(['src'], src, 'a path or a URL');
  try {
    const url = resolveSource(src, folderOf(base));
    const type = types.find(({ extensions }) =>
      extensions.some((ending) => url.pathname.toLowerCase().endsWith(ending)),
    );
    if (!type)
      throw new Error(`its name must end in one of ${types.flatMap(({ extensions }) => extensions).join(', ')}`);
    const bytes = ownBytes(given ?? (await read(url)));
    const parts = [hashOf(bytes)];
    const decoded = await type.decode(bytes, async (uri) => {
      const address = new URL(uri, url);
      if (address.protocol !== url.protocol || address.host !== url.host)
        throw new Error(`it names ${showValue(uri)}, which is not in the same place; give a relative path`);
      const beside = ownBytes(await read(address));
      parts.push(hashOf(uri, beside));
      return beside;
    });
    return Object.freeze({ ...decoded, type: type.type, hash: hashOf(type.type, parts.sort()) });
  } catch (cause) {
    throw new RepriseError(`cannot load ${JSON.stringify(src)}: ${cause instanceof Error ? cause.message : cause}`, {
      cause,
    });
  }
}

/** The assets of one world, by path and by hash. It only grows, and is not part of the state. */
export class AssetLibrary {
  readonly #byHash = new Map<string, Asset>();
  readonly #bySource = new Map<string, Asset>();

  readonly get = (hash: string): Asset => this.#byHash.get(hash) as Asset;

  has(hash: string): boolean {
    return this.#byHash.has(hash);
  }

  /** Returns the copy that is kept, which is an earlier one if the content is already here. */
  add(asset: Asset, src?: string): Asset {
    if (!this.has(asset.hash)) this.#byHash.set(asset.hash, asset);
    const kept = this.get(asset.hash);
    if (src !== undefined && !this.#bySource.has(src)) this.#bySource.set(src, kept);
    return kept;
  }

  addGrid(rows: readonly number[][]): Asset {
    const columns = rows[0].length;
    const values = new Float64Array(rows.length * columns);
    for (const [index, row] of rows.entries()) values.set(row, index * columns);
    const grid: GridAsset = { type: 'grid', hash: hashOf('grid', columns, values), rows: rows.length, columns, values };
    return this.add(grid);
  }

  adopt(other: AssetLibrary): void {
    if (other === this) return;
    for (const asset of other.#byHash.values()) this.add(asset);
    for (const [src, asset] of other.#bySource) this.add(asset, src);
  }

  loaded(src: string): Asset | undefined {
    return this.#bySource.get(src);
  }

  require(src: string, types: readonly string[], path: Path): Asset {
    const asset = this.loaded(src);
    if (!asset) {
      const hint = suggestion(src, [...this.#bySource.keys()]);
      throw new RepriseError(
        `${showPath(path)} is ${showValue(src)}, which is not loaded: await world.load() it first${hint}`,
        { path },
      );
    }
    if (!types.includes(asset.type)) throw refuseValue(path, src, `a ${types.join(' or ')}, not a ${asset.type}`);
    return asset;
  }
}
