// Turns an effect's plan into what the kernel reads. A table is shared by every effect that has the same parameters.
import type { EffectAsset, EffectFile } from '../../components/effects/definition.ts';
import { cornersOf } from '../../components/effects/meshes.ts';
import {
  type EffectPlan,
  isStepped,
  type LayerPlan,
  limitFault,
  type PlanOptions,
  planEffect,
  stepEnds,
} from '../../components/effects/plan.ts';
import { greatestOf, type Varying } from '../../components/effects/values.ts';
import { causeNumber } from '../../engine/cause.ts';
import { quat, vec3 } from '../../engine/math/index.ts';
import { Cue } from './cues.ts';
import { never } from './kernel/maths.wesl';
import { constants as codes, type Layer as LayerRecord } from './kernel/records.wesl';
import { constants as sources } from './kernel/values.wesl';

export interface EffectTable {
  readonly plan: EffectPlan;
  /** One for each layer. Their `firstKey` and `firstTriangle` are 0, until whoever holds the table has placed it. */
  readonly records: readonly LayerRecord[];
  readonly cues: readonly Cue[];
  /** The entries that the records link to, four numbers each. */
  readonly keys: Float64Array;
  /** For each layer that starts on a mesh, its triangles as kernel/shapes.wesl reads them. */
  readonly surfaces: readonly (Float64Array | undefined)[];
}

const turnsInDegree = 1 / 360;
const zero = [0, 0, 1, 0];
const one = [1, 1, 1, 0];

/** Packs values as kernel/values.wesl describes. */
class ValuePacker {
  /** A link of 0 means none, so the first entry is not used. */
  readonly entries = [0, 0, 0, 0];

