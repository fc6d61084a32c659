import { defineChannel } from '../core/graph/channel.ts';
import { defineFeature, onStage } from '../core/graph/feature.ts';
import type { TransientTexture } from '../core/graph/transient.ts';

/** The size that the picture is shown at. It may be drawn smaller, or a whole number of times as large. */
export const shownSize = defineChannel('shown size', ({ view }): readonly number[] => view.size);

/** The picture as it is shown. */
export const finishedPicture = defineChannel('finished picture', (): TransientTexture<'rgba8unorm'> => {
  throw new Error('the picture has not been tone-mapped yet');
});

/** The canvas's texture, and where in it the picture's top left corner goes. */
export const canvasTarget = defineChannel<{ readonly view: GPUTextureView; readonly corner: readonly number[] }>(
  'canvas',
);

/** Bloom, tone mapping and anti-aliasing. */
export const post = defineFeature({ name: 'post effects', runsOn: onStage, load: () => import('./passes.ts') });

export const presentation = defineFeature({
  name: 'presentation',
  runsOn: ({ canvasFormat }) => canvasFormat !== undefined,
  load: () => import('./present.ts'),
});
