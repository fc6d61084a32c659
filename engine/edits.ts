import type { AssetLibrary } from './assets/library.ts';
import type { Component } from './component.ts';
import type { Context, EntityRef } from './context.ts';
import { type Path, RepriseError, refuseValue, showPath, showValue, suggestion, within } from './error.ts';
import { type Draft, readRow } from './fields/layout.ts';
import { isPlain, type Plain } from './fields/parse.ts';
import { type Components, fillDraft, type Patch, parsePatch, visitAssets } from './patch.ts';
import type { Store } from './storage/store.ts';
import type { Table } from './storage/table.ts';

/** Fields that every new component of a kind starts from. */
export type Defaults = Readonly<Record<string, Plain>>;

export interface Edit {
  readonly id: number;
  /** Names in it are not yet ids, since after a rollback a name may belong to another entity. */
  readonly patch: Patch;
  /** Each table's new row, or `null` where the entity leaves it. */
  readonly rows: ReadonlyMap<Table, Draft | null>;
}

export function entityLabel(name: unknown, otherwise: string): string {
  return typeof name === 'string' ? `entity ${showValue(name)}` : otherwise;
}

/** Checks changes against the entities as they stand. Nothing is written until all of a change has passed. */
export class Edits {
  readonly #inWorldOrder: (a: string, b: string) => number;
  readonly #entityCheckers: readonly Table[];

