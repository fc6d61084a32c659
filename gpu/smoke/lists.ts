import type { vec3 } from '../../engine/math/index.ts';
import { defineChannel, defineList } from '../core/graph/channel.ts';
import type { TransientTexture } from '../core/graph/transient.ts';

/** One particle of a layer of the kind `volume`. Positions and heights are relative to the camera. */
export interface Burst {
  readonly id: number;
  readonly seed: number;
  readonly form: 'air' | 'ground' | 'water';
  readonly position: vec3.Vec3;
  /** How far the wind has blown since it started. */
  readonly drift: vec3.Vec3;
  /** The metres that stand for one in the explosion of 1 kg. */
  readonly size: number;
  /** Its age and its lifetime, in the seconds of that explosion. */
  readonly age: number;
  readonly lifetime: number;
  /** The height of the ground under it, which is `-Infinity` if there is none, and its rise along X and Z. */
  readonly ground: number;
  readonly slope: vec3.Vec2;
  readonly smokeColor: vec3.ReadonlyVec3;
  readonly dustColor: vec3.ReadonlyVec3;
  /** Multiplies the heat of its fire. */
  readonly heat: number;
  /** The radiance of its fire at a heat, if that is not natural flame. */
  readonly fire?: (heat: number) => vec3.ReadonlyVec3;
}

/** The bursts whose clouds are marched. */
export const cloudList = defineList<Burst>('clouds');

/** What the march needs of the frame's clouds, beside volume.wesl. */
export interface SmokeInView {
  /** The least depth that any smoke may be at. */
  readonly nearest: number;
  readonly flowAtlas: TransientTexture<'rgba16float'>;
  readonly lightAtlas: TransientTexture<'rgba16float'>;
}

/** `undefined` if no cloud is in view. */
export const smokeInView = defineChannel<SmokeInView>('smoke in view');
