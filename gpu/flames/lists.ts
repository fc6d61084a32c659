import type { vec3 } from '../../engine/math/index.ts';
import type { Emitter } from '../../queries/effects/emitter.ts';
import { defineChannel, defineList } from '../core/graph/channel.ts';

/** One particle of a volume whose form is `flames`. */
export interface Blaze {
  readonly emitter: Emitter;
  /** Its base, relative to the camera. */
  readonly position: vec3.Vec3;
  readonly radius: number;
  /** From 0 to 1. */
  readonly strength: number;
  readonly heat: number;
  readonly hue: vec3.ReadonlyVec3;
  readonly seed: number;
}

export const blazeList = defineList<Blaze>('flames');
/** Whether the frame has a layer of flames. */
export const hasFlames = defineChannel('layer of flames', () => false);
