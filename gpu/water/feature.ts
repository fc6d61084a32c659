import { body } from '../../components/body.ts';
import { flow } from '../../components/flow/flow.ts';
import { water } from '../../components/water/water.ts';
import type { vec3 } from '../../engine/math/index.ts';
import { waterEntities } from '../../queries/water/bodies.ts';
import { wakeTrails } from '../../queries/water/wakes/trails.ts';
import { bounce } from '../bounce/feature.ts';
import { defineChannel } from '../core/graph/channel.ts';
import { defineFeature } from '../core/graph/feature.ts';
import type { TransientBuffer, TransientTexture } from '../core/graph/transient.ts';
import type { DrawnBody } from './bounds.ts';
import type { Overrides } from './current.wesl';
import type { Tiling } from './tiles.ts';

export interface VisibleWater {
  readonly bodies: readonly DrawnBody[];
  /** The first this many are drawn as a layer of their own, which is seen through the others. */
  readonly farCount: number;
  /** One for each body. */
  readonly tilings: readonly Tiling[];
  /** For a camera under water: the height of the surface over it, and the water's index of refraction. */
  readonly overhead: vec3.Vec2 | undefined;
}

/** `undefined` if the picture has no water. */
export const visibleWater = defineChannel<VisibleWater>('visible water');

/** A layer of water that has been found, and is still to be shaded. */
export interface FoundLayer {
  readonly firstBody: number;
  /** The depth of the water's surface or of the solid, whichever is nearer. */
  readonly depth: TransientTexture<'r32float'>;
  /** What the surface shows of solids that are not in the picture. */
  offscreen?: TransientTexture<'rgba16float'>;
  /** The spray over each band of the picture, once any has been thrown. */
  mist?: readonly TransientBuffer[];
}

/** How far the drawing of water has got. Its passes change it as they go. */
export const waterProgress = defineChannel(
  'water progress',
  (): { layer?: FoundLayer; solidDepth?: TransientTexture<'r32float'> } => ({}),
);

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

/** Seas that the wind has raised, surf and wakes. It is loaded before the first wake, as soon as there could be one. */
export const roughWater = defineFeature({
  name: 'rough water',
  needs: [drawnWater],
  isUsed: ({ reader }) =>
    waterEntities(reader).some(
      ({ id, settings }) =>
        settings.sea ||
        (!reader.has(id, flow) &&
          (settings.surf || reader.peek(body).count || reader.viewResource(wakeTrails)?.length)),
    ),
  load: () => import('./sea-passes.ts'),
});

/** With a probe grid, water also mirrors the solids that are off screen. */
export const tracedWater = defineFeature({
  name: 'traced water',
  needs: [drawnWater, bounce],
  isUsed: (input) => !!drawnWater.isUsed?.(input) && !!bounce.isUsed?.(input),
  runsOn: bounce.runsOn,
  load: () => import('./offscreen.ts'),
});
