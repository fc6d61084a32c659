import type { GridAsset } from '../assets/asset.ts';
import { decodeStored, type LoadedFile, reportWarnings } from '../assets/read.ts';
import { RepriseError } from '../error.ts';
import { field } from '../fields/field.ts';
import { isPlain, type Plain, parseField, parseFields } from '../fields/parse.ts';
import { deepFreeze, type Patch, parsePatch } from '../patch.ts';
import { type Setup, setupFields } from '../setup.ts';
import type { Simulation } from '../simulation.ts';
import { firstSystemId, type State } from '../state.ts';
import { areWhole, type Page } from '../storage/page.ts';
import type { Table } from '../storage/table.ts';
import { type TableData, tableOfPages } from '../storage/table-data.ts';
import { adjustStored } from '../stored-input.ts';
import { type Action, makeTimeline } from '../timeline.ts';
import type { WorldParts } from '../world.ts';
import type { ChainCache, Container } from './container.ts';
import { migrateFields, migrationsSince } from './migrate.ts';
import type { KeyframeRecord, PartIndex } from './records.ts';
import { containerOf, type Replay } from './replay.ts';
import { describeRules, versionDifference } from './rules.ts';
import type { KeyframeEntry } from './segments.ts';
import { checkFamilies, loadPages, type SavedTable } from './tables.ts';
import { TileCodec } from './tiles.ts';

const counterFields = {
  nextCalledId: field.integer({ min: 1, max: firstSystemId }),
  nextSystemId: field.integer({ min: firstSystemId }),
};

/** The state of each stream, as seedrandom's Alea has it. */
const randomField = field.record(
  field.object({ c: field.number(), s0: field.number(), s1: field.number(), s2: field.number() }),
  { maxLength: 1e7 },
);

/** A patch from a version of the game: migrated, without what has been dropped since, and within today's limits. */
export function updatedPatch(
  { rules: { components }, noteAdjustment }: Simulation,
  patch: Patch,
  gameVersion: number,
): Patch {
  const entries = Object.entries(patch).flatMap(([name, given]) => {
    const component = components.get(name);
    if (!component) return name === 'name' || name === 'parent' ? [[name, given]] : [];
    if (!isPlain(given)) return [[name, given]];
    const fields = Object.entries(migrateFields(name, migrationsSince(component, gameVersion), given));
    return [[name, Object.fromEntries(fields.filter(([key]) => Object.hasOwn(component.fields, key)))]];
  });
  return adjustStored(components, Object.fromEntries(entries), noteAdjustment);
}

function loadSetup(simulation: Simulation, { seed, gravity, defaults, timeline }: Setup, gameVersion: number): Setup {
  const parse = (patch: Patch): Patch =>
    parsePatch(simulation.rules.components, updatedPatch(simulation, patch, gameVersion));
  const parseAction = (action: Action): Action => {
    if ('remove' in action) return { remove: String(action.remove) };
    return 'set' in action ? { set: parse(action.set) } : { spawn: parse(action.spawn) };
  };
  return deepFreeze({
    seed: String(seed),
    gravity: parseFields(setupFields, { gravity }, []).gravity,
    defaults: parse(defaults) as Setup['defaults'],
    timeline: makeTimeline(timeline.map(({ tick, action, place }) => ({ tick, action: parseAction(action), place }))),
  });
}

function requireFit({ header }: Replay, { simulation, origin }: WorldParts): void {
  // A later version of a game may have dropped or renamed any of its definitions.
  const isUpdate = simulation.rules.gameVersion > header.gameVersion;
  const missing = isUpdate ? [] : header.needs.filter((need) => !origin.needs.includes(need));
  const remedy = header.modules.length
    ? `it was recorded with ${header.modules.map((name) => `--module ${JSON.stringify(name)}`).join(' ')}`
    : "give the game's definitions, as options or with --module";
  if (missing.length) throw new RepriseError(`the replay needs a game's ${missing.join(', ')}; ${remedy}`);
  if (header.tickRate !== simulation.rules.tickRate)
    throw new RepriseError(`it was saved at ${header.tickRate} Hz, and this world has ${simulation.rules.tickRate}`);
}

/** Why a world cannot repeat a replay bit for bit; `undefined` if it can. */
function inexactness({ header }: Replay, world: WorldParts): string | undefined {
  const rules = describeRules(world);
  const version = versionDifference(header, rules);
  if (version) return `it was recorded under ${version}`;
  const ours = [...rules.components, ...rules.resources];
  const changed = [...header.components, ...header.resources].filter((name) => !ours.includes(name));
  if (changed.length) return `it was recorded with another ${changed.map((name) => name.split('#')[0]).join(', ')}`;
  return header.approximate ? 'it was saved from an approximate replay' : undefined;
}

/** Turns a replay's keyframes into states of one world. */
export class KeyframeLoader {
  /** Why the states are approximate, if they are. */
  readonly inexactness: string | undefined;
  readonly #simulation: Simulation;
  /** What was last loaded under each name. The same part gives the same object, which a restore passes over. */
  readonly #loaded = new Map<string, ChainCache & { index?: string; value?: unknown }>();
  /** Likewise for the parts that are one page each, and for grids. */
  #pages = new Map<number, Page[]>();
  #grids = new Map<string, GridAsset>();
  #decodedFiles = 0;
  readonly #tiles = new TileCodec();
  readonly #container: Container;
  /** What resources hold in an empty world: the state of one that the replay does not know. */
  readonly #blank: State['resources'];

  constructor(
    private readonly replay: Replay,
    private readonly world: WorldParts,
  ) {
    requireFit(replay, world);
    this.#simulation = world.simulation;
    this.#container = containerOf(replay);
    this.#blank = world.origin.blankResources;
    this.inexactness = inexactness(replay, world);
  }

