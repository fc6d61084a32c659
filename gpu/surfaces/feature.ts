import { defineFeature, onStage } from '../core/graph/feature.ts';

export const surfaces = defineFeature({ name: 'surfaces', runsOn: onStage, load: () => import('./passes.ts') });
