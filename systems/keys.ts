import type { vec3 } from '../engine/math/index.ts';

/** Keys for one tick's events, where there are too many to hash each cause. */
export class EventKeys {
  readonly #uses = new Map<string, number>();

  constructor(private readonly tick: number) {}

  /** A point names a cause by its place in millimetres. Asking again gives another key. */
  next(type: string, ...causes: (string | number | vec3.ReadonlyVec3)[]): string {
    const parts = causes.map((cause) =>
      typeof cause === 'object' ? cause.map((part) => Math.round(part * 1000)) : cause,
    );
    const key = `${type}:${this.tick}:${parts.join(':')}`;
    const uses = this.#uses.get(key) ?? 0;
    this.#uses.set(key, uses + 1);
    return uses ? `${key}#${uses}` : key;
  }
}
