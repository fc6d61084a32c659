// Keeps the past that effects are drawn from: their parameters as each is set, and their paths and the wind each tick.
import { airOf } from '../../components/air.ts';
import { body, lineageOf } from '../../components/body.ts';
import { type EffectComponent, effect, longestHistory } from '../../components/effects/effect.ts';
import { type EffectPlan, planEffect } from '../../components/effects/plan.ts';
import { effectNamed, type PresetName } from '../../components/effects/presets.ts';
import { projectile } from '../../components/projectile.ts';
import { type Pose, worldPose } from '../../components/transform.ts';
import { ChangeTracker } from '../../engine/changes.ts';
import type { Component } from '../../engine/component.ts';
import type { Context, Reader } from '../../engine/context.ts';
import { vec3 } from '../../engine/math/index.ts';
import { pathToPresent, type Settings } from '../../queries/effects/causes.ts';
import { agedGusts, withGust } from '../../queries/effects/gusts.ts';
import {
  changedHistories,
  type Epoch,
  effectHistories,
  type Histories,
  type History,
} from '../../queries/effects/history.ts';
import {
  distanceAt,
  extendPath,
  isSamePose,
  knot,
  knotCount,
  knotValue,
  type Moment,
  poseOfKnot,
  trimPath,
} from '../../queries/effects/paths.ts';
import { PlaceTracker } from '../../queries/places/tracker.ts';
import { settleEffect } from './settle.ts';

/** An effect that moves this many metres in a tick, and three times as far as it was going to, was put there. */
const shortestJump = 2;

/** The age at which the last of what was emitted in an epoch is gone. */
const lastAgeOf = ({ end, tail }: Epoch, next: Epoch | undefined): number =>
  Math.min(end, (next?.since ?? Infinity) + tail);

/** `earlier`, with these settings from an age on. What no longer shows is dropped. */
export function withEpoch(
  earlier: readonly Epoch[],
  age: number,
  given: Omit<Settings, 'since'>,
  plan: Pick<EffectPlan, 'tail' | 'end' | 'stop'>,
): readonly Epoch[] {
  const last = earlier.at(-1);
  const isSame =
    last && last.duration === given.duration && JSON.stringify(last.parameters) === JSON.stringify(given.parameters);
  let since = Math.max(age, 0);
  // Past the limit, a change that follows too closely on the one before takes its place.
  if (last && last.since <= age && (isSame || (earlier.length > 8 && age - last.since < plan.tail / longestHistory)))
    since = last.since;
  const before = earlier.filter((epoch) => epoch.since < since);
  const wasEmitting = before.length > 0 && before[before.length - 1].end > since + plan.tail;
  const end = plan.end + (wasEmitting ? Math.max(since - plan.stop, 0) : 0);
  if (isSame && last.since === since && last.tail === plan.tail && last.end === end) return earlier;
  const epochs = [...before, { ...given, since, tail: plan.tail, end }];
  const first = epochs.findIndex(
    (epoch, index) => index === before.length || lastAgeOf(epoch, epochs[index + 1]) >= age,
  );
  return epochs.slice(Math.max(first, epochs.length - longestHistory));
}

export const endAgeOf = (epochs: readonly Epoch[]): number =>
  epochs.reduce((latest, epoch, index) => Math.max(latest, lastAgeOf(epoch, epochs[index + 1])), 0);

/** The velocity of the round or the body that an entity moves with. */
function velocityOf(context: Context<Component>, id: number): vec3.ReadonlyVec3 {
  for (const member of lineageOf(context, id).reverse()) {
    const moving = context.view(member, projectile) ?? context.view(member, body);
    if (moving) return moving.velocity;
  }
  return [0, 0, 0];
}

/** What is on a moving thing has moved with it since its start, so its first particles inherit that velocity. */
function firstPath(
  context: Context<Component>,
  id: number,
  { startTime, path }: EffectComponent,
  pose: Pose,
): Float64Array {
  const { time, dt } = context;
  const velocity = velocityOf(context, id);
  const since = Math.min(startTime, time) - dt;
  const earlier: Moment[] = (path ?? [])
    .filter((moment) => moment.time < time)
    .map(({ time, position, rotation = pose.rotation }) => ({ time, pose: { ...pose, position, rotation } }));
  if (earlier.length === 0 && velocity.some(Boolean) && startTime <= time)
    earlier.push({ time: since, pose: { ...pose, position: vec3.addScaled(pose.position, velocity, since - time) } });
  const whole = extendPath(undefined, [...earlier, { time, pose }]);
  const beforeStart = distanceAt(whole, startTime);
  return whole.map((value, at) => (at % knot.size === knot.distance ? value - beforeStart : value));
}

