// All the smoke of a world at one moment. Each source is worked out when a line first comes near it.
import { air } from '../../components/air.ts';
import { body } from '../../components/body.ts';
import type { Layer } from '../../components/effects/layer-types.ts';
import { effectLimits } from '../../components/effects/limits.ts';
import { explosion } from '../../components/explosion/explosion.ts';
import { shape } from '../../components/shape/shape.ts';
import { smoke } from '../../components/smoke.ts';
import { transform } from '../../components/transform.ts';
import type { Component } from '../../engine/component.ts';
import type { Reader } from '../../engine/context.ts';
import { vec3 } from '../../engine/math/index.ts';
import { tableOf } from '../../engine/storage/table-reader.ts';
import { barrierHistories } from '../barriers/history.ts';
import { builtInKinds } from '../effects/built-in.ts';
import { effectKind } from '../effects/causes.ts';
import type { Emitter } from '../effects/emitter.ts';
import { Evaluator, strongestWindOf, weatherOf } from '../effects/evaluator.ts';
import { EmitterTracker } from '../effects/tracker.ts';
import { solidsOf } from '../solids/solids.ts';
import { Billows } from './billows.ts';
import { type Burst, burstOfParticle, vectorOf } from './burst.ts';
import { confinedCloud } from './confine.ts';
import { CloudDensity } from './density.ts';
import { isSmoky, type Puff } from './puffs.ts';
import { poolOf, screensOf } from './screens.ts';
import { stylizedPuffs } from './stylized.ts';
import { ventsOf } from './vents.ts';

export interface Medium {
  readonly clouds: readonly CloudDensity[];
  readonly puffs: readonly Puff[];
}

/** A source of smoke, all of which is within a ball. */
export class SmokeSource {
  #medium: Medium | undefined;

  constructor(
    readonly position: vec3.ReadonlyVec3,
    readonly reach: number,
    private readonly find: () => Medium,
  ) {}

  get medium(): Medium {
    this.#medium ??= this.find();
    return this.#medium;
  }
}

const kinds = [effectKind, builtInKinds.explosion, builtInKinds.fire, builtInKinds.launch, builtInKinds.hit];
/** A change to one of these may change any smoke. One to `transform` changes only what it moves. */
const causes = [smoke, air, shape, body, ...kinds.map(({ component }) => component)];
const watched = [...causes, transform];
/** A cloud may run this many times its size along a corridor. */
const cloudReach = 26;
/** The most puffs of one layer that are counted, and the least diameter of one, in metres. */
const [mostPuffs, smallestPuff] = [4096, 0.1];
const noTuning = {};

const isCloud = ({ kind, form }: Layer): boolean => kind === 'volume' && form !== 'flames';

export class Media {
  readonly #trackers: readonly EmitterTracker[];
  readonly #evaluator = new Evaluator();
  readonly #billows = new Billows();
  /** What the sources were made from. */
  readonly #revisions: number[] = [];
  #surroundings: readonly unknown[] = [];
  #sources: readonly SmokeSource[] = [];
  #byCause = new Map<Emitter | number, SmokeSource>();

  constructor(private readonly reader: Reader<Component>) {
    this.#trackers = kinds.map((kind) => new EmitterTracker(reader, kind));
  }

