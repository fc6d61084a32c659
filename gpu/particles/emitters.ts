import type { vec3 } from '../../engine/math/index.ts';
import { defineChannel, defineList } from '../core/graph/channel.ts';
import type { Frame } from '../core/graph/frame.ts';
import type { constants as kinds } from './kinds.wesl';

type KindOf<Name> = Name extends `${infer Kind}Kind` ? Kind : never;

/** A run of particles; emitter.wesl explains the fields. Positions are relative to the camera. */
export interface Emitter {
  readonly kind: KindOf<keyof typeof kinds>;
  readonly count: number;
  readonly position: vec3.Vec3;
  /** Metres from `position` that its particles stay within. */
  readonly reach: number;
  readonly size: number;
  readonly seed?: number;
  readonly age?: number;
  readonly duration?: number;
  readonly pace?: number;
  readonly direction?: vec3.ReadonlyVec3;
  readonly drift?: vec3.ReadonlyVec3;
  readonly wind?: vec3.ReadonlyVec3;
  /** A fire's seconds: burnt, left, that it takes to die, and since it was put out. */
  readonly clock?: readonly number[];
  readonly color?: vec3.ReadonlyVec3;
  /** Given for what can land: the height of the ground, which is `-Infinity` if there is none. */
  readonly ground?: number;
  readonly slope?: vec3.Vec2;
  /** A fire's trail, as x, y, z and seconds ago. The emitters of one fire share one array. */
  readonly trail?: readonly number[];
}

export const emitterList = defineList<Emitter>('emitters');
/** Whether the frame has any particles to lay over the picture. */
export const hasSprites = defineChannel('sprites', () => false);

/** Adds an emitter, unless the picture leaves smoke out. */
export function addEmitter(frame: Frame, emitter: Emitter): void {
  if (frame.shown.smoke) frame.add(emitterList, emitter);
}
