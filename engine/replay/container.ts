import type { AssetFiles } from '../assets/asset.ts';
import { RepriseError } from '../error.ts';
import { type Plain, parseFields } from '../fields/parse.ts';
import { type ByteSource, blaming, type Chunk, formatOf, limitOf, listChunks, readChunk } from './chunks.ts';
import { applyDelta, type Delta, mostGrowth } from './delta.ts';
import { requireWithin } from './limits.ts';
import { unpack } from './pack.ts';
import { type Header, headerFields, longestChain, type PartIndex } from './records.ts';
import type { TileCodec } from './tiles.ts';

/** Keeps what a whole part and its deltas made, for the next delta. */
export interface ChainCache {
  made?: { readonly chunks: readonly Chunk[]; readonly bytes: Uint8Array };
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
    return this.#files.slice(skipped).map((chunk) =>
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

  /** Only a resource's part may have tiles, and needs a `codec`. */
  readPart<Content, Result>(
    index: PartIndex,
    use: (content: Content) => Result,
    cache: ChainCache = {},
    codec?: TileCodec,
  ): Result {
    const chunks = [index].flat().map((one) => this.#part(one));
    const mostBytes = mostGrowth * chunks[0].unpackedBytes;
    const known = cache.made?.chunks.every((chunk, place) => chunk === chunks[place]) ? cache.made : undefined;
    let bytes = known?.bytes ?? readChunk(this.source, chunks[0], (whole) => whole);
    for (const chunk of chunks.slice(known?.chunks.length ?? 1))
      bytes = this.read(chunk, (delta: Delta) => applyDelta(bytes, delta, mostBytes));
    cache.made = { chunks, bytes };
    return blaming(chunks[chunks.length - 1], () => use(unpack(bytes, codec) as Content));
  }

  /** The most bytes that a part can take at once while it is unpacked. */
  sizeOf(index: PartIndex): number {
    if (typeof index === 'number') return this.#part(index).unpackedBytes;
    if (!(index.length > 0 && index.length <= longestChain))
      throw new Error(`it names a list of ${index.length} parts as one`);
    const [whole, ...deltas] = index.map((one) => this.#part(one).unpackedBytes);
    return mostGrowth * whole + Math.max(0, ...deltas);
  }

  #part(index: number): Chunk {
    if (!this.#parts[index]) throw new Error(`it names part ${index}, which is not in the file`);
    return this.#parts[index];
  }
}
