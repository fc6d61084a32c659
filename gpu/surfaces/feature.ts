import { defineFeature, onStage } from '../core/graph/feature.ts';

/** Finds the material and the normal at each pixel, from the triangle that is seen there. */
export const surfaceResolve = defineFeature({ name: 'surfaces', runsOn: onStage, load: () => import('./passes.ts') });
