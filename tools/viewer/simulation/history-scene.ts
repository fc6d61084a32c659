import { type Entity, type Recording, RepriseError, type Scene, type World } from 'reprise';
import type { Plain } from '../json-text.ts';
import { type Path, valueAt, withValue } from '../json-values.ts';
import { idsIn, replaceFields, replaceIds } from './references.ts';

type Call = Recording['calls'][number];

export interface SceneHistory {
  readonly scene: Scene;
  readonly calls: readonly Call[];
  readonly tickRate: number;
  /** The length of the timeline, in seconds. */
  readonly duration: number;
  readonly components: World['components'];
  /** Makes another world like the one that the calls were made on. */
  load(scene: Scene): Promise<World>;
}

/** A timeline knows entities by name and calls know them by id, so each gets a name, which is kept if it is used. */
class NameAllocator {
  readonly used = new Set<string>();
  /** Where the scene has the entities that were given one. */
  readonly places = new Map<string, Path>();
  #count = 0;

  constructor(private readonly taken: string) {}

  give(entity: Entity, place?: Path): Entity {
    if (entity.name) return entity;
    let name: string;
    do name = `${entity.shape?.kind ?? 'entity'} ${++this.#count}`;
    while (this.taken.includes(JSON.stringify(name)));
    if (place) this.places.set(name, place);
    return { ...entity, name };
  }

  giveAll(scene: Scene): Scene {
    return {
      ...scene,
      entities: scene.entities.map((entity, index) => this.give(entity, ['entities', index])),
      timeline: scene.timeline?.map((entry, index) =>
        'spawn' in entry ? { ...entry, spawn: this.give(entry.spawn, ['timeline', index, 'spawn']) } : entry,
      ),
    };
  }
}

async function repeat(call: Call, world: World): Promise<void> {
  if (call.kind === 'remove') world.remove(call.id);
  if (call.kind !== 'spawn' && call.kind !== 'set') return;
  const patch = call.kind === 'spawn' ? call.entity : call.changes;
  const sources: string[] = [];
  replaceFields(patch, world.components, 'asset', (src: string) => sources.push(src));
  for (const src of sources) await world.load(src);
  if (call.kind === 'spawn') world.spawn(patch as Entity);
  else world.set(call.id, patch as Entity);
}

/** The timeline's form of a call whose ids have been replaced by names. */
function actionOf(call: Call): Plain {
  if (call.kind === 'spawn') return { spawn: call.entity };
  if (call.kind === 'remove') return { remove: call.id };
  if (call.kind === 'set' && call.changes.name === undefined) return { set: { name: call.id, ...call.changes } };
  const what = { set: 'a renaming', inputs: "players' inputs", command: 'commands' }[call.kind];
  throw new RepriseError(`This history has ${what}, which a scene cannot hold. Save a replay instead.`);
}

/** The calls as timeline entries. Which entity an id stood for is found by running them again, with names. */
async function entriesOf(history: SceneHistory, names: NameAllocator): Promise<Plain[]> {
  const { scene, calls, components, tickRate } = history;
  // A call that a scene cannot hold is refused before the slow part.
  for (const call of calls) actionOf(call);
  const last = calls.findLastIndex((call) => idsIn(call, components).length > 0);
  const probe = last < 0 ? undefined : await history.load(names.giveAll(scene));
  const entries: { entry: Plain; name?: string }[] = [];
  try {
    for (const [index, call] of calls.entries()) {
      const world = index <= last ? probe : undefined;
      world?.step(call.tick - world.tick);
      const used: (string | undefined)[] = [];
      const action = actionOf(replaceIds(call, components, (id) => used[used.push(world?.nameOf(id)) - 1]));
      const isWhole = !used.includes(undefined);
      const entity = call.kind === 'spawn' && isWhole ? names.give(call.entity as Entity) : undefined;
      if (world) await repeat(entity ? ({ ...call, entity } as Call) : call, world);
      if (!isWhole) continue;
      for (const name of used) names.used.add(name as string);
      entries.push({ entry: { time: Number((call.tick / tickRate).toFixed(6)), ...action }, name: entity?.name });
    }
  } finally {
    probe?.dispose();
  }
  return entries.map(({ entry, name }) =>
    name && names.used.has(name) ? { ...entry, spawn: { name, ...(entry.spawn as Plain) } } : entry,
  );
}

/**
 * A replay's scene, with the calls added to its timeline. A call on an entity that the
 * simulation made by itself, such as a shell's explosion, has no name to go by and is left out.
 */
export async function sceneOfHistory(history: SceneHistory): Promise<{ scene: Scene; leftOut: number }> {
  const { calls, duration } = history;
  let { scene } = history;
  const names = new NameAllocator(JSON.stringify([scene, calls]));
  const entries = await entriesOf(history, names);
  for (const [name, place] of names.places)
    if (names.used.has(name)) scene = withValue(scene, place, { name, ...(valueAt(scene, place) as Plain) });
  if (entries.length)
    scene = { ...scene, duration, timeline: [...(scene.timeline ?? []), ...entries] as Scene['timeline'] };
  return { scene, leftOut: calls.length - entries.length };
}
