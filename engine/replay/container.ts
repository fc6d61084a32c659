import type { AssetFiles } from '../assets/asset.ts';
import { RepriseError } from '../error.ts';
import { type Plain, parseFields } from '../fields/parse.ts';
import { type ByteSource, type Chunk, formatOf, limitOf, listChunks, readChunk } from './chunks.ts';
import { applyDelta, type Delta, mostGrowth } from './delta.ts';
import { requireWithin } from './limits.ts';
import { unpack } from './pack.ts';
import { type Header, headerFields, type PartIndex } from './records.ts';

/** Keeps a base inflated for the next delta from it. */
export interface BaseCache {
  base?: { readonly chunk: Chunk; readonly bytes: Uint8Array };
}

/** The chunks of a replay file, checked and listed. Their contents stay packed until they are asked for. */
export class Container {
  readonly format: number;
  readonly header: Header;
  readonly #parts: Chunk[] = [];
  readonly #files: Chunk[] = [];
  readonly #unpacked = { unpackedBytes: 0, indexBytes: 0 };
  /** How many chunks `index` has seen. */
  #indexed = 0;

  constructor(
    readonly source: ByteSource,
    /** The list of a stream grows. */
    readonly chunks: readonly Chunk[] = listChunks(source),
  ) {
    this.format = formatOf(source);
    if (chunks[0]?.kind !== 'HEAD' || !chunks.some(({ kind }) => kind === 'KEYF'))
      throw new RepriseError(`the replay is cut short at byte ${source.length}, before its first keyframe is whole`);
    this.index();
    this.header = this.read(chunks[0], (content: Plain) =>
      parseFields(headerFields, Object.fromEntries(Object.keys(headerFields).map((key) => [key, content[key]])), []),
    );
  }

  /** Takes in the chunks that are new, and holds the file to its limits. */
  index(): void {
    for (; this.#indexed < this.chunks.length; this.#indexed++) {
      const chunk = this.chunks[this.#indexed];
      const limit = limitOf(chunk.kind);
      if (limit) this.#unpacked[limit] += chunk.unpackedBytes;
      if (chunk.kind === 'PART') this.#parts.push(chunk);
      if (chunk.kind === 'FILE') this.#files.push(chunk);
    }
    for (const limit of ['unpackedBytes', 'indexBytes'] as const) requireWithin(limit, this.#unpacked[limit]);
  }

  /** The scene that the world was made from. */
  scene(): Plain & { readonly entities: readonly never[] } {
    const chunk = this.chunks.find(({ kind }) => kind === 'SCEN');
    return chunk ? this.read(chunk, (scene: Plain) => ({ entities: [], ...scene })) : { entities: [] };
  }

  /** Every file that the world had loaded, but for the first `skipped`. */
  files(skipped = 0): AssetFiles[] {
    return this.#files
      .slice(skipped)
      .map((chunk) =>
        this.read(chunk, (files: AssetFiles) => {
          const contents = [files.bytes, ...Object.values(files.beside)];
          if (typeof files.src !== 'string' || !contents.every((bytes) => bytes instanceof Uint8Array))
            throw new Error('it is not a name and bytes');
          return files;
        }),
      );
  }

  read<Content, Result>(chunk: Chunk, use: (content: Content) => Result): Result {
    return readChunk(this.source, chunk, (bytes) => use(unpack(bytes) as Content));
  }

  readPart<Content, Result>(index: PartIndex, use: (content: Content) => Result, cache: BaseCache = {}): Result {
    if (typeof index === 'number') return this.read(this.#part(index), use);
    const [base, delta] = index.map((one) => this.#part(one));
    if (cache.base?.chunk !== base) cache.base = { chunk: base, bytes: readChunk(this.source, base, (bytes) => bytes) };
    const { bytes } = cache.base;
    return this.read(delta, (changes: Delta) => use(unpack(applyDelta(bytes, changes)) as Content));
  }

  /** The most bytes that a part can unpack to. */
  sizeOf(index: PartIndex): number {
    if (typeof index === 'number') return this.#part(index).unpackedBytes;
    return mostGrowth * this.sizeOf(index[0]) + this.sizeOf(index[1]);
  }

  #part(index: number): Chunk {
    if (!this.#parts[index]) throw new Error(`it names part ${index}, which is not in the file`);
    return this.#parts[index];
  }
}
