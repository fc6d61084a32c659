import type { Accelerator } from './accelerator.ts';
import { type AssetOptions, assetOptionKeys } from './assets/read.ts';
import type { Component } from './component.ts';
import { onlyKeys, refuseValue } from './error.ts';
import { field, type Inputs } from './fields/field.ts';
import { isPlain, parseFields } from './fields/parse.ts';
import type { HistoryOptions } from './history/history.ts';
import { type Features, setupFields } from './setup.ts';
import type { AfterSystem } from './tick.ts';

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
const featureKeys = Object.keys(featureMarks) as (keyof typeof featureMarks)[];
const optionKeys = [
  ...Object.keys(setupFields),
  ...featureKeys,
  'gameVersion',
  'record',
  'afterSystem',
  'accelerator',
  ...assetOptionKeys,
];

export function checkOptions(options: KernelOptions<Component>, alsoKnown: readonly string[]): void {
  if (!isPlain(options as unknown)) throw refuseValue(['options'], options, 'an object');
  onlyKeys('option', options, [...optionKeys, ...alsoKnown]);
  for (const key of featureKeys) {
    const list: unknown = options[key] ?? [];
    if (!Array.isArray(list) || !list.every((item) => isPlain(item) && item[featureMarks[key]]))
      throw refuseValue([key], list, `a list of definitions, each with "${featureMarks[key]}"`);
  }
  for (const key of ['afterSystem', 'read', 'onWarning'] as const)
    if (options[key] !== undefined && typeof options[key] !== 'function')
      throw refuseValue([key], options[key], 'a function');
}

/** A game's definitions, each as its kind and its name. */
export function needsOf(game: Features): string[] {
  const components = [game, ...(game.systems ?? [])].flatMap((holder) => holder.components ?? []);
  const needs = featureKeys.flatMap((key) =>
    (key === 'components' ? components : (game[key] ?? [])).map(
      (definition) => `${key.slice(0, -1)} ${'name' in definition ? definition.name : definition.type}`,
    ),
  );
  return [...new Set(needs)];
}

export function historyOptions(record: unknown = true): HistoryOptions {
  const given = typeof record === 'boolean' ? { window: record ? undefined : rollbackWindow } : record;
  return parseFields(recordFields, given, ['record']);
}
