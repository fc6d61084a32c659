import type { vec3 } from '../../engine/math/index.ts';
import { defineChannel } from '../core/graph/channel.ts';
import { defineFeature } from '../core/graph/feature.ts';
import type { Viewport } from '../core/viewport.ts';

/**
 * Effects are drawn with square pixels, round the view axis. A host's lens may be stretched or off centre, so
 * a point of our picture lies at `offset + point × scale` in its texture. A scale is negative where the
 * host's picture is ours mirrored.
 */
export interface HostPlacement {
  readonly offset: readonly number[];
  readonly scale: readonly number[];
  readonly viewport: Viewport;
  /** Whether the host's depth is 1 at the near plane. */
  readonly reversed: boolean;
  /** The depths of its near and far planes; in perspective, one over each. Stored depth is linear in these. */
  readonly planes: readonly number[];
}

/** A picture that another renderer has drawn and lit. `HostFrame` explains the members. */
export interface HostPicture {
  readonly color: GPUTexture;
  readonly depth: GPUTexture;
  readonly resolveTarget: GPUTexture | undefined;
  readonly placement: HostPlacement;
  /** The host's camera, relative to ours. They differ in an orthographic view. */
  readonly eye: vec3.Vec3;
  readonly appliedLights: number;
  readonly writeDepth: boolean;
  readonly veil: GPUTexture | undefined;
  readonly sunShadow: HostShadow | undefined;
}

/** The host's shadow map. Each matrix takes a point, relative to our camera, to texture coordinates and stored depth. */
export interface HostShadow {
  readonly map: GPUTexture;
  readonly cascades: readonly {
    readonly mapFromWorld: ArrayLike<number>;
    readonly layer: number;
    /** The least and the greatest texture coordinates. */
    readonly region: readonly number[];
  }[];
}

/** Writes the depth that a frame with a veil has held back. */
export const heldDepth = defineChannel<() => void>('held depth');

export const hostPicture = defineChannel('host picture', (): HostPicture => {
  throw new Error('the host has given no picture');
});

/** Takes a picture out of a host's textures, and gives back what has changed. Neither needs them to be storage. */
export const exchange = defineFeature({
  name: 'exchange',
  runsOn: ({ kind }) => kind === 'external',
  load: () => import('./passes.ts'),
});
