// Each edit takes a level and gives a step. None changes anything by itself.
import { type Camera, type Pose, RepriseError } from 'reprise';
import { isPlain, type Plain } from '../json-text.ts';
import { rounded, withValue } from '../json-values.ts';
import type { DraftFiles } from '../protocol.ts';
import { type Item, isEntity, kindOf, type Level } from './level.ts';
import { birthPose, identityPose, localPose, transformOf } from './poses.ts';

/** What one entry of the undo stack changes. */
export interface Step {
  readonly items?: readonly Item[];
  /** Fields of the scene itself. */
  readonly header?: Plain;
  readonly files?: DraftFiles;
  /** What is chosen afterwards, by the keys in `items`. */
  readonly selected?: readonly number[];
}

/** Changes to entities, each with its id. */
export type Sets = readonly (readonly [id: number, changes: Plain])[];

/** A scene is lengthened to leave this many seconds after a new event, so that what comes of it can be watched. */
const secondsAfterEvent = 3;
const defaultDuration = 10;

export function authored(level: Level, key: number): Item {
  const item = level.item(key);
  if (item) return item;
  throw new RepriseError('The simulation made this, so the scene has no place for it. Change its cause instead.');
}

/** As `world.set` merges. An entity holds no `null`, but a change does, to clear what an entity has. */
function merged(patch: Plain, changes: Plain, keepsNull: boolean, isComponent = false): Plain {
  return Object.entries(changes).reduce((result, [key, value]) => {
    const old = isPlain(result[key]) ? result[key] : {};
    const inner = !isComponent && isPlain(value) ? merged(old, value, keepsNull, true) : value;
    return withValue(result, [key], inner ?? (keepsNull ? null : undefined));
  }, patch);
}

const withName = (patch: Plain, name: string): Plain => ('name' in patch ? { ...patch, name } : { name, ...patch });

const replacing = (items: readonly Item[], key: number, changes: Partial<Item>): Item[] =>
  items.map((item) => (item.key === key ? { ...item, ...changes } : item));

/** Puts an entry after all those of its tick. */
function withEntry(level: Level, items: readonly Item[], entry: Item): Item[] {
  const isEarlier = ({ action, time }: Item): boolean =>
    action === 'start' || level.tickOf(time) <= level.tickOf(entry.time);
  return items.toSpliced(items.findLastIndex(isEarlier) + 1, 0, entry);
}

function roomAfter(level: Level, time: number): Plain {
  const duration = Math.ceil(time + secondsAfterEvent);
  return time + secondsAfterEvent > ((level.scene.duration as number) ?? defaultDuration) ? { duration } : {};
}

/** Gives an entity a name if it has none, since that is how others know it. */
function named(level: Level, items: readonly Item[], { key, patch }: Item): [items: readonly Item[], name: string] {
  if (patch.name) return [items, patch.name as string];
  const name = level.freeName(kindOf(patch), new Set(items.map((item) => item.patch.name as string)));
  return [items.map((item) => (item.key === key ? { ...item, patch: withName(item.patch, name) } : item)), name];
}

/** Changes entities from their births, or the changes that entries of the timeline make. */
export function setFromBirth(level: Level, sets: Sets): Step {
  const changesOf = new Map(sets.map(([id, changes]) => [authored(level, id).key, changes]));
  const change = (item: Item): Item => {
    const changes = changesOf.get(item.key);
    return changes ? { ...item, patch: merged(item.patch, changes, false) } : item;
  };
  return { items: level.items.map(change) };
}

