import type { AssetType } from './assets/asset.ts';
import type { Command } from './command.ts';
import type { Component } from './component.ts';
import type { Defaults } from './edits.ts';
import { RepriseError } from './error.ts';
import { field } from './fields/field.ts';
import { type Column, layoutOf } from './fields/layout.ts';
import { parseField } from './fields/parse.ts';
import { hashOf } from './hash.ts';
import type { ReadonlyVec3 } from './math/vec3.ts';
import type { Components } from './patch.ts';
import type { ResourceType } from './resource.ts';
import { type System, schedule } from './system.ts';
import type { Timeline } from './timeline.ts';

/** Code that gives a world its behaviour. The built-in features are one such set, and a game's are another. */
export interface Features<C extends Component = Component> {
  readonly components?: readonly C[];
  readonly systems?: readonly System[];
  readonly resources?: readonly ResourceType[];
  readonly commands?: readonly Command<never>[];
  readonly assetTypes?: readonly AssetType[];
  /** A whole number that a game raises whenever its own code gives other results. It is 0 by default. */
  readonly gameVersion?: number;
}

/** The code that a world runs. A checkpoint is valid wherever the `fingerprint` is the same. */
export interface Rules {
  readonly tickRate: number;
  readonly gameVersion: number;
  readonly components: Components;
  readonly systems: readonly System[];
  readonly resources: readonly ResourceType[];
  readonly commands: ReadonlyMap<string, Command<never>>;
  readonly assetTypes: readonly AssetType[];
  readonly fingerprint: Readonly<Record<'tickRate' | 'gameVersion' | 'components' | 'resources', string>>;
}

/** What a scene or the options decide. It never changes, but it shapes later ticks, so checkpoints carry it. */
export interface Setup {
  readonly seed: string;
  readonly gravity: ReadonlyVec3;
  readonly defaults: Defaults;
  readonly timeline: Timeline;
}

export const setupFields = {
  seed: field.either([field.string(), field.number()], {
    default: '',
    description: 'Seeds every random stream and effect',
  }),
  tickRate: field.number({ default: 60, min: 1, max: 10000, unit: 'Hz' }),
  gravity: field.vec3({ default: [0, -9.81, 0], min: -10000, max: 10000, unit: 'm/s²' }),
};

export const gameVersionField = field.integer({ default: 0, min: 0 });

/** Editors save an accented letter as one character or as two; both are the same seed. */
export function seedText(seed: string | number): string {
  return String(seed).normalize();
}

function byName<Item extends { readonly name: string }>(what: string, items: readonly Item[]): Map<string, Item> {
  const named = new Map<string, Item>();
  for (const item of items) {
    if ((named.get(item.name) ?? item) !== item)
      throw new RepriseError(`two different ${what}s are named "${item.name}"`);
    named.set(item.name, item);
  }
  return named;
}

/** All that decides what a field's stored numbers mean. */
function storageOf({ name, width, spec }: Column): unknown[] {
  return [name, spec.kind, width, spec.kind === 'choice' && spec.choices, Boolean(spec.interpolate)];
}

export function makeRules(tickRate: number, sets: readonly Features[]): Rules {
  const systems = schedule([
    ...byName(
      'system',
      sets.flatMap((set) => set.systems ?? []),
    ).values(),
  ]);
  const components = byName(
    'component',
    [...sets, ...systems].flatMap((holder) => holder.components ?? []),
  );
  const resources = byName(
    'resource',
    sets.flatMap((set) => set.resources ?? []),
  );
  const declared = sets.findLast((set) => set.gameVersion !== undefined)?.gameVersion ?? 0;
  const gameVersion = parseField(gameVersionField, declared, ['gameVersion']) as number;
  const shapeOf = ({ name, fields }: Component): string =>
    `${name}#${hashOf(layoutOf(fields).columns.map(storageOf)).slice(0, 6)}`;
  return {
    tickRate,
    gameVersion,
    components,
    systems,
    resources: [...resources.values()],
    commands: byName(
      'command',
      sets.flatMap((set) => set.commands ?? []),
    ),
    assetTypes: sets.flatMap((set) => set.assetTypes ?? []),
    fingerprint: {
      tickRate: String(tickRate),
      gameVersion: String(gameVersion),
      components: [...components.values()].map(shapeOf).sort().join(' '),
      resources: [...resources.keys()].sort().join(' '),
    },
  };
}
