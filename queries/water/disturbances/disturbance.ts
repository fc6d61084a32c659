import type { Ripple } from '../../../components/water/ring.ts';
import type { Component } from '../../../engine/component.ts';
import type { Reader } from '../../../engine/context.ts';

/** What one entity does to a body of water: it sends out a ring from where it stands. */
export interface Disturbance {
  /** The water's entity. */
  readonly water: number;
  /** The world's time at which it began. */
  readonly startTime: number;
  readonly ripple: Ripple;
  /** Whether floating bodies feel it. */
  readonly acts: boolean;
}

/** A kind of entity that disturbs water. index.ts lists them. */
export interface DisturbanceKind {
  readonly component: Component;
  /** For an entity that has the component; `undefined` if it disturbs no water. It may also read the entity's place. */
  describe(reader: Reader<Component>, id: number): Disturbance | undefined;
}
