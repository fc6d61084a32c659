import { smoke as screen } from '../../components/smoke.ts';
import { defineFeature } from '../core/graph/feature.ts';

/** Draws the component `smoke`, the clouds that other features list, and their shadows. */
export const smoke = defineFeature({
  name: 'smoke',
  isUsed: ({ reader }) => reader.query(screen).length > 0,
  load: () => import('./passes.ts'),
});
