import { defineFeature, onStage } from '../core/graph/feature.ts';

export const lighting = defineFeature({ name: 'lighting', runsOn: onStage, load: () => import('./passes.ts') });
