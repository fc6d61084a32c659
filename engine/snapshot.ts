import type { Asset } from './assets/asset.ts';
import type { Component } from './component.ts';
import { refuseValue } from './error.ts';
import type { WorldEvent } from './events.ts';
import { field } from './fields/field.ts';
import { parseField, parseFields } from './fields/parse.ts';
import type { ReadonlyVec3 } from './math/vec3.ts';
import type { Simulation } from './simulation.ts';
import type { Tables } from './storage/table-data.ts';

/** All that a picture needs, as immutable, structured-cloneable data. Read it with `readSnapshot`. */
export interface Snapshot<C extends Component = Component> {
  readonly tick: number;
  /** The time that it shows, in seconds: that of `tick`, less the part of a tick that `alpha` holds back. */
  readonly time: number;
  readonly alpha: number;
  /** The times of the tick before and of `tick`. */
  readonly span: readonly [number, number];
  /** Seconds that effects run ahead of `time`. */
  readonly timeOffset: number;
  readonly gravity: ReadonlyVec3;
  readonly events: readonly WorldEvent[];
  /** The entities, in a form of the engine's own. */
  readonly tables: object;
  readonly resources: Readonly<Record<string, unknown>>;
  readonly assets: Readonly<Record<string, Asset>>;
  /** Never present: it carries the types of the world's components. As a method, it lets a game's snapshot pass as any. */
  components?(known: C): void;
}

export interface SnapshotOptions {
  /** Seconds to run effects ahead of the world, for one that stands still. */
  readonly timeOffset?: number;
}

const alphaField = field.number({ min: 0, max: 1 });
const optionFields = { timeOffset: field.optional(field.number({ min: -1e9, max: 1e9, unit: 's' })) };

export function requireSnapshot(snapshot: Snapshot): void {
  if (!(snapshot?.tables as Tables | undefined)?.identity || !snapshot.span)
    throw refuseValue(['snapshot'], snapshot, 'what world.snapshot() or createSnapshot() returned');
}

export function tablesOf(snapshot: Snapshot): Tables {
  requireSnapshot(snapshot);
  return snapshot.tables as Tables;
}

/** The same snapshot, placed elsewhere between its last two ticks. */
export function snapshotAt<C extends Component>(
  snapshot: Snapshot<C>,
  alpha: number,
  options: SnapshotOptions = {},
): Snapshot<C> {
  requireSnapshot(snapshot);
  parseField(alphaField, alpha, ['alpha']);
  const { timeOffset = snapshot.timeOffset } = parseFields(optionFields, options, []);
  const [from, to] = snapshot.span;
  return Object.freeze({ ...snapshot, alpha, timeOffset, time: alpha === 1 ? to : from + (to - from) * alpha });
}

export function takeSnapshot(simulation: Simulation): Snapshot<never> {
  const { tick, time, gravity, events, rules } = simulation;
  const tables = simulation.capture();
  const views = [...simulation.resources].flatMap(([name, resource]) =>
    resource.view ? [[name, resource.view()]] : [],
  );
  const assets = Object.values(tables).flatMap((table) =>
    table.assets.map(({ hash, grid }) => [hash, grid ?? simulation.assets.get(hash)]),
  );
  return Object.freeze({
    tick,
    time,
    alpha: 1,
    span: Object.freeze([Math.max(tick - 1, 0) / rules.tickRate, time] as const),
    timeOffset: 0,
    gravity,
    events: Object.freeze(events),
    tables: Object.freeze(tables),
    resources: Object.freeze(Object.fromEntries(views)),
    assets: Object.freeze(Object.fromEntries(assets)),
  });
}
