import type { ReadonlyVec3 } from '../engine/math/vec3.ts';

/** The `owner` of whatever caused it; 0 is none. */
interface Owned {
  owner: number;
}

type NoDetails = Record<never, never>;

/** The details of the built-in events. Energies are in joules, and vectors are in the world. */
export interface BuiltInEvents {
  contact: { normal: ReadonlyVec3; speed: number };
  separate: NoDetails;
  enter: NoDetails;
  exit: NoDetails;
  /** A joint gives its `force`, and a solid all the rest. */
  break: { force: number; by?: 'blast' | 'round' | 'blow' | 'load'; mass?: number; fragments?: readonly number[] };
  ignite: NoDetails;
  douse: NoDetails;
  ricochet: Owned & { normal: ReadonlyVec3; direction: ReadonlyVec3; energy: number };
  expire: Owned;
  launch: Owned & { direction: ReadonlyVec3; energy: number };
  hit: Owned & { normal: ReadonlyVec3; energy: number; projectile: number; body: number };
  splash: Owned & { energy: number };
  explosion: Owned & { chargeMass: number; burst: 'air' | 'ground' | 'water' };
  blast: Owned & { impulse: number; direction: ReadonlyVec3; area: number; distance: number };
}

declare module '../engine/events.ts' {
  interface EventDetails extends BuiltInEvents {}
}
