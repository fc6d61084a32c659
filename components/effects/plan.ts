// An effect with its parameters settled: when each layer emits, how long it shows, and how many particles it may have.
import { type Path, RepriseError, showValue } from '../../engine/error.ts';
import type { Plain } from '../../engine/fields/parse.ts';
import { definitionFields, type EffectAsset } from './definition.ts';
import type { ParameterValues } from './expressions.ts';
import { drawnKinds, layerFields } from './layer.ts';
import type { Layer } from './layer-types.ts';
import { effectLimits } from './limits.ts';
import { partsOf } from './meshes.ts';
import { resolveFields, type Scope } from './resolve.ts';
import { greatestOf, leastAtBirth } from './values.ts';

/** Times are in seconds, with `timeScale` applied. */
export interface LayerPlan {
  readonly layer: Layer;
  readonly index: number;
  /** Its ancestors, the outermost first, and then itself. */
  readonly chain: readonly LayerPlan[];
  /** Its own, times those of its ancestors and of the effect. */
  readonly scale: number;
  readonly timeScale: number;
  readonly start: number;
  /** How long it emits from `start`, or how long one loop is. It is `Infinity` if it goes on until it is stopped. */
  readonly duration: number;
  readonly longestLife: number;
  /** The least and the greatest age that the outermost ancestor has while one of these lives. */
  readonly earliest: number;
  readonly latest: number;
  /** For each layer of `chain` but the first, the slots that it takes for each of its parents. */
  readonly windows: readonly number[];
  /** What each particle is drawn as: 1, or the sectors of a ring, or the triangles of a mesh. */
  readonly parts: number;
  /** The most particles that it has at one time, with the effect standing still. */
  readonly particles: number;
  /** What one particle costs to work out. One that flies freely and has no parent costs 1. */
  readonly cost: number;
}

export interface EffectPlan {
  readonly effect: EffectAsset;
  readonly layers: readonly LayerPlan[];
  /** The age at which it stops emitting. */
  readonly stop: number;
  /** The longest that anything shows after the birth that it follows from. */
  readonly tail: number;
  /** The age at which nothing shows any more. */
  readonly end: number;
}

/** Whether its path depends on where it has got to, so that it must be stepped. */
export function isStepped({ curl, attractor, speedLimit, drag }: Layer): boolean {
  return Boolean(curl ?? attractor ?? speedLimit) || drag.curve.length > 0;
}

/** Where its steps end, as shares of its life. Each key of a curve of motion ends one, so such curves are followed exactly. */
export function stepEnds(layer: Layer): number[] {
  const steps = isStepped(layer) ? layer.steps : 1;
  const ends = Array.from({ length: steps }, (_, step) => (step + 1) / steps);
  for (const { curve } of [layer.velocity, layer.speed, layer.gravity, layer.acceleration])
    for (const [at] of curve) if (at > 0 && at < 1) ends.push(at);
  return [...new Set(ends)].sort((a, b) => a - b);
}

export const isStreaming = ({ rate, rateByDistance }: Layer): boolean => greatestOf(rate) + rateByDistance > 0;

/** The seconds from a layer's `start` to its last birth, in one loop. */
function emissionSpan({ layer, duration, timeScale }: Pick<LayerPlan, 'layer' | 'duration' | 'timeScale'>): number {
  return isStreaming(layer) ? duration : layer.bursts.reduce((last, { time }) => Math.max(last, time * timeScale), 0);
}

/** The seconds from a parent's birth to the last birth of one of its children. */
function lastBirth(child: Omit<LayerPlan, 'particles' | 'cost' | 'latest' | 'earliest'>, parent: LayerPlan): number {
  const emitting = child.start + emissionSpan(child);
  if (child.layer.at === 'life') return Math.min(emitting, parent.longestLife);
  return emitting + (child.layer.at === 'birth' ? 0 : parent.longestLife);
}

function windowOf({ layer, duration, timeScale }: LayerPlan, parent: LayerPlan, showing: number): number {
  const rate = greatestOf(layer.rate) / timeScale;
  const span = Math.min(showing, layer.at === 'life' ? Math.min(duration, parent.longestLife) : duration);
  // A ribbon has one more, which stays at its head.
  const streaming = rate > 0 ? Math.ceil(rate * span) + (layer.kind === 'ribbon' ? 2 : 1) : 0;
  const events = layer.at === 'impact' ? (parent.layer.collision?.bounces ?? 0) + 1 : 1;
  return events * (Math.ceil(greatestOf(layer.burst)) + streaming);
}

/** How many of a layer's loops may have particles that are from `earliest` to `latest` seconds old. */
function loopsWithin({ layer, duration }: LayerPlan, seconds: number): number {
  return layer.loop ? Math.ceil(seconds / duration) + 1 : 1;
}

function birthsWithin(root: LayerPlan, seconds: number, stop: number): number {
  const { layer, duration, timeScale } = root;
  const bursts = layer.bursts.reduce(
    (sum, { count }) => sum + Math.ceil(greatestOf(count)),
    Math.ceil(greatestOf(layer.burst)),
  );
  const streaming = Math.min(seconds, stop, layer.loop ? Infinity : duration);
  return (
    bursts * loopsWithin(root, Math.min(seconds, stop)) + Math.ceil((greatestOf(layer.rate) / timeScale) * streaming)
  );
}

function costOf(layer: Layer): number {
  const steps = stepEnds(layer).length;
  return steps + (layer.collision ? 4 * (layer.collision.bounces + 1) + steps : 0);
}

