import { worldPose } from '../../components/transform.ts';
import { mostRings, type Ring, ringAt } from '../../components/water/ring.ts';
import { ChangeTracker } from '../../engine/changes.ts';
import type { Component } from '../../engine/component.ts';
import type { Reader } from '../../engine/context.ts';
import type { Disturbance } from './disturbances/disturbance.ts';
import { disturbanceKinds } from './disturbances/index.ts';
import { PlacedCache } from './placed-cache.ts';

/** A disturbance, where it is in the world, and its place in the order that settles ties. */
interface Source extends Disturbance {
  readonly x: number;
  readonly z: number;
  readonly kind: number;
  readonly id: number;
}

function isActive({ startTime, ripple }: Disturbance, time: number): boolean {
  const age = time - startTime;
  return age > 0 && age < ripple.duration;
}

/** The rings on each body of water. There may be thousands of splashes, and every new one asks where the water is. */
class Rings {
  readonly #sources: readonly PlacedCache<Source>[];
  /** The rings of each water that has been asked about, at `#time`. */
  readonly #chosen = new Map<number, readonly Ring[]>();
  #time = Number.NaN;

  constructor(reader: Reader<Component>) {
    this.#sources = disturbanceKinds.map(
      ({ component, describe }, kind) =>
        new PlacedCache(reader, new ChangeTracker([component]), (id) => {
          const disturbance = reader.has(id, component) ? describe(reader, id) : undefined;
          if (!disturbance) return undefined;
          const { water, startTime, ripple, acts } = disturbance;
          const [x, , z] = worldPose(reader, id).position;
          return { water, startTime, ripple, acts, x, z, kind, id };
        }),
    );
  }

  on(water: number, time: number): readonly Ring[] {
    if (time !== this.#time) this.#chosen.clear();
    this.#time = time;
    for (const sources of this.#sources) sources.current(this.#forget);
    let rings = this.#chosen.get(water);
    if (!rings) {
      rings = this.#choose(water, time);
      this.#chosen.set(water, rings);
    }
    return rings;
  }

  readonly #forget = (before: Source | undefined, after: Source | undefined): void => {
    for (const source of [before, after]) if (source && isActive(source, this.#time)) this.#chosen.delete(source.water);
  };

  /** Those that act come first, so that one that is only seen never changes what happens. Then come the highest. */
  #choose(water: number, time: number): Ring[] {
    const found: { source: Source; ring: ReturnType<typeof ringAt> }[] = [];
    for (const sources of this.#sources)
      for (const source of sources.current(this.#forget).values())
        if (source.water === water && isActive(source, time))
          found.push({ source, ring: ringAt(source.ripple, time - source.startTime) });
    found.sort(
      (a, b) =>
        Number(b.source.acts) - Number(a.source.acts) ||
        b.ring.amplitude - a.ring.amplitude ||
        a.source.kind - b.source.kind ||
        a.source.id - b.source.id,
    );
    return found.slice(0, mostRings).map(({ source: { x, z, acts }, ring }) => ({ x, z, acts, ...ring }));
  }
}

const createRings = (reader: Reader<Component>): Rings => new Rings(reader);

/** The rings on one body of water at a time. The list is the same object for as long as they and the time are. */
export function ringsOn(reader: Reader<Component>, water: number, time: number): readonly Ring[] {
  return reader.cached(createRings).on(water, time);
}
