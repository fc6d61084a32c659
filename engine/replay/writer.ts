import type { AssetFiles } from '../assets/read.ts';
import type { PendingInputs } from '../history/history.ts';
import type { State } from '../state.ts';
import type { TableData } from '../table.ts';
import { rulesVersion } from '../version.ts';
import type { WorldParts } from '../world.ts';
import { ChunkWriter } from './chunks.ts';
import { type Delta, deltasFrom, joinBytes, sameBytes } from './delta.ts';
import { requireWithin } from './limits.ts';
import { pack } from './pack.ts';
import type { Header, KeyframeRecord, PartIndex, Parts, TicksRecord } from './records.ts';
import { saveTable } from './tables.ts';

interface Part {
  readonly data: unknown;
  readonly bytes: Uint8Array;
  readonly index: PartIndex;
}

/** A smaller part is written whole. */
const leastForDelta = 4096;

/** Writes one world's records in an order that leaves a usable file after every chunk. */
export class ReplayWriter {
  readonly #chunks: ChunkWriter;
  readonly #files = new Set<AssetFiles>();
  /** The parts of the last keyframe and of this one. What has not changed is not written again. */
  #earlier: Part[] = [];
  #current: Part[] = [];
  /** Under each name, the last large part that was written whole. */
  readonly #bases = new Map<string, { readonly index: number; deltaOf(bytes: Uint8Array): Delta | undefined }>();
  #partCount = 0;

  constructor(
    private readonly world: WorldParts,
    write: (bytes: Uint8Array) => void,
    modules: readonly string[],
  ) {
    const { rules } = world.simulation;
    const header: Header = {
      rulesVersion,
      tickRate: rules.tickRate,
      components: rules.fingerprint.components.split(' ').filter(Boolean),
      resources: rules.resources.map(({ name }) => name),
      needs: [...world.origin.needs],
      modules: [...modules],
      approximate: Boolean(world.history.inexactness),
    };
    this.#chunks = new ChunkWriter(write);
    this.#chunks.add('HEAD', pack(header));
  }

  get bytes(): number {
    return this.#chunks.bytes;
  }

  scene(): void {
    this.#chunks.add('SCEN', pack(this.world.origin.scene()));
  }

  ticks(record: TicksRecord): void {
    this.#newFiles();
    this.#chunks.add('TICK', pack(record));
  }

  keyframe(state: State, first: boolean, pendingInputs?: PendingInputs): void {
    const { assets, resources } = this.world.simulation;
    const entities = state.tables.identity.ids.length;
    requireWithin('entities', entities);
    this.#newFiles();
    const parts = <Data>(group: string, named: [string, Data][], save?: (data: Data) => unknown): Parts =>
      Object.fromEntries(named.map(([name, data]) => [name, this.#part(group && `${group} ${name}`, data, save)]));
    const tables = Object.entries(state.tables).filter(([, { ids }]) => ids.length > 0);
    const grids = tables.flatMap(([, table]) => table.assets.map(assets.get)).filter(({ type }) => type === 'grid');
    const record: KeyframeRecord = {
      first,
      entities,
      globals: state.globals,
      random: state.random,
      setup: this.#part('setup', state.setup),
      tables: parts<TableData>('table', tables, saveTable),
      grids: parts(
        '',
        grids.map((grid) => [grid.hash, grid]),
      ),
      resources: parts('resource', Object.entries(state.resources)),
      neutral: parts(
        'neutral',
        [...resources].map(([name, live]) => [name, live.exportNeutral(state.resources[name])]),
      ),
      ...(pendingInputs && { pendingInputs }),
    };
    this.#chunks.add('KEYF', pack(record));
    [this.#earlier, this.#current] = [this.#current, []];
  }

  end(): void {
    this.#chunks.add('DONE', pack(null));
  }

  #newFiles(): void {
    for (const files of this.world.simulation.assets.files) {
      if (!this.#files.has(files)) this.#chunks.add('FILE', pack(files));
      this.#files.add(files);
    }
  }

  #part<Data>(name: string, data: Data, save: (data: Data) => unknown = (same) => same): PartIndex {
    const known = [...this.#current, ...this.#earlier];
    let part = known.find((other) => other.data === data);
    if (!part) {
      const bytes = pack(save(data));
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
    const base = bytes.length < leastForDelta ? undefined : this.#bases.get(name);
    const delta = base?.deltaOf(bytes);
    this.#chunks.add('PART', delta ? pack(delta) : bytes);
    const index = this.#partCount++;
    if (base && delta) return [base.index, index];
    if (bytes.length >= leastForDelta) this.#bases.set(name, { index, deltaOf: deltasFrom(bytes) });
    return index;
  }
}

/** All that `work` writes, as one array. */
export function collectBytes(work: (write: (bytes: Uint8Array) => void) => void): Uint8Array {
  const parts: Uint8Array[] = [];
  work((bytes) => parts.push(bytes));
  return joinBytes(parts);
}
