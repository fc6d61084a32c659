import { defineFeature } from '../core/graph/feature.ts';
import { debugSettings } from './settings.ts';

/** Lines that show what bodies meet. */
export const debugView = defineFeature({
  name: 'debug view',
  isUsed: (input) => input.settings(debugSettings).debugBodies,
  load: () => import('./passes.ts'),
});
