// The recent changes to the barriers round effects. With them, smoke pours through a new gap from the moment that it
// opens, and what flew before that moment has still met the wall.
import type { Shape } from '../../components/shape/shape.ts';
import type { Pose } from '../../components/transform.ts';
import type { HashFunction } from '../../engine/hash.ts';
import { defineResource, type Resource } from '../../engine/resource.ts';

export interface BarrierRecord {
  readonly id: number;
  /** That of its `Barrier`. */
  readonly key: string;
  readonly pose: Pose;
  readonly bounds: readonly number[];
  readonly geometry: Pick<Shape, 'kind' | 'halfExtents' | 'radius' | 'halfHeight'> & Partial<Pick<Shape, 'pieces'>>;
  /** The time at which it came, if that was seen, and that at which it went, if it has. */
  readonly since?: number;
  readonly until?: number;
}

export interface BarrierHistory {
  /** The boxes that are watched. */
  readonly regions: readonly (readonly number[])[];
  /** The barriers in them, in rising order of id. */
  readonly standing: readonly BarrierRecord[];
  /** Oldest first. */
  readonly gone: readonly BarrierRecord[];
}

export const noHistory: BarrierHistory = Object.freeze({ regions: [], standing: [], gone: [] });

const summaryOf = ({ regions, standing, gone }: BarrierHistory): string =>
  JSON.stringify([regions, [...standing, ...gone].map(({ key, since, until }) => [key, since, until])]);

export class BarrierHistories implements Resource<BarrierHistory, BarrierHistory> {
  history = noHistory;
  readonly #hashes = new WeakMap<object, string>();

  capture(): BarrierHistory {
    return this.history;
  }

  view(): BarrierHistory {
    return this.history;
  }

  restore(saved: BarrierHistory): void {
    this.history = saved;
  }

  hash(digest: HashFunction): string {
    const { history } = this;
    if (history.regions.length + history.gone.length === 0) return '';
    if (!this.#hashes.has(history)) this.#hashes.set(history, digest(summaryOf(history)));
    return this.#hashes.get(history) as string;
  }

  diff(a: BarrierHistory, b: BarrierHistory): string[] {
    return summaryOf(a) === summaryOf(b) ? [] : ['the past of the solids round effects differs'];
  }

  exportNeutral(saved: BarrierHistory): BarrierHistory {
    return saved;
  }

  importNeutral(neutral: unknown): void {
    this.history = neutral as BarrierHistory;
  }
}

export const barrierHistories = defineResource({ name: 'barrierHistories', create: () => new BarrierHistories() });
