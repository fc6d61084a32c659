import { type Path, RepriseError, refuseValue, showPath, showValue, suggestion } from '../error.ts';
import { hashOf } from '../hash.ts';
import type { Asset, GridAsset } from './asset.ts';
import type { AssetFiles, LoadedFile } from './read.ts';

/** The assets of one world, by path and by hash. It only grows, and is not part of the state. */
export class AssetLibrary {
  readonly #byHash = new Map<string, Asset>();
  readonly #bySource = new Map<string, Asset>();
  readonly #files = new Map<string, AssetFiles>();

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

  get files(): Iterable<AssetFiles> {
    return this.#files.values();
  }

  addFile({ asset, files }: LoadedFile): Asset {
    const { src } = files;
    if ((this.loaded(src) ?? asset).hash !== asset.hash)
      throw new RepriseError(`"${src}" is already loaded with other content; give this one another name`);
    if (!this.#files.has(src)) this.#files.set(src, files);
    return this.add(asset, src);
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
    for (const [src, files] of other.#files) {
      const asset = other.loaded(src) as Asset;
      // Where the name is taken, the file is kept under another, since a replay of this world must still hold it.
      const isTaken = (this.loaded(src) ?? asset).hash !== asset.hash;
      this.addFile({ asset, files: isTaken ? { ...files, src: `${asset.hash}/${src}` } : files });
    }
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
