import type { AssetLibrary } from '../assets/library.ts';
import type { Changes, Component, Entity } from '../component.ts';
import { type Defaults, entityLabel } from '../edits.ts';
import { onlyKeys, type Path, RepriseError, refuseValue, within } from '../error.ts';
import { field, type Inputs, type Values } from '../fields/field.ts';
import { isPlain, type Plain, parseField, parseFields } from '../fields/parse.ts';
import { type Components, type Patch, parsePatch, visitAssets } from '../patch.ts';
import { setupFields } from '../setup.ts';
import { adjustStored, type NoteAdjustment } from '../stored-input.ts';
import type { Action } from '../timeline.ts';

export const sceneFormat = 1;

export const sceneFields = {
  format: field.integer({ default: sceneFormat, min: 1 }),
  ...setupFields,
  duration: field.number({ default: 10, min: 0, max: 1e7, unit: 's', description: 'How long tools play the scene' }),
  $schema: field.optional(field.string()),
};

export type Scene<C extends Component> = Inputs<typeof sceneFields> & {
  /** Fields that every component of a kind starts from. */
  readonly defaults?: Omit<Entity<C>, 'name' | 'parent'>;
  readonly entities: readonly Entity<C>[];
  readonly timeline?: readonly ({ readonly time: number } & (
    | { readonly spawn: Entity<C> }
    | { readonly set: Changes<C> & { readonly name: string } }
    | { readonly remove: string }
  ))[];
};

export interface SceneBody {
  readonly defaults: Defaults;
  readonly entities: readonly Patch[];
  readonly timeline: readonly { readonly time: number; readonly action: Action }[];
}

const bodyKeys = ['defaults', 'entities', 'timeline'];
const actionKeys = ['spawn', 'set', 'remove'];
export const timeField = field.number({ min: 0, max: 1e7, unit: 's' });

export function parseSceneHeader(scene: unknown): Values<typeof sceneFields> {
  if (!isPlain(scene)) throw refuseValue(['scene'], scene, 'an object with "entities"');
  if (typeof scene.format === 'number' && scene.format > sceneFormat)
    throw new RepriseError(
      `this scene has format ${scene.format}, from a newer Reprise; this one reads up to ${sceneFormat}`,
      { path: ['format'] },
    );
  onlyKeys('scene field', scene, [...Object.keys(sceneFields), ...bodyKeys]);
  return parseFields(
    sceneFields,
    Object.fromEntries(Object.entries(scene).filter(([key]) => !bodyKeys.includes(key))),
    [],
  );
}

type ParsePatch = (input: unknown) => Patch;

function parseEntity(parse: ParsePatch, input: unknown, path: Path, place: string): Patch {
  return within(
    () => entityLabel(isPlain(input) ? input.name : undefined, place),
    path,
    () => parse(input),
  );
}

function parseEntry(parse: ParsePatch, entry: unknown): SceneBody['timeline'][number] {
  if (!isPlain(entry))
    throw refuseValue(['entry'], entry, 'an object with "time" and one of "spawn", "set" and "remove"');
  onlyKeys('timeline field', entry, ['time', ...actionKeys]);
  const time = parseField(timeField, entry.time, ['time']) as number;
  const [key, ...others] = actionKeys.filter((name) => entry[name] !== undefined);
  if (!key || others.length) throw new RepriseError('an entry has exactly one of "spawn", "set" and "remove"');
  if (key === 'remove')
    return { time, action: { remove: (parseField(field.string(), entry.remove, ['remove']) as string).normalize() } };
  const patch = parseEntity(parse, entry[key], [key], '');
  if (key === 'set' && !patch.name) throw refuseValue(['set', 'name'], patch.name, 'the name of the entity to change');
  return { time, action: key === 'set' ? { set: patch } : { spawn: patch } };
}

/** Assets that were made in code join `assets`. With `note` the scene may be a stored one, and so is adjusted where it must be. */
export function parseSceneBody(
  components: Components,
  assets: AssetLibrary,
  { defaults = {}, entities, timeline = [] }: Plain,
  note?: NoteAdjustment,
): SceneBody {
  const adjusted = (input: unknown): unknown => {
    visitAssets(components, input, assets.addIfMade);
    return note ? adjustStored(components, input, note) : input;
  };
  const parse: ParsePatch = (input) => parsePatch(components, adjusted(input));
  if (!Array.isArray(entities)) throw refuseValue(['entities'], entities, 'a list of entities');
  if (!Array.isArray(timeline)) throw refuseValue(['timeline'], timeline, 'a list of entries');
  const parsedDefaults = within('defaults', ['defaults'], () => {
    if (isPlain(defaults)) onlyKeys('component', defaults, [...components.keys()]);
    return parsePatch(components, adjusted(defaults), (name, path) => {
      throw refuseValue(path, name, 'given on each entity, since it names another');
    });
  });
  return {
    defaults: parsedDefaults as Defaults,
    entities: Array.from(entities, (entity, index) =>
      parseEntity(parse, entity, ['entities', index], `entities[${index}]`),
    ),
    timeline: Array.from(timeline, (entry, index) =>
      within(`timeline[${index}]`, ['timeline', index], () => parseEntry(parse, entry)),
    ),
  };
}

/** Each file that a scene names, with the first place that names it. */
export function sceneAssets(components: Components, { defaults, entities, timeline }: SceneBody): Map<string, Path> {
  const sources = new Map<string, Path>();
  const visit = (patch: Patch, path: Path): void =>
    visitAssets(components, patch, (src, _, inner) => {
      if (!sources.has(src as string)) sources.set(src as string, [...path, ...inner]);
    });
  visit(defaults, ['defaults']);
  for (const [index, entity] of entities.entries()) visit(entity, ['entities', index]);
  for (const [index, { action }] of timeline.entries())
    for (const [key, patch] of Object.entries(action))
      if (key !== 'remove') visit(patch as Patch, ['timeline', index, key]);
  return sources;
}