  constructor(
    private readonly store: Store,
    private readonly components: Components,
    private readonly assets: AssetLibrary,
    /** Runs a component's hook. */
    private readonly withContext: (hook: (context: Context<Component>) => Plain | undefined) => Plain | undefined,
  ) {
    const places = new Map(Array.from(components.keys(), (name, index) => [name, index]));
    this.#inWorldOrder = (a, b) => (places.get(a) ?? -1) - (places.get(b) ?? -1);
    this.#entityCheckers = [...store.tables.values()].filter(
      ({ definition }) => definition.checkEntity ?? definition.revise,
    );
  }

  readonly findNamed = (name: string, path: Path): number => {
    const id = this.store.find(name);
    if (id !== undefined) return id;
    const hint = suggestion(name, this.store.directory.names());
    throw new RepriseError(`${showPath(path)} is ${showValue(name)}, but no entity has that name${hint}`, { path });
  };

  /** The id of an entity, which must exist. */
  requireLive(entity: EntityRef, path: Path = ['id']): number {
    if (typeof entity === 'string') return this.findNamed(entity, path);
    if (this.store.has(entity)) return entity;
    const hint = typeof entity === 'number' ? ', and this one was removed or never spawned' : '';
    throw refuseValue(path, entity, `the id or the name of an entity that exists${hint}`);
  }

  /** A spawn if `id` does not exist yet, and otherwise a set. */
  prepare(id: number, input: unknown, defaults: Defaults, find = this.findNamed): Edit {
    const { store } = this;
    const exists = store.has(id);
    const label = (): string =>
      exists
        ? entityLabel(store.nameOf(id), `entity ${id}`)
        : entityLabel(isPlain(input) ? input.name : undefined, 'new entity');
    return within(label, [], () => {
      let namesOthers = false;
      const patch = parsePatch(this.components, input, (name, path) => {
        namesOthers = true;
        return find(name, path);
      });
      visitAssets(this.components, input, (value, { types }, path) => {
        this.assets.addIfMade(value);
        // A component's own fields are looked up as their rows are filled.
        if (path.length > 2 && typeof value === 'string') this.assets.require(value, types, path);
      });
      const rows = new Map<Table, Draft | null>();
      const draft = (table: Table, given: Plain): void => {
        const row = table.rowOf(id);
        const { definition } = table;
        const fields = row < 0 && defaults[definition.name] ? { ...defaults[definition.name], ...given } : given;
        rows.set(table, fillDraft(table.draft(row), table, fields, row < 0, this.assets));
      };
      if (!exists || patch.parent !== undefined || (patch.name !== undefined && patch.name !== store.nameOf(id))) {
        this.#checkIdentity(id, patch);
        draft(store.identities, { name: patch.name, parent: patch.parent === null ? 0 : patch.parent });
      }
      const isSetFree = patch.parent !== undefined && !patch.parent && store.parentOf(id) !== undefined;
      const changes = isSetFree ? this.#withKept(id, patch) : patch;
      // In the world's order, so that the order of keys in the input changes nothing.
      for (const name of Object.keys(changes).sort(this.#inWorldOrder)) {
        const component = this.components.get(name);
        if (!component) continue;
        const given = changes[name] as Plain | null;
        if (given === null) rows.set(store.table(name), null);
        if (!given) continue;
        const other =
          component.unique &&
          store
            .table(name)
            .members()
            .ids.find((holder) => holder !== id);
        if (other)
          throw new RepriseError(
            `a world has one "${name}", and ${entityLabel(store.nameOf(other), `entity ${other}`)} has it already`,
            { path: [name] },
          );
        draft(store.table(name), given);
      }
      const parent = patch.parent === undefined ? store.parentOf(id) : (patch.parent as number | null);
      this.#checkEntity(id, parent ?? 0, rows, exists);
      return { id, patch: namesOthers ? parsePatch(this.components, input) : patch, rows };
    });
  }

  commit({ id, rows }: Edit, teleport: boolean): void {
    const { store } = this;
    const renames = rows.has(store.identities);
    const parent = store.parentOf(id);
    if (renames) store.directory.delete(id, store.nameOf(id), store.parentOf(id));
    const row = store.ensureRow(id);
    for (const [table, draft] of rows) {
      if (!draft) {
        if (table.rowOf(id) >= 0) table.leave(id, row);
        continue;
      }
      const isNew = table.join(id, row);
      table.write(id, row, draft);
      if (isNew || teleport) table.teleport(id, row);
    }
    if (!renames) return;
    store.directory.add(id, store.nameOf(id), store.parentOf(id));
    // Where it was at the tick before is in another frame.
    if (store.parentOf(id) !== parent) store.forgetPrevious(id);
  }

  /** Removes an entity and its descendants, children first, with a word to `removing` before each. */
  remove(id: number, removing: (id: number) => void): void {
    const { store } = this;
    const family = [id];
    for (const member of family) for (const child of store.childrenOf(member)) family.push(child);
    for (const member of family.reverse()) {
      removing(member);
      store.directory.delete(member, store.nameOf(member), store.parentOf(member));
      store.destroy(member);
    }
  }

  /** A change that takes an entity's parent away, with what its components keep through that. */
  #withKept(id: number, patch: Patch): Patch {
    const changes: Plain = { ...patch };
    for (const component of this.components.values()) {
      const given = patch[component.name] as Plain | null | undefined;
      if (!component.setFree || given === null) continue;
      const kept = this.withContext((context) => component.setFree?.(context, id, given !== undefined));
      if (kept) changes[component.name] = { ...kept, ...given };
    }
    return changes;
  }

  #checkEntity(id: number, parent: number, rows: Map<Table, Draft | null>, exists: boolean): void {
    const { store } = this;
    const view = (component: Component): never => {
      const table = store.table(component);
      const draft = rows.get(table);
      if (draft === undefined) return store.view(id, component);
      return (draft ? readRow(table.layout, draft, 0, this.assets.get, false) : undefined) as never;
    };
    for (const table of exists ? this.#entityCheckers : rows.keys()) {
      const { definition } = table;
      if (rows.has(table) ? !rows.get(table) : table.rowOf(id) < 0) continue;
      definition.checkEntity?.(view);
      const more =
        definition.revise && this.withContext((context) => definition.revise?.(context, { id, parent, view }));
      if (more)
        rows.set(table, fillDraft(rows.get(table) ?? table.draft(table.rowOf(id)), table, more, false, this.assets));
    }
  }

  #checkIdentity(id: number, { name, parent }: Patch): void {
    const holder = name ? this.store.find(name) : undefined;
    if (holder !== undefined && holder !== id)
      throw refuseValue(['name'], name, `unique, and entity ${holder} has it already`);
    if (!parent) return;
    this.requireLive(parent as number, ['parent']);
    if (parent !== id && this.store.childrenOf(id).length === 0) return;
    for (let ancestor = parent as number | undefined; ancestor; ancestor = this.store.parentOf(ancestor))
      if (ancestor === id)
        throw refuseValue(['parent'], parent, 'neither the entity itself nor one of its descendants');
  }
}
