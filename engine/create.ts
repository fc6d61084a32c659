import { checkAccelerator } from './accelerator.ts';
import type { Asset } from './assets/asset.ts';
import { AssetLibrary } from './assets/library.ts';
import { readAsset, reportWarnings } from './assets/read.ts';
import type { Component } from './component.ts';
import { type Path, RepriseError, refuseValue, showPath } from './error.ts';
import { field, type Inputs } from './fields/field.ts';
import { isPlain, type Plain, parseField, parseFields } from './fields/parse.ts';
import { loadDigest } from './hash.ts';
import { History } from './history/history.ts';
import { LeasedContext } from './leased-context.ts';
import { checkOptions, historyOptions, type KernelOptions, needsOf } from './options.ts';
import { deepFreeze } from './patch.ts';
import { rehearse } from './scene/rehearse.ts';
import { parseSceneBody, parseSceneHeader, sceneAssets } from './scene/scene.ts';
import { type Features, makeRules, type Rules, type Setup, seedText, setupFields } from './setup.ts';
import { Simulation } from './simulation.ts';
import { type Snapshot, takeSnapshot } from './snapshot.ts';
import { applyTimeline, makeTimeline } from './timeline.ts';
import { type Origin, World } from './world.ts';

/** Only a replay asks for the scene, and as objects it would be a third of what a still entity costs. */
function keepScene(scene: object): () => object {
  return JSON.parse.bind(JSON, JSON.stringify(scene));
}

/** A migration to a version that the game does not declare would be applied to what the game itself has recorded. */
function requireVersionOfMigrations({ components, gameVersion }: Rules): void {
  for (const { name, migrations = [] } of components.values())
    for (const { version } of migrations)
      if (version > gameVersion)
        throw refuseValue(['gameVersion'], gameVersion, `at least ${version}, since "${name}" has a migration to that`);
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
  requireVersionOfMigrations(rules);
  const adjustments: string[] = [];
  const assets = new AssetLibrary();
  const body = parseSceneBody(rules.components, assets, scene as Plain, (message) => adjustments.push(message));
  const recording = historyOptions(options.record);

  for (const [src, path] of sceneAssets(rules.components, body)) {
    if (assets.loaded(src)) continue;
    const file = await readAsset(rules.assetTypes, src, { ...options, isStored: true }).catch((error: RepriseError) => {
      throw new RepriseError(`${showPath(path)}: ${error.message}`, { path, cause: error.cause });
    });
    assets.add(file);
    reportWarnings(file, options);
    adjustments.push(...(file.adjustments ?? []));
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
    scratch.isStoredInput = true;
    scratch.populate(body.entities);
    rehearse(scratch, body.timeline, Boolean(options.systems?.length));
  }

  const simulation = new Simulation(rules, setup, assets, await loadDigest());
  simulation.accelerator = checkAccelerator(options.accelerator);
  adjustments.forEach(simulation.noteAdjustment);
  let blankResources: Origin['blankResources'];
  try {
    for (const type of rules.resources)
      simulation.resources.set(type.name, await type.create(LeasedContext.forResource(simulation)));
    blankResources = simulation.captureState().resources;
    simulation.asStoredInput(() => simulation.populate(body.entities));
    applyTimeline(simulation);
  } catch (error) {
    for (const resource of simulation.resources.values()) resource.dispose?.();
    throw error;
  }
  const { format, duration } = header;
  const timeline = body.timeline.map(({ time, action }) => ({ time, ...action }));
  const origin: Origin = {
    files: { base: options.base, read: options.read, onWarning: options.onWarning },
    needs: needsOf(options),
    blankResources,
    scene: keepScene({ format, seed: setup.seed, tickRate, gravity, duration, ...body, timeline }),
  };
  return new World(new History(simulation, recording, options.afterSystem), origin, duration);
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

  /** A host lists its entities anew each frame, so their order means nothing. */
  override causeOf(): number {
    return 0;
  }
}

/** A snapshot with no world behind it. */
export function buildSnapshot(features: readonly Features[], contents: SnapshotContents<unknown>): Snapshot<never> {
  if (!isPlain(contents as unknown)) throw refuseValue(['contents'], contents, 'an object with "time" and "entities"');
  const { time, assets: files = {}, ...scene } = contents;
  const { seed, gravity, tickRate } = parseSceneHeader(scene);
  const rules = makeRules(tickRate, features);
  const assets = new AssetLibrary();
  const body = parseSceneBody(rules.components, assets, scene);
  if (body.timeline.length) throw new RepriseError('a snapshot has no timeline; give each effect a startTime');
  for (const [src, asset] of Object.entries(files)) {
    if (!asset?.hash) throw refuseValue(['assets', src], asset, 'what `await loadAsset()` gives');
    assets.addDecoded(asset, src);
  }
  const setup = deepFreeze({ seed: seedText(seed), gravity, defaults: body.defaults, timeline: [] });
  const still = new Still(rules, setup, assets);
  still.hostTime = parseField(timeField, time, ['time']) as number;
  still.populate(body.entities);
  return Object.freeze({ ...takeSnapshot(still), span: Object.freeze([time, time] as const) });
}
