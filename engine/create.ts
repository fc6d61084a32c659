import { type Accelerator, checkAccelerator } from './accelerator.ts';
import type { Asset } from './assets/asset.ts';
import { AssetLibrary, type AssetOptions, readAsset } from './assets/library.ts';
import type { Component } from './component.ts';
import { type Path, RepriseError, refuseValue, showPath, unknownName, within } from './error.ts';
import { field, type Inputs } from './fields/field.ts';
import { isPlain, type Plain, parseField, parseFields } from './fields/parse.ts';
import { History, type HistoryOptions } from './history/history.ts';
import { deepFreeze } from './patch.ts';
import { rehearse } from './scene/rehearse.ts';
import { parseSceneBody, parseSceneHeader, type SceneBody, sceneAssets } from './scene/scene.ts';
import { applyTimeline, makeTimeline } from './scene/timeline.ts';
import { type Features, makeRules, type Setup, seedText, setupFields } from './setup.ts';
import { Simulation } from './simulation.ts';
import { type Snapshot, takeSnapshot } from './snapshot.ts';
import type { AfterSystem } from './tick.ts';
import { type Origin, World } from './world.ts';

const recordFields = {
  memoryBudget: field.number({ default: 64 * 1024 * 1024, min: 0, unit: 'bytes' }),
  keyframeInterval: field.integer({ default: 30, min: 1, unit: 'ticks' }),
  window: field.optional(field.number({ min: 0, unit: 's' })),
};

/** Seconds that a world without a recording still keeps, so that late inputs work. */
const rollbackWindow = 10;

export interface KernelOptions<C extends Component> extends Inputs<typeof setupFields>, Features<C>, AssetOptions {
  /** True, the default, keeps the whole history to seek in; false keeps only the last ten seconds. */
  readonly record?: boolean | Inputs<typeof recordFields>;
  readonly afterSystem?: AfterSystem;
  /** What `world.advance` steps flowing water on, with the same results. */
  readonly accelerator?: Accelerator;
}

/** What tells each kind of definition from the others. */
const featureMarks = {
  components: 'fields',
  systems: 'run',
  resources: 'create',
  commands: 'run',
  assetTypes: 'decode',
};
const featureKeys = Object.keys(featureMarks) as (keyof Features)[];
const optionKeys = [
  ...Object.keys(setupFields),
  ...featureKeys,
  'record',
  'afterSystem',
  'accelerator',
  'base',
  'read',
];

function checkOptions(options: KernelOptions<Component>, alsoKnown: readonly string[]): void {
  if (!isPlain(options as unknown)) throw refuseValue(['options'], options, 'an object');
  const known = [...optionKeys, ...alsoKnown];
  for (const key of Object.keys(options)) if (!known.includes(key)) throw unknownName('option', key, known, []);
  for (const key of featureKeys) {
    const list: unknown = options[key] ?? [];
    if (!Array.isArray(list) || !list.every((item) => isPlain(item) && item[featureMarks[key]]))
      throw refuseValue([key], list, `a list of definitions, each with "${featureMarks[key]}"`);
  }
  for (const key of ['afterSystem', 'read'] as const)
    if (options[key] !== undefined && typeof options[key] !== 'function')
      throw refuseValue([key], options[key], 'a function');
}

/** A game's definitions, each as its kind and its name. */
function needsOf(game: Features): string[] {
  const components = [game, ...(game.systems ?? [])].flatMap((holder) => holder.components ?? []);
  const needs = featureKeys.flatMap((key) =>
    (key === 'components' ? components : (game[key] ?? [])).map(
      (definition) => `${key.slice(0, -1)} ${'name' in definition ? definition.name : definition.type}`,
    ),
  );
  return [...new Set(needs)];
}

function historyOptions(record: unknown = true): HistoryOptions {
  const given = typeof record === 'boolean' ? { window: record ? undefined : rollbackWindow } : record;
  return parseFields(recordFields, given, ['record']);
}

function populate(simulation: Simulation, { entities }: SceneBody): void {
  simulation.populate(entities, (index, work) =>
    within(entities[index].name ? '' : `entities[${index}]`, ['entities', index], work),
  );
}