  get sources(): readonly SmokeSource[] {
    const { reader } = this;
    const revisions = this.#revisions;
    const now = reader.time + (reader.timeOffset ?? 0);
    let hasChanged = now !== this.#surroundings[0];
    for (let at = 0; at < watched.length; at++) {
      const { revision } = tableOf(reader, watched[at]);
      hasChanged ||= revision !== revisions[at];
      revisions[at] = revision;
    }
    if (hasChanged || reader.viewResource(barrierHistories) !== this.#surroundings[1]) this.#list(now);
    return this.#sources;
  }

  #densityOf(burst: Burst): CloudDensity {
    return new CloudDensity(burst, confinedCloud(this.reader, burst), this.#billows);
  }

  #list(now: number): void {
    const { reader } = this;
    const surroundings: unknown[] = [
      ...[now, reader.viewResource(barrierHistories), solidsOf(reader).layoutRevision],
      ...this.#revisions.slice(0, causes.length),
    ];
    const before = surroundings.every((part, at) => part === this.#surroundings[at]) ? this.#byCause : undefined;
    const byCause = new Map<Emitter | number, SmokeSource>();
    const weather = weatherOf(reader);
    const [gravity, wind] = [vec3.length(weather.gravity), strongestWindOf(weather)];
    for (const emitter of [
      ...this.#trackers.flatMap((tracker) => tracker.current(noTuning)),
      ...ventsOf(reader, weather),
    ]) {
      if (!emitter.advance(weather)) continue;
      const volumes = emitter.age <= emitter.fewEnd && emitter.cause.effect.layers.some(({ fixed }) => isCloud(fixed));
      const reach = emitter.reachIn(gravity, wind) * (volumes ? 3 : 1) + (volumes ? wind * emitter.age : 0);
      byCause.set(
        emitter,
        before?.get(emitter) ?? new SmokeSource(emitter.position, reach, () => this.#mediumOf(emitter)),
      );
    }
    for (const burst of screensOf(reader)) {
      const find = (): Medium => ({ clouds: [this.#densityOf(burst)], puffs: [] });
      const reach = cloudReach * burst.size + vec3.length(burst.drift);
      const known = before?.get(burst.id);
      const hasStayed = known && vec3.distance(known.position, burst.position) === 0;
      byCause.set(burst.id, hasStayed ? known : new SmokeSource(burst.position, reach, find));
    }
    const puffs = reader.query(explosion).flatMap((id) => stylizedPuffs(reader, id));
    const stylized = puffs.length > 0 ? [new SmokeSource([0, 0, 0], Infinity, () => ({ clouds: [], puffs }))] : [];
    this.#sources = [...byCause.values(), ...stylized];
    this.#byCause = byCause;
    this.#surroundings = surroundings;
  }

  #mediumOf(emitter: Emitter): Medium {
    const { reader } = this;
    const evaluator = this.#evaluator;
    const [clouds, puffs]: [CloudDensity[], Puff[]] = [[], []];
    const { layers } = emitter.spans[emitter.spans.length - 1].table.plan;
    const wanted = layers.filter(({ layer }) => isSmoky(layer) || (isCloud(layer) && layer.visible));
    if (wanted.length === 0) return { clouds, puffs };
    evaluator.begin(reader, emitter);
    const pool = poolOf(reader, emitter);
    if (pool) clouds.push(this.#densityOf(pool));
    for (const { index, layer } of wanted) {
      const isVolume = layer.kind === 'volume';
      evaluator.forEach(index, isVolume ? effectLimits.lightsDecalsAndVolumes : mostPuffs, (particle, { plan }) => {
        const { size, opacity, erosion, age, position, tail, head } = particle;
        if (!(size > (isVolume ? 0 : smallestPuff) && opacity > 0)) return;
        if (isVolume) {
          const burst = burstOfParticle(emitter.cause, plan.layers[index], particle, evaluator.driftSince(age));
          if (burst.age < burst.lifetime) clouds.push(this.#densityOf(burst));
          return;
        }
        // One that is drawn out counts as a row of balls.
        const [first, last] = [tail, head].map((end) => vec3.add(vectorOf(position), vectorOf(end)));
        const count = Math.min(Math.ceil((1.5 * vec3.distance(first, last)) / size + 1e-9), 8);
        for (let number = 0.5; number < count; number++) {
          const place = vec3.add(emitter.position, vec3.lerp(first, last, number / count));
          puffs.push({ position: place, radius: size / 2, opacity, erosion, look: layer.look });
        }
      });
    }
    return { clouds, puffs };
  }
}

const createMedia = (reader: Reader<Component>): Media => new Media(reader);

export const mediaOf = (reader: Reader<Component>): Media => reader.cached(createMedia);
