import type { Explosion } from '../../components/explosion/explosion.ts';
import { defineChannel, defineList } from '../core/graph/channel.ts';
import type { TransientTexture } from '../core/graph/transient.ts';
import type { ActiveEffect } from '../effects/active.ts';

/** The column of a fire's smoke, as its shadow has it: four knots, from the flames up. */
export interface Plume {
  /** For each knot, its position relative to the camera and its radius; then their optical depths, and places in the noise. */
  readonly knots: readonly number[];
  /** The metres from the camera to its fire. */
  readonly distance: number;
}

/** The explosions whose clouds are marched. */
export const cloudList = defineList<ActiveEffect<Explosion>>('clouds');
export const plumeList = defineList<Plume>('plumes');

/** What the march needs of the frame's clouds, beside volume.wesl. */
export interface SmokeInView {
  /** The least depth that any smoke may be at. */
  readonly nearest: number;
  readonly flowAtlas: TransientTexture<'rgba16float'>;
  readonly lightAtlas: TransientTexture<'rgba16float'>;
}

/** `undefined` if no cloud is in view. */
export const smokeInView = defineChannel<SmokeInView>('smoke in view');
