import type { vec3 } from '../../engine/math/index.ts';

/** Where two solids were driven together. */
export interface Collision {
  /** The jolted body's own solid, and the other. */
  readonly solids: readonly [number, number];
  readonly position: vec3.Vec3;
  /** Joules. */
  readonly energy: number;
}

/** A body whose motion was changed all at once by what it touches. */
export interface Blow {
  readonly body: number;
  /** What it had before. */
  readonly velocity: vec3.Vec3;
  readonly angularVelocity: vec3.Vec3;
  readonly collisions: readonly Collision[];
}
