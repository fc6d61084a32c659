import { defineFeature, onRequest } from '../core/graph/feature.ts';

/** Draws the emitters that other features list. */
export const particles = defineFeature({
  name: 'particles',
  isUsed: onRequest,
  load: () => import('./passes.ts'),
});
