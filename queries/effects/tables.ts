// Turns an effect's plan into what the kernel reads. A table is shared by every effect that has the same parameters.
import type { EffectAsset, EffectFile } from '../../components/effects/definition.ts';
import { drawnKinds } from '../../components/effects/layer.ts';
import { cornersOf } from '../../components/effects/meshes.ts';
import {
  type EffectPlan,
  endOf,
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
import { type Reach, reachOf } from './reach.ts';
import { turnsInDegree, ValuePacker } from './values.ts';

export interface EffectTable {
  readonly plan: EffectPlan;
  /** One for each layer. Their `firstKey` and `firstTriangle` are 0, until whoever holds the table has placed it. */
  readonly records: readonly LayerRecord[];
  readonly cues: readonly Cue[];
  /** The layers that show and are lights, decals or volumes. */
  readonly few: readonly number[];
  /** The age at which the last of those is gone. */
  readonly fewEnd: number;
  /** The greatest of each term, over all its layers. */
  readonly reach: Reach;
  /** Whether any layer does. */
  readonly collides: boolean;
  readonly castsShadow: boolean;
  /** The entries that the records link to, four numbers each. */
  readonly keys: Float64Array;
  /** For each layer that starts on a mesh, its triangles as kernel/shapes.wesl reads them. */
  readonly surfaces: readonly (Float64Array | undefined)[];
}

const fourOf = (numbers: readonly number[], padding: number): number[] =>
  [0, 1, 2, 3].map((at) => numbers[at] ?? padding);

/** A child's burst is drawn before there is a particle to have an order, a place in a shape or one in an envelope. */
function burstOf({ min, max, by, power, vary, envelope }: Varying<number>): number[] {
  const factor = envelope[0]?.[1] ?? 1;
  return [min * factor, (by === 'order' || by === 'shape' ? min : max) * factor, power, vary];
}

function emissionOf(plan: LayerPlan) {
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
    burst: burstOf(layer.burst),
    fadeOut: layer.fadeOut === undefined ? never : Math.max(layer.fadeOut * timeScale, 1e-9),
  };
}

function birthOf({ layer, scale }: LayerPlan, surface: Float64Array | undefined) {
  const { shape, orientation, inherit } = layer;
  const { kind, angle = kind === 'cone' ? 30 : 180 } = shape;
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
  };
}

/** A layer whose shape reaches further than this many metres is scenery, and is born wherever that shape is. */
const widestTethered = 3;

function confinementOf(layer: LayerPlan['layer'], scale: number) {
  const { kind, facing, shape, solids, velocity, speed, acceleration, gravity } = layer;
  const isDrawn = drawnKinds.includes(kind);
  // A light, a mark or a cloud that is not thrown has its own ways with walls.
  const isThrown =
    [velocity, acceleration].some((value) => greatestOf(value) > 0) || greatestOf(speed) + greatestOf(gravity) > 0;
  const extent =
    shape.kind === 'box' ? Math.max(...shape.size) / 2 : shape.kind === 'line' ? shape.length : shape.radius;
  const stopping = extent * scale > widestTethered ? codes.wideSolids : codes.tetheredSolids;
  const flat = kind === 'ring' ? codes.ringFitting : codes.discFitting;
  const isFlat = kind === 'ring' ? facing !== 'camera' : kind === 'sprite' && facing === 'fixed';
  return {
    solids:
      solids === 'pass' || !(isDrawn || isThrown)
        ? codes.passingSolids
        : solids === 'stop'
          ? stopping
          : codes.shelteringSolids,
    fitting: !isDrawn ? codes.noFitting : isFlat ? flat : codes.ballFitting,
  };
}

function motionOf({ layer, scale, timeScale }: LayerPlan, pack: ValuePacker) {
  const { curl, attractor, speedLimit, collision, noise, orbit, size } = layer;
  const changes = [layer.velocity, layer.speed, layer.gravity, layer.acceleration].some(
    ({ curve }) => curve.length > 0,
  );
  const steps = changes || isStepped(layer) ? stepEnds(layer) : [];
  return {
    wind: layer.wind,
    firstStep: pack.addNumbers(steps),
    stepCount: steps.length,
    collides: Number(collision !== undefined),
    ...confinementOf(layer, scale),
    curlSize: (curl?.size ?? 0) * scale,
    curlFrequency: (curl?.frequency ?? 0) / timeScale,
    attractor: vec3.scale(attractor?.position ?? [0, 0, 0], scale),
    attractorRadius: (attractor?.radius ?? 0) * scale,
    falloff: attractor?.falloff ?? 0,
    damping: (speedLimit?.damping ?? 0) / timeScale,
    bounces: collision?.bounces ?? 0,
    standoff: 0.5 * (collision?.radius ?? 0) * greatestOf({ ...size, min: 1, max: 1, envelope: [] }),
    linger: collision?.linger === undefined ? never : collision.linger * timeScale,
    noiseFrequency: (noise?.frequency ?? 0) / timeScale,
    orbitAxis: vec3.normalize(orbit?.axis ?? [0, 1, 0]),
  };
}

function lookOf({ layer, scale, timeScale }: LayerPlan) {
  return {
    flickerFrequency: (layer.flicker?.frequency ?? 0) / timeScale,
    facing: codes[`${layer.facing}Facing`],
    pivot: layer.pivot,
    lean: scale > 0 ? (layer.lean * timeScale) / scale : 0,
    tumbles: Number(layer.tumble),
    isMirrored: Number(layer.mirrored),
    flameColor: layer.flameColor,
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
      Object.assign(emissionOf(layer), birthOf(layer, surfaces[index]?.entries), motionOf(layer, pack), {
        ...lookOf(layer),
        ...pack.addValues(layer),
      }),
    );
    const few = plan.layers.filter(({ layer }) => layer.visible && !drawnKinds.includes(layer.kind));
    const radii = surfaces.map((surface) => surface?.radius ?? 0);
    const cues = plan.layers.map((layer) => new Cue(layer, plan.stop));
    const reaches = plan.layers.map((layer) => reachOf(layer, radii));
    const greatest = (term: keyof Reach): number => Math.max(0, ...reaches.map((reach) => reach[term]));
    return {
      plan,
      records,
      cues,
      reach: {
        own: greatest('own'),
        falling: greatest('falling'),
        blown: greatest('blown'),
        carried: greatest('carried'),
      },
      collides: plan.layers.some(({ layer }) => layer.collision),
      castsShadow: plan.layers.some(({ layer }) => layer.castsShadow),
      few: few.map(({ index }) => index),
      fewEnd: Math.max(...few.map((layer) => endOf(layer, plan.stop))),
      keys: Float64Array.from(pack.entries),
      surfaces: surfaces.map((surface) => surface?.entries),
    };
  }
}
