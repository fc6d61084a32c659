import type { Asset } from './assets/asset.ts';
import type { Component } from './component.ts';
import type { Reader } from './context.ts';
import type { WorldEvent } from './events.ts';
import { absent } from './fields/layout.ts';
import type { Directory } from './identity.ts';
import { nlerp, type Quat } from './math/quat.ts';
import type { Resource, ResourceType } from './resource.ts';
import { requireSnapshot, type Snapshot } from './snapshot.ts';
import { type Members, rowOfId, type TableData } from './table.ts';
import { type ComponentKey, TableReader } from './table-reader.ts';

function blended(table: TableData, alpha: number): TableData {
  const { layout, previous } = table;
  if (!previous || alpha === 1) return table;
  const numbers = table.numbers.slice();
  for (const { spec, offset, width } of layout.columns) {
    if (!spec.interpolate) continue;
    for (let at = offset; at < numbers.length; at += layout.stride) {
      let moved = false;
      for (let cell = at; cell < at + width; cell++) moved ||= previous[cell] !== numbers[cell];
      if (!moved || previous[at] === absent || numbers[at] === absent) continue;
      if (spec.kind === 'quaternion') {
        const [from, to] = [previous, numbers].map((cells) => [...cells.subarray(at, at + 4)] as Quat);
        numbers.set(nlerp(from, to, alpha), at);
      } else
        for (let cell = at; cell < at + width; cell++)
          numbers[cell] = previous[cell] + (numbers[cell] - previous[cell]) * alpha;
    }
  }
  return { ...table, numbers };
}

class SnapshotReader extends TableReader<TableData> implements Reader<Component> {
  readonly tick: number;
  readonly time: number;
  readonly events: readonly WorldEvent[];
  protected readonly tables: ReadonlyMap<string, TableData>;
  #directory: Directory | undefined;
  #children: Map<number, number[]> | undefined;

  constructor(private readonly snapshot: Snapshot) {
    super();
    ({ tick: this.tick, time: this.time, events: this.events } = snapshot);
    this.tables = new Map(
      Object.entries(snapshot.tables).map(([name, table]) => [name, blended(table, snapshot.alpha)]),
    );
  }

  protected readonly assetOf = (hash: string): Asset => this.snapshot.assets[hash];

  protected get directory(): Directory {
    this.#directory ??= this.buildDirectory();
    return this.#directory;
  }

  protected rowIn({ ids }: TableData, id: number): number {
    return rowOfId(ids, id);
  }

  protected members(table: TableData): Members {
    const rows = new Uint32Array(table.ids.length);
    for (let row = 0; row < rows.length; row++) rows[row] = row;
    return { ids: table.ids, rows };
  }

  /** A renderer asks this of every snapshot, and has no use for the directory's names. */
  override childrenOf(id: number): number[] {
    if (!this.#children) {
      const { ids, numbers: parents } = this.table('identity');
      this.#children = new Map();
      for (let row = 0; row < ids.length; row++)
        if (parents[row] && !this.#children.get(parents[row])?.push(ids[row]))
          this.#children.set(parents[row], [ids[row]]);
    }
    return this.#children.get(id)?.slice() ?? [];
  }

  query(...components: ComponentKey[]): number[] {
    const [first = this.table('identity'), ...others] = components.map((component) => this.table(component));
    const ids: number[] = [];
    for (let row = 0; row < first.ids.length; row++) ids.push(first.ids[row]);
    return others.reduce((kept, table) => kept.filter((id) => this.rowIn(table, id) >= 0), ids);
  }

  viewResource<View>(type: ResourceType<Resource<unknown, View>>): View | undefined {
    return this.snapshot.resources[type.name] as View | undefined;
  }
}

/** Reads a snapshot as one reads a world. Interpolated fields are placed at its `alpha`. */
export function readSnapshot<C extends Component>(snapshot: Snapshot<C>): Reader<C> {
  requireSnapshot(snapshot);
  return new SnapshotReader(snapshot) as Reader<C>;
}
