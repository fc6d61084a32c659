import type { Asset } from './assets/asset.ts';
import type { Component } from './component.ts';
import type { Reader } from './context.ts';
import type { WorldEvent } from './events.ts';
import { refuseExtraArguments } from './misuse.ts';
import type { Resource, ResourceType } from './resource.ts';
import { type Snapshot, tablesOf } from './snapshot.ts';
import { Directory, identityLayout } from './storage/identity.ts';
import { SnapshotTable } from './storage/snapshot-table.ts';
import { emptyTable, pageAt, pagesOf, unsharedKeys } from './storage/table-data.ts';
import { type ComponentKey, TableReader } from './storage/table-reader.ts';

class SnapshotReader extends TableReader<SnapshotTable> implements Reader<Component> {
  readonly tables = new Map<string, SnapshotTable>();
  readonly identities: SnapshotTable;
  #snapshot: Snapshot;
  readonly #directory = new Directory();
  /** The identities that the directory holds. */
  #indexed = emptyTable(identityLayout);

  constructor(snapshot: Snapshot) {
    super();
    this.#snapshot = snapshot;
    this.show(snapshot);
    this.identities = this.table('identity');
  }

  readonly assetOf = (hash: string): Asset => this.#snapshot.assets[hash];

  get tick(): number {
    return this.#snapshot.tick;
  }

  get time(): number {
    return this.#snapshot.time;
  }

  get timeOffset(): number {
    return this.#snapshot.timeOffset;
  }

  get gravity(): Snapshot['gravity'] {
    return this.#snapshot.gravity;
  }

  get events(): readonly WorldEvent[] {
    return this.#snapshot.events;
  }

  get directory(): Directory {
    const [before, now] = [this.#indexed, this.identities.shown];
    for (const key of unsharedKeys(before, now)) this.#directory.replace(pageAt(before, key), pageAt(now, key));
    this.#indexed = now;
    return this.#directory;
  }

  show(snapshot: Snapshot): void {
    const captured = tablesOf(snapshot);
    this.#snapshot = snapshot;
    // A component that this snapshot's world lacks stays, with no entity, so that its revision goes on rising.
    for (const [name, table] of this.tables)
      if (!captured[name] && table.count) table.show(emptyTable(table.layout), 1);
    for (const name in captured) {
      const table = this.tables.get(name);
      if (table) table.show(captured[name], snapshot.alpha);
      else this.tables.set(name, new SnapshotTable(captured[name], snapshot.alpha));
    }
  }

  query(...components: ComponentKey[]): number[] {
    const tables = components.map((component) => this.table(component)).sort((a, b) => a.count - b.count);
    const [smallest = this.identities, ...others] = tables;
    const ids: number[] = [];
    if (smallest.count === 0) return ids;
    for (const page of pagesOf(smallest.shown))
      for (const id of page.ids) if (others.every((table) => table.rowOf(id) >= 0)) ids.push(id);
    return ids;
  }

  viewResource<View>(type: ResourceType<Resource<unknown, View>>): View | undefined {
    return this.#snapshot.resources[type.name] as View | undefined;
  }
}

/** Reads a snapshot as one reads a world. Interpolated fields are placed at its `alpha`. */
export function readSnapshot<C extends Component>(snapshot: Snapshot<C>): Reader<C> {
  refuseExtraArguments('readSnapshot', 1, arguments);
  return new SnapshotReader(snapshot) as Reader<C>;
}

/** Reads one snapshot after another through the same reader, so that what it has `cached` follows them as it does a world. */
export class SnapshotFollower {
  #reader: SnapshotReader | undefined;

  follow<C extends Component>(snapshot: Snapshot<C>): Reader<C> {
    this.#reader?.show(snapshot);
    this.#reader ??= new SnapshotReader(snapshot);
    return this.#reader as Reader<C>;
  }
}
