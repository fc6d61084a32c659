import type { AssetFiles } from '../assets/read.ts';
import { RepriseError, refuseValue } from '../error.ts';
import { field } from '../fields/field.ts';
import { isPlain, type Plain, parseField, parseFields } from '../fields/parse.ts';
import type { RecordedCall } from '../history/log.ts';
import { type ByteSource, type Chunk, listChunks, readChunk } from './chunks.ts';
import { applyDelta, type Delta, mostGrowth } from './delta.ts';
import { requireWithin } from './limits.ts';
import { unpack } from './pack.ts';
import { type Header, headerFields, type KeyframeRecord, type PartIndex, type TicksRecord } from './records.ts';

export interface KeyframeEntry {
  readonly tick: number;
  readonly chunk: Chunk;
}

/** Keeps a base inflated for the next delta from it. */
export interface BaseCache {
  base?: { readonly chunk: Chunk; readonly bytes: Uint8Array };
}

const callKinds = field.choice(['spawn', 'set', 'remove', 'command', 'inputs']);

function unpackedBytes(chunks: readonly Chunk[]): number {
  return chunks.reduce((sum, chunk) => sum + chunk.unpackedBytes, 0);
}

/** A replay file, checked and indexed. Keyframes, files and the scene stay packed until they are asked for. */
export class Replay {
  readonly header: Header;
  /** False if the file was cut short, or its recorder never finished. It then ends at its last whole chunk. */
  readonly isComplete: boolean;
  readonly #source: ByteSource;
  readonly #chunks: readonly Chunk[];
  readonly #parts: readonly Chunk[];
  #keyframes: KeyframeEntry[] = [];
  readonly #runs: { readonly from: number; readonly chunk: Chunk }[] = [];
  #hashes: string[] = [];
  #calls: RecordedCall[] = [];