/** Adds entries that change entities at a tick, or with `null` remove them. `nameOf` knows those that a game has made. */
export function changeAtTick(
  level: Level,
  tick: number,
  sets: readonly (readonly [id: number, changes: Plain | null])[],
  nameOf: (id: number) => string | undefined,
): Step {
  const time = level.timeOf(tick);
  let { items } = level;
  for (const [id, changes] of sets) {
    let name = level.item(id) ? undefined : nameOf(id);
    if (!name) [items, name] = named(level, items, authored(level, id));
    const last = items.findLast((item) => item.patch.name === name && level.tickOf(item.time) === tick);
    const patch = merged(last?.action === 'set' && changes ? last.patch : { name }, changes ?? {}, true);
    if (last?.action === 'set' && changes) items = replacing(items, last.key, { patch });
    else items = withEntry(level, items, { key: level.newKey(), action: changes ? 'set' : 'remove', time, patch });
    if (changes) continue;
    // Loading refuses an entry that names an entity which has gone.
    const isGone = (item: Item): boolean => {
      const subject = !isEntity(item) && level.tickOf(item.time) > tick ? level.subjectOf(item) : undefined;
      return subject !== undefined && level.lineageOf(subject).some(({ key }) => key === id);
    };
    items = items.filter((item) => !isGone(item));
  }
  return { items, header: roomAfter(level, time) };
}

/** Adds an entity at a tick, or with none, to those that the scene starts with. Its `parent` may be an id. */
export function add(level: Level, entity: Plain, tick?: number): Step {
  let [{ items }, patch] = [level, entity];
  if (typeof entity.name === 'string') patch = { ...patch, name: level.freeName(entity.name) };
  if (typeof entity.parent === 'number') {
    const [withParent, parent] = named(level, items, authored(level, entity.parent));
    [items, patch] = [withParent, { ...patch, parent }];
  }
  const key = level.newKey();
  if (!tick) return { items: [...items, { key, action: 'start', time: 0, patch }], selected: [key] };
  const time = level.timeOf(tick);
  items = withEntry(level, items, { key, action: 'spawn', time, patch });
  return { items, header: roomAfter(level, time), selected: [key] };
}

/** The chosen items, with the descendants of entities and the entries that change or remove any of those. */
function familyOf(level: Level, keys: readonly number[]): Set<Item> {
  const chosen = new Set(keys.map((key) => authored(level, key)));
  const belongs = (item: Item): boolean => {
    const subject = level.subjectOf(item);
    return chosen.has(item) || (subject !== undefined && level.lineageOf(subject).some((one) => chosen.has(one)));
  };
  return new Set(level.items.filter(belongs));
}

/** Removes items as if they had never been. A component that names a removed entity, such as a joint, goes too. */
export function remove(level: Level, keys: readonly number[]): Step {
  const family = familyOf(level, keys);
  const withoutLinks = (item: Item): Item => {
    const isLinked = ([name, fields]: [string, unknown]): boolean => {
      const part = { [name]: fields };
      return (
        level.replace(part, 'entity', (other) => (family.has(level.resolve(other, item) as Item) ? 0 : other)) !== part
      );
    };
    const links = Object.entries(item.patch).filter(isLinked);
    return { ...item, patch: links.reduce((patch, [name]) => withValue(patch, [name], undefined), item.patch) };
  };
  return { items: level.items.filter((item) => !family.has(item)).map(withoutLinks), selected: [] };
}

/** Copies items where they are. Within the copies, each name of an original becomes that of its copy. */
export function duplicate(level: Level, keys: readonly number[]): Step {
  const copies = new Map<Item | undefined, { key: number; name?: string }>();
  const names = new Set<string>();
  for (const item of familyOf(level, keys)) {
    const name = isEntity(item) && item.patch.name ? level.freeName(item.patch.name as string, names) : undefined;
    if (name) names.add(name);
    copies.set(item, { key: level.newKey(), name });
  }
  const copyOf = (item: Item, key: number): Item => {
    const patch = level.replace(structuredClone(item.patch), 'entity', (other) => {
      const copy = copies.get(level.resolve(other, item));
      return copy?.name ?? copy?.key ?? other;
    });
    const name = copies.get(level.subjectOf(item))?.name;
    return { key, action: item.action, time: item.time, patch: name ? { ...patch, name } : patch };
  };
  const added = [...copies].map(([item, { key }]) => copyOf(item as Item, key));
  let items = [...level.items, ...added.filter(({ action }) => action === 'start')];
  for (const copy of added) if (copy.action !== 'start') items = withEntry(level, items, copy);
  return { items, selected: keys.map((key) => copies.get(level.item(key))?.key as number) };
}

