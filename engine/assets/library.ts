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

/** Reads and decodes one file. A failure names the file and the cause. */
export async function readAsset(
  types: readonly AssetType[],
  src: string,
  { base, read = readFile }: AssetOptions,
  given?: Uint8Array,
): Promise<Asset> {
  if (typeof src !== 'string') throw refuseValue(['src'], src, 'a path or a URL');
  try {
    const url = resolveSource(src, folderOf(base));
    const type = types.find(({ extensions }) =>
      extensions.some((ending) => url.pathname.toLowerCase().endsWith(ending)),
    );
    if (!type)
      throw new Error(`its name must end in one of ${types.flatMap(({ extensions }) => extensions).join(', ')}`);
    const bytes = given ?? (await read(url));
    const parts = [hashOf(bytes)];
    const decoded = await type.decode(bytes, async (uri) => {
      const beside = await read(new URL(uri, url));
      parts.push(hashOf(beside));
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
