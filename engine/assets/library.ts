import { type Path, RepriseError, refuseValue, showPath, showValue, suggestion } from '../error.ts';
import { type Asset, isMade } from './asset.ts';
import type { LoadedFile } from './read.ts';

const withArticle = (noun: string): string => `${/^[aeiou]/.test(noun) ? 'an' : 'a'} ${noun}`;

/** The files of one world, by path and by hash. It is not part of the state. */
export class AssetLibrary {
  /** The simulation's tick, so that it is known when each file was last named. */
  now = 0;
  /** A new list after each change, so that a checkpoint can keep the one of its own time. */
  files: readonly LoadedFile[] = [];
  readonly #byHash = new Map<string, Asset>();
  readonly #bySource = new Map<string, Asset>();
  readonly #lastNamed = new Map<string, number>();
  /** The files that came with another world's state under a name that was taken. Only that state can use them. */
  readonly #renamed = new Set<string>();
  /** The hash that each unloaded name stood for. A replay of this world may hold that file, so it can stand for no other. */
  readonly #unloaded = new Map<string, string>();

  readonly get = (hash: string): Asset => this.#byHash.get(hash) as Asset;

  has(hash: string): boolean {
    return this.#byHash.has(hash);
  }

  loaded(src: string): Asset | undefined {
    return this.#bySource.get(src);
  }

  /** Returns the copy that is kept, which is an earlier one if the content is already here. */
  add({ asset, files }: LoadedFile): Asset {
    const known = this.loaded(files.src);
    if (this.#isTaken(files.src, asset))
      throw new RepriseError(`"${files.src}" is already loaded with other content; give this one another name`);
    if (known) return known;
    const kept = this.addDecoded(asset, files.src);
    this.files = [...this.files, { asset: kept, files }];
    return kept;
  }

  /** Takes in an asset that was made in code. Anything else is passed over. */
  readonly addIfMade = (value: unknown): void => {
    if (!isMade(value)) return;
    const { files, ...asset } = value;
    if (this.loaded(files.src)?.hash !== asset.hash) this.add({ asset: Object.freeze(asset), files });
  };

  /** For a snapshot with no world, which is never saved and so needs no bytes. */
  addDecoded(asset: Asset, src: string): Asset {
    const kept = this.#byHash.get(asset.hash) ?? asset;
    this.#byHash.set(kept.hash, kept);
    this.#bySource.set(src, kept);
    return kept;
  }

  /** Takes in another world's files. Where a name is taken the file gets another, since a replay must still hold it. */
  adopt(others: readonly LoadedFile[]): void {
    if (others === this.files) return;
    for (const { asset, files } of others) {
      const isTaken = this.#isTaken(files.src, asset);
      const src = isTaken ? `${asset.hash}/${files.src}` : files.src;
      if (isTaken) this.#renamed.add(src);
      this.add({ asset, files: isTaken ? { ...files, src } : files });
    }
  }

  /** Goes back to an earlier list of `files`, after a call that added to it was refused. */
  revert(earlier: readonly LoadedFile[]): void {
    for (const { files } of this.files.filter((file) => !earlier.includes(file))) this.#remove(files.src);
  }

  /** Lets go of the renamed files that no state needs. */
  sweep(isUsed: (hash: string) => boolean): void {
    for (const src of this.#renamed) if (!isUsed((this.loaded(src) as Asset).hash)) this.#remove(src);
  }

  unload(src: string): void {
    this.#unloaded.set(src, (this.loaded(src) as Asset).hash);
    this.#remove(src);
  }

  #isTaken(src: string, { hash }: Asset): boolean {
    return (this.loaded(src)?.hash ?? this.#unloaded.get(src) ?? hash) !== hash;
  }

  #remove(src: string): void {
    const { hash } = this.loaded(src) as Asset;
    this.files = this.files.filter(({ files }) => files.src !== src);
    for (const record of [this.#bySource, this.#lastNamed, this.#renamed]) record.delete(src);
    if (!this.files.some(({ asset }) => asset.hash === hash)) this.#byHash.delete(hash);
  }

  /** The latest tick in which a spawn or a set named a file; −1 if none has. */
  lastNamed(src: string): number {
    return this.#lastNamed.get(src) ?? -1;
  }

  require(src: string, types: readonly string[] | undefined, path: Path): Asset {
    const asset = this.loaded(src);
    if (!asset) {
      const hint = suggestion(src, [...this.#bySource.keys()]);
      throw new RepriseError(
        `${showPath(path)} is ${showValue(src)}, which is not loaded: await world.load() it first${hint}`,
        { path },
      );
    }
    if (!types) return asset;
    if (!types.includes(asset.type))
      throw refuseValue(path, src, `${withArticle(types.join(' or '))}, not ${withArticle(asset.type)}`);
    this.#lastNamed.set(src, Math.max(this.now, this.lastNamed(src)));
    return asset;
  }
}
