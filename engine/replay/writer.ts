import type { AssetFiles } from '../assets/library.ts';
import type { PendingInputs } from '../history/history.ts';
import type { State } from '../state.ts';
import type { TableData } from '../table.ts';
import { rulesVersion } from '../version.ts';
import type { WorldParts } from '../world.ts';
import { ChunkWriter } from './chunks.ts';
import { requireWithin } from './limits.ts';
import { pack } from './pack.ts';
import type { Header, KeyframeRecord, TicksRecord } from './records.ts';
import { saveTable } from './tables.ts';

interface Part {
  readonly data: unknown;
  readonly bytes: Uint8Array;
  readonly index: number;
}

function sameBytes(a: Uint8Array, b: Uint8Array): boolean {
  if (a.length !== b.length) return false;
  for (let at = 0; at < a.length; at++) if (a[at] !== b[at]) return false;
  return true;
}

/** Writes one world's records in an order that leaves a usable file after every chunk. */
export class ReplayWriter {
  readonly #chunks: ChunkWriter;
  readonly #files = new Set<AssetFiles>();
  /** The parts of the last keyframe and of this one. What has not changed is not written again. */
  #earlier: Part[] = [];
  #current: Part[] = [];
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
    const parts = <Data>(named: [string, Data][], save?: (data: Data) => unknown): Record<string, number> =>
      Object.fromEntries(named.map(([name, data]) => [name, this.#part(data, save)]));
    const tables = Object.entries(state.tables).filter(([, { ids }]) => ids.length > 0);
    const grids = tables.flatMap(([, table]) => table.assets.map(assets.get)).filter(({ type }) => type === 'grid');
    const record: KeyframeRecord = {
      first,
      entities,
      globals: state.globals,
      random: state.random,
      setup: this.#part(state.setup),
      tables: parts<TableData>(tables, saveTable),
      grids: parts(grids.map((grid) => [grid.hash, grid])),
      resources: parts(Object.entries(state.resources)),
      neutral: parts([...resources].map(([name, live]) => [name, live.exportNeutral(state.resources[name])])),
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

  #part<Data>(data: Data, save: (data: Data) => unknown = (same) => same): number {
    const known = [...this.#current, ...this.#earlier];
    let part = known.find((other) => other.data === data);
    if (!part) {
      const bytes = pack(save(data));
      const equal = known.find((other) => sameBytes(other.bytes, bytes));
      if (!equal) this.#chunks.add('PART', bytes);
      part = { data, bytes, index: equal?.index ?? this.#partCount++ };
    }
    this.#current.push(part);
    return part.index;
  }
}

/** All that `work` writes, as one array. */
export function collectBytes(work: (write: (bytes: Uint8Array) => void) => void): Uint8Array {
  const parts: Uint8Array[] = [];
  work((bytes) => parts.push(bytes));
  const all = new Uint8Array(parts.reduce((sum, { length }) => sum + length, 0));
  let at = 0;
  for (const part of parts) {
    all.set(part, at);
    at += part.length;
  }
  return all;
}
