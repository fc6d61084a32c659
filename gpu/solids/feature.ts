import { defineFeature, onStage } from '../core/graph/feature.ts';

export const solids = defineFeature({ name: 'solids', runsOn: onStage, load: () => import('./passes.ts') });
