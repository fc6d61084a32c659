// The bounded past of each body that has moved through water. Its wake follows from that.
import type { HashFunction } from '../../../engine/hash.ts';
import { defineResource, type Resource } from '../../../engine/resource.ts';

/** A hull at one moment. */
export interface Knot {
  readonly time: number;
  /** Its bow in the world, and the unit vector that it moves along. */
  readonly x: number;
  readonly z: number;
  readonly headingX: number;
  readonly headingZ: number;
  /** In m/s. It is smoothed, as are the next two. */
  readonly speed: number;
  /** The share by which that changes in a second. */
  readonly surge: number;
  /** In rad/m, above 0 for a turn from +X towards +Z. */
  readonly curvature: number;
  /** Metres across and along the part of it that is wet. */
  readonly beam: number;
  readonly length: number;
  /** Metres: the height of the wave that it pushes up. */
  readonly height: number;
  /** How white it leaves the water, from 0 to 1. */
  readonly foam: number;
}

/** One unbroken run of one body. */
export interface Trail {
  /** The entities of the body and of the water. */
  readonly body: number;
  readonly water: number;
  readonly startTime: number;
  /** Oldest first, and then the hull as it last was. */
  readonly knots: readonly Knot[];
  readonly head: Knot;
  /** The greatest `height` among them. */
  readonly height: number;
}

export class WakeTrails implements Resource<readonly Trail[], readonly Trail[]> {
  /** In the order in which they began. It is replaced, and never changed. */
  list: readonly Trail[] = [];
  readonly #hashes = new WeakMap<object, string>();

  capture(): readonly Trail[] {
    return this.list;
  }

  view(): readonly Trail[] {
    return this.list;
  }

  restore(saved: readonly Trail[]): void {
    this.list = saved;
  }

  hash(digest: HashFunction): string {
    const known = (part: object, make: () => string): string => {
      if (!this.#hashes.has(part)) this.#hashes.set(part, make());
      return this.#hashes.get(part) as string;
    };
    const ofTrail = ({ knots, ...rest }: Trail): string => digest(rest) + known(knots, () => digest(knots));
    return this.list.length ? digest(this.list.map((trail) => known(trail, () => ofTrail(trail)))) : '';
  }

  diff(a: readonly Trail[], b: readonly Trail[]): string[] {
    return (a.length > b.length ? a : b).flatMap(({ body }, index) =>
      JSON.stringify(a[index]) === JSON.stringify(b[index]) ? [] : `the wake of entity ${body} differs`,
    );
  }

  exportNeutral(saved: readonly Trail[]): readonly Trail[] {
    return saved;
  }

  importNeutral(neutral: unknown): void {
    this.restore((neutral ?? []) as readonly Trail[]);
  }
}

export const wakeTrails = defineResource({ name: 'wakes', create: () => new WakeTrails() });
