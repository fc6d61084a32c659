import type { vec3 } from '../../engine/math/index.ts';
import type { Burst } from '../../queries/clouds/burst.ts';
import { defineChannel, defineList } from '../core/graph/channel.ts';
import type { TransientTexture } from '../core/graph/transient.ts';

export interface ListedBurst extends Burst {
  /** The radiance of its fire at a heat, if that is not natural flame. */
  readonly fire?: (heat: number) => vec3.ReadonlyVec3;
}

/** The bursts whose clouds are marched. */
export const cloudList = defineList<ListedBurst>('clouds');

/** What the march needs of the frame's clouds, beside volume.wesl. */
export interface SmokeInView {
  /** The least depth that any smoke may be at. */
  readonly nearest: number;
  readonly hasWalls: boolean;
  readonly flowAtlas: TransientTexture<'rgba16float'>;
  readonly lightAtlas: TransientTexture<'rgba16float'>;
}

/** `undefined` if no cloud is in view. */
export const smokeInView = defineChannel<SmokeInView>('smoke in view');
