import { flow } from '../../components/flow/flow.ts';
import { water } from '../../components/water/water.ts';
import type { vec3 } from '../../engine/math/index.ts';
import { bounce } from '../bounce/feature.ts';
import { defineChannel } from '../core/graph/channel.ts';
import { defineFeature } from '../core/graph/feature.ts';
import type { TransientTexture } from '../core/graph/transient.ts';
import type { DrawnBody } from './bounds.ts';
import type { Overrides } from './current.wesl';
import type { Tiling } from './tiles.ts';

export interface VisibleWater {
  readonly bodies: readonly DrawnBody[];
  /** One for each body. */
  readonly tilings: readonly Tiling[];
  /** For a camera under water: the height of the surface over it, and the water's index of refraction. */
  readonly overhead: vec3.Vec2 | undefined;
}

/** `undefined` if the picture has no water. */
export const visibleWater = defineChannel<VisibleWater>('visible water');

/** The depth of the water's surface or of the solid, whichever is nearer. */
export const depthWithWater = defineChannel<TransientTexture<'r32float'>>('depth with water');
/** What the surface shows of solids that are not in the picture. */
export const offscreenSolids = defineChannel<TransientTexture<'rgba16float'>>('offscreen solids');

/** Seas, lakes and pools. */
export const drawnWater = defineFeature({
  name: 'water',
  isUsed: ({ reader }) => reader.query(water).length > 0,
  load: () => import('./passes.ts'),
});

/** Water that flows, and its spray. */
export const flowingWater = defineFeature({
  name: 'flow',
  needs: [drawnWater],
  isUsed: ({ reader }) => reader.query(flow).length > 0,
  variant: { overrides: { hasFlow: true } satisfies Overrides },
  load: () => import('./flow-passes.ts'),
});

/** With a probe grid, water also mirrors the solids that are off screen. */
export const tracedWater = defineFeature({
  name: 'traced water',
  needs: [drawnWater, bounce],
  isUsed: (input) => !!drawnWater.isUsed?.(input) && !!bounce.isUsed?.(input),
  runsOn: bounce.runsOn,
  load: () => import('./offscreen.ts'),
});