  constructor(source: ByteSource) {
    const chunks = listChunks(source);
    this.#source = source;
    this.#chunks = chunks;
    this.#parts = chunks.filter(({ kind }) => kind === 'PART');
    this.isComplete = chunks.at(-1)?.kind === 'DONE';
    if (chunks[0]?.kind !== 'HEAD' || !chunks.some(({ kind }) => kind === 'KEYF'))
      throw new RepriseError(`the replay is cut short at byte ${source.length}, before its first keyframe is whole`);
    requireWithin('unpackedBytes', unpackedBytes(chunks.filter(({ kind }) => kind !== 'PART')));
    this.header = this.read(chunks[0], (content: Plain) =>
      parseFields(headerFields, Object.fromEntries(Object.keys(headerFields).map((key) => [key, content[key]])), []),
    );
    for (const chunk of chunks) {
      if (chunk.kind === 'TICK') this.read(chunk, (record: TicksRecord) => this.#addTicks(record, chunk));
      if (chunk.kind === 'KEYF') this.#addKeyframe(chunk);
      requireWithin('ticks', this.#hashes.length);
    }
  }

  get firstTick(): number {
    return this.#keyframes[0].tick;
  }

  get lastTick(): number {
    return this.firstTick + Math.max(this.#hashes.length - 1, 0);
  }

  get calls(): readonly RecordedCall[] {
    return this.#calls;
  }

  get keyframes(): readonly KeyframeEntry[] {
    return this.#keyframes;
  }

  get bytes(): number {
    return this.#source.length;
  }

  /** The hash that was recorded at the end of a tick, if one was. */
  hashAt(tick: number): string | undefined {
    return this.#hashes[tick - this.firstTick] || undefined;
  }

  /** The short hashes of its components and resources at that tick. */
  partsAt(tick: number): Readonly<Record<string, string>> | undefined {
    const chunk = this.hashAt(tick) && this.#runs.findLast(({ from }) => from <= tick)?.chunk;
    return (chunk && this.read(chunk, ({ from, parts }: TicksRecord) => parts?.[tick - from])) || undefined;
  }

  /** The scene that the world was made from. */
  scene(): Plain & { readonly entities: readonly never[] } {
    const chunk = this.#chunks.find(({ kind }) => kind === 'SCEN');
    return chunk ? this.read(chunk, (scene: Plain) => ({ entities: [], ...scene })) : { entities: [] };
  }

  /** Every file that the world had loaded. */
  files(): AssetFiles[] {
    return this.#chunks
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
    return readChunk(this.#source, chunk, (bytes) => use(unpack(bytes) as Content));
  }

  readPart<Content, Result>(index: PartIndex, use: (content: Content) => Result, cache: BaseCache = {}): Result {
    if (typeof index === 'number') return this.read(this.#part(index), use);
    const [base, delta] = index.map((one) => this.#part(one));
    if (cache.base?.chunk !== base)
      cache.base = { chunk: base, bytes: readChunk(this.#source, base, (bytes) => bytes) };
    const { bytes } = cache.base;
    return this.read(delta, (changes: Delta) => use(unpack(applyDelta(bytes, changes)) as Content));
  }

  #part(index: number): Chunk {
    if (!this.#parts[index]) throw new Error(`it names part ${index}, which is not in the file`);
    return this.#parts[index];
  }

  #addTicks({ from, hashes, calls }: TicksRecord, chunk: Chunk): void {
    const min = this.firstTick;
    parseField(field.integer({ min, max: min + this.#hashes.length }), from, ['from']);
    while (this.#keyframes.length > 1 && (this.#keyframes.at(-1) as KeyframeEntry).tick >= from) this.#keyframes.pop();
    while ((this.#calls.at(-1)?.tick ?? -1) >= from) this.#calls.pop();
    this.#runs.push({ from, chunk });
    this.#hashes.length = from - min;
    for (const hash of hashes) this.#hashes.push(String(hash));
    for (const call of calls) {
      const earliest = Math.max(from, this.#calls.at(-1)?.tick ?? 0);
      parseField(field.integer({ min: earliest, max: this.lastTick }), call.tick, ['call', 'tick']);
      parseField(callKinds, call.kind, ['call', 'kind']);
      if (call.kind === 'inputs' && !isPlain(call.values)) throw refuseValue(['inputs'], call.values, 'an object');
      this.#calls.push(call);
    }
  }

  #addKeyframe(chunk: Chunk): void {
    const [entities, bytes] = this.read(chunk, (record: KeyframeRecord) => {
      const { first, globals, setup, tables, grids, resources, neutral } = record;
      const range = first
        ? { min: 0 }
        : { min: (this.#keyframes.at(-1) as KeyframeEntry).tick + 1, max: this.lastTick };
      const tick = parseField(field.integer(range), globals.tick, ['tick']) as number;
      if (first) [this.#keyframes, this.#hashes, this.#calls] = [[], [], []];
      this.#keyframes.push({ tick, chunk });
      const parts = [setup, ...[tables, grids, resources, neutral].flatMap(Object.values)];
      const sizeOf = (index: PartIndex): number =>
        typeof index === 'number' ? this.#part(index).unpackedBytes : mostGrowth * sizeOf(index[0]) + sizeOf(index[1]);
      return [record.entities, parts.reduce((sum: number, index) => sum + sizeOf(index), 0)];
    });
    requireWithin('entities', entities);
    requireWithin('unpackedBytes', bytes);
  }
}

export type ReplayInput = Replay | ByteSource | ArrayBuffer;

/** Checks a replay's bytes and lists what they hold. It makes no world, and needs none of a game's code. */
export function readReplay(input: ReplayInput): Replay {
  if (input instanceof Replay) return input;
  const source = input instanceof ArrayBuffer ? new Uint8Array(input) : input;
  if (typeof source?.subarray !== 'function') throw refuseValue(['replay'], input, 'a Uint8Array or an ArrayBuffer');
  return new Replay(source);
}