  number(value: Varying<number> | undefined, unit = 1): number[] {
    return value ? [value.min * unit, value.max * unit, value.power, this.#link(value)] : zero;
  }

  vector(value: Varying<vec3.Vec3>, unit = 1): [number[], number[]] {
    const { min, max, power } = value;
    return [
      [min[0] * unit, min[1] * unit, min[2] * unit, power],
      [max[0] * unit, max[1] * unit, max[2] * unit, this.#link(value)],
    ];
  }

  list(numbers: readonly number[]): number {
    const first = this.entries.length / 4;
    for (const number of numbers) this.entries.push(number, 0, 0, 0);
    return first;
  }

  #link({ by, vary, curve, envelope }: Varying<number | vec3.Vec3>): number {
    if (by === 'random' && curve.length + envelope.length + vary === 0) return 0;
    const link = this.entries.length / 4;
    this.entries.push(sources[`${by}Source`], curve.length, envelope.length, vary);
    for (const keys of [curve, envelope])
      for (const [at, value] of keys)
        if (typeof value === 'number') this.entries.push(value, value, value, at);
        else this.entries.push(value[0], value[1], value[2], at);
    return link;
  }
}

const fourOf = (numbers: readonly number[], padding: number): number[] =>
  [0, 1, 2, 3].map((at) => numbers[at] ?? padding);

function emissionOf(plan: LayerPlan, pack: ValuePacker) {
  const { layer, chain, index, windows, timeScale } = plan;
  const parent = chain.at(-2)?.layer;
  const rate = greatestOf(layer.rate);
  return {
    ancestors: fourOf(
      chain.map((ancestor) => index - ancestor.index),
      0,
    ),
    windows: fourOf([1, ...windows], 1),
    depth: chain.length,
    parts: plan.parts,
    firstKey: 0,
    salt: causeNumber(layer.name) % 0x100000000,
    event: layer.at === 'start' || layer.at === 'end' ? 0 : codes[`${layer.at}Event`],
    events: layer.at === 'impact' ? (parent?.collision?.bounces ?? 0) + 1 : 1,
    burstSlots: Math.ceil(greatestOf(layer.burst)),
    isRibbon: Number(layer.kind === 'ribbon'),
    start: plan.start,
    duration: Math.min(Math.max(plan.duration, 1e-9), never),
    rate: rate / timeScale,
    jitter: layer.jitter,
    burst: parent ? pack.number(layer.burst) : zero,
    rateShare: parent && rate > 0 ? pack.number(layer.rate, 1 / rate) : one,
    chance: pack.number(layer.chance),
    lifetime: pack.number(layer.lifetime, timeScale),
    fadeOut: layer.fadeOut === undefined ? never : Math.max(layer.fadeOut * timeScale, 1e-9),
  };
}

function birthOf({ layer, scale, timeScale }: LayerPlan, surface: Float64Array | undefined, pack: ValuePacker) {
  const { shape, orientation, inherit } = layer;
  const { kind, angle = kind === 'cone' ? 30 : 180 } = shape;
  const [positionMin, positionMax] = pack.vector(layer.position, scale);
  const [velocityMin, velocityMax] = pack.vector(layer.velocity, scale / timeScale);
  const extent: vec3.Vec3 = kind === 'box' ? shape.size : kind === 'line' ? [0, shape.length, 0] : [1, 1, 1];
  return {
    shape: codes[`${kind === 'point' ? 'sphere' : kind}Shape`],
    isEven: Number(shape.even),
    radius: shape.radius * scale,
    tubeRadius: shape.tubeRadius * scale,
    angles: [shape.innerAngle * turnsInDegree, angle * turnsInDegree],
    arc: shape.arc * turnsInDegree,
    filled: shape.thickness,
    extent: vec3.scale(extent, scale),
    shapePower: shape.power,
    firstTriangle: 0,
    triangleCount: (surface?.length ?? 0) / 12,
    alignsToParent: Number(layer.alignToParent),
    follows: Number(layer.follow),
    orientation: orientation.length === 3 ? quat.between([0, 1, 0], vec3.normalize(orientation)) : orientation,
    inheritedVelocity: inherit.velocity,
    inheritsSize: Number(inherit.size),
    inheritsColor: Number(inherit.color),
    isDisplaced: Number(
      Boolean(layer.orbit ?? layer.noise) || layer.position.curve.length + layer.distance.curve.length > 0,
    ),
    positionMin,
    positionMax,
    distance: pack.number(layer.distance, scale),
    velocityMin,
    velocityMax,
    speed: pack.number(layer.speed, scale / timeScale),
  };
}

function motionOf({ layer, scale, timeScale }: LayerPlan, pack: ValuePacker) {
  const { curl, attractor, speedLimit, collision, noise, orbit, size } = layer;
  const acceleration = scale / (timeScale * timeScale);
  const [accelerationMin, accelerationMax] = pack.vector(layer.acceleration, acceleration);
  const changes = [layer.velocity, layer.speed, layer.gravity, layer.acceleration].some(
    ({ curve }) => curve.length > 0,
  );
  const steps = changes || isStepped(layer) ? stepEnds(layer) : [];
  return {
    gravity: pack.number(layer.gravity),
    drag: pack.number(layer.drag, 1 / timeScale),
    accelerationMin,
    accelerationMax,
    wind: layer.wind,
    firstStep: pack.list(steps),
    stepCount: steps.length,
    collides: Number(collision !== undefined),
    curl: pack.number(curl?.strength, acceleration),
    curlSize: (curl?.size ?? 0) * scale,
    curlFrequency: (curl?.frequency ?? 0) / timeScale,
    attraction: pack.number(attractor?.strength, acceleration),
    attractor: vec3.scale(attractor?.position ?? [0, 0, 0], scale),
    attractorRadius: (attractor?.radius ?? 0) * scale,
    falloff: attractor?.falloff ?? 0,
    speedLimit: pack.number(speedLimit?.speed, scale / timeScale),
    damping: (speedLimit?.damping ?? 0) / timeScale,
    restitution: pack.number(collision?.restitution),
    friction: pack.number(collision?.friction),
    bounces: collision?.bounces ?? 0,
    standoff: 0.5 * (collision?.radius ?? 0) * greatestOf({ ...size, min: 1, max: 1, envelope: [] }),
    linger: collision?.linger === undefined ? never : collision.linger * timeScale,
    noise: pack.number(noise?.amount, scale),
    noiseFrequency: (noise?.frequency ?? 0) / timeScale,
    orbit: pack.number(orbit?.speed, turnsInDegree / timeScale),
    orbitAxis: vec3.normalize(orbit?.axis ?? [0, 1, 0]),
  };
}

/** A flipbook with no `frame` plays once. With blending, it reaches its last frame as the particle dies. */
function frameOf({ layer: { texture } }: LayerPlan): Varying<number> | undefined {
  const count = (texture?.columns ?? 1) * (texture?.rows ?? 1);
  if (texture?.frame || count === 1) return texture?.frame;
  const last = texture?.blendFrames ? count - 1 : count - 1e-3;
  return {
    min: 1,
    max: 1,
    by: 'random',
    power: 1,
    vary: 0,
    envelope: [],
    curve: [
      [0, 0],
      [1, last],
    ],
  };
}

function lookOf(plan: LayerPlan, pack: ValuePacker) {
  const { layer, scale, timeScale } = plan;
  const [colorMin, colorMax] = pack.vector(layer.color);
  const [emissionMin, emissionMax] = pack.vector(layer.emission);
  const [proportionsMin, proportionsMax] = pack.vector(layer.proportions);
  return {
    size: pack.number(layer.size, layer.inherit.size ? 1 : scale),
    ...{ colorMin, colorMax, emissionMin, emissionMax, proportionsMin, proportionsMax },
    opacity: pack.number(layer.opacity),
    heat: pack.number(layer.heat),
    erosion: pack.number(layer.erosion),
    flicker: pack.number(layer.flicker?.amount),
    flickerFrequency: (layer.flicker?.frequency ?? 0) / timeScale,
    facing: codes[`${layer.facing}Facing`],
    pivot: layer.pivot,
    lean: scale > 0 ? (layer.lean * timeScale) / scale : 0,
    stretch: pack.number(layer.stretch, timeScale),
    length: pack.number(layer.length, scale),
    rotation: pack.number(layer.rotation, turnsInDegree),
    spin: pack.number(layer.spin, turnsInDegree / timeScale),
    thickness: pack.number(layer.thickness),
    distortion: pack.number(layer.distortion, scale),
    frame: pack.number(frameOf(plan)),
    tumbles: Number(layer.tumble),
    hook: 0,
    inputs: fourOf(layer.inputs, 0),
  };
}

interface Surface {
  readonly entries: Float64Array;
  /** The furthest that a corner is from the origin. */
  readonly radius: number;
}

function surfaceOf(src: string, { named }: EffectAsset): Surface {
  const corners = cornersOf(src, named).map(({ position }) => position);
  const entries = new Float64Array(4 * corners.length);
  let [area, radius] = [0, 0];
  for (const [index, corner] of corners.entries()) {
    entries.set([...corner, area], 4 * index);
    radius = Math.max(radius, vec3.length(corner));
    if (index % 3 === 2)
      area += vec3.length(
        vec3.cross(vec3.subtract(corners[index - 1], corner), vec3.subtract(corners[index - 2], corner)),
      );
  }
  return { entries: entries.map((value, at) => (at % 4 === 3 ? value / (area || 1) : value)), radius };
}

/** This many tables are kept. Those in use are held by their emitters too. */
const mostTables = 4096;

/** Makes tables, and keeps them for the next effect that has the same parameters. */
export class TableCache {
  readonly #tables = new Map<string, EffectTable>();
  readonly #surfaces = new WeakMap<EffectFile, Surface>();