/** Records a history, and with the first one starts to record the wind. */
export function keepHistory(context: Context<Component>, component: Component, id: number, history: History): void {
  const histories = context.resource(effectHistories);
  histories?.set(component, id, history);
  if (histories?.gusts.length === 0) histories.gusts = withGust(histories.gusts, context.time, airOf(context).wind);
}

export const planOf = ({ src, preset, parameters, duration }: EffectComponent): EffectPlan =>
  planEffect(effectNamed(src ?? (preset as PresetName)), { parameters, duration });

export function settleOwnEffect(context: Context<Component>, id: number): void {
  const given = context.view(id, effect) as EffectComponent;
  const { parameters, duration } = given;
  const pose = worldPose(context, id);
  const { startTime, seed } = settleEffect(context, id, effect.name, given, pose.position);
  const plan = planOf(given);
  const before = context.resource(effectHistories)?.get(effect, id);
  const epochs = withEpoch(before?.epochs ?? [], before ? context.time - startTime : 0, { parameters, duration }, plan);
  if (epochs !== before?.epochs)
    keepHistory(context, effect, id, {
      epochs,
      path: before?.path ?? firstPath(context, id, { ...given, startTime }, pose),
    });
  const endAge = endAgeOf(epochs);
  context.set(id, { effect: { startTime, seed, endAge: Number.isFinite(endAge) ? endAge : null } });
}

/** Notes that an effect has reached a pose at a time within this tick. */
export function moveTo(context: Context<Component>, id: number, time: number, pose: Pose): void {
  const histories = context.resource(effectHistories);
  const { epochs, path } = histories?.get(effect, id) ?? {};
  const last = path && poseOfKnot(path, -1);
  if (!histories || !epochs || !path || !last || isSamePose(last, pose)) return;
  const { dt } = context;
  const [lastTime, tickStart] = [knotValue(path, -1, knot.time), context.time - dt];
  const change = (member: number): number => knotValue(path, -1, member) - knotValue(path, -2, member);
  const hasStood = lastTime < tickStart - dt / 2;
  const lastSpeed = knotCount(path) > 1 && !hasStood ? change(knot.distance) / change(knot.time) : 0;
  const speed = Math.max(lastSpeed, vec3.length(velocityOf(context, id)));
  const isJump = vec3.distance(last.position, pose.position) > shortestJump + 3 * speed * dt;
  const stood = hasStood ? [{ time: tickStart, pose: last }] : [];
  // One that was spawned in this tick, and has moved since, starts where it is now.
  const longer = extendPath(lastTime < time ? path : undefined, [...stood, { time, pose, isJump }]);
  const tail = epochs.reduce((longest, epoch) => Math.max(longest, epoch.tail), 0);
  histories.set(effect, id, { epochs, path: trimPath(longer, tail + 1) });
}

const createTrackers = (reader: Reader<Component>) => ({
  effects: new ChangeTracker([effect]),
  places: new PlaceTracker(reader),
  seen: undefined as Histories | undefined,
});

/** Notes where each effect that has moved in this tick is. */
export function recordPaths(context: Context<Component>): void {
  const trackers = context.cached(createTrackers);
  const { effects, places } = trackers;
  const capture = (): Histories | undefined => context.viewResource(effectHistories);
  // After a rewind an effect may be where it was last seen, while its record is an earlier one.
  for (const id of [...effects.since(context), ...places.moved(), ...changedHistories(trackers.seen, capture())]) {
    if (!context.has(id, effect)) places.unwatch(id);
    else {
      places.watch(id);
      moveTo(context, id, context.time, worldPose(context, id));
    }
  }
  trackers.seen = capture();
}

/** Notes the wind that blows from a time on. */
export function recordWind(context: Context<Component>, time: number): void {
  const histories = context.resource(effectHistories);
  if (histories && !histories.isEmpty) histories.gusts = withGust(histories.gusts, time, airOf(context).wind);
}

/** Makes every `effect` older, with all of its past. */
export function ageOwnEffects(context: Context<Component>, seconds: number): void {
  const histories = context.resource(effectHistories);
  if (!histories) return;
  recordWind(context, context.time);
  histories.gusts = agedGusts(histories.gusts, seconds);
  for (const id of context.query(effect)) {
    const history = histories.get(effect, id);
    const path = pathToPresent(history?.path, worldPose(context, id), context.time);
    if (history)
      histories.set(effect, id, {
        ...history,
        path: path?.map((value, at) => (at % knot.size ? value : value - seconds)),
      });
    context.set(id, { effect: { startTime: (context.view(id, effect) as EffectComponent).startTime - seconds } });
  }
}