  /** Decodes the files that the replay holds, or has gained since the last call. Nothing else is read, whatever their names say. */
  async decodeFiles(): Promise<LoadedFile[]> {
    const loaded: LoadedFile[] = [];
    const skipped = this.#decodedFiles;
    for (const files of this.#container.files(skipped))
      loaded.push(await decodeStored(this.#simulation.rules.assetTypes, files));
    this.#decodedFiles = skipped + loaded.length;
    for (const file of loaded.filter(({ asset }) => !this.#simulation.assets.has(asset.hash))) {
      file.adjustments?.forEach(this.#simulation.noteAdjustment);
      reportWarnings(file, this.world.origin.files);
    }
    return loaded;
  }

  /** An approximate state is made in the live simulation, so the caller must restore that afterwards. */
  load({ chunk }: KeyframeEntry): State {
    const record = this.#container.read(chunk, (content: KeyframeRecord) => content);
    try {
      return this.#stateOf(record);
    } catch (cause) {
      const message = `the keyframe of tick ${record.globals.tick} cannot be loaded: ${(cause as Error).message}`;
      throw new RepriseError(message, { cause });
    } finally {
      this.#tiles.endKeyframe();
    }
  }

  #stateOf(record: KeyframeRecord): State {
    const { assets } = this.#simulation;
    const tables = this.#tables(record);
    checkFamilies(tables);
    const missing = Object.values(tables).flatMap((table) =>
      table.assets.filter(({ hash, grid }) => !grid && !assets.has(hash)),
    );
    if (missing.length) throw new Error(`it uses asset ${missing[0].hash}, which is not in the file`);
    const { tick, nextCalledId, nextSystemId, inputs, events, causes } = record.globals;
    const counters = parseFields(counterFields, { nextCalledId, nextSystemId }, []);
    if (!events.every(isPlain)) throw new Error('one of its events is not an object');
    const state: State = {
      setup: this.#part('setup', record.setup, (saved: Setup) =>
        loadSetup(this.#simulation, saved, this.replay.header.gameVersion),
      ),
      globals: { tick, ...counters, inputs: { ...inputs }, events: [...events], causes: { ...causes } },
      random: parseField(randomField, record.random, ['random']) as State['random'],
      tables,
      resources: { ...this.#blank, ...(this.inexactness ? {} : this.#resources(record.resources)) },
    };
    return this.inexactness ? this.#approximate(state, this.#resources(record.neutral)) : state;
  }

  #tables(record: KeyframeRecord): Record<string, TableData> {
    const [earlierPages, earlierGrids] = [this.#pages, this.#grids];
    const [pages, grids] = [new Map<number, Page[]>(), new Map<string, GridAsset>()];
    for (const [hash, index] of Object.entries(record.grids))
      grids.set(hash, earlierGrids.get(hash) ?? this.#container.readPart(index, (grid: GridAsset) => grid));
    const gridOf = (hash: string): GridAsset => {
      if (!grids.has(hash)) throw new Error(`it uses asset ${hash}, which is not in the file`);
      return grids.get(hash) as GridAsset;
    };
    const load = (name: string, table: Table): Page[] => {
      let room = record.entities;
      const read = (saved: SavedTable): Page[] => {
        room -= saved.ids.length;
        if (!(room >= 0)) throw new Error('it has more entities than its keyframe declares');
        return loadPages(table, saved, gridOf, this.replay.header.gameVersion);
      };
      if (Object.hasOwn(record.tables, name)) return this.#part(`table ${name}`, record.tables[name], read);
      return (record.pages?.[name] ?? []).flatMap((index) => {
        // Two tables may not share a part, since its rows are laid out for one of them.
        if (pages.has(index)) throw new Error(`it names part ${index} twice`);
        const known = earlierPages.get(index);
        pages.set(
          index,
          known?.every((page) => areWhole(table.layout, page)) ? known : this.#container.readPart(index, read),
        );
        return pages.get(index) as Page[];
      });
    };
    const tables = Array.from(this.#simulation.tables, ([name, table]) => [
      name,
      tableOfPages(table.layout, load(name, table)),
    ]);
    [this.#pages, this.#grids] = [pages, grids];
    return Object.fromEntries(tables);
  }

  #resources(parts: KeyframeRecord['resources']): Plain {
    const known = Object.entries(parts).filter(([name]) => this.#simulation.resources.has(name));
    return Object.fromEntries(
      known.map(([name, index]) => [name, this.#part(`resource ${name}`, index, (saved) => saved, this.#tiles)]),
    );
  }

  /** Takes resources from their neutral forms, and lets `settle` work out derived fields that are new. */
  #approximate(state: State, neutral: Plain): State {
    const simulation = this.#simulation;
    simulation.restoreState(state);
    for (const [name, data] of Object.entries(neutral))
      simulation.asStoredInput(() => simulation.resources.get(name)?.importNeutral(data));
    for (const { name, fields } of simulation.rules.components.values()) {
      const derived = Object.keys(fields).filter((key) => fields[key].derived);
      for (const id of derived.length ? simulation.query(name) : []) {
        const values: Plain = simulation.view(id, name);
        if (derived.some((key) => values[key] === undefined)) simulation.set(id, { [name]: {} });
      }
    }
    return simulation.captureState();
  }

  #part<Saved, Value>(name: string, index: PartIndex, load: (saved: Saved) => Value, codec?: TileCodec): Value {
    const slot = this.#loaded.get(name) ?? {};
    this.#loaded.set(name, slot);
    if (slot.index !== String(index)) {
      slot.value = this.#container.readPart(index, load, slot, codec);
      slot.index = String(index);
    }
    return slot.value as Value;
  }
}
