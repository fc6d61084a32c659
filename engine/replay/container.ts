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
  readonly chunks: readonly Chunk[];
  readonly #parts: readonly Chunk[];

  constructor(readonly source: ByteSource) {
    const chunks = listChunks(source);
    this.format = formatOf(source);
    this.chunks = chunks;
    this.#parts = chunks.filter(({ kind }) => kind === 'PART');
    if (chunks[0]?.kind !== 'HEAD' || !chunks.some(({ kind }) => kind === 'KEYF'))
      throw new RepriseError(`the replay is cut short at byte ${source.length}, before its first keyframe is whole`);
    for (const limit of ['unpackedBytes', 'indexBytes'] as const)
      requireWithin(
        limit,
        chunks.reduce((sum, { kind, unpackedBytes }) => sum + (limitOf(kind) === limit ? unpackedBytes : 0), 0),
      );
    this.header = this.read(chunks[0], (content: Plain) =>
      parseFields(headerFields, Object.fromEntries(Object.keys(headerFields).map((key) => [key, content[key]])), []),
    );
  }

  /** The scene that the world was made from. */
  scene(): Plain & { readonly entities: readonly never[] } {
    const chunk = this.chunks.find(({ kind }) => kind === 'SCEN');
    return chunk ? this.read(chunk, (scene: Plain) => ({ entities: [], ...scene })) : { entities: [] };
  }

  /** Every file that the world had loaded. */
  files(): AssetFiles[] {
    return this.chunks
      .filter(({ kind }) => kind === 'FILE')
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