async function assemble(
  builtIn: Features,
  scene: unknown,
  options: KernelOptions<Component>,
  locate: (path: Path) => string,
): Promise<World> {
  const header = parseSceneHeader(scene);
  const { seed = header.seed, tickRate: rate = header.tickRate, gravity: pull = header.gravity } = options;
  const { tickRate, gravity, ...chosen } = parseFields(setupFields, { seed, tickRate: rate, gravity: pull }, []);
  const rules = makeRules(tickRate, [builtIn, options]);
  const body = parseSceneBody(rules.components, scene as Plain);
  const recording = historyOptions(options.record);

  const assets = new AssetLibrary();
  for (const [src, path] of sceneAssets(rules.components, body)) {
    const file = await readAsset(rules.assetTypes, src, options).catch((error: RepriseError) => {
      throw new RepriseError(`${showPath(path)}: ${error.message}`, { path, cause: error.cause });
    });
    assets.addFile(file);
  }

  const entries = body.timeline.map(({ time, action }, index) => {
    const place = `${locate(['timeline', index])}timeline[${index}]`;
    return { tick: Math.round(time * tickRate), action, place };
  });
  const setup: Setup = deepFreeze({
    seed: seedText(chosen.seed),
    gravity,
    defaults: body.defaults,
    timeline: makeTimeline(entries),
  });
  if (entries.length) {
    const scratch = new Simulation(rules, setup, assets);
    populate(scratch, body);
    rehearse(scratch, body.timeline, Boolean(options.systems?.length));
  }

  const simulation = new Simulation(rules, setup, assets);
  simulation.accelerator = checkAccelerator(options.accelerator);
  let blankResources: Origin['blankResources'];
  try {
    for (const type of rules.resources) simulation.resources.set(type.name, await type.create(simulation));
    blankResources = simulation.captureState().resources;
    populate(simulation, body);
    applyTimeline(simulation);
  } catch (error) {
    for (const resource of simulation.resources.values()) resource.dispose?.();
    throw error;
  }
  const { format, duration } = header;
  const origin: Origin = {
    files: { base: options.base, read: options.read },
    needs: needsOf(options),
    blankResources,
    scene: () => {
      const timeline = body.timeline.map(({ time, action }) => ({ time, ...action }));
      return { format, seed: setup.seed, tickRate, gravity, duration, ...body, timeline };
    },
  };
  return new World(simulation, new History(simulation, recording, options.afterSystem), origin, duration);
}

/** Makes a world from a scene. Options win over the scene's own seed, tick rate and gravity. */
export async function buildWorld(
  builtIn: Features,
  scene: unknown,
  options: KernelOptions<Component>,
  alsoKnown: readonly string[] = [],
  placeOf?: (path: Path) => string,
): Promise<World> {
  checkOptions(options, alsoKnown);
  const locate = (path: Path): string => (placeOf ? `${placeOf(path)}: ` : '');
  try {
    return await assemble(builtIn, scene, options, locate);
  } catch (error) {
    if (!(error instanceof RepriseError) || !placeOf) throw error;
    throw new RepriseError(locate(error.path) + error.message, { path: error.path, cause: error.cause });
  }
}

export interface SnapshotContents<Entity> extends Omit<Inputs<typeof setupFields>, 'tickRate'> {
  /** Seconds, on the host's clock. */
  readonly time: number;
  readonly entities: readonly Entity[];
  /** Files that the entities name, by `src`, from `loadAsset`. */
  readonly assets?: Readonly<Record<string, Asset>>;
}

const timeField = field.number({ min: -1e12, max: 1e12, unit: 's' });

/** A simulation that stands at a host's time for ever. */
class Still extends Simulation {
  hostTime = 0;

  override get time(): number {
    return this.hostTime;
  }
}

/** A snapshot with no world behind it. */
export function buildSnapshot(features: readonly Features[], contents: SnapshotContents<unknown>): Snapshot<never> {
  if (!isPlain(contents as unknown)) throw refuseValue(['contents'], contents, 'an object with "time" and "entities"');
  const { time, assets: files = {}, ...scene } = contents;
  const { seed, gravity, tickRate } = parseSceneHeader(scene);
  const rules = makeRules(tickRate, features);
  const body = parseSceneBody(rules.components, scene);
  const assets = new AssetLibrary();
  if (body.timeline.length) throw new RepriseError('a snapshot has no timeline; give each effect a startTime');
  for (const [src, asset] of Object.entries(files)) {
    if (!asset?.hash) throw refuseValue(['assets', src], asset, 'what `await loadAsset()` gives');
    assets.add(asset, src);
  }
  const setup = deepFreeze({ seed: seedText(seed), gravity, defaults: body.defaults, timeline: [] });
  const still = new Still(rules, setup, assets);
  still.hostTime = parseField(timeField, time, ['time']) as number;
  populate(still, body);
  return Object.freeze({ ...takeSnapshot(still), span: Object.freeze([time, time] as const) });
}
