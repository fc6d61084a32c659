import { defineFeature, onStage } from '../core/graph/feature.ts';
import { underwaterSettings } from './settings.ts';

/** A look for the whole picture, which needs no body of water. */
export const underwaterOverlay = defineFeature({
  name: 'underwater overlay',
  runsOn: onStage,
  isUsed: (input) => input.settings(underwaterSettings).underwaterEnabled,
  load: () => import('./passes.ts'),
});
