import type { State } from '../state.ts';
import { pagesOf, type TableData } from '../storage/table-data.ts';
import type { WorldParts } from '../world.ts';
import { type ChunkKind, ChunkWriter, limitOf } from './chunks.ts';
import { deltaFrom, joinBytes, mostGrowth, sameBytes } from './delta.ts';
import { requireWithin } from './limits.ts';
import { pack } from './pack.ts';
import {
  type Header,
  type KeyframeRecord,
  longestChain,
  type NotesRecord,
  type PartIndex,
  type Parts,
  type TicksRecord,
} from './records.ts';
import { describeRules } from './rules.ts';
import { savePages } from './tables.ts';
import { TileCodec } from './tiles.ts';

interface Part {
  readonly data: unknown;
  readonly bytes: Uint8Array;
  readonly index: PartIndex;
}

/** A whole part and the deltas that follow it, and the bytes that they make. */
interface Chain {
  readonly indices: readonly number[];
  readonly wholeBytes: number;
  readonly bytes: Uint8Array;
}

/** A smaller part is written whole, and so is one of which a larger share is new. */
const [leastForDelta, mostFreshShare] = [1024, 0.9];

/** A table with more entities is written page by page, so that a keyframe costs what has changed. */
const mostInOnePart = 1024;

/** Writes one world's records in an order that leaves a usable file after every chunk. */
export class ReplayWriter {
  readonly #chunks: ChunkWriter;
  readonly #files = new Set<string>();
  /** The pages and the grids that have been written. */
  readonly #written = new WeakMap<object, number>();
  readonly #unpacked = { unpackedBytes: 0, indexBytes: 0 };
  /** The parts of the last keyframe and of this one. What has not changed is not written again. */
  #earlier: Part[] = [];
  #current: Part[] = [];
  /** Under each name, the last part that was written. */
  readonly #chains = new Map<string, Chain>();
  readonly #tiles = new TileCodec();
  #partCount = 0;

  constructor(
    private readonly world: WorldParts,
    write: (bytes: Uint8Array) => void,
    modules: readonly string[],
    /** The hashes of files that the reader has already. */
    private readonly without: ReadonlySet<string> = new Set(),
  ) {
    const header: Header = {
      ...describeRules(world),
      modules: [...modules],
      approximate: Boolean(world.history.inexactness),
    };
    this.#chunks = new ChunkWriter(write);
    this.#record('HEAD', header);
  }

  scene(): void {
    this.#record('SCEN', this.world.origin.scene());
  }

  ticks(record: TicksRecord): void {
    this.#newFiles();
    this.#record('TICK', record);
  }

  notes(record: NotesRecord): void {
    this.#record('NOTE', record);
  }

  keyframe(state: State, details: Pick<KeyframeRecord, 'first' | 'jump' | 'pendingInputs' | 'callCount'>): void {
    const { resources } = this.world.simulation;
    const entities = state.tables.identity.count;
    requireWithin('entities', entities);
    this.#newFiles();
    const parts = <Data>(group: string, named: [string, Data][], save: (data: Data) => Uint8Array): Parts =>
      Object.fromEntries(named.map(([name, data]) => [name, this.#part(`${group} ${name}`, data, save)]));
    const packResource = (saved: unknown): Uint8Array => pack(saved, this.#tiles);
    const tables = Object.entries(state.tables);
    const small = tables.filter(([, { count }]) => count > 0 && count <= mostInOnePart);
    const large = tables.filter(([, { count }]) => count > mostInOnePart);
    const pageParts = (table: TableData): number[] =>
      pagesOf(table).map((page) => this.#once(page, () => savePages(table.layout, [page])));
    const grids = tables.flatMap(([, table]) => table.assets.flatMap(({ grid }) => grid ?? []));
    const record: KeyframeRecord = {
      ...details,
      entities,
      globals: state.globals,
      random: state.random,
      setup: this.#part('setup', state.setup, (setup) => pack(setup)),
      tables: parts<TableData>('table', small, (table) => pack(savePages(table.layout, pagesOf(table)))),
      pages: Object.fromEntries(large.map(([name, table]) => [name, pageParts(table)])),
      grids: Object.fromEntries(grids.map((grid) => [grid.hash, this.#once(grid, () => grid)])),
      resources: parts('resource', Object.entries(state.resources), packResource),
      neutral: parts(
        'neutral',
        [...resources].map(([name, live]) => [name, live.exportNeutral(state.resources[name])]),
        packResource,
      ),
    };
    this.#record('KEYF', record);
    [this.#earlier, this.#current] = [this.#current, []];
  }

  end(): void {
    this.#record('DONE', null);
  }

  /** Stops short of what a reader would refuse. */
  #record(kind: ChunkKind, content: unknown): void {
    const [bytes, limit] = [pack(content), limitOf(kind)];
    if (limit) {
      this.#unpacked[limit] += bytes.length;
      requireWithin(limit, this.#unpacked[limit]);
    }
    this.#chunks.add(kind, bytes);
  }

  #newFiles(): void {
    for (const { asset, files } of this.world.simulation.assets.files) {
      if (!this.#files.has(files.src) && !this.without.has(asset.hash)) this.#record('FILE', files);
      this.#files.add(files.src);
    }
  }

  #once(data: object, save: () => unknown): number {
    if (!this.#written.has(data)) {
      this.#record('PART', save());
      this.#written.set(data, this.#partCount++);
    }
    return this.#written.get(data) as number;
  }

  #part<Data>(name: string, data: Data, save: (data: Data) => Uint8Array): PartIndex {
    const known = [...this.#current, ...this.#earlier];
    let part = known.find((other) => other.data === data);
    if (!part) {
      const bytes = save(data);
      part = {
        data,
        bytes,
        index: known.find((other) => sameBytes(other.bytes, bytes))?.index ?? this.#add(name, bytes),
      };
    }
    this.#current.push(part);
    return part.index;
  }

  #add(name: string, bytes: Uint8Array): PartIndex {
    const last = this.#chains.get(name);
    const mayExtend = last && last.indices.length < longestChain && bytes.length <= mostGrowth * last.wholeBytes;
    const delta = mayExtend && bytes.length >= leastForDelta ? deltaFrom(last.bytes, bytes) : undefined;
    const index = this.#partCount++;
    if (last && delta && delta.fresh.length < mostFreshShare * bytes.length) {
      this.#chunks.add('PART', pack(delta));
      const indices = [...last.indices, index];
      this.#chains.set(name, { ...last, indices, bytes });
      return indices;
    }
    this.#chunks.add('PART', bytes);
    this.#chains.set(name, { indices: [index], wholeBytes: bytes.length, bytes });
    return index;
  }
}

/** All that `work` writes, as one array. */
export function collectBytes(work: (write: (bytes: Uint8Array) => void) => void): Uint8Array {
  const parts: Uint8Array[] = [];
  work((bytes) => parts.push(bytes));
  return joinBytes(parts);
}
