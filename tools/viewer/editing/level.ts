import type { World } from 'reprise';
import { baseName } from '../file-kinds.ts';
import { isPlain, type Plain } from '../json-text.ts';
import { freeName } from '../json-values.ts';
import type { ComponentSpec } from '../protocol.ts';
import { replaceFields } from '../simulation/references.ts';

/** An entity of a scene's list, or an entry of its timeline. */
export interface Item {
  /** For an entity, the id that a world gives it. For any other entry, minus one more than its index. */
  readonly key: number;
  readonly action: 'start' | 'spawn' | 'set' | 'remove';
  /** In seconds. */
  readonly time: number;
  /** The entity or the changes. A removal has only a name. */
  readonly patch: Plain;
  /** The timeline's entry, as it was parsed. */
  readonly entry?: Plain;
}

export const isEntity = ({ action }: Item): boolean => action === 'start' || action === 'spawn';

/** These say least about what an entity is. */
export const commonComponents = ['name', 'parent', 'transform', 'material', 'body'];

/** What an unnamed entity is called: by its model's file, its kind of shape, or its most telling component. */
export function kindOf(patch: Plain): string {
  const component = Object.keys(patch).find((key) => !commonComponents.includes(key));
  const { src, kind, preset } = (component && isPlain(patch[component]) ? patch[component] : {}) as Plain;
  if (typeof src === 'string' && !src.startsWith('data:')) return baseName(src);
  return `${(component === 'shape' && kind) || (component === 'effect' && preset) || (component ?? 'entity')}`;
}

function itemsOf({ entities, timeline = [] }: Plain, tickRate: number): Item[] {
  const starts = (entities as Plain[]).map((patch, at): Item => ({ key: at + 1, action: 'start', time: 0, patch }));
  const entries = (timeline as Plain[]).map((entry, at) => {
    const action = (['spawn', 'set', 'remove'] as const).find((name) => entry[name] !== undefined) ?? 'spawn';
    const patch = (action === 'remove' ? { name: entry.remove } : entry[action]) as Plain;
    return { key: -1 - at, action, time: entry.time as number, patch, entry };
  });
  const spawns = entries.filter(isEntity).sort((a, b) => Math.round(a.time * tickRate) - Math.round(b.time * tickRate));
  for (const [rank, spawn] of spawns.entries()) spawn.key = starts.length + rank + 1;
  return [...starts, ...entries];
}

function entryOf({ action, time, patch, entry }: Item): Plain {
  const given = action === 'remove' ? patch.name : patch;
  return entry?.time === time && entry[action] === given ? entry : { ...entry, time, [action]: given };
}

/** A parsed scene, as the editor sees it. It never changes: an edit makes another. */
export class Level {
  /** The entities and then the timeline, in the file's order. */
  readonly items: readonly Item[];
  readonly #byKey: ReadonlyMap<number, Item>;
  readonly #byName = new Map<string, Item[]>();
  #lastKey: number;

  constructor(
    readonly scene: Plain,
    readonly components: readonly ComponentSpec[],
    readonly tickRate: number,
  ) {
    this.items = itemsOf(scene, tickRate);
    this.#byKey = new Map(this.items.map((item) => [item.key, item]));
    // These lie beyond every id that a world gives out.
    this.#lastKey = 2 ** 52;
    for (const item of this.items.filter(isEntity).sort((a, b) => a.key - b.key)) {
      const name = (item.patch.name as string | undefined)?.normalize();
      if (name) this.#byName.set(name, [...(this.#byName.get(name) ?? []), item]);
    }
  }

  item(key: number): Item | undefined {
    return this.#byKey.get(key);
  }

  /** A key for an item that is being added. */
  newKey(): number {
    return ++this.#lastKey;
  }

  tickOf(time: number): number {
    return Math.round(time * this.tickRate);
  }

  /** The shortest decimal that stands for a tick. */
  timeOf(tick: number): number {
    for (let decimals = 0; ; decimals++) {
      const time = Number((tick / this.tickRate).toFixed(decimals));
      if (this.tickOf(time) === tick) return time;
    }
  }

  hasName(name: string): boolean {
    return this.#byName.has(name.normalize());
  }

  freeName(wanted: string, alsoTaken: ReadonlySet<string> = new Set()): string {
    return freeName(wanted, (name) => this.hasName(name) || alsoTaken.has(name));
  }

  /** The entity that an id or a name means in an item. A name can pass from one entity to a later one. */
  resolve(reference: unknown, from: Item): Item | undefined {
    if (typeof reference !== 'string') return this.item(reference as number);
    const holders = this.#byName.get(reference.normalize()) ?? [];
    const isBefore = (other: Item): boolean =>
      (this.tickOf(other.time) - this.tickOf(from.time) || this.items.indexOf(other) - this.items.indexOf(from)) <= 0;
    return holders.length > 1 ? (holders.findLast(isBefore) ?? holders[0]) : holders[0];
  }

  /** The entity that an item is, or that it changes or removes. */
  subjectOf(item: Item): Item | undefined {
    return isEntity(item) ? item : this.resolve(item.patch.name, item);
  }

  parentOf(item: Item): Item | undefined {
    return isEntity(item) && item.patch.parent ? this.resolve(item.patch.parent, item) : undefined;
  }

  /** An entity and its ancestors, nearest first. */
  lineageOf(item: Item): Item[] {
    const parent = this.parentOf(item);
    return parent ? [item, ...this.lineageOf(parent)] : [item];
  }

  /** Replaces the value of every field of one kind. If none differs, the patch itself is given back. */
  replace(patch: Plain, kind: 'entity' | 'asset', replace: (value: string | number) => unknown): Plain {
    let differs = false;
    const copy = replaceFields(patch, this.components as World['components'], kind, (value: string | number) => {
      const other = replace(value);
      differs ||= other !== value;
      return other;
    });
    return differs ? copy : patch;
  }

  /** The paths of the files that a patch names. */
  filesOf(patch: Plain): string[] {
    const paths: string[] = [];
    this.replace(patch, 'asset', (path) => paths[paths.push(path as string) - 1]);
    return paths;
  }

  get files(): string[] {
    const patches = [(this.scene.defaults ?? {}) as Plain, ...this.items.map(({ patch }) => patch)];
    return [...new Set(patches.flatMap((patch) => this.filesOf(patch)))];
  }

  /** The level that has these items, and the key that each has there. Ids that name entities follow them. */
  withItems(items: readonly Item[], header: Plain = {}): { level: Level; keys: Map<number, number> } {
    const starts = items.filter(({ action }) => action === 'start');
    const ordered = [...starts, ...items.filter(({ action }) => action !== 'start')];
    const sceneOf = (all: readonly Item[]): Plain => {
      const timeline = all.slice(starts.length).map(entryOf);
      const entities = all.slice(0, starts.length).map(({ patch }) => patch);
      const added = Object.entries(header).filter(([key]) => !(key in this.scene));
      const scene = { ...Object.fromEntries(added), ...this.scene, ...header, entities };
      return timeline.length > 0 || this.scene.timeline ? { ...scene, timeline } : scene;
    };
    const keys = new Map(itemsOf(sceneOf(ordered), this.tickRate).map(({ key }, at) => [ordered[at].key, key]));
    const hasShifted = ordered.some((item) => isEntity(item) && keys.get(item.key) !== item.key);
    const follow = (item: Item): Item => ({
      ...item,
      patch: this.replace(item.patch, 'entity', (id) => keys.get(id as number) ?? id),
    });
    return {
      level: new Level(sceneOf(hasShifted ? ordered.map(follow) : ordered), this.components, this.tickRate),
      keys,
    };
  }
}