function planLayer(
  effect: EffectAsset,
  layer: Layer,
  index: number,
  parent: LayerPlan | undefined,
  whole: Whole,
): LayerPlan {
  const timeScale = layer.timeScale * (parent ?? whole).timeScale;
  const start = layer.start * timeScale;
  const open = parent ? (layer.at === 'life' ? Infinity : 0) : Math.max(whole.stop - start, 0);
  const chain = [...(parent?.chain ?? [])];
  const windows: number[] = [];
  const plan = {
    layer,
    index,
    chain,
    windows,
    timeScale,
    start,
    scale: layer.scale * (parent ?? whole).scale,
    duration: layer.duration === undefined ? open : Math.max(layer.duration * timeScale, layer.loop ? 1e-6 : 0),
    longestLife: greatestOf(layer.lifetime) * timeScale,
    parts: partsOf(layer, effect.named),
    earliest: 0,
    latest: 0,
    particles: 0,
    cost: costOf(layer) + (parent?.cost ?? 0),
  };
  chain.push(plan);
  plan.latest = plan.longestLife;
  for (let depth = chain.length - 1; depth > 0; depth--) {
    const [child, above] = [chain[depth], chain[depth - 1]];
    const waitsForDeath = child.layer.at === 'death' && !above.layer.collision;
    windows.unshift(windowOf(child, above, plan.latest));
    plan.earliest += child.start + (waitsForDeath ? leastAtBirth(above.layer.lifetime) * above.timeScale : 0);
    plan.latest += lastBirth(child, above);
  }
  plan.particles = windows.reduce((a, b) => a * b, birthsWithin(chain[0], plan.latest - plan.earliest, whole.stop));
  return plan;
}

/** The age of the effect at which the last particle of a layer is gone. */
export function endOf({ chain: [root], latest, layer, timeScale }: LayerPlan, stop: number): number {
  const { at, loop, hold } = root.layer;
  if (hold !== undefined)
    return Math.max(Math.min(root.start + root.duration, stop), root.start + hold * latest) + (1 - hold) * latest;
  if (at === 'end') return stop === Infinity ? 0 : stop + root.start + emissionSpan(root) + latest;
  const last = Math.min(loop ? Infinity : root.start + emissionSpan(root), stop) + latest;
  return layer.fadeOut === undefined ? last : Math.min(last, stop + layer.fadeOut * timeScale);
}

interface Whole {
  readonly scale: number;
  readonly timeScale: number;
  readonly stop: number;
}

export interface PlanOptions {
  /** Parameters that the effect lacks are passed over. */
  readonly parameters?: Readonly<Record<string, unknown>>;
  /** Seconds that it emits for, in place of the definition's. */
  readonly duration?: number;
  /** The same, for a definition that has none. */
  readonly defaultDuration?: number;
  /** Whether a value that comes out of range is refused, and not clamped. */
  readonly isStrict?: boolean;
}

function valuesOf({ defaults }: EffectAsset, given: Readonly<Plain>): ParameterValues {
  const values = { ...defaults };
  for (const name in defaults) {
    const one = typeof given[name] === 'boolean' ? Number(given[name]) : given[name];
    if (one !== null && typeof one === typeof defaults[name]) values[name] = one as number;
  }
  return values;
}

export function planEffect(effect: EffectAsset, options: PlanOptions = {}): EffectPlan {
  const { parameters = {}, isStrict = false, defaultDuration = Infinity } = options;
  const scope: Scope = {
    values: valuesOf(effect, parameters),
    expressionOf: (text) => effect.expressions[text],
    isStrict,
  };
  const { scale = 1, timeScale = 1, duration } = effect.definition;
  const own = resolveFields(definitionFields, { scale, timeScale, duration: duration ?? 0 }, [], scope) as Record<
    string,
    number
  >;
  const stop =
    options.duration ?? (duration === undefined || duration === null ? defaultDuration : own.duration * own.timeScale);
  const whole = { scale: own.scale, timeScale: own.timeScale, stop };
  const layers: LayerPlan[] = [];
  let [tail, end] = [0, 0];
  for (const [index, { fixed, varying, path, parent }] of effect.layers.entries()) {
    const layer = { ...fixed, ...resolveFields(layerFields, varying, path, scope) };
    const plan = planLayer(effect, layer, index, layers[parent], whole);
    layers.push(plan);
    tail = Math.max(tail, plan.latest);
    end = Math.max(end, endOf(plan, stop));
  }
  return { effect, layers, stop, tail, end };
}

/** The refusal of an effect that is past one of `effectLimits`; `undefined` if it is within them all. */
export function limitFault({ effect, layers, stop }: EffectPlan): RepriseError | undefined {
  const totals = { particles: 0, cost: 0, lightsDecalsAndVolumes: 0 };
  for (const { layer, index, chain, particles, parts, cost, latest } of layers) {
    const fault = (total: number, what: string, limit: number): RepriseError | undefined => {
      if (total <= limit) return undefined;
      const [found, most] = [total, limit].map((count) => Math.ceil(count).toLocaleString('en'));
      const message = `with the layer ${showValue(layer.name)}, the effect has ${found} ${what} at one time; the limit is ${most}`;
      return new RepriseError(message, { path: effect.layers[index].path as Path });
    };
    totals.particles += particles * parts;
    totals.cost += particles * parts * cost;
    if (!drawnKinds.includes(layer.kind)) totals.lightsDecalsAndVolumes += particles;
    const found =
      fault(loopsWithin(chain[0], Math.min(latest, stop)), 'loops', effectLimits.loops) ??
      fault(totals.particles, 'particles', effectLimits.particles) ??
      fault(totals.cost, 'steps of particles to work out', effectLimits.cost) ??
      fault(totals.lightsDecalsAndVolumes, 'lights, decals and volumes', effectLimits.lightsDecalsAndVolumes);
    if (found) return found;
  }
  return undefined;
}
