import { flammable } from '../../components/flammable.ts';
import { defineFeature, onStage } from '../core/graph/feature.ts';

/** The marks that fire leaves on flammable things and grounds. */
export const char = defineFeature({
  name: 'char',
  runsOn: onStage,
  isUsed: ({ reader }) => reader.peek(flammable).count > 0,
  load: () => import('./passes.ts'),
});

/** The same, in another renderer's picture. */
export const hostedChar = defineFeature({
  name: char.name,
  runsOn: (host) => !onStage(host),
  isUsed: char.isUsed,
  load: () => import('./hosted.ts'),
});