/** Renames an entity, and follows that in all that names it. */
export function rename(level: Level, key: number, given: string): Step {
  const [entity, name] = [authored(level, key), given.trim()];
  if (name !== entity.patch.name && level.hasName(name))
    throw new RepriseError(`Another entity is already called "${name}".`);
  const follow = (item: Item): Item => {
    const isOurs = (other: unknown): boolean => typeof other === 'string' && level.resolve(other, item) === entity;
    const patch = level.replace(item.patch, 'entity', (other) => (isOurs(other) ? name : other));
    const isNamed = level.subjectOf(item) === entity;
    if (!name && (patch !== item.patch || (isNamed && item !== entity)))
      throw new RepriseError('It needs a name, since other parts of the scene know it by that.');
    if (!isNamed) return { ...item, patch };
    return { ...item, patch: name ? withName(patch, name) : withValue(patch, ['name'], undefined) };
  };
  return { items: level.items.map(follow) };
}

/** Gives entities another parent, or none. Each is born where it was in the world. */
export function reparent(level: Level, keys: readonly number[], parentKey: number | undefined): Step {
  const parent = parentKey === undefined ? undefined : authored(level, parentKey);
  let [items, name] = parent ? named(level, level.items, parent) : [level.items, null];
  for (const item of keys.map((key) => authored(level, key)).filter(isEntity)) {
    if (parent && level.lineageOf(parent).includes(item))
      throw new RepriseError('An entity cannot be put inside itself, or inside one of its own children.');
    if (parent && parent.action !== 'start' && parent.key > item.key)
      throw new RepriseError(`"${name}" is born later, at ${parent.time} s, and a parent must be there first.`);
    const pose = birthPose(level, item);
    const transform = transformOf(parent ? localPose(birthPose(level, parent), pose) : pose);
    const changes = { parent: name, ...(item.patch.transform || parent ? { transform } : {}) };
    items = replacing(items, item.key, { patch: merged(item.patch, changes, false) });
  }
  return { items };
}

/** Moves one event, or the birth of one entity, to a tick. */
export function retime(level: Level, key: number, tick: number): Step {
  const item = authored(level, key);
  if (tick === level.tickOf(item.time)) return {};
  const time = level.timeOf(tick);
  // An effect that gives its own start would otherwise stay where it was.
  const starts = Object.entries(item.patch).flatMap(([name, fields]) =>
    isPlain(fields) && typeof fields.startTime === 'number'
      ? [[name, { startTime: rounded(fields.startTime + time - item.time) }]]
      : [],
  );
  const moved = { ...item, time, patch: merged(item.patch, Object.fromEntries(starts), true) };
  const others = level.items.filter((other) => other !== item);
  const items = item.entry
    ? replacing(level.items, key, moved)
    : withEntry(level, others, { ...moved, action: 'spawn' });
  return { items, header: time > ((level.scene.duration as number) ?? defaultDuration) ? roomAfter(level, time) : {} };
}

/** Gives a view to the chosen camera, or if none is chosen, to a new one. */
export function keepView(level: Level, { position, rotation, up: _, ...lens }: Camera, chosenKey = 0): Step {
  const chosen = level.item(chosenKey);
  const parent = chosen?.patch.camera ? level.parentOf(chosen) : undefined;
  const pose = { ...identityPose, position, ...(rotation && { rotation }) } as Pose;
  const transform = transformOf(parent ? localPose(birthPose(level, parent), pose) : pose);
  const changes = { transform, camera: { target: null, orthoHeight: null, ...rounded(lens, 4) } };
  if (chosen?.patch.camera && isEntity(chosen)) {
    const [items] = named(level, setFromBirth(level, [[chosenKey, changes]]).items as Item[], chosen);
    return { items, selected: [chosenKey] };
  }
  const hasCamera = level.items.some(({ patch }) => patch.camera);
  return add(level, merged({ name: hasCamera ? 'camera' : 'main' }, changes, false));
}