  get(effect: EffectAsset, options: PlanOptions): EffectTable {
    const key = `${effect.hash} ${effect.isFromReplay} ${JSON.stringify(options)}`;
    const known = this.#tables.get(key);
    if (known) return known;
    if (this.#tables.size === mostTables) this.#tables.clear();
    const table = this.#build(planEffect(effect, options));
    this.#tables.set(key, table);
    return table;
  }

  #surfaceOf({ layer: { shape } }: LayerPlan, effect: EffectAsset): Surface | undefined {
    if (shape.src === undefined) return undefined;
    const file = effect.named[shape.src];
    if (!this.#surfaces.has(file)) this.#surfaces.set(file, surfaceOf(shape.src, effect));
    return this.#surfaces.get(file);
  }

  #build(whole: EffectPlan): EffectTable {
    // Parameters that came from a replay or a built-in component were never checked. Past a limit, nothing shows.
    const plan = limitFault(whole) ? { ...whole, layers: [] } : whole;
    const pack = new ValuePacker();
    const surfaces = plan.layers.map((layer) => this.#surfaceOf(layer, plan.effect));
    const records = plan.layers.map((layer, index) =>
      Object.assign(
        emissionOf(layer, pack),
        birthOf(layer, surfaces[index]?.entries, pack),
        motionOf(layer, pack),
        lookOf(layer, pack),
      ),
    );
    const radii = surfaces.map((surface) => surface?.radius ?? 0);
    const cues = plan.layers.map((layer) => new Cue(layer, plan.stop, radii));
    return {
      plan,
      records,
      cues,
      keys: Float64Array.from(pack.entries),
      surfaces: surfaces.map((surface) => surface?.entries),
    };
  }
}
