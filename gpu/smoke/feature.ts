import { defineFeature, onRequest } from '../core/graph/feature.ts';

/** Draws the clouds that other features list, and their shadows. */
export const smoke = defineFeature({
  name: 'smoke',
  isUsed: onRequest,
  load: () => import('./passes.ts'),
});
