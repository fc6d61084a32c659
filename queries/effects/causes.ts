// What an entity's components say of the effect that it is drawn as.
import type { EffectAsset } from '../../components/effects/definition.ts';
import { type EffectComponent, effect } from '../../components/effects/effect.ts';
import { effectNamed } from '../../components/effects/presets.ts';
import { type Pose, worldPose } from '../../components/transform.ts';
import type { Component } from '../../engine/component.ts';
import type { Reader } from '../../engine/context.ts';
import type { vec3 } from '../../engine/math/index.ts';
import { type Epoch, effectHistories, historyIn } from './history.ts';
import { extendPath, isSamePose, knot, knotCount, knotValue, poseOfKnot } from './paths.ts';

export type Settings = Pick<Epoch, 'since' | 'parameters' | 'duration'>;

export interface Cause {
  readonly id: number;
  readonly effect: EffectAsset;
  /** Oldest first. */
  readonly epochs: readonly Settings[];
  /** How long it emits for, if its definition does not say. */
  readonly defaultDuration?: number;
  readonly startTime: number;
  readonly seed: number;
  /** In the world. */
  readonly pose: Pose;
  readonly path?: Float64Array;
  /** With no path, it has always moved at this velocity. */
  readonly velocity?: vec3.ReadonlyVec3;
  /** For what keeps its own account of the wind: that at its start, and how far it has blown since. */
  readonly ownWind?: { readonly start: vec3.ReadonlyVec3; readonly drift: vec3.ReadonlyVec3 };
  /** A plane through this height, straight under or over it. */
  readonly floor?: { readonly height: number; readonly normal: vec3.ReadonlyVec3 };
  /** What its particles meet: `all` grounds near it and its floor; the terrain `under` it, or else its floor; or its `floor`. */
  readonly meets: 'all' | 'under' | 'floor';
  /** Whether its smoke gathers under a roof. */
  readonly pools?: boolean;
  /** Whether it depends on the time, and so holds for this moment alone. */
  readonly isPassing?: boolean;
  /** The colours of the fire in its volumes, for those that have none of their own. */
  readonly gradient?: readonly { readonly at: number; readonly color: vec3.ReadonlyVec3 }[];
}

/** The settings of a renderer that change how explosions look. */
export interface Tuning {
  readonly sizeScale?: number;
  readonly smokeColor?: vec3.ReadonlyVec3;
  readonly dustColor?: vec3.ReadonlyVec3;
  readonly smokeLifetime?: number;
  readonly scorchLifetime?: number;
}

export interface CauseInput {
  readonly reader: Reader<Component>;
  readonly tuning?: Tuning;
}

/** A path that ends at the present pose. One that was set since the last tick is not in the record yet. */
export function pathToPresent(path: Float64Array | undefined, pose: Pose, time: number): Float64Array | undefined {
  if (!path || !(knotCount(path) > 0)) return undefined;
  const last = poseOfKnot(path, -1);
  if (time < knotValue(path, -1, knot.time) || isSamePose(last, pose)) return path;
  return extendPath(path, [
    { time, pose: last },
    { time: time + 0.002, pose, isJump: true },
  ]);
}

/** The past that a host has given in `path`. */
function givenPast({ path: moments = [], parameters, duration, startTime }: EffectComponent, pose: Pose, time: number) {
  const knots = moments.map(({ time, position, rotation = pose.rotation }) => ({
    time,
    pose: { ...pose, position, rotation },
  }));
  if (!(moments[moments.length - 1]?.time >= time)) knots.push({ time, pose });
  const epochs: Settings[] = [];
  let since = 0;
  for (const moment of moments.filter((one) => one.parameters && one.time > startTime)) {
    epochs.push({ since, parameters: moment.parameters ?? {}, duration });
    since = moment.time - startTime;
  }
  return { path: extendPath(undefined, knots), epochs: [...epochs, { since, parameters, duration }] };
}

export function causeOfEffect({ reader }: CauseInput, id: number): Cause | undefined {
  const fields = reader.view(id, effect);
  const source = fields?.src ?? fields?.preset;
  if (!fields || !source) return undefined;
  const { startTime, seed, parameters, duration, groundHeight } = fields;
  const pose = worldPose(reader, id);
  const history = historyIn(reader.viewResource(effectHistories), effect, id);
  const past = history ?? (fields.path && givenPast(fields, pose, reader.time));
  return {
    id,
    effect: effectNamed(source),
    epochs: past?.epochs.length ? past.epochs : [{ since: 0, parameters, duration }],
    startTime,
    seed,
    pose,
    path: pathToPresent(past?.path, pose, reader.time),
    floor: groundHeight === undefined ? undefined : { height: groundHeight, normal: [0, 1, 0] },
    meets: 'all',
    isPassing: history ? history.path && !isSamePose(poseOfKnot(history.path, -1), pose) : past !== undefined,
  };
}

/** A component that is drawn as an effect, and what reads it. */
export interface CauseKind {
  readonly component: Component;
  /** Whether it has a record in `effectHistories`. */
  readonly hasHistory?: boolean;
  read(input: CauseInput, id: number): Cause | undefined;
}

export const effectKind: CauseKind = { component: effect, read: causeOfEffect, hasHistory: true };
